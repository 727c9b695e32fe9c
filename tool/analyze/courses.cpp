#include "analyze/courses.h"

#include "analyze/loop_role.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;

namespace {

Course sum(Course left, Course right) {
  return left == Course::Wrapping && right == Course::Wrapping ? Course::Other : std::max(left, right);
}

Course only_constant(Course course) { return course == Course::Constant ? course : Course::Other; }

/// Whether a reference member lies on the way from a variable to its `.` member.
bool is_behind_a_reference(const Expr* object) {
  const auto* member = dyn_cast<MemberExpr>(object->IgnoreParenImpCasts());
  return member && (member->getMemberDecl()->getType()->isReferenceType() ||
                    !isa<FieldDecl>(member->getMemberDecl()) || is_behind_a_reference(member->getBase()));
}

}  // namespace

const Expr* referent_of(const Expr* object, const Unit& unit) {
  object = object->IgnoreParens();
  const auto* conversion = dyn_cast<CastExpr>(object);
  const auto* call = dyn_cast<CallExpr>(object);
  if (conversion && conversion->getCastKind() == CK_NoOp && conversion->getSubExpr()->isGLValue())
    return referent_of(conversion->getSubExpr(), unit);
  if (const auto* full = dyn_cast<ExprWithCleanups>(object)) return referent_of(full->getSubExpr(), unit);
  return call && passes_through(*call, unit) ? referent_of(call->getArg(0), unit) : object;
}

Courses::Courses(const SweptLoop& swept, const Unit& unit, EffectAnalysis& effects)
    : unit_(unit),
      effects_(effects),
      accessors_(effects.accessors),
      in_body_(body_of(swept.loop), unit, accessors_),
      in_function_(swept.function.getBody(), unit, accessors_),
      function_(swept.function),
      per_thread_(swept.per_thread),
      stores_(effects.of(body_of(swept.loop)).stores),
      declared_inside_(declared_in(body_of(swept.loop))) {
  const Uses in_loop(&swept.loop, unit, accessors_);
  for (const VarDecl* assigned : in_function_.escaped)
    if (in_loop.assigned.contains(assigned)) stores_ |= TypeSet::of(assigned->getType(), unit.context);
  if (const auto* range = dyn_cast<CXXForRangeStmt>(&swept.loop))
    declared_inside_.insert(range->getLoopVariable());
}

/// Signed overflow is undefined, and 64-bit arithmetic wraps as addresses do.
bool Courses::never_wraps(QualType type) const {
  if (type->isPointerType() || is_iterator_of_row(type)) return true;
  if (!type->isIntegerType()) return false;
  const std::uint64_t size = *size_of(type, unit_.context);
  return size == 8 ||
         (size == 4 && type->isSignedIntegerType() && !unit_.context.getLangOpts().isSignedOverflowDefined());
}

bool Courses::keeps_values(QualType from, QualType to) const {
  if (!from->isIntegerType() || !to->isIntegerType()) return from->isPointerType() && to->isPointerType();
  const std::uint64_t from_size = *size_of(from, unit_.context), to_size = *size_of(to, unit_.context);
  return to_size == 8 ? from_size <= 8
                      : from_size == to_size && from->isSignedIntegerType() == to->isSignedIntegerType();
}

bool Courses::is_own_and_unshared(const VarDecl& variable) const {
  return is_local_of(variable, function_) && !in_function_.escaped.contains(&variable);
}

bool Courses::may_change_unseen(const VarDecl& variable, QualType type) const {
  if (variable.getType().isConstQualified() && variable.getType()->isScalarType()) return false;
  if (in_body_.escaped.contains(&variable) && variable.getType()->isScalarType()) return true;
  return !is_own_and_unshared(variable) && stores_.meets(TypeSet::of(type, unit_.context));
}

/// Of the value in an lvalue.
Course Courses::contents(const Expr* object) {
  object = referent_of(object, unit_);
  if (const Binding* bound = binding_of(object); bound && bound->contents) return *bound->contents;
  const QualType type = object->getType();
  if (type.isVolatileQualified() || type->isAtomicType() ||
      (!type->isScalarType() && !is_iterator_of_row(type)))
    return Course::Other;
  if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(object))
    return value(temporary->getSubExpr());
  if (const CallExpr* extremum = as_extremum(object, unit_))
    return only_constant(std::max(contents(extremum->getArg(0)), contents(extremum->getArg(1))));
  if (const auto* choice = dyn_cast<ConditionalOperator>(object))
    return only_constant(std::max(
        {value(choice->getCond()), contents(choice->getTrueExpr()), contents(choice->getFalseExpr())}));
  if (is_before_loop_) return address(object) == Course::Other ? Course::Other : Course::Constant;
  const VarDecl* variable = root_variable(object);
  if (variable && !variable->getType()->isReferenceType()) {
    const Course course = named_contents(*variable, type);
    if (course != Course::Constant || !is_behind_a_reference(object)) return course;
  }
  return address(object) == Course::Constant && !stores_.meets(TypeSet::of(type, unit_.context))
             ? Course::Constant
             : Course::Other;
}

