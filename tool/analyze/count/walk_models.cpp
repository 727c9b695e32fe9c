// Calls of the library functions that are counted without looking inside: see effects/library.h.
#include "analyze/count/walker.h"
#include "analyze/effects/operator_objects.h"

namespace opcount {

using namespace clang;

namespace {

/// The T of `std::atomic<T>`, and of its kin.
QualType atomic_value_type(QualType atomic, const ASTContext& context) {
  const auto* special = dyn_cast_or_null<ClassTemplateSpecializationDecl>(atomic->getAsCXXRecordDecl());
  const bool has_type = special && special->getTemplateArgs()[0].getKind() == TemplateArgument::Type;
  return has_type                 ? special->getTemplateArgs()[0].getAsType()
         : atomic->isRecordType() ? context.BoolTy
                                  : atomic;
}

}  // namespace

void Walker::modelled_call(const CallExpr& call, const FunctionDecl& callee, Model model) {
  const llvm::SmallVector<const Expr*> operands = operands_of(call);
  const SourceLocation location = location_of_call(call);
  switch (model.kind) {
    using enum Model::Kind;
    case Math: return math_call(call, callee, model.op);
    case Complex:
    case ComplexPart: return complex_call(call, callee);
    case Atomic: return atomic_call(call, callee);
    case Intrinsic: return intrinsic_call(call, callee);
    case Cuda: return cuda_call(call, callee, operands);
    case OperatorObject: return operator_object_call(location, callee, operands);
    case Unevaluated: return;
    case BitCast: return read(operands[0]);
    case Extremum: {
      const auto* list = dyn_cast<CXXStdInitializerListExpr>(operands[0]->IgnoreImplicit());
      const auto* array =
          list ? unit_.context.getAsConstantArrayType(list->getSubExpr()->getType()) : nullptr;
      const QualType type = callee.getReturnType().getNonReferenceType();
      if (operands.size() == 1 && !array) gap(location, {"call to " + qualified_name(callee)});
      for (std::uint64_t more = array ? array->getZExtSize() - 1 : operands.size() > 1; more > 0; --more)
        count(location, type, model.op);
      if (operands.size() == 3) count(location, type, Op::Max);
      for (const Expr* operand : operands) read(operand);
      return;
    }
    case Swap:
      for (const Expr* operand : operands) {
        count(location, operand->getType(), Op::Assign);
        object(operand, AccessMode::Update);
      }
      return;
    case BlockCopy: {
      const unsigned first = unit_.token_at(call.getBeginLoc()),
                     name_end = unit_.range_of(*call.getCallee()).last;
      const std::string name = library_name(callee).str();
      if (first == none || name_end == none ||
          (owner_ && owner_->isConstexpr() && !unit_.is_library(*owner_))) {
        gap(location, {"call to " + name});
      } else if (!muted_) {
        scope_->node.block_copies.insert(
            {{first, name_end + 1}, name, where(location), owner_ && copies_as_loop(*owner_, unit_)});
        count(location, operation(Type::Record, Op::Store));
        count(location, operation(Type::Record, Op::Load), name != "memset");
      }
      break;
    }
    case Barrier: count(location, Quantity::Barriers); break;
    default: break;
  }
  for (const Expr* operand : operands) value(operand);
}

void Walker::math_call(const CallExpr& call, const FunctionDecl& callee, Op op) {
  // The overloads for integers and for mixed types compute in the type of their result.
  const QualType result = callee.getReturnType();
  const std::optional<Shape> shape = shape_of(result, unit_.context);
  const QualType type =
      (shape && is_floating(shape->type)) || call.getNumArgs() == 0 ? result : call.getArg(0)->getType();
  if (const std::optional<Shape> counted = shape_of(type, unit_.context))
    count(call.getExprLoc(), operation(counted->type, op));
  for (const Expr* argument : call.arguments()) {
    // A second result, as of `sincos` or `frexp`.
    if (const QualType pointed = argument->getType()->getPointeeType();
        !pointed.isNull() && !pointed.isConstQualified()) {
      pointee(argument, AccessMode::Write, pointed);
      continue;
    }
    if (callee.isTemplateInstantiation() && !is_constant(argument))
      convert(argument->getExprLoc(), argument->getType(), type);
    read(argument);
  }
}

void Walker::complex_call(const CallExpr& call, const FunctionDecl& callee) {
  const llvm::SmallVector<const Expr*> operands = operands_of(call);
  const SourceLocation location = location_of_call(call);
  const bool by_pointer = operands[0]->getType()->isPointerType();
  const QualType first = by_pointer ? operands[0]->getType()->getPointeeType() : operands[0]->getType();
  const QualType part = complex_part(first);
  const StringRef name = library_name(callee);
  const auto use_first = [&](AccessMode mode, QualType type, std::uint64_t offset) {
    part_offset_ = by_pointer || operands[0]->isGLValue() ? offset : 0;
    by_pointer                 ? pointee(operands[0], mode, type)
    : operands[0]->isGLValue() ? object(operands[0], mode, type)
                               : value(operands[0]);
  };
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(&call);
  const std::optional<Op> op = overloaded ? op_of_operator(*overloaded) : std::nullopt;
  const auto use_others = [&] {
    for (const Expr* operand : llvm::drop_begin(operands)) {
      if (!complex_part(operand->getType()).isNull() && !is_constant(operand))
        convert(location, operand->getType(), first);
      read(operand);
    }
  };
  const bool assigns = overloaded && overloaded->isAssignmentOp();

  if (assigns) use_others();
  if (name == "real" || name == "imag") {
    if (operands.size() == 2) count(location, part, Op::Assign);
    use_first(operands.size() == 2 ? AccessMode::Write : AccessMode::Read, part,
              name == "imag" ? *size_of(part, unit_.context) : 0);
  } else if (callee.getOverloadedOperator() == OO_Equal) {
    count(location, first, Op::Assign);
    use_first(AccessMode::Write, first, 0);
  } else {
    if (name.starts_with("conj")) count(location, part, Op::Neg);
    if (name == "norm") count(location, first, Op::Mult), count(location, part, Op::Add);
    if (op == Op::Neg) count(location, first, Op::Neg);
    if (op && operands.size() == 2) arithmetic(location, *op, first, operands[1]->getType(), first);
    if (!overloaded && callee.isOverloadedOperator()) gap(location, {"call to " + qualified_name(callee)});
    use_first(assigns ? AccessMode::Update : AccessMode::Read, first, 0);
  }
  if (!assigns) use_others();
}

void Walker::atomic_call(const CallExpr& call, const FunctionDecl& callee) {
  const llvm::SmallVector<const Expr*> operands = operands_of(call);
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(&call);
  std::optional<AtomicAction> action = atomic_action(plain_name(callee));
  if (isa<CXXConversionDecl>(callee)) action = {Op::Load, {}};
  if (overloaded)
    action = {overloaded->getOperator() == OO_Equal ? Op::Store : Op::Atomic, op_of_operator(*overloaded)};
  for (const Expr* operand : llvm::drop_begin(operands, action && !operands.empty() ? 1 : 0)) value(operand);
  if (!action || operands.empty()) return;
  const QualType target = operands[0]->getType();
  atomic_operation(
      location_of_call(call), *action, operands[0],
      atomic_value_type(target->isPointerType() ? target->getPointeeType() : target, unit_.context));
}

/// `target` is the atomic object, or a pointer to it.
void Walker::atomic_operation(SourceLocation location, AtomicAction action, const Expr* target,
                              QualType type) {
  if (action.arithmetic) count(location, type, *action.arithmetic);
  const AccessMode mode = action.access == Op::Load    ? AccessMode::Read
                          : action.access == Op::Store ? AccessMode::Write
                                                       : AccessMode::Atomic;
  const CXXRecordDecl* holder = target->IgnoreImpCasts()->getType()->getAsCXXRecordDecl();
  if (!holder || plain_name(*holder) != "atomic_ref")
    return target->getType()->isPointerType() ? pointee(target, mode, type) : object(target, mode, type);

  // Built on the spot, a std::atomic_ref shows what it refers to.
  const Expr* made = target->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(made);
      construction && !construction->getConstructor()->isCopyOrMoveConstructor())
    return object(construction->getArg(0), mode, type);
  mode == AccessMode::Atomic ? count(location, type, Op::Atomic) : count_access(location, mode, type);
  unrecorded(location, "a std::atomic_ref");
  value(target);
}

void Walker::operator_object_call(SourceLocation location, const FunctionDecl& callee,
                                  ArrayRef<const Expr*> operands) {
  const auto [op, type] = *operator_object(callee, unit_);
  const ArrayRef<const Expr*> numbers = operands.take_back(callee.getNumParams());
  const bool is_complex = !complex_part(type).isNull();
  if (op && is_complex && numbers.size() == 2)
    arithmetic(location, *op, numbers[0]->getType(), numbers[1]->getType(), type);
  else if (op)
    count(location, type, *op);
  for (const Expr* object : operands.drop_back(numbers.size())) value(object);
  for (const Expr* number : numbers) {
    if (op && !is_complex && !is_constant(number)) convert(location, number->getType(), type);
    read(number);
  }
}

}  // namespace opcount
