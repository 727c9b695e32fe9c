#include "analyze/self_sampling.h"

#include "analyze/inlining.h"
#include "analyze/library.h"

namespace opcount {

using namespace clang;

namespace {

/// In any instantiation.
bool returns_nothing(const FunctionDecl& function) {
  bool found = function.getReturnType()->isVoidType();
  for_each_node(function.getBody(), false, [&](const Stmt& node) {
    found &= !isa<ReturnStmt>(node) || !cast<ReturnStmt>(node).getRetValue();
  });
  return found;
}

bool ends_by_returning_this(const FunctionDecl& function) {
  const auto* exit = dyn_cast_or_null<ReturnStmt>(cast<CompoundStmt>(function.getBody())->body_back());
  const auto* result = dyn_cast_or_null<UnaryOperator>(
      exit && exit->getRetValue() ? exit->getRetValue()->IgnoreParenImpCasts() : nullptr);
  return function.getDeclaredReturnType()->isLValueReferenceType() &&
         !function.getDeclaredReturnType()->getContainedAutoType() && result &&
         result->getOpcode() == UO_Deref && isa<CXXThisExpr>(result->getSubExpr());
}

/// In any instantiation, none of which may be an accessor: that would take the offer meant for its caller.
bool returns_number(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  const QualType type = (pattern ? *pattern : function).getDeclaredReturnType();
  return !type->isInstantiationDependentType() && !type->getContainedAutoType() &&
         isa<BuiltinType>(type.getCanonicalType()) && type->isArithmeticType() &&
         !isa<CXXConversionDecl>(function) && !function.hasAttr<WarnUnusedResultAttr>() &&
         (!pattern || holds<ForStmt, IfStmt>(function.getBody()));
}

}  // namespace

/// A copy would not see the types and functions that the code declares for itself.
bool can_be_copied(const Stmt& code, const Unit& unit) {
  bool declares_names = false;
  for_each_node(&code, false, [&](const Stmt& node) {
    if (const auto* declarations = dyn_cast<DeclStmt>(&node))
      declares_names |= llvm::any_of(declarations->decls(),
                                     [](const Decl* each) { return !isa<VarDecl, StaticAssertDecl>(each); });
  });
  return !declares_names && !unit.source.has_conditional(unit.statement_range(code));
}

std::optional<std::string> result_of_sampling(const FunctionDecl& function, const Unit& unit,
                                              EffectAnalysis& analysis) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const auto* body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  if (!body || !unit.is_instrumented(function) || !unit.range_of(*body) ||
      analysis.accessors.has(&function) || (method && method->isVirtual()) ||
      isa<CXXDestructorDecl>(function) || is_behind_a_model(function, unit) ||
      (function.isConstexpr() && !unit.context.getLangOpts().CPlusPlus14))
    return std::nullopt;
  const Effects effects = analysis.of(function);
  if (effects.unknown || effects.leaves ||
      !(inlining_of(function, unit) || is_defined_once(function, unit)) || !can_be_copied(*body, unit) ||
      holds<LabelStmt, OMPExecutableDirective>(body) || unit.options.wrap != Options::Wrap::Needed)
    return std::nullopt;
  if (returns_nothing(function)) return "";
  if (ends_by_returning_this(function)) return "*this";
  if (returns_number(function)) return "0";
  return std::nullopt;
}

const CallExpr* sole_call_in(const Stmt* code, EffectAnalysis& effects) {
  llvm::SmallVector<const CallExpr*> calls;
  for_each_node(code, false, [&](const Stmt& node) {
    const auto* call = dyn_cast<CallExpr>(&node);
    if (effects.own(node).counts && !(call && effects.accessors.has(call->getDirectCallee())))
      calls.push_back(call);
  });
  return calls.size() == 1 ? calls.front() : nullptr;
}

}  // namespace opcount
