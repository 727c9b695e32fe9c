#include "analyze/escape/young_objects.h"

#include "analyze/effects/cuda_passes.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;

bool YoungObjects::holds(const Expr* object, const FunctionDecl* owner) {
  object = object->IgnoreParenImpCasts();
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(object))
    return subscript->getBase()->getType()->isPointerType() ? is_pointed_to_by(subscript->getBase(), owner)
                                                            : holds(subscript->getBase(), owner);
  if (const auto* unary = dyn_cast<UnaryOperator>(object))
    return unary->getOpcode() == UO_Deref && is_pointed_to_by(unary->getSubExpr(), owner);
  if (const auto* member = dyn_cast<MemberExpr>(object))
    return isa<FieldDecl>(member->getMemberDecl()) &&
           !member->getMemberDecl()->getType()->isReferenceType() &&
           (member->isArrow() ? is_pointed_to_by(member->getBase(), owner) : holds(member->getBase(), owner));
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(object))
    return call->getOperator() == OO_Subscript && is_array(call->getArg(0)->getType()) &&
           holds(call->getArg(0), owner);
  if (const auto* literal = dyn_cast<CompoundLiteralExpr>(object)) return !literal->isFileScope();
  const VarDecl* variable = variable_of(object);
  if (!variable) return false;
  if (!variable->getType()->isReferenceType())
    return is_outside_global_memory(*variable) || is_young_at(*variable, *object, owner);
  return is_young_at(*variable, *object, owner) && leads_to_one(*variable, *owner);
}

bool YoungObjects::is_pointed_to_by(const Expr* pointer, const FunctionDecl* owner) {
  pointer = pointer->IgnoreParens();
  if (const auto* unary = dyn_cast<UnaryOperator>(pointer))
    return unary->getOpcode() == UO_AddrOf && holds(unary->getSubExpr(), owner);
  if (const auto* sum = dyn_cast<BinaryOperator>(pointer))
    return sum->isAdditiveOp() && sum->getLHS()->getType()->isPointerType() &&
           is_pointed_to_by(sum->getLHS(), owner);
  const auto* conversion = dyn_cast<CastExpr>(pointer);
  if (!conversion) return false;
  const Expr* operand = conversion->getSubExpr();
  if (conversion->getCastKind() == CK_ArrayToPointerDecay) return holds(operand, owner);
  if (conversion->getCastKind() == CK_NoOp || conversion->getCastKind() == CK_BitCast)
    return operand->getType()->isPointerType() && is_pointed_to_by(operand, owner);
  const VarDecl* variable = conversion->getCastKind() == CK_LValueToRValue ? variable_of(operand) : nullptr;
  return variable && !variable->getType()->isReferenceType() && is_young_at(*variable, *operand, owner) &&
         escapes_.of(*owner).only_reads(variable) && leads_to_one(*variable, *owner);
}

/// A variable of this very call, with no mark since it was declared.
bool YoungObjects::is_young_at(const VarDecl& variable, const Expr& use, const FunctionDecl* owner) const {
  if (!owner || !owner->getBody() || !is_local_of(variable, *owner) ||
      isa<CoroutineBodyStmt>(owner->getBody()))
    return false;
  const unsigned born =
      unit_.token_at(isa<ParmVarDecl>(variable) ? owner->getBody()->getBeginLoc() : variable.getLocation());
  return born != none && !patterns_.marks_kernel_in({born + 1, unit_.token_at(use.getExprLoc())});
}

bool YoungObjects::leads_to_one(const VarDecl& variable, const FunctionDecl& owner) {
  const TokenRange body = unit_.range_of(*owner.getBody());
  if (!unit_.options.sweeps || !body) return false;
  // In a recursion, the answer so far is no.
  if (const auto [entry, is_new] = known_.try_emplace(&variable, false); !is_new) return entry->second;
  const auto* parameter = dyn_cast<ParmVarDecl>(&variable);
  const Expr* init = variable.getInit();
  const bool found =
      !(unit_.source.has_conditional(body) && callers_.is_named_in_skipped_code(variable.getName())) &&
      (parameter                               ? is_given_one(*parameter, owner)
       : !init                                 ? false
       : variable.getType()->isReferenceType() ? init->isGLValue() && holds(init, &owner)
                                               : is_pointed_to_by(init, &owner));
  return known_[&variable] = found;
}

bool YoungObjects::is_given_one(const ParmVarDecl& parameter, const FunctionDecl& function) {
  const unsigned opening = unit_.token_at(function.getBody()->getBeginLoc());
  if (function.isTemplateInstantiation() || effects_.kernel_pattern(function) ||
      patterns_.mark_at(opening, Mark::Kind::Kernel))
    return false;
  const std::vector<Callers::Call>* const calls = callers_.of(function);
  return calls && llvm::all_of(*calls, [&](const Callers::Call& each) {
           const auto [call, caller] = each;
           const Expr* argument = arguments_of(*call)[parameter.getFunctionScopeIndex()];
           return argument->isGLValue() ? holds(argument, caller) : is_pointed_to_by(argument, caller);
         });
}

}  // namespace opcount
