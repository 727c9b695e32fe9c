#include "analyze/affine/evaluator.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;

namespace {

unsigned width_of(QualType type, const ASTContext& context) {
  if (type->isPointerType()) return context.getTypeSize(type);
  return type->isIntegralOrEnumerationType() && !type->isIncompleteType() ? context.getIntWidth(type) : 0;
}

/// Signed overflow is undefined, and 64 bits wrap as addresses do. A value of these 32-bit types is right
/// only modulo 2^32, until it is widened.
bool is_modular(QualType type, const ASTContext& context) {
  return width_of(type, context) == 32 &&
         (!type->isSignedIntegerOrEnumerationType() || context.getLangOpts().isSignedOverflowDefined());
}

}  // namespace

Polynomial Evaluator::evaluate(const Expr* expression) {
  constexpr std::size_t most_terms = 16, highest_degree = 6;
  if (!expression) return {};
  nodes_of_callees_ += activations_.back().is_inlined;
  Polynomial result = evaluate_node(*expression);
  const bool is_too_high =
      llvm::any_of(result.terms, [](const auto& term) { return term.first.size() > highest_degree; });
  if (result.terms.size() > most_terms || is_too_high) result = opaque(this, result);
  if (expression->isGLValue() && isa<ArraySubscriptExpr, MemberExpr, UnaryOperator, CallExpr>(expression))
    sight(*expression, {unit_.range_of(*expression), false}, result);
  return result;
}

Polynomial Evaluator::evaluate_node(const Expr& expression) {
  if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, UnaryExprOrTypeTraitExpr, SizeOfPackExpr,
          SubstNonTypeTemplateParmExpr, ConstantExpr, OffsetOfExpr>(expression) ||
      (isa<DeclRefExpr>(expression) && expression.isPRValue())) {
    const std::optional<llvm::APSInt> number = expression.getIntegerConstantExpr(unit_.context);
    if (number && number->isRepresentableByInt64()) return Polynomial::of_number(number->getExtValue());
  }
  if (const auto* inner = dyn_cast<ParenExpr>(&expression)) return evaluate(inner->getSubExpr());
  if (const auto* full = dyn_cast<ExprWithCleanups>(&expression)) return evaluate(full->getSubExpr());
  if (isa<CXXThisExpr>(expression)) {
    // In a lambda it is a capture.
    const Activation& active = activations_.back();
    return isLambdaCallOperator(active.function) ? opaque(active.function, active.self) : active.self;
  }
  if (const auto* cast = dyn_cast<CastExpr>(&expression)) return conversion(*cast);
  if (const auto* one = dyn_cast<UnaryOperator>(&expression)) return unary(*one);
  if (const auto* two = dyn_cast<BinaryOperator>(&expression)) return binary(*two);
  if (const auto* field = dyn_cast<MemberExpr>(&expression)) return member(*field);
  if (const auto* called = dyn_cast<CallExpr>(&expression)) return call(*called);
  if (const auto* built = dyn_cast<CXXConstructExpr>(&expression)) return construction(*built);
  if (const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&expression))
    return evaluate(rewritten->getSemanticForm());
  if (const VarDecl* variable = isa<DeclRefExpr>(expression) ? variable_of(&expression) : nullptr) {
    if (variable->getTLSKind() != VarDecl::TLS_None) pass_over(effects_.own(expression));
    const Binding binding = binding_of(*variable);
    // A scalar on the stack is in no footprint, so any address will do for it.
    if (variable->getType()->isReferenceType())
      sight(expression, {unit_.range_of(expression), false},
            binding.is_address ? binding.value : opaque(variable, {}));
    return binding.is_address ? binding.value : unknown();
  }
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression);
      subscript && subscript->getBase()->getType()->isPointerType()) {
    const Polynomial left = evaluate(subscript->getLHS()), right = evaluate(subscript->getRHS());
    const bool is_usual = subscript->getBase() == subscript->getLHS();
    return element(is_usual ? left : right, subscript->getType(), is_usual ? right : left,
                   subscript->getIdx()->getType());
  }
  if (const auto* choice = dyn_cast<ConditionalOperator>(&expression);
      choice && !choice->getCond()->getType()->isVectorType()) {
    evaluate(choice->getCond());
    choose(*choice->getTrueExpr(), *choice->getFalseExpr(),
           [&](const Stmt& arm) { evaluate(cast<Expr>(&arm)); });
    return unknown();
  }
  if (const auto* lambda = dyn_cast<LambdaExpr>(&expression)) {
    const llvm::SaveAndRestore uncertain(context_.is_certain, false);
    for (const Expr* capture : lambda->capture_inits()) evaluate(capture);
    return unknown();
  }
  const auto* list = dyn_cast<InitListExpr>(&expression);
  const bool runs_each_part =
      isa<MaterializeTemporaryExpr, CXXStdInitializerListExpr, CompoundLiteralExpr>(expression) ||
      (list && !list->hasArrayFiller());
  if (!runs_each_part) return not_understood(expression);
  Polynomial last;
  for (const Stmt* part : expression.children()) last = evaluate(cast_or_null<Expr>(part));
  return list && list->getNumInits() == 1 && list->getType()->isScalarType() ? last : unknown();
}

