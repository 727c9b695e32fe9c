#include "analyze/outline/tree_nodes.h"

#include "analyze/advice/time_loops.h"
#include "analyze/effects/cuda_library.h"
#include "analyze/effects/loop_parts.h"
#include "analyze/effects/loop_role.h"

namespace opcount {

using namespace clang;

namespace {

bool is_call_of(const Expr* result, const FunctionDecl& function) {
  if (!result) return false;
  result = result->IgnoreImplicit()->IgnoreParens();
  if (const auto* choice = dyn_cast<ConditionalOperator>(result))
    return is_call_of(choice->getTrueExpr(), function) || is_call_of(choice->getFalseExpr(), function);
  return declaresSameEntity(callee_of(*result), &function);
}

/// A scope would turn such a call into one that takes stack.
bool needs_tail_calls(const FunctionDecl& function) {
  bool found = false;
  for_each_node(function.getBody(), false, [&](const Stmt& node) {
    if (const auto* attributed = dyn_cast<AttributedStmt>(&node))
      found |= llvm::any_of(attributed->getAttrs(), llvm::IsaPred<MustTailAttr>);
    if (const auto* exit = dyn_cast<ReturnStmt>(&node)) found |= is_call_of(exit->getRetValue(), function);
  });
  return found;
}

/// Such as `qsort` takes.
bool is_comparator(const FunctionDecl& function) {
  return function.getNumParams() >= 2 && function.getReturnType()->isIntegerType() &&
         llvm::all_of(function.parameters(),
                      [](const ParmVarDecl* each) { return each->getType()->isVoidPointerType(); });
}

}  // namespace

const FunctionDecl* callee_of(const Stmt& node) {
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&node)) return construction->getConstructor();
  const auto* call = dyn_cast<CallExpr>(&node);
  return call ? call->getDirectCallee() : nullptr;
}

void TreeNodes::read(const FunctionDecl& function) {
  const Stmt* body = function.getBody();
  if (!isa<CompoundStmt>(body) || is_gpu_kernel(function)) return;
  // Every unit must decide alike for a function of which the linker keeps one copy.
  if (is_light(function) &&
      (function.isInlined() || function.isTemplateInstantiation() || is_comparator(function)))
    return note_inlined_callees(body);
  note_callbacks(body);
  std::vector<unsigned> found;
  find_loops(body, Around::NoLoop, found);
  if (!needs_tail_calls(function)) found.push_back(unit_.range_of(*body).first);
  candidates_[function.getCanonicalDecl()] = std::move(found);
}

void TreeNodes::find_loops(const Stmt* code, Around around, std::vector<unsigned>& found) {
  if (!code || isa<LambdaExpr>(code)) return;
  if (const auto* directive = dyn_cast<OMPExecutableDirective>(code)) {
    const Stmt* under = statement_under(*directive);
    if (!under || !isa<OMPLoopBasedDirective>(directive)) return find_loops(under, around, found);
    if (around != Around::Directive && (around != Around::Sweep || is_team_loop(*directive)))
      found.push_back(unit_.token_at(under->getBeginLoc()));
    return find_loops(under, Around::Directive, found);
  }
  if (is_real_loop(*code, unit_.context) && around != Around::Directive) {
    const bool is_node = around == Around::NoLoop || !has_light_calls(code) ||
                         (around == Around::TimeLoop && !is_unrollable(*code, unit_.context));
    if (is_node) found.push_back(unit_.token_at(code->getBeginLoc()));
    const bool repeats = is_node && (role_of(*code, unit_.statement_range(*code).first, unit_, patterns_,
                                             effects_) == LoopRole::Steps ||
                                     resweeps(*code, unit_, effects_));
    around = repeats ? Around::TimeLoop : Around::Sweep;
  }
  if (around != Around::NoLoop && callee_of(*code)) note_inlined_callees(code);
  for (const Stmt* child : code->children()) find_loops(child, around, found);
}

bool TreeNodes::is_light(const FunctionDecl& function) {
  const Effects effects = effects_.of(function);
  // A recursion is unknown too.
  if (effects.unknown || effects.runs_team_loop) return false;
  if (!effects.runs_loop) return true;
  if (const auto known = is_light_.find(function.getCanonicalDecl()); known != is_light_.end())
    return known->second;
  bool is_so = function.getBody() && has_light_calls(function.getBody());
  for_each_node(function.getBody(), false, [&](const Stmt& node) {
    is_so &= !is_real_loop(node, unit_.context) || is_unrollable(node, unit_.context);
  });
  return is_light_[function.getCanonicalDecl()] = is_so;
}

bool TreeNodes::has_light_calls(const Stmt* code) {
  bool is_so = true;
  for_each_node(code, false, [&](const Stmt& node) {
    is_so = is_so && !effects_.own(node).unknown && (!callee_of(node) || is_light(*callee_of(node)));
  });
  return is_so;
}

void TreeNodes::note_inlined_callees(const Stmt* code) {
  for_each_node(code, false, [&](const Stmt& node) {
    const FunctionDecl* callee = callee_of(node);
    if (callee && unit_.is_instrumented(*callee) && is_light(*callee) &&
        inlined_.insert(callee->getCanonicalDecl()).second)
      note_inlined_callees(callee->getBody());
  });
}

void TreeNodes::note_callbacks(const Stmt* code) {
  for_each_node(code, false, [&](const Stmt& node) {
    const FunctionDecl* callee = callee_of(node);
    if (!callee || !isa<CallExpr>(node) || !is_standard(*callee)) return;
    for (const Expr* argument : cast<CallExpr>(node).arguments()) {
      const auto* name = dyn_cast<DeclRefExpr>(argument->IgnoreParenCasts());
      const auto* given = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
      if (given && unit_.is_instrumented(*given) && is_light(*given))
        inlined_.insert(given->getCanonicalDecl());
    }
  });
}

std::set<unsigned> TreeNodes::nodes() const {
  std::set<unsigned> all;
  for (const auto& [function, tokens] : candidates_)
    if (!inlined_.contains(function)) all.insert(tokens.begin(), tokens.end());
  return all;
}

}  // namespace opcount
