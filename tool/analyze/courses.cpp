#include "analyze/courses.h"

#include "analyze/loop_role.h"
#include "analyze/types.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

namespace {

/// The variable of which `expression` names the whole or a `.` member.
const VarDecl* root_variable(const Expr* expression) {
  if (!expression) return nullptr;
  expression = expression->IgnoreParenImpCasts();
  const auto* member = dyn_cast<MemberExpr>(expression);
  return member && !member->isArrow() ? root_variable(member->getBase()) : variable_of(expression);
}

/// Without the object of a member, which an operator lists among them.
ArrayRef<const Expr*> arguments_of(const CallExpr& call) {
  return ArrayRef<const Expr*>(call.getArgs(), call.getNumArgs())
      .take_back(call.getDirectCallee()->getNumParams());
}

/// What a reference is bound to, under any conversion to const and any std::forward.
const Expr* referent_of(const Expr* object, const Unit& unit) {
  object = object->IgnoreParens();
  const auto* conversion = dyn_cast<CastExpr>(object);
  const auto* call = dyn_cast<CallExpr>(object);
  if (conversion && conversion->getCastKind() == CK_NoOp && conversion->getSubExpr()->isGLValue())
    return referent_of(conversion->getSubExpr(), unit);
  if (const auto* full = dyn_cast<ExprWithCleanups>(object)) return referent_of(full->getSubExpr(), unit);
  return call && passes_through(*call, unit) ? referent_of(call->getArg(0), unit) : object;
}

}  // namespace

