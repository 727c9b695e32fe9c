#include "analyze/count/walker.h"
#include "analyze/effects/cuda_library.h"
#include "support/error.h"
#include "table/ptx_program.h"

namespace opcount {

using namespace clang;

namespace {

std::optional<Op> op_of_half_operator(const CXXOperatorCallExpr& call) {
  const bool is_binary = call.getNumArgs() == 2;
  switch (call.getOperator()) {
    case OO_PlusPlus: return is_binary ? Op::PostInc : Op::PreInc;
    case OO_MinusMinus: return is_binary ? Op::PostDec : Op::PreDec;
    case OO_Equal: return Op::Assign;
    default: break;
  }
  if (is_binary) return op_of(BinaryOperator::getOverloadedOpcode(call.getOperator()));
  return call.getOperator() == OO_Minus ? std::optional(Op::Neg) : std::nullopt;
}

/// `float2` is the only vector struct that a conversion takes or gives.
std::optional<Shape> converted_shape(QualType type, const ASTContext& context) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record && plain_name(*record) == "float2" ? Shape{Type::Fp32, 2} : shape_of(type, context);
}

}  // namespace

void Walker::cuda_conversion(SourceLocation location, const Expr& operand, QualType to, unsigned operands) {
  const auto source = converted_shape(operand.getType(), unit_.context),
             target = converted_shape(to, unit_.context);
  if (source && target && source->type != target->type && !to->isBooleanType() && !is_constant(&operand))
    count(location, operation(target->type, Op::Convert), std::min(source->lanes * operands, target->lanes));
}

void Walker::cuda_construction(const CXXConstructExpr& construction) {
  for (const Expr* argument : construction.arguments()) {
    cuda_conversion(argument->getExprLoc(), *argument, construction.getType());
    read(argument);
  }
}

void Walker::cuda_call(const CallExpr& call, const FunctionDecl& callee, ArrayRef<const Expr*> operands) {
  const CudaRule rule = cuda_rule(callee, unit_);
  const SourceLocation location = call.getExprLoc();
  const QualType first = operands.empty() ? QualType() : operands[0]->getType();
  switch (rule.kind) {
    using enum CudaRule::Kind;
    case Math: count(location, first, *rule.op); break;
    case Conversion:
      if (first->isPointerType()) {
        convert(location, first->getPointeeType(), call.getType());
        return pointee(operands[0], AccessMode::Read, first->getPointeeType());
      }
      cuda_conversion(location, *operands[0], call.getType(), operands.size());
      break;
    case Operator: {
      const auto* written = dyn_cast<CXXOperatorCallExpr>(&call);
      const std::optional<Op> op = written ? op_of_half_operator(*written) : std::nullopt;
      if (op) count(location, first, *op);
      if (op == Op::Assign) cuda_conversion(location, *operands[1], first);
      if (!op || !operands[0]->isLValue()) break;
      if (!written->isAssignmentOp() && written->getOperator() != OO_PlusPlus &&
          written->getOperator() != OO_MinusMinus)
        break;
      object(operands[0], op == Op::Assign ? AccessMode::Write : AccessMode::Update);
      operands = operands.drop_front();
      break;
    }
    case Atomic:
      atomic_operation(location, {Op::Atomic, rule.op}, operands[0], first->getPointeeType());
      operands = operands.drop_front();
      break;
    case Load:
    case Store:
      pointee(operands[0], rule.kind == Load ? AccessMode::Read : AccessMode::Write, first->getPointeeType());
      operands = operands.drop_front();
      break;
    case Barrier: count(location, Quantity::Barriers); break;
    case Assembly: inline_ptx(call); break;
    default: break;
  }
  // The toolkit passes some half values by reference, and --cuda=host by value.
  for (const Expr* operand : operands)
    half_shape(operand->getType()) && plain_name(callee) != "__opcount_ptx_out" ? read(operand)
                                                                                : value(operand);
}

void Walker::inline_ptx(const CallExpr& call) {
  gap(call.getBeginLoc(), {"inline assembly"});
  const auto* text = dyn_cast<StringLiteral>(call.getArg(1)->IgnoreParenImpCasts());
  const Where place = where(call.getBeginLoc());
  // A library has code for other GPUs, which is refused only if it runs.
  if (!text || muted_ || unit_.source.files[place.file].is_system) return;
  if (const std::string unknown = ptx::read(text->getString()).unsupported; !unknown.empty())
    throw InputError(unit_.source.name_of(place) + ": --cuda=host does not support the PTX `" + unknown +
                     "`");
}

}  // namespace opcount