Polynomial Evaluator::not_understood(const Expr& expression) {
  const llvm::SaveAndRestore uncertain(context_.is_certain, false);
  for (const Expr* part : unlisted_parts_of(expression)) sometimes([&] { evaluate(part); });
  for (const Stmt* part : expression.children())
    sometimes([&] { isa_and_nonnull<Expr>(part) ? void(evaluate(cast<Expr>(part))) : statement(part); });
  pass_over(effects_.of(&expression));
  return unknown();
}

Polynomial Evaluator::read(const Expr* expression) {
  if (!expression->isGLValue()) return evaluate(expression);
  const Expr* const inner = referent_of(expression, unit_);
  if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(inner))
    return evaluate(temporary->getSubExpr());
  const Polynomial address = evaluate(inner);
  const Expr* const changed = changed_by(*inner, unit_);
  if (const VarDecl* variable = tracked_in(changed ? changed : inner)) return binding_of(*variable).value;
  return load(*inner, address);
}

Polynomial Evaluator::update(const Expr& whole, const Expr* target, bool is_postfix,
                             llvm::function_ref<Polynomial(const Polynomial&)> next) {
  evaluate(target);
  const VarDecl* const variable = tracked_in(target);
  if (!variable) {
    clobber(changed_by_store_to(*target));
    return unknown();
  }
  const Polynomial before = binding_of(*variable).value;
  assign(*variable, next(before));
  return whole.isGLValue() ? unknown() : is_postfix ? before : binding_of(*variable).value;
}

Polynomial Evaluator::conversion(const CastExpr& cast) {
  const Expr* operand = cast.getSubExpr();
  if (cast.getCastKind() == CK_LValueToRValue) return read(operand);
  if (const auto* written = dyn_cast<ExplicitCastExpr>(&cast)) fix_lengths(written->getTypeAsWritten());
  Polynomial value = evaluate(operand);
  switch (cast.getCastKind()) {
    case CK_NoOp:
    case CK_ArrayToPointerDecay:
    case CK_ConstructorConversion:
    case CK_UserDefinedConversion: return value;
    case CK_BitCast:
    case CK_IntegralCast: return converted(value, operand->getType(), cast.getType());
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase: {
      Polynomial address = value;
      // A null pointer stays null, and a virtual base lies where its object says.
      for (const CXXBaseSpecifier* step : cast.path())
        address = step->isVirtual()  ? unknown()
                  : cast.isGLValue() ? address + opaque(step, {})
                                     : opaque(step, address);
      return address;
    }
    default: pass_over(effects_.own(cast)); return unknown();
  }
}

Polynomial Evaluator::converted(const Polynomial& value, QualType from, QualType to) {
  const ASTContext& context = unit_.context;
  const unsigned had = width_of(from, context), has = width_of(to, context);
  if (had == 0 || had > 64 || has == 0) return unknown();
  if (has != 32 && has != 64)
    return opaque(to.getCanonicalType().getTypePtr(), value, Polynomial::of_number(had));
  const bool is_exact = !is_modular(from, context) && had <= has;
  if (is_exact || is_modular(to, context)) return value;
  const bool is_signed = (has == 32 ? to : from)->isSignedIntegerOrEnumerationType();
  if (const std::optional<std::int64_t> number = value.as_number())
    return Polynomial::of_number(is_signed ? std::int64_t{static_cast<std::int32_t>(*number)}
                                           : std::int64_t{static_cast<std::uint32_t>(*number)});
  return Polynomial::of_symbol(symbols_.wrapped(value, is_signed));
}

Polynomial Evaluator::unary(const UnaryOperator& unary) {
  const Expr* operand = unary.getSubExpr();
  const QualType type = operand->getType();
  if (unary.isIncrementDecrementOp())
    return update(unary, operand, unary.isPostfix(), [&](const Polynomial& value) {
      return arithmetic(unary.isIncrementOp() ? BO_Add : BO_Sub, value, type, Polynomial::of_number(1),
                        unit_.context.IntTy);
    });
  Polynomial value = evaluate(operand);
  switch (unary.getOpcode()) {
    case UO_Deref:
    case UO_AddrOf:
    case UO_Plus:
    case UO_Extension: return value;
    case UO_Minus: return arithmetic(BO_Sub, {}, type, value, type);
    default: return unknown();
  }
}

