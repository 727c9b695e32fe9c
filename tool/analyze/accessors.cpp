#include "analyze/accessors.h"

#include "analyze/library.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;

bool is_member_of_row(const FunctionDecl* callee, const Unit& unit) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
  return method && is_standard(*method) && !unit.is_instrumented(*method) &&
         llvm::is_contained({"vector", "array", "span"}, plain_name(*method->getParent()));
}

bool is_iterator_of_row(QualType type) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && is_standard(*record) &&
         llvm::is_contained({"__normal_iterator", "__wrap_iter"}, plain_name(*record)) &&
         record->getTemplateArgs()[0].getAsType()->isPointerType();
}

const CXXOperatorCallExpr* as_iterator_operation(const Stmt* expression, const Unit& unit) {
  const auto* call = dyn_cast<CXXOperatorCallExpr>(expression);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  return callee && is_standard(*callee) && !unit.is_instrumented(*callee) &&
                 is_iterator_of_row(call->getArg(0)->getType())
             ? call
             : nullptr;
}

bool passes_through(const CallExpr& call, const Unit& unit) {
  return call.getDirectCallee() && model_of(*call.getDirectCallee(), unit).kind == Model::Kind::PassThrough;
}

bool Accessors::has(const FunctionDecl* function) {
  if (!function) return false;
  const auto [entry, is_new] = known_.try_emplace(function->getCanonicalDecl(), false);
  if (!is_new) return entry->second;

  const auto* body = dyn_cast_or_null<CompoundStmt>(function->getBody());
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  const QualType result = function->getReturnType();
  bool is_accessor = body && isa_and_nonnull<ReturnStmt>(body->body_back()) &&
                     cast<ReturnStmt>(body->body_back())->getRetValue() && !(method && method->isVirtual()) &&
                     !function->isVariadic() &&
                     !function->getMostRecentDecl()->hasAttr<OMPDeclareVariantAttr>() &&
                     !function->isConsteval() && !result->isVoidType() &&
                     (result->isLValueReferenceType() || result.isTriviallyCopyableType(unit_.context)) &&
                     !has_fragile_attributes(result.getNonReferenceType()) &&
                     unit_.is_instrumented(*function) && !is_behind_a_model(*function, unit_) &&
                     unit_.range_of(*body) && !unit_.source.has_conditional(unit_.range_of(*body));
  for (const Stmt* statement :
       is_accessor ? ArrayRef<const Stmt*>(body->body_begin(), body->size()) : ArrayRef<const Stmt*>())
    is_accessor =
        is_accessor &&
        is_plain(statement == body->body_back() ? *cast<ReturnStmt>(statement)->getRetValue() : *statement);
  return known_[function->getCanonicalDecl()] = is_accessor;
}

bool Accessors::is_plain(const Stmt& code) {
  bool found = true;
  for_each_node(&code, false, [&](const Stmt& node) { found = found && is_plain_node(node); });
  return found;
}

bool Accessors::is_plain_node(const Stmt& node) {
  if (const auto* expression = dyn_cast<Expr>(&node))
    if (expression->getType().isVolatileQualified() || expression->getType()->isAtomicType()) return false;
  if (const auto* declarations = dyn_cast<DeclStmt>(&node)) {
    return llvm::all_of(declarations->decls(), [](const Decl* each) {
      const auto* variable = dyn_cast<VarDecl>(each);
      return variable
                 ? variable->hasLocalStorage() && variable->hasInit() && !variable->hasAttrs() &&
                       (variable->getType()->isScalarType() || variable->getType()->isLValueReferenceType())
                 : isa<TypedefNameDecl, StaticAssertDecl>(each);
    });
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(&node)) return !unary->isIncrementDecrementOp();
  if (const auto* binary = dyn_cast<BinaryOperator>(&node))
    return !binary->isAssignmentOp() && !binary->isLogicalOp();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&node))
    return construction->getConstructor()->isTrivial();
  if (const auto* call = dyn_cast<CallExpr>(&node)) {
    const FunctionDecl* callee = call->getDirectCallee();
    const bool is_of_row =
        is_member_of_row(callee, unit_) && (callee->getOverloadedOperator() == OO_Subscript ||
                                            llvm::is_contained({"size", "data"}, plain_name(*callee)));
    return is_of_row || passes_through(*call, unit_) || has(callee);
  }
  return (isa<CastExpr>(node) && !isa<CXXDynamicCastExpr>(node)) ||
         isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, DeclRefExpr, MemberExpr, ParenExpr,
             CXXThisExpr, ArraySubscriptExpr, UnaryExprOrTypeTraitExpr, SubstNonTypeTemplateParmExpr,
             SizeOfPackExpr, FullExpr, MaterializeTemporaryExpr, InitListExpr, NullStmt>(node);
}

}  // namespace opcount
