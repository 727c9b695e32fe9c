#include "analyze/effects/iterators.h"

namespace opcount {

using namespace clang;

bool is_pointer_iterator(QualType type) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && llvm::is_contained({"__normal_iterator", "__wrap_iter"}, plain_name(*record)) &&
         is_standard(*record) && record->getTemplateArgs()[0].getAsType()->isPointerType();
}

const CXXOperatorCallExpr* as_iterator_operation(const Stmt* expression, const Unit& unit) {
  const auto* call = dyn_cast<CXXOperatorCallExpr>(expression);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  return callee && is_pointer_iterator(call->getArg(0)->getType()) && is_standard(*callee) &&
                 !unit.is_instrumented(*callee)
             ? call
             : nullptr;
}

const Expr* source_of_iterator(const Stmt* expression, const Unit& unit) {
  const auto* construction = dyn_cast<CXXConstructExpr>(expression);
  return construction && construction->getNumArgs() == 1 && is_pointer_iterator(construction->getType()) &&
                 !unit.is_instrumented(*construction->getConstructor())
             ? construction->getArg(0)
             : nullptr;
}

bool changes_its_object(const CXXOperatorCallExpr& operation) {
  return operation.isAssignmentOp() || operation.getOperator() == OO_PlusPlus ||
         operation.getOperator() == OO_MinusMinus;
}

}  // namespace opcount