/// Of a variable, or of its member of this type.
Course Courses::named_contents(const VarDecl& variable, QualType type) {
  // A callee that names a variable of the loop's would not see the copy's.
  if (const auto found = variables_.find(&variable); found != variables_.end())
    return callee_ ? Course::Other : found->second;
  if (callee_ && (declared_inside_.contains(&variable) || callee_->bindings.contains(&variable)))
    return Course::Other;
  if (in_body_.assigned.contains(&variable) || variable.getTLSKind() != VarDecl::TLS_None)
    return Course::Other;
  if (declared_inside_.contains(&variable))
    return in_body_.escaped.contains(&variable) && !type.isConstQualified() ? Course::Other
                                                                            : local(&variable);
  if (per_thread_.contains(&variable)) return Course::Other;
  const auto* method = callee_ ? dyn_cast<CXXMethodDecl>(callee_->function) : nullptr;
  if (method && captures_by_copy(*method->getParent(), variable)) {
    const bool is_fixed = method->isConst() && variable.getType()->isScalarType();
    if (is_fixed) return Course::Constant;
    if (stores_.meets(TypeSet::of(type, unit_.context))) return Course::Other;
  }
  return may_change_unseen(variable, type) ? Course::Other : Course::Constant;
}

Course Courses::local(const VarDecl* variable) const {
  const auto found = locals_.find(variable);
  return found == locals_.end() ? Course::Other : found->second;
}

Course Courses::value(const Expr* expression) {
  expression = expression->IgnoreParens();
  if (isa<CXXThisExpr>(expression)) return callee_ ? callee_->self : Course::Constant;
  if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, SizeOfPackExpr>(expression))
    return Course::Constant;
  if (const auto* full = dyn_cast<ExprWithCleanups>(expression)) return value(full->getSubExpr());
  if (is_iterator_of_row(expression->getType())) return iterator(expression);
  if (const CXXOperatorCallExpr* operation = as_iterator_operation(expression, unit_))
    return operation->getOperator() == OO_Arrow ? value(operation->getArg(0)) : Course::Other;
  if (const auto* call = dyn_cast<CallExpr>(expression);
      call && call->isPRValue() && accessors_.has(call->getDirectCallee()))
    return accessor_call(*call).result;
  if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(expression))
    return size->getTypeOfArgument()->isVariablyModifiedType() ? Course::Other : Course::Constant;
  if (isa<ConstantExpr, SubstNonTypeTemplateParmExpr>(expression)) return Course::Constant;
  if (const auto* name = dyn_cast<DeclRefExpr>(expression))
    return isa<EnumConstantDecl>(name->getDecl()) ? Course::Constant : Course::Other;
  if (const auto* conversion = dyn_cast<CastExpr>(expression)) return converted(*conversion);
  if (const auto* call = dyn_cast<CXXMemberCallExpr>(expression)) {
    const bool is_query = is_member_of_row(call->getMethodDecl(), unit_) &&
                          llvm::is_contained({"size", "data"}, plain_name(*call->getMethodDecl()));
    return is_query ? row(call->getImplicitObjectArgument(), *call->getMethodDecl()) : Course::Other;
  }
  if (const auto* choice = dyn_cast<ConditionalOperator>(expression))
    return only_constant(
        std::max({value(choice->getCond()), value(choice->getTrueExpr()), value(choice->getFalseExpr())}));
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
    if (bumps_.contains(unary) && unary->isPostfix()) return contents(unary->getSubExpr());
    if (unary->getOpcode() == UO_AddrOf) return address(unary->getSubExpr());
    const bool is_sign = unary->getOpcode() == UO_Minus || unary->getOpcode() == UO_Plus;
    return is_sign ? arithmetic(value(unary->getSubExpr()), Course::Constant, unary->getType())
                   : Course::Other;
  }
  const auto* binary = dyn_cast<BinaryOperator>(expression);
  if (!binary || binary->isAssignmentOp() || binary->isLogicalOp() || binary->isCommaOp() ||
      binary->isPtrMemOp())
    return Course::Other;
  const Course left = value(binary->getLHS()), right = value(binary->getRHS());
  const bool subtracts_pointers =
      binary->getOpcode() == BO_Sub && binary->getRHS()->getType()->isPointerType();
  const bool is_linear = (binary->isAdditiveOp() && !subtracts_pointers) ||
                         (binary->getOpcode() == BO_Mul && std::min(left, right) == Course::Constant) ||
                         (binary->getOpcode() == BO_Shl && right == Course::Constant &&
                          binary->getType()->isUnsignedIntegerType());
  return is_linear ? arithmetic(left, right, binary->getType()) : only_constant(std::max(left, right));
}