Polynomial Evaluator::binary(const BinaryOperator& binary) {
  const Expr *left = binary.getLHS(), *right = binary.getRHS();
  if (binary.isAssignmentOp()) {
    Polynomial operand = evaluate(right);
    return update(binary, left, /*is_postfix=*/false, [&](const Polynomial& value) {
      const auto* compound = dyn_cast<CompoundAssignOperator>(&binary);
      if (!compound) return operand;
      const QualType wide = compound->getComputationLHSType();
      return converted(arithmetic(BinaryOperator::getOpForCompoundAssignment(binary.getOpcode()),
                                  converted(value, left->getType(), wide), wide, operand, right->getType()),
                       compound->getComputationResultType(), left->getType());
    });
  }
  const Polynomial first = evaluate(left);
  if (binary.isLogicalOp()) {
    sometimes([&] { evaluate(right); });
    return unknown();
  }
  Polynomial second = evaluate(right);
  if (binary.isCommaOp()) return second;
  return arithmetic(binary.getOpcode(), first, left->getType(), second, right->getType());
}

Polynomial Evaluator::arithmetic(BinaryOperatorKind kind, const Polynomial& left, QualType left_type,
                                 const Polynomial& right, QualType right_type) {
  const unsigned width = width_of(left_type, unit_.context);
  if ((width != 32 && width != 64) || width_of(right_type, unit_.context) == 0) return unknown();
  const bool is_additive = kind == BO_Add || kind == BO_Sub;
  if (is_additive && left_type->isPointerType() != right_type->isPointerType()) {
    if (right_type->isPointerType()) return element(right, right_type->getPointeeType(), left, left_type);
    const Polynomial distance = element({}, left_type->getPointeeType(), right, right_type);
    return kind == BO_Add ? left + distance : left - distance;
  }
  if (is_additive && !left_type->isPointerType()) return kind == BO_Add ? left + right : left - right;
  if (kind == BO_Mul) return left * right;
  // A signed shift may overflow with no undefined behaviour.
  const std::optional<std::int64_t> shift = kind == BO_Shl ? right.as_number() : std::nullopt;
  if (shift && *shift >= 0 && *shift < 31 && (width == 64 || !left_type->isSignedIntegerType()))
    return left * Polynomial::of_number(std::int64_t{1} << *shift);
  return opaque(kind, opaque(left_type.getCanonicalType().getTypePtr(), left, Polynomial::of_number(-1)),
                right);
}

Polynomial Evaluator::element(const Polynomial& pointer, QualType pointee, const Polynomial& index,
                              QualType index_type) {
  const Polynomial steps = converted(index, index_type, unit_.context.LongLongTy);
  if (const std::optional<std::uint64_t> size = size_of(pointee, unit_.context))
    return pointer + steps * Polynomial::of_number(*size);
  // The row of a variable-length array has its size from where its type was written.
  Polynomial size = Polynomial::of_number(1);
  for (const ArrayType* row; (row = unit_.context.getAsArrayType(pointee)) && !pointee->isConstantSizeType();
       pointee = row->getElementType()) {
    const auto* variable = dyn_cast<VariableArrayType>(row);
    const auto* constant = dyn_cast<ConstantArrayType>(row);
    const auto known = variable ? lengths_.find(variable->getSizeExpr()) : lengths_.end();
    size = size * (constant                  ? Polynomial::of_number(constant->getZExtSize())
                   : known != lengths_.end() ? known->second
                                             : unknown());
  }
  return pointer + steps * size * Polynomial::of_number(size_of(pointee, unit_.context).value_or(0));
}

Polynomial Evaluator::member(const MemberExpr& member) {
  const Polynomial object = evaluate(member.getBase());
  const auto* field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field) pass_over(effects_.own(member));
  if (!field || field->isBitField() || (!member.isArrow() && !member.getBase()->isGLValue()))
    return unknown();
  const Polynomial address = object + Polynomial::of_number(unit_.context.getFieldOffset(field) / 8);
  return field->getType()->isReferenceType() ? load(field->getType(), Pointers, address) : address;
}

void Evaluator::sight(const Expr& expression, AccessKey key, const Polynomial& address) {
  const Activation& active = activations_.back();
  if (!key.range || (active.is_inlined && active.call == no_call)) return;
  const auto size = static_cast<std::int64_t>(size_of(expression.getType(), unit_.context).value_or(0));
  if (context_.loop && context_.is_in_loop_scope)
    context_.loop->sightings.push_back(
        {key, context_.is_certain ? address : unknown(), size, context_.is_on_every_trip, active.call});
  if (active.is_inlined) return;
  // The same tokens stand for each element of a pack.
  times_seen_[key] += context_.is_certain ? 1 : 2;
  found_.facts[key] = {.stretch = context_.stretch,
                       .base = bases_.try_emplace(address.without_constant(), bases_.size()).first->second,
                       .offset = address.constant_term(),
                       .size = size,
                       .order = static_cast<unsigned>(times_seen_.size()),
                       .stride = {}};
}

}  // namespace opcount
