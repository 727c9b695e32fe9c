#include "analyze/uses.h"

#include "analyze/effects.h"
#include "analyze/library.h"

namespace opcount {

using namespace clang;

bool changes_its_object(const CXXOperatorCallExpr& operation) {
  return operation.isAssignmentOp() || operation.getOperator() == OO_PlusPlus ||
         operation.getOperator() == OO_MinusMinus;
}

bool captures_by_copy(const CXXRecordDecl& closure, const VarDecl& variable) {
  return closure.isLambda() && llvm::any_of(closure.captures(), [&](const LambdaCapture& capture) {
           return capture.capturesVariable() && capture.getCapturedVar() == &variable &&
                  capture.getCaptureKind() == LCK_ByCopy;
         });
}

const VarDecl* root_variable(const Expr* expression) {
  if (!expression) return nullptr;
  expression = expression->IgnoreParenImpCasts();
  const auto* member = dyn_cast<MemberExpr>(expression);
  return member && !member->isArrow() ? root_variable(member->getBase()) : variable_of(expression);
}

ArrayRef<const Expr*> arguments_of(const CallExpr& call) {
  return ArrayRef<const Expr*>(call.getArgs(), call.getNumArgs())
      .take_back(call.getDirectCallee()->getNumParams());
}

const CallExpr* as_extremum(const Expr* expression, const Unit& unit) {
  const auto* call = dyn_cast<CallExpr>(expression->IgnoreParens());
  const bool is_extremum = call && call->getDirectCallee() && call->getNumArgs() == 2 &&
                           call->getType()->isIntegerType() &&
                           model_of(*call->getDirectCallee(), unit).kind == Model::Kind::Extremum;
  return is_extremum ? call : nullptr;
}

Variables declared_in(const Stmt* code) {
  Variables variables;
  for_each_node(code, false, [&](const Stmt& node) {
    const auto* declarations = dyn_cast<DeclStmt>(&node);
    if (!declarations) return;
    for (const Decl* declaration : declarations->decls())
      if (const auto* variable = dyn_cast<VarDecl>(declaration)) variables.insert(variable);
  });
  return variables;
}

bool is_local_of(const VarDecl& variable, const FunctionDecl& function) {
  const DeclContext* owner = variable.getDeclContext();
  while (isa<CapturedDecl>(owner)) owner = owner->getParent();
  return variable.hasLocalStorage() && owner == &function;
}

Uses::Uses(const Stmt* code, const Unit& unit, Accessors& accessors) {
  llvm::DenseMap<const VarDecl*, int> other_uses;
  for_each_node(code, true, [&](const Stmt& node) {
    const auto* cast = dyn_cast<ImplicitCastExpr>(&node);
    if (const auto* name = dyn_cast<DeclRefExpr>(&node)) ++other_uses[variable_of(name)];
    if (cast && cast->getCastKind() == CK_LValueToRValue) {
      --other_uses[root_variable(cast->getSubExpr())];
      if (const CallExpr* extremum = as_extremum(cast->getSubExpr(), unit))
        for (const Expr* argument : extremum->arguments())
          if (!isa<MaterializeTemporaryExpr>(argument)) --other_uses[root_variable(argument)];
    }
    if (const VarDecl* target = root_variable(target_of(node))) {
      assigned.insert(target);
      --other_uses[target];
    }
    if (const CXXOperatorCallExpr* operation = as_iterator_operation(&node, unit)) {
      for (const Expr* operand : operation->arguments())
        if (is_iterator_of_row(operand->getType())) --other_uses[variable_of(operand)];
      if (const VarDecl* target = variable_of(operation->getArg(0)); target && changes_its_object(*operation))
        assigned.insert(target);
    }
    // An accessor that takes an index by reference only reads it, unless it can hand that reference back.
    const auto* call = dyn_cast<CallExpr>(&node);
    if (!call || !accessors.has(call->getDirectCallee())) return;
    for (const Expr* argument : arguments_of(*call)) {
      const VarDecl* index = argument->isLValue() ? variable_of(argument) : nullptr;
      const QualType result = call->getType();
      if (index && index->getType()->isIntegerType() &&
          (result->isFloatingType() || (result->isIntegerType() && call->isPRValue())))
        --other_uses[index];
    }
  });
  for (const auto& [variable, count] : other_uses)
    if (variable && count > 0) escaped.insert(variable);
}

}  // namespace opcount