/// Of an iterator's value, whether or not it is an lvalue.
Course Courses::iterator(const Expr* expression) {
  expression = referent_of(expression, unit_);
  const auto* construction = dyn_cast<CXXConstructExpr>(expression);
  const auto* member = dyn_cast<CXXMemberCallExpr>(expression);
  const auto* conversion = dyn_cast<ImplicitCastExpr>(expression);
  const CXXOperatorCallExpr* operation = as_iterator_operation(expression, unit_);
  if (expression->isGLValue()) return contents(expression);
  if (conversion) return value(conversion->getSubExpr());
  if (construction && construction->getNumArgs() == 1 && !effects_.of(*construction->getConstructor()).counts)
    return is_iterator_of_row(construction->getArg(0)->getType()) ? value(construction->getArg(0))
                                                                  : Course::Other;
  if (member && is_member_of_row(member->getMethodDecl(), unit_) && !effects_.of(member).counts &&
      llvm::is_contained({"begin", "end", "cbegin", "cend"}, plain_name(*member->getMethodDecl())))
    return row(member->getImplicitObjectArgument(), *member->getMethodDecl());
  if (operation && (operation->getOperator() == OO_Plus || operation->getOperator() == OO_Minus))
    return sum(value(operation->getArg(0)), value(operation->getArg(1)));
  return Course::Other;
}

Course Courses::arithmetic(Course left, Course right, QualType type) const {
  if (never_wraps(type)) return sum(left, right);
  const Course course = std::max(left, right);
  const bool wraps = type->isIntegerType() && size_of(type, unit_.context) == 4;
  return wraps && course != Course::Constant ? std::max(course, Course::Wrapping) : only_constant(course);
}

Course Courses::converted(const CastExpr& conversion) {
  const Expr* operand = conversion.getSubExpr();
  switch (conversion.getCastKind()) {
    case CK_LValueToRValue: return contents(operand);
    case CK_ArrayToPointerDecay: return address(operand);
    case CK_NoOp:
    case CK_BitCast:
    case CK_UncheckedDerivedToBase: return operand->isPRValue() ? value(operand) : Course::Other;
    case CK_IntegralCast: {
      const Course course = value(operand);
      if (course == Course::Constant || keeps_values(operand->getType(), conversion.getType())) return course;
      return size_of(conversion.getType(), unit_.context) == 4 ? std::max(course, Course::Wrapping)
                                                               : Course::Other;
    }
    default: return Course::Other;
  }
}

Course Courses::row(const Expr* container, const CXXMethodDecl& member) {
  const Course course = container->getType()->isPointerType() ? value(container) : address(container);
  if (plain_name(*member.getParent()) == "array" || (is_before_loop_ && course != Course::Other))
    return course;
  // No member that resizes it can run without storing a pointer.
  const bool may_move = stores_.meets(TypeSet::of(unit_.context.VoidPtrTy, unit_.context));
  return course == Course::Constant && !may_move ? course : Course::Other;
}

Course Courses::address(const Expr* object) {
  object = referent_of(object, unit_);
  if (const Binding* bound = binding_of(object)) return bound->address;
  if (const auto* call = dyn_cast<CallExpr>(object);
      call && call->isLValue() && accessors_.has(call->getDirectCallee()))
    return accessor_call(*call).result;
  if (const auto* conversion = dyn_cast<ImplicitCastExpr>(object)) {
    const bool stays =
        conversion->getCastKind() == CK_NoOp || conversion->getCastKind() == CK_UncheckedDerivedToBase;
    return stays ? address(conversion->getSubExpr()) : Course::Other;
  }
  if (const auto* name = dyn_cast<DeclRefExpr>(object)) {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    if (!variable || variable->getTLSKind() != VarDecl::TLS_None) return Course::Other;
    if (!declared_inside_.contains(variable)) {
      const bool is_of_loop = variables_.contains(variable) && !callee_;
      return per_thread_.contains(variable) && !is_of_loop ? Course::Other : Course::Constant;
    }
    return variable->getType()->isReferenceType() && !callee_ ? local(variable) : Course::Other;
  }
  if (const auto* member = dyn_cast<MemberExpr>(object)) {
    const Course base = member->isArrow() ? value(member->getBase()) : address(member->getBase());
    const bool is_inside =
        isa<FieldDecl>(member->getMemberDecl()) && !member->getMemberDecl()->getType()->isReferenceType();
    return is_inside || (base == Course::Constant &&
                         !stores_.meets(TypeSet::of(unit_.context.VoidPtrTy, unit_.context)))
               ? base
               : Course::Other;
  }
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(object))
    return subscript->getBase()->getType()->isPointerType()
               ? sum(value(subscript->getBase()), value(subscript->getIdx()))
               : Course::Other;
  if (const auto* unary = dyn_cast<UnaryOperator>(object))
    return unary->getOpcode() == UO_Deref ? value(unary->getSubExpr()) : Course::Other;
  if (const CXXOperatorCallExpr* operation = as_iterator_operation(object, unit_))
    return operation->getOperator() == OO_Star ? value(operation->getArg(0))
           : operation->getOperator() == OO_Subscript
               ? sum(value(operation->getArg(0)), value(operation->getArg(1)))
               : Course::Other;
  const auto* call = dyn_cast<CXXOperatorCallExpr>(object);
  if (!call || call->getOperator() != OO_Subscript || !call->isLValue() ||
      !is_member_of_row(call->getDirectCallee(), unit_))
    return Course::Other;
  return sum(row(call->getArg(0), *cast<CXXMethodDecl>(call->getDirectCallee())), value(call->getArg(1)));
}

}  // namespace opcount
