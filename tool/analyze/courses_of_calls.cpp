#include "analyze/courses.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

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
  const bool is_index = named && !callee_ &&
                        (variables_.contains(named) || declared_inside_.contains(named)) &&
                        named->getType()->isScalarType();
  return is_index ? Binding{Course::Constant, contents(object)} : Binding{address(object), std::nullopt};
}

std::optional<Courses::Entered> Courses::enter(const CallExpr& call) {
  const auto* member = dyn_cast<CXXMemberCallExpr>(&call);
  // A static member that is called on an object evaluates that too.
  if (calls_left_ == 0 || (!member && !isa<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts())))
    return std::nullopt;
  --calls_left_;
  Entered callee{call.getDirectCallee()->getDefinition()};
  const Expr* object = member ? member->getImplicitObjectArgument()
                       : call.getNumArgs() > callee.function->getNumParams() ? call.getArg(0)
                                                                             : nullptr;
  if (object) callee.self = object->getType()->isPointerType() ? value(object) : address(object);
  // A lambda's captures are read as if there were only one of it.
  if (callee.self == Course::Other ||
      (isLambdaCallOperator(callee.function) && callee.self != Course::Constant))
    return std::nullopt;
  for (const auto& [parameter, argument] : llvm::zip(callee.function->parameters(), arguments_of(call)))
    callee.bindings[parameter] = bind(*parameter, *argument);
  return callee;
}

Courses::Call Courses::accessor_call(const CallExpr& call) {
  std::optional<Entered> found_callee = accessors_.has(call.getDirectCallee()) ? enter(call) : std::nullopt;
  if (!found_callee) return {};
  has_met_accessor_ = true;
  Entered& callee = *found_callee;
  Call found{callee.self};
  for (const auto& [parameter, bound] : callee.bindings) found.reads = std::max(found.reads, bound.address);
  for (const Expr* argument : call.arguments()) add_reads_if_plain(*argument, found);
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(&call))
    add_reads_if_plain(*member->getImplicitObjectArgument(), found);
  if (found.reads == Course::Other) return {};

  const llvm::SaveAndRestore entered(callee_, &callee);
  const auto* body = cast<CompoundStmt>(callee.function->getBody());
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

bool Courses::is_harmless(const Expr& expression) {
  Call call{Course::Constant};
  add_reads_if_plain(expression, call);
  return call.reads != Course::Other;
}

void Courses::add_reads_if_plain(const Expr& expression, Call& call) {
  Call own{accessors_.is_plain(expression) ? Course::Constant : Course::Other};
  if (own.reads != Course::Other) add_reads(expression, own);
  call.reads = std::max(call.reads, own.reads);
}

/// A copy declares only the locals that have a course.
bool Courses::is_in_copy(const DeclRefExpr& name) const {
  if (const Binding* bound = binding_of(&name))
    return !callee_->uses || bound->address != Course::Other ||
           bound->contents.value_or(Course::Other) != Course::Other;
  const VarDecl* variable = variable_of(&name);
  return !variable || !declared_inside_.contains(variable) || locals_.contains(variable) ||
         variables_.contains(variable);
}

/// An accessor runs ahead of its loop only if all that it reads can be named then, and it cannot trap.
void Courses::add_reads(const Stmt& code, Call& call) {
  const auto* conversion = dyn_cast<CastExpr>(&code);
  const auto* copy = dyn_cast<CXXConstructExpr>(&code);
  const Expr* read = conversion && conversion->getCastKind() == CK_LValueToRValue ? conversion->getSubExpr()
                     : copy && copy->getNumArgs() == 1 && !copy->isElidable()     ? copy->getArg(0)
                                                                                  : nullptr;
  if (read) {
    // A variable that the copy declares again, or that the loop changes, must be known by its value.
    const VarDecl* named = variable_of(read);
    const bool is_by_value = named && !named->getType()->isReferenceType() &&
                             (binding_of(referent_of(read, unit_))
                                  ? callee_->uses != nullptr
                                  : declared_inside_.contains(named) || variables_.contains(named));
    call.reads = std::max(call.reads, is_by_value ? contents(read) : address(read));
    call.has_accesses |= !named || named->getType()->isReferenceType();
  }
  if (const auto* name = dyn_cast<DeclRefExpr>(&code); name && !is_in_copy(*name)) call.reads = Course::Other;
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
