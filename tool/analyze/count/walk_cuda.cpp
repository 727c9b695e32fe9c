#include "analyze/count/walker.h"
#include "analyze/effects/cuda_library.h"
#include "analyze/effects/operator_objects.h"
#include "opcount/cuda/abi.h"

namespace opcount {

using namespace clang;

namespace {

/// The operator of a group's `reduce` or scan, if it is one that the toolkit defines.
std::optional<OperatorObject> operator_of_reduction(const CallExpr& call, const Unit& unit) {
  if (call.getNumArgs() < 3) {
    const QualType type = call.getArg(1)->getType();
    return shape_of(type, unit.context) ? std::optional(OperatorObject{Op::Add, type}) : std::nullopt;
  }
  const DeclarationName name = unit.context.DeclarationNames.getCXXOperatorName(OO_Call);
  const CXXRecordDecl* object = call.getArg(2)->getType()->getAsCXXRecordDecl();
  while (object && object->lookup(name).empty() && object->getNumBases() == 1)
    object = object->bases_begin()->getType()->getAsCXXRecordDecl();
  const auto* method = object ? object->lookup(name).find_first<CXXMethodDecl>() : nullptr;
  return method && !unit.is_instrumented(*method) ? operator_object(*method, unit) : std::nullopt;
}

/// `float2` is the only vector struct that a conversion takes or gives.
std::optional<Shape> converted_shape(QualType type, const ASTContext& context) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record && plain_name(*record) == "float2" ? Shape{Type::Fp32, 2} : shape_of(type, context);
}

/// Of `wmma::fragment<Use, m, n, k, Element, Layout>`.
struct Fragment {
  Fragment(QualType type, const ASTContext& context) {
    const auto& arguments =
        cast<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())->getTemplateArgs();
    const auto size = [&](unsigned at) { return arguments[at].getAsIntegral().getZExtValue(); };
    const auto name = [&](unsigned at) {
      const CXXRecordDecl* record = arguments[at].getAsType()->getAsCXXRecordDecl();
      return record ? plain_name(*record) : "";
    };
    products = size(1) * size(2) * size(3);
    elements = products / size(name(0) == "matrix_a" ? 2 : name(0) == "matrix_b" ? 1 : 3);
    const QualType written = name(4) == "tf32" ? context.FloatTy : arguments[4].getAsType();
    const std::optional<Shape> shape = shape_of(written, context);
    element = shape ? shape->type : Type::Int8;
    bits = shape ? context.getTypeSize(written) : name(4) == "b1" ? 1 : 4;
  }

  std::uint64_t products, elements, bits;
  Type element;
};

constexpr unsigned lanes = __opcount_cuda_warp_size;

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
    case Math:
      if (rule.op == Op::SinCos) return math_call(call, callee, Op::SinCos);
      count(location, first, *rule.op);
      break;
    case Complex: {
      const ASTContext& context = unit_.context;
      const QualType part = plain_name(callee).ends_with("f") ? context.FloatTy : context.DoubleTy,
                     whole = context.getComplexType(part);
      if (operands.size() == 1) count(location, part, *rule.op);
      if (operands.size() > 1)
        arithmetic(location, rule.op == Op::Fma ? Op::Mult : *rule.op, whole, whole, whole);
      if (operands.size() > 2) arithmetic(location, Op::Add, whole, whole, whole);
      break;
    }
    case Product: {
      const Fragment left(operands[1]->getType(), unit_.context);
      count(location, operation(left.element, Op::Fma), left.products / lanes);
      break;
    }
    case Tile: cuda_tile(call, callee); break;
    case Copy: cuda_copy(call, callee); break;
    case Texture: {
      const bool writes = plain_name(callee).ends_with("write"), returns = !call.getType()->isVoidType();
      count_access(location, writes ? AccessMode::Write : AccessMode::Read,
                   writes    ? first
                   : returns ? call.getType()
                             : first->getPointeeType());
      unrecorded(location, "a texture or a surface");
      break;
    }
    case Reduction:
      // Each thread's value is combined once, however many steps the library takes.
      if (const auto object = operator_of_reduction(call, unit_); object && object->op) {
        count(location, object->type, *object->op);
        break;
      }
      [[fallthrough]];
    case Unmodelled: gap(location, {"call to " + qualified_name(callee)}); break;
    case AtomicMember: return cuda_atomic_member(call, callee, operands);
    case Conversion:
      if (first->isPointerType()) {
        convert(location, first->getPointeeType(), call.getType());
        return pointee(operands[0], AccessMode::Read, first->getPointeeType());
      }
      cuda_conversion(location, *operands[0], call.getType(), operands.size());
      break;
    case Operator: {
      const auto* written = dyn_cast<CXXOperatorCallExpr>(&call);
      const std::optional<Op> op = written ? op_of_operator(*written) : std::nullopt;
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
    case Assembly: return emulated_ptx(call);
    default: break;
  }
  // The toolkit passes some values by reference, and --cuda=host by value.
  const bool takes_references =
      rule.kind == CudaRule::Kind::Unmodelled || rule.kind == CudaRule::Kind::Reduction;
  for (const Expr* operand : operands)
    half_shape(operand->getType()) || takes_references ? read(operand) : value(operand);
}