Uses::Uses(const Stmt* code, Accessors& accessors) {
  llvm::DenseMap<const VarDecl*, int> other_uses;
  for_each_node(code, true, [&](const Stmt& node) {
    const auto* cast = dyn_cast<ImplicitCastExpr>(&node);
    if (const auto* name = dyn_cast<DeclRefExpr>(&node)) ++other_uses[variable_of(name)];
    if (cast && cast->getCastKind() == CK_LValueToRValue) --other_uses[root_variable(cast->getSubExpr())];
    if (const VarDecl* target = root_variable(target_of(node))) {
      assigned.insert(target);
      --other_uses[target];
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

Courses::Courses(const ForStmt& loop, const FunctionDecl& function, const Unit& unit, EffectAnalysis& effects)
    : loop_(loop),
      unit_(unit),
      accessors_(effects.accessors),
      variable_(variable_of_loop(loop)),
      in_body_(loop.getBody(), accessors_),
      function_(function),
      in_function_(function.getBody(), accessors_),
      stores_(effects.of(loop.getBody()).stores) {
  for (const VarDecl* assigned : in_function_.escaped)
    if (assigned == variable_ || in_body_.assigned.contains(assigned))
      stores_ |= TypeSet::of(assigned->getType(), unit.context);
  for_each_node(loop.getBody(), false, [&](const Stmt& node) {
    if (const auto* declarations = dyn_cast<DeclStmt>(&node))
      for (const Decl* declaration : declarations->decls()) declared_inside_.insert(declaration);
  });
}

/// Signed overflow is undefined, and 64-bit arithmetic wraps as addresses do.
bool Courses::never_wraps(QualType type) const {
  if (type->isPointerType()) return true;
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

bool Courses::may_change_unseen(const VarDecl& variable, QualType type) const {
  if (variable.getType().isConstQualified() && variable.getType()->isScalarType()) return false;
  const bool is_own =
      variable.hasLocalStorage() && variable.getParentFunctionOrMethod() &&
      Decl::castFromDeclContext(variable.getDeclContext())->getNonClosureContext() == &function_;
  return in_body_.escaped.contains(&variable) && variable.getType()->isScalarType()
             ? true
             : (!is_own || in_function_.escaped.contains(&variable)) &&
                   stores_.meets(TypeSet::of(type, unit_.context));
}

/// Of the value in an lvalue.
Course Courses::contents(const Expr* object) {
  object = referent_of(object, unit_);
  if (const Binding* bound = binding_of(object); bound && bound->contents) return *bound->contents;
  const QualType type = object->getType();
  if (type.isVolatileQualified() || type->isAtomicType() || !type->isScalarType()) return Course::Other;
  if (is_before_loop_) return address(object) == Course::Other ? Course::Other : Course::Constant;
  const VarDecl* variable = root_variable(object);
  // An accessor that names the loop's variable itself would not see the copy's.
  if (variable == variable_) return callee_ ? Course::Other : Course::Affine;
  if (variable && !variable->getType()->isReferenceType()) {
    if (callee_ && (declared_inside_.contains(variable) || callee_->bindings.contains(variable)))
      return Course::Other;
    if (in_body_.assigned.contains(variable) || variable->getTLSKind() != VarDecl::TLS_None)
      return Course::Other;
    if (declared_inside_.contains(variable))
      return in_body_.escaped.contains(variable) && !type.isConstQualified() ? Course::Other
                                                                             : local(variable);
    const bool has_reference_member =
        isa<MemberExpr>(object) && cast<MemberExpr>(object)->getMemberDecl()->getType()->isReferenceType();
    if (!has_reference_member) return may_change_unseen(*variable, type) ? Course::Other : Course::Constant;
  }
  return address(object) == Course::Constant && !stores_.meets(TypeSet::of(type, unit_.context))
             ? Course::Constant
             : Course::Other;
}

Course Courses::local(const VarDecl* variable) {
  const auto found = locals_.find(variable);
  if (found == locals_.end()) return Course::Other;
  used_.push_back(variable);
  return found->second.course;
}

Course Courses::value(const Expr* expression) {
  expression = expression->IgnoreParens();
  if (isa<CXXThisExpr>(expression)) return callee_ ? callee_->self : Course::Constant;
  if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, SizeOfPackExpr>(expression))
    return Course::Constant;
  if (const auto* full = dyn_cast<ExprWithCleanups>(expression)) return value(full->getSubExpr());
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
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
    if (unary->getOpcode() == UO_AddrOf) return address(unary->getSubExpr());
    const bool is_sign = unary->getOpcode() == UO_Minus || unary->getOpcode() == UO_Plus;
    return is_sign ? arithmetic(value(unary->getSubExpr()), unary->getType()) : Course::Other;
  }
  const auto* binary = dyn_cast<BinaryOperator>(expression);
  if (!binary || binary->isAssignmentOp() || binary->isLogicalOp() || binary->isCommaOp() ||
      binary->isPtrMemOp())
    return Course::Other;
  const Course left = value(binary->getLHS()), right = value(binary->getRHS());
  const bool is_linear =
      binary->isAdditiveOp() || (binary->getOpcode() == BO_Mul && std::min(left, right) == Course::Constant);
  const Course course = std::max(left, right);
  return course == Course::Affine && !is_linear ? Course::Other : arithmetic(course, binary->getType());
}

Course Courses::arithmetic(Course course, QualType type) const {
  return course == Course::Affine && !never_wraps(type) ? Course::Other : course;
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
      return course == Course::Affine && !keeps_values(operand->getType(), conversion.getType())
                 ? Course::Other
                 : course;
    }
    default: return Course::Other;
  }
}

/// Of a container's size, and of where its elements are.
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
    if (!declared_inside_.contains(variable)) return Course::Constant;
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
               ? std::max(value(subscript->getBase()), value(subscript->getIdx()))
               : Course::Other;
  if (const auto* unary = dyn_cast<UnaryOperator>(object))
    return unary->getOpcode() == UO_Deref ? value(unary->getSubExpr()) : Course::Other;
  const auto* call = dyn_cast<CXXOperatorCallExpr>(object);
  if (!call || call->getOperator() != OO_Subscript || !call->isLValue() ||
      !is_member_of_row(call->getDirectCallee(), unit_))
    return Course::Other;
  return std::max(row(call->getArg(0), *cast<CXXMethodDecl>(call->getDirectCallee())),
                  value(call->getArg(1)));
}

const Courses::Binding* Courses::binding_of(const Expr* object) const {
  if (!callee_) return nullptr;
  const auto found = callee_->bindings.find(isa<DeclRefExpr>(object) ? variable_of(object) : nullptr);
  return found == callee_->bindings.end() ? nullptr : &found->second;
}

