#include "analyze/count/counted_callees.h"

#include "analyze/effects/cuda_library.h"
#include "analyze/effects/cuda_passes.h"

namespace opcount {

using namespace clang;

namespace {

TokenRange body_range_of(const FunctionDecl& function, const Unit& unit) {
  return function.getBody() && unit.is_instrumented(function) ? unit.range_of(*function.getBody())
                                                              : TokenRange{};
}

bool is_for_gpu(const Unit& unit) { return unit.options.pass == Options::Pass::DeviceSide; }

/// Whether other units can call the copy of it that this one compiles.
bool is_exported(const FunctionDecl& function, const Unit& unit) {
  if (!is_for_gpu(unit)) return unit.context.DeclMustBeEmitted(&function);
  return function.isExternallyVisible() && unit.context.getLangOpts().GPURelocatableDeviceCode &&
         !function.hasAttr<AlwaysInlineAttr>();
}

/// Whether code can enter it that does not name it in this unit.
bool has_hidden_callers(const FunctionDecl& function, const Unit& unit) {
  if (is_exported(function, unit)) return true;
  if (is_gpu_kernel(function) || isa<CXXConstructorDecl, CXXDestructorDecl>(function) ||
      function.getDeclName().isAnyOperatorNewOrDelete())
    return true;
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!method) return false;
  // Compiler-written members call these, and a lambda that became a function pointer its own operator.
  const auto is_used_conversion = [](const Decl* member) {
    return isa_and_present<CXXConversionDecl>(member->getAsFunction()) &&
           (member->isReferenced() || isa<FunctionTemplateDecl>(member));
  };
  return method->isVirtual() || method->getOverloadedOperator() == OO_Equal ||
         (method->getParent()->isLambda() && llvm::any_of(method->getParent()->decls(), is_used_conversion));
}

/// How often the code of this pass names each body. Notes those that can be entered without that.
std::map<TokenRange, std::size_t> count_mentions(const Unit& unit, Callers& callers,
                                                 std::set<TokenRange>& unsure) {
  std::map<TokenRange, std::size_t> counts;
  for (const auto& [declared, mentions] : callers.index()) {
    const TokenRange body = body_range_of(*declared, unit);
    if (llvm::any_of(declared->redecls(),
                     [&](const FunctionDecl* each) { return has_hidden_callers(*each, unit); }) ||
        (!is_for_gpu(unit) && callers.is_named_in_skipped_code(plain_name(*declared))))
      unsure.insert(body);
    // The AST reaches some nodes twice.
    for (const auto& [owner, node] : std::set(mentions.all.begin(), mentions.all.end()))
      counts[body] += !is_for_gpu(unit) || !owner || may_run_on_gpu(*owner);
  }
  return counts;
}

/// Sums the calls that the walks have seen, and notes the callees of a node that cannot stand for them.
void add_calls(const Node& node, std::map<TokenRange, std::size_t>& calls, std::set<TokenRange>& unsure) {
  const bool has_counter = node.jumping_blocks.empty() && (node.entry != Node::Entry::Operand || node.anchor);
  for (const Visit& visit : node.visits) {
    for (const auto& [callee, count] : visit.callees) {
      calls[callee] += count;
      const auto is_alike = [&](const Visit& other) {
        const auto found = other.callees.find(callee);
        return found != other.callees.end() && found->second == count;
      };
      // Comparing each with the first, and the first with all, covers every pair.
      if (!has_counter || visit.may_be_cut_short || !is_alike(node.visits.front()) ||
          (&visit == &node.visits.front() && !llvm::all_of(node.visits, is_alike)))
        unsure.insert(callee);
    }
  }
  for (const auto& [key, child] : node.children) add_calls(*child, calls, unsure);
}

/// Takes the tokens of some code from `room`, and those of all that it calls. False once there is none left.
bool fits(const Node& code, const Plan& plan, int& room) {
  for (const auto& [body, calls] : code.visits.empty() ? Visit::Callees() : code.visits.front().callees) {
    const auto callee = plan.roots.find(body);
    room -= static_cast<int>(calls * (body.last - body.first));
    if (room < 0 || callee == plan.roots.end() || !fits(callee->second.node, plan, room)) return false;
  }
  return llvm::all_of(code.children, [&](const auto& child) { return fits(*child.second, plan, room); });
}

/// On a CPU the linker may pick another unit's copy of a function, so this unit's must be inlined.
bool suits_inlining(const Root& root, const Plan& plan) {
  constexpr int most_tokens = 200;
  const TokenRange body = root.node.range;
  int room = most_tokens - static_cast<int>(body.last - body.first);
  return root.inlining && root.node.is_short_body.value_or(false) && !plan.tree_nodes.contains(body.first) &&
         room >= 0 && fits(root.node, plan, room);
}

}  // namespace

TokenRange body_entered_by(const CallExpr& call, const Unit& unit) {
  const FunctionDecl* callee = call.getDirectCallee();
  // The compiler may evaluate such a call itself, and it then counts nothing.
  if (!callee || (callee->isConstexpr() && call.isEvaluatable(unit.context))) return {};
  return body_range_of(*callee, unit);
}

void find_entries_counted_by_callers(const Unit& unit, Callers& callers, Plan& plan) {
  if (!unit.options.counts_callees_by_callers()) return;
  if (!is_for_gpu(unit) && (!unit.omissions.empty() || callers.has_alias())) return;
  std::set<TokenRange> unsure;
  std::map<TokenRange, std::size_t> calls, mentions = count_mentions(unit, callers, unsure);
  for (const auto& [range, root] : plan.roots) add_calls(root.node, calls, unsure);
  for (auto& [range, root] : plan.roots)
    root.is_counted_by_callers = root.node.entry == Node::Entry::Body && root.node.kernel.empty() &&
                                 !unsure.contains(range) && calls[range] != 0 &&
                                 calls[range] == mentions[range] &&
                                 (is_for_gpu(unit) || suits_inlining(root, plan));
}

}  // namespace opcount
