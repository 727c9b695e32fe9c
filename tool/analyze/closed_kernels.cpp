#include "analyze/closed_kernels.h"

#include "analyze/inlining.h"

namespace opcount {

using namespace clang;

namespace {

/// It is forced inline, since another unit's copy of it would step that unit's counters.
bool can_be_watched(const FunctionDecl& function, const Unit& unit, EffectAnalysis& analysis) {
  constexpr unsigned most_tokens = 300;
  const Effects effects = analysis.of(function);
  const auto* body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  const TokenRange range = body && unit.is_instrumented(function) ? unit.range_of(*body) : TokenRange{};
  return range && range.last - range.first <= most_tokens && !unit.source.has_conditional(range) &&
         !effects.runs_loop && !effects.begins_rep && !isa<CXXDestructorDecl>(function) &&
         (!function.isConstexpr() || unit.context.getLangOpts().CPlusPlus14) && inlining_of(function, unit);
}

bool add_callees(const Stmt* code, const Unit& unit, EffectAnalysis& effects,
                 std::set<const FunctionDecl*>& callees) {
  bool is_closed = true;
  for_each_node(code, false, [&](const Stmt& node) {
    is_closed &= !isa<OMPExecutableDirective, LabelStmt>(node);
    if (!is_closed || !effects.own(node).counts) return;
    const auto* call = dyn_cast<CallExpr>(&node);
    const FunctionDecl* callee =
        call && call->getDirectCallee() ? call->getDirectCallee()->getDefinition() : nullptr;
    is_closed = callee && can_be_watched(*callee, unit, effects) &&
                (!callees.insert(callee).second || add_callees(callee->getBody(), unit, effects, callees));
  });
  return is_closed;
}

}  // namespace

std::optional<std::set<TokenRange>> callees_if_closed(const Stmt& kernel, const Unit& unit,
                                                      EffectAnalysis& analysis) {
  const Options& options = unit.options;
  const Effects effects = analysis.of(&kernel);
  std::set<const FunctionDecl*> callees;
  if (options.traces() || !options.sweeps || options.wrap != Options::Wrap::Needed ||
      options.pass != Options::Pass::Plain || effects.unknown || effects.leaves ||
      !add_callees(&kernel, unit, analysis, callees))
    return std::nullopt;
  std::set<TokenRange> bodies;
  for (const FunctionDecl* callee : callees) bodies.insert(unit.range_of(*callee->getBody()));
  return bodies;
}

}  // namespace opcount