void Walker::cuda_atomic_member(const CallExpr& call, const FunctionDecl& callee,
                                ArrayRef<const Expr*> operands) {
  std::optional<AtomicAction> action = atomic_action(plain_name(callee));
  if (isa<CXXConversionDecl>(callee)) action = {Op::Load, {}};
  if (const auto* written = dyn_cast<CXXOperatorCallExpr>(&call)) {
    const std::optional<Op> op = op_of_operator(*written);
    action = {op == Op::Assign ? Op::Store : Op::Atomic, op};
  }
  const bool acts = action && !operands.empty();
  for (const Expr* operand : operands.drop_front(acts)) value(operand);
  if (!acts) return;
  // Only its functions name the value's type: by their result, or else by what they take. A flag's name none.
  const auto is_value = [](QualType type) {
    return !type->isVoidType() &&
           !(type->isEnumeralType() && plain_name(*type->getAsTagDecl()) == "memory_order");
  };
  const QualType result = callee.getReturnType();
  const bool has_parameter = !callee.param_empty() && is_value(callee.getParamDecl(0)->getType());
  const QualType type = has_parameter && (!is_value(result) || result->isBooleanType())
                            ? callee.getParamDecl(0)->getType().getNonReferenceType()
                        : is_value(result) ? result
                                           : unit_.context.BoolTy;
  atomic_operation(call.getExprLoc(), *action, operands[0], type);
}

/// Each lane counts its share of the warp's tile.
void Walker::cuda_tile(const CallExpr& call, const FunctionDecl& callee) {
  const bool loads = plain_name(callee) == "load_matrix_sync";
  const Fragment tile(call.getArg(loads ? 0 : 1)->getType(), unit_.context);
  const SourceLocation location = call.getExprLoc();
  count(location, operation(tile.element, loads ? Op::Load : Op::Store), tile.elements / lanes);
  count(location, loads ? Quantity::BytesLoaded : Quantity::BytesStored,
        tile.elements * tile.bits / 8 / lanes);
  const unsigned first = unit_.token_at(call.getBeginLoc()), last = unit_.range_of(*call.getCallee()).last;
  if (tile.bits < 8 || first == none || last == none || unit_.source.text_of(last + 1) != "(")
    return unrecorded(location, qualified_name(callee));
  add_gpu_probe({.kind = GpuProbe::Kind::Tile,
                 .where = where(location),
                 .range = {first, last + 1},
                 .mode = loads ? AccessMode::Read : AccessMode::Write});
}

/// `memcpy_async([group,] to, from, size ...)`. The copy of a group counts once, for its first thread.
void Walker::cuda_copy(const CallExpr& call, const FunctionDecl& callee) {
  const SourceLocation location = call.getExprLoc();
  const unsigned to = call.getArg(0)->getType()->isPointerType() ? 0 : 1;
  bool can_be_counted = unit_.options.pass != Options::Pass::HostSide && call.getNumArgs() >= to + 3 &&
                        call.getArg(to + 1)->getType()->isPointerType() &&
                        call.getArg(to)->getType()->isPointerType() &&
                        (to == 0 || call.getNumArgs() == 4 || outermost_namespace(callee) == "cuda");
  const auto copy_of = [&](unsigned argument, const std::string& text) {
    const TokenRange range = can_be_counted ? range_to_copy(*call.getArg(argument)) : TokenRange{};
    can_be_counted &= static_cast<bool>(range);
    return CopiedExpression{text, {range}};
  };
  const CopiedExpression once = to == 0 ? CopiedExpression{"1"} : copy_of(0, "(($).thread_rank() == 0)");
  const CopiedExpression stored = once + copy_of(to + 2, " * __opcount_u64($)");
  const bool fills = outermost_namespace(callee).empty() && !isa<CXXDefaultArgExpr>(call.getArg(3));
  const CopiedExpression loaded = fills ? stored + copy_of(3, " - ($)") : stored;
  if (!can_be_counted) return gap(location, {"call to " + qualified_name(callee)});

  using enum GpuProbe::Kind;
  const Where place = where(location);
  const unsigned position = unit_.token_at(location);
  const auto add_steps = [&](const CopiedExpression& amount, std::map<Quantity, std::uint64_t> each) {
    add_gpu_probe(
        {.kind = Steps, .where = place, .amount = amount, .each = std::move(each), .position = position});
  };
  add_steps(once, {{operation(Type::Record, Op::Load), 1}, {operation(Type::Record, Op::Store), 1}});
  add_steps(loaded, {{Quantity::BytesLoaded, 1}});
  add_steps(stored, {{Quantity::BytesStored, 1}});
  add_gpu_probe({Bytes, place, stored, {}, unit_.range_of(*call.getArg(to)), AccessMode::Write});
  add_gpu_probe({Bytes, place, loaded, {}, unit_.range_of(*call.getArg(to + 1)), AccessMode::Read});
}

}  // namespace opcount