Courses::Binding Courses::bind(const VarDecl& variable, const Expr& init) {
  if (!variable.getType()->isReferenceType()) return {Course::Constant, value(&init)};
  const Expr* object = referent_of(&init, unit_);
  if (const Binding* passed_on = binding_of(object)) return *passed_on;
  const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(object);
  if (temporary) return {Course::Constant, value(temporary->getSubExpr())};
  const VarDecl* named = isa<DeclRefExpr>(object) ? variable_of(object) : nullptr;
  const bool is_index = named && !callee_ && (named == variable_ || declared_inside_.contains(named)) &&
                        named->getType()->isScalarType();
  return is_index ? Binding{Course::Constant, contents(object)} : Binding{address(object), std::nullopt};
}

Courses::Call Courses::accessor_call(const CallExpr& call) {
  const FunctionDecl* function = call.getDirectCallee();
  if (!accessors_.has(function) || calls_left_ == 0) return {};
  --calls_left_;
  has_met_accessor_ = true;
  function = function->getDefinition();

  Callee callee{Course::Constant, {}};
  const auto* member = dyn_cast<CXXMemberCallExpr>(&call);
  const Expr* object = member                                         ? member->getImplicitObjectArgument()
                       : call.getNumArgs() > function->getNumParams() ? call.getArg(0)
                                                                      : nullptr;
  if (object) callee.self = object->getType()->isPointerType() ? value(object) : address(object);
  // A static member that is called on an object evaluates that too.
  if (!member && !isa<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts())) return {};
  Call found{callee.self};
  for (const auto& [parameter, argument] : llvm::zip(function->parameters(), arguments_of(call))) {
    const Binding& bound = callee.bindings[parameter] = bind(*parameter, *argument);
    found.reads = std::max({found.reads, bound.address, bound.contents.value_or(Course::Constant)});
  }
  if (found.reads == Course::Other) return {};

  const llvm::SaveAndRestore entered(callee_, &callee);
  const auto* body = cast<CompoundStmt>(function->getBody());
  for (const Stmt* statement : body->body()) {
    add_reads(*statement, found);
    const auto* declarations = dyn_cast<DeclStmt>(statement);
    if (!declarations) continue;
    for (const Decl* each : declarations->decls())
      if (const auto* variable = dyn_cast<VarDecl>(each))
        callee.bindings[variable] = bind(*variable, *variable->getInit());
  }
  if (found.reads == Course::Other) return {};
  const Expr* result = cast<ReturnStmt>(body->body_back())->getRetValue();
  const Binding* returned = binding_of(referent_of(result, unit_));
  if (call.isPRValue())
    found.result = value(result);
  else if (!returned || !returned->contents)
    found.result = address(result);
  return found;
}

/// An accessor runs ahead of its loop only if all that it reads can be named then, and it cannot trap.
void Courses::add_reads(const Stmt& code, Call& call) {
  const auto* conversion = dyn_cast<CastExpr>(&code);
  const auto* copy = dyn_cast<CXXConstructExpr>(&code);
  const Expr* read = conversion && conversion->getCastKind() == CK_LValueToRValue ? conversion->getSubExpr()
                     : copy && copy->getNumArgs() == 1 && !copy->isElidable()     ? copy->getArg(0)
                                                                                  : nullptr;
  if (read) {
    call.reads = std::max(call.reads, address(read));
    const VarDecl* named = variable_of(read);
    call.has_accesses |= !named || named->getType()->isReferenceType();
  }
  const auto* division = dyn_cast<BinaryOperator>(&code);
  if (division && (division->getOpcode() == BO_Div || division->getOpcode() == BO_Rem) &&
      division->getType()->isIntegerType() && value(division->getRHS()) == Course::Other)
    call.reads = Course::Other;
  if (const auto* inner = dyn_cast<CallExpr>(&code); inner && accessors_.has(inner->getDirectCallee())) {
    const Call nested = accessor_call(*inner);
    call = {std::max(call.reads, nested.reads), call.result, call.has_accesses || nested.has_accesses};
  } else if (inner && !passes_through(*inner, unit_)) {
    call.reads = std::max(call.reads, inner->isGLValue() ? address(inner) : value(inner));
  }
  if (isa<UnaryExprOrTypeTraitExpr, ConstantExpr, SubstNonTypeTemplateParmExpr>(code)) return;
  for (const Stmt* child : code.children()) add_reads(*child, call);
}

}  // namespace opcount
