#include "analyze/count/walker.h"
#include "analyze/effects/cuda_library.h"
#include "analyze/effects/routines.h"
#include "llvm/ADT/MapVector.h"

namespace opcount {

using namespace clang;

namespace {

/// The choice in `best[i] = best[i] > x ? best[i] : x`. It seldom changes its mind, so its arms count fastest
/// in a branch, which the processor predicts.
const Expr* as_running_extremum(const BinaryOperator& assignment, const ASTContext& context) {
  const auto* choice = dyn_cast<ConditionalOperator>(assignment.getRHS()->IgnoreParenImpCasts());
  if (!choice || assignment.getOpcode() != BO_Assign || variable_of(assignment.getLHS())) return nullptr;
  const auto profile_of = [&](const Expr* expression) {
    llvm::FoldingSetNodeID profile;
    expression->IgnoreParenImpCasts()->Profile(profile, context, /*Canonical=*/true);
    return profile;
  };
  const Expr *kept = choice->getTrueExpr(), *other = choice->getFalseExpr();
  if (profile_of(kept) != profile_of(assignment.getLHS())) std::swap(kept, other);
  return profile_of(kept) == profile_of(assignment.getLHS()) && !other->isEvaluatable(context) ? choice
                                                                                               : nullptr;
}

struct OperatorRule {
  BinaryOperatorKind kind;
  Op op;
};

constexpr OperatorRule operator_rules[] = {
    {BO_Add, Op::Add},     {BO_Sub, Op::Sub},    {BO_Mul, Op::Mult}, {BO_Div, Op::Div},
    {BO_Rem, Op::Rem},     {BO_And, Op::BitAnd}, {BO_Or, Op::BitOr}, {BO_Xor, Op::BitXor},
    {BO_Shl, Op::BitLsh},  {BO_Shr, Op::BitRsh}, {BO_EQ, Op::Eq},    {BO_NE, Op::Ne},
    {BO_LT, Op::Lt},       {BO_LE, Op::Le},      {BO_GT, Op::Gt},    {BO_GE, Op::Ge},
    {BO_Cmp, Op::Compare},
};

AccessMode updating(QualType type) { return type->isAtomicType() ? AccessMode::Atomic : AccessMode::Update; }

/// What `INFINITY`, `HUGE_VAL`, `NAN` and `CMPLX` expand to.
bool spells_literal(const CallExpr& call) {
  StringRef name = call.getBuiltinCallee() != 0 ? plain_name(*call.getDirectCallee()) : "";
  return name.consume_front("__builtin_") && (name.starts_with("inf") || name.starts_with("huge_val") ||
                                              name.starts_with("nan") || name == "complex");
}

/// The expressions in a list of initialisers, and in the lists inside it.
void add_elements(const Expr* initialiser, llvm::SmallVectorImpl<const Expr*>& elements) {
  if (!isa_and_nonnull<InitListExpr>(initialiser)) return elements.push_back(initialiser);
  for (const Expr* each : cast<InitListExpr>(initialiser)->inits()) add_elements(each, elements);
}

bool has_range_designator(const InitListExpr& list) {
  const InitListExpr& written = list.getSyntacticForm() ? *list.getSyntacticForm() : list;
  return llvm::any_of(written.inits(), [](const Expr* each) {
    const auto* designated = dyn_cast_or_null<DesignatedInitExpr>(each);
    return designated && llvm::any_of(designated->designators(), [](const auto& designator) {
             return designator.isArrayRangeDesignator();
           });
  });
}

}  // namespace

std::optional<Op> op_of(BinaryOperatorKind kind) {
  if (BinaryOperator::isCompoundAssignmentOp(kind)) kind = BinaryOperator::getOpForCompoundAssignment(kind);
  for (const OperatorRule& rule : operator_rules)
    if (rule.kind == kind) return rule.op;
  return std::nullopt;
}

std::optional<Op> op_of_operator(const CXXOperatorCallExpr& call) {
  const bool is_postfix = call.getNumArgs() == 2;
  if (call.getOperator() == OO_Equal) return Op::Assign;
  if (call.getOperator() == OO_PlusPlus) return is_postfix ? Op::PostInc : Op::PreInc;
  if (call.getOperator() == OO_MinusMinus) return is_postfix ? Op::PostDec : Op::PreDec;
  if (call.getNumArgs() == 1) return call.getOperator() == OO_Minus ? std::optional(Op::Neg) : std::nullopt;
  return call.isInfixBinaryOp() ? op_of(BinaryOperator::getOverloadedOpcode(call.getOperator()))
                                : std::nullopt;
}

bool Walker::is_constant(const Expr* expression) const {
  expression = expression->IgnoreParens();
  if (kept_constants_.contains(expression)) return true;
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, ImaginaryLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr, SubstNonTypeTemplateParmExpr, SizeOfPackExpr, ConstantExpr,
          TypeTraitExpr, CXXNoexceptExpr, CXXScalarValueInitExpr, ImplicitValueInitExpr, OffsetOfExpr,
          SourceLocExpr, ConceptSpecializationExpr, RequiresExpr>(expression))
    return true;
  if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(expression))
    return !size->getTypeOfArgument()->isVariablyModifiedType();
  const auto* member = dyn_cast<MemberExpr>(expression);
  if (member && isa<FieldDecl>(member->getMemberDecl()))
    return !member->isArrow() && !cast<FieldDecl>(member->getMemberDecl())->isMutable() &&
           is_constant(member->getBase());
  if (const auto* name = dyn_cast<DeclRefExpr>(expression); name || member) {
    const ValueDecl* named = name ? name->getDecl() : member->getMemberDecl();
    const auto* variable = dyn_cast<VarDecl>(named);
    if (!variable || (member && !isa<DeclRefExpr, CXXThisExpr>(member->getBase()->IgnoreImpCasts())))
      return isa<EnumConstantDecl>(named) && name;
    const QualType type = variable->getType();
    if (!type.isConstQualified() || type.isVolatileQualified() || isa<ParmVarDecl>(variable) ||
        type->isArrayType())
      return false;
    const Expr* init = variable->getAnyInitializer();
    if (variable->isConstexpr() || variable->isUsableInConstantExpressions(unit_.context)) return true;
    if (!init || init->isValueDependent()) return false;
    // `const double x = x;` is legal.
    const auto [known, is_new] = constants_.try_emplace(variable, false);
    return is_new ? (constants_[variable] = is_constant(init)) : known->second;
  }
  const auto* conversion = dyn_cast<CastExpr>(expression);
  const auto* unary = dyn_cast<UnaryOperator>(expression);
  const auto* binary = dyn_cast<BinaryOperator>(expression);
  const auto* construction = dyn_cast<CXXConstructExpr>(expression);
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(expression);
  if (overloaded && overloaded->getDirectCallee() &&
      model_of(*overloaded->getDirectCallee(), unit_).kind == Model::Kind::Complex)
    return !overloaded->isAssignmentOp() &&
           llvm::all_of(overloaded->arguments(), [&](const Expr* each) { return is_constant(each); });
  if (const auto* call = dyn_cast<CallExpr>(expression))
    return spells_literal(*call) && llvm::all_of(call->arguments(), [&](const Expr* each) {
             return isa<StringLiteral>(each->IgnoreParenImpCasts()) || is_constant(each);
           });
  const bool only_combines =
      (conversion && conversion->getCastKind() != CK_ArrayToPointerDecay) ||
      (unary && (unary->isArithmeticOp() || unary->getOpcode() == UO_Extension)) ||
      (binary && !binary->isAssignmentOp()) ||
      (construction && !complex_part(construction->getType()).isNull()) ||
      isa<ConditionalOperator, InitListExpr, MaterializeTemporaryExpr, ExprWithCleanups>(expression);
  if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(expression)) return is_constant(argument->getExpr());
  // Backwards, since a long sum is deep on its left.
  return only_combines &&
         llvm::all_of(llvm::reverse(llvm::to_vector(expression->children())),
                      [&](const Stmt* operand) { return operand && is_constant(cast<Expr>(operand)); });
}

void Walker::value(const Expr* expression) {
  if (!expression || (expression->isGLValue() && is_atomic_target(*expression))) return;
  const TokenRange range = patterns_.short_circuited.empty() ? TokenRange{} : unit_.range_of(*expression);
  const bool is_fold_operator =
      unit_.source.text_of(range ? unit_.token_at(expression->IgnoreImplicit()->getExprLoc()) : none) ==
      "...";
  // One piece of text is every operand of its fold, so even the first counts on its own.
  if (range && patterns_.short_circuited.contains(range) && !is_fold_operator && scope_->node.range != range)
    return operand(*expression, [&] { value(expression); }, /*is_of_fold=*/true);

  const llvm::SaveAndRestore mute(muted_, muted_ || is_constant(expression));
  if (muted_ && !is_instantiation_ && is_constant(expression)) return;
  note_feature(*expression);
  note_effects(effects_.own(*expression));
  for (const Expr* part : unlisted_parts_of(*expression)) note_effects(effects_.of(part));
  const std::size_t enclosing = scope_->waiting.size();
  keep_operands_constant(*expression);
  if (!intrinsic_macro(*expression)) evaluate(*expression);
  scope_->waiting.resize(enclosing);
}

void Walker::evaluate(const Expr& expression) {
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr, SubstNonTypeTemplateParmExpr,
          OpaqueValueExpr, OffsetOfExpr, VAArgExpr, ConstantExpr>(expression) ||
      (isa<PseudoObjectExpr>(expression) && unit_.context.getLangOpts().CUDA))  // `threadIdx.x`
    return;
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(expression)) return note_effects(effects_.of(&expression));
  if (const auto* cast = dyn_cast<CastExpr>(&expression)) return conversion(*cast);
  if (const auto* one = dyn_cast<UnaryOperator>(&expression)) return unary(*one);
  if (const auto* two = dyn_cast<BinaryOperator>(&expression)) return binary(*two);
  if (const auto* called = dyn_cast<CallExpr>(&expression)) return call(*called);
  if (const auto* built = dyn_cast<CXXConstructExpr>(&expression)) return construction(*built);
  if (const auto* choice = dyn_cast<AbstractConditionalOperator>(&expression))
    return conditional(*choice, [&](const Expr* arm) { value(arm); });
  if (const auto* generic = dyn_cast<GenericSelectionExpr>(&expression))
    return value(generic->getResultExpr());
  if (const auto* variant = dyn_cast<PseudoObjectExpr>(&expression))
    return value(variant->getSyntacticForm());
  if (const auto* chosen = dyn_cast<ChooseExpr>(&expression)) return value(chosen->getChosenSubExpr());
  if (const auto* suspension = dyn_cast<CoroutineSuspendExpr>(&expression)) {
    // `co_yield x` is a call that is not written.
    const auto* yield = isa<CoyieldExpr>(suspension)
                            ? dyn_cast<CallExpr>(suspension->getOperand()->IgnoreImplicit())
                            : nullptr;
    return value(yield && yield->getNumArgs() > 0 ? yield->getArg(0) : suspension->getOperand());
  }
  if (const auto* query = dyn_cast<CXXTypeidExpr>(&expression))
    return value(query->isPotentiallyEvaluated() ? query->getExprOperand() : nullptr);
  if (const auto* copy = dyn_cast<ArrayInitLoopExpr>(&expression))
    return object(copy->getCommonExpr()->getSourceExpr(), AccessMode::Read);
  if (const auto* lambda = dyn_cast<LambdaExpr>(&expression)) {
    for (const auto& [capture, init] : llvm::zip(lambda->captures(), lambda->capture_inits())) {
      if (lambda->isInitCapture(&capture)) {
        value(init);
        continue;
      }
      note_effects(effects_.of(init));
      if (const auto* copy = dyn_cast_or_null<CXXConstructExpr>(init ? init->IgnoreImplicit() : nullptr))
        unseen_construction(*copy);
    }
    return;
  }
  if (const auto* list = dyn_cast<InitListExpr>(&expression); list && has_range_designator(*list))
    return ranges_of_elements(*list);
  if (const auto* block_value = dyn_cast<StmtExpr>(&expression))
    return statement_expression(*block_value->getSubStmt());
  if (const auto* atomic = dyn_cast<AtomicExpr>(&expression)) {
    for (const Stmt* operand : llvm::drop_begin(atomic->children())) value(cast<Expr>(operand));
    const AtomicAction action = atomic_action(atomic->getOpAsString()).value_or(AtomicAction{Op::Store, {}});
    return atomic_operation(atomic->getExprLoc(), action, atomic->getPtr(), atomic->getValueType());
  }

  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression);
      subscript && !wrapping_.counts_itself(subscript))
    if (subscript->getBase()->getType()->isPointerType())
      pointer_step(location_of(*subscript), Op::Add, subscript->getBase()->getType());
  if (const auto* creation = dyn_cast<CXXNewExpr>(&expression)) {
    if (is_library_store(*creation)) return library_store(*creation);
    scope_->visit.may_be_cut_short |= creation->getOperatorNew() && creation->shouldNullCheckAllocation();
  }
  if (const auto* vector = dyn_cast<ConvertVectorExpr>(&expression)) {
    const StringRef macro = unit_.compilers_macro_at(vector->getBeginLoc());
    if (macro.empty() || macro.contains("cvt"))
      convert(vector->getExprLoc(), vector->getSrcExpr()->getType(), vector->getType());
  }
  if (const auto* name = dyn_cast<DeclRefExpr>(&expression)) {
    // A callee does not come here, so this function is passed on, to be called through a pointer.
    const auto* function = dyn_cast<FunctionDecl>(name->getDecl());
    if (function && model_of(*function, unit_).kind == Model::Kind::Math)
      gap(name->getLocation(), {"calls to " + qualified_name(*function) + " through a pointer"});
    if (const auto routine = function ? routine_of(*function, unit_) : std::nullopt;
        routine && routine->computes())
      gap(name->getLocation(),
          {"calls to " + qualified_name(*function) + " through a pointer", unit_.symbol_of(*function)});
  }
  // Clang leaves the operands of these two as lvalues.
  const bool reads = isa<ShuffleVectorExpr, ConvertVectorExpr>(expression);
  for (const Stmt* operand : expression.children())
    reads ? read(cast<Expr>(operand)) : value(dyn_cast_or_null<Expr>(operand));
}

/// GNU's `{[0 ... 7] = x}` evaluates `x` once, though Clang's tree has it for each element.
void Walker::ranges_of_elements(const InitListExpr& list) {
  llvm::SmallVector<const Expr*> elements;
  add_elements(&list, elements);
  llvm::MapVector<const Expr*, llvm::SmallVector<const Expr*>> uses;
  for (const Expr* element : elements)
    if (element) uses[element->IgnoreImplicit()].push_back(element);
  for (const auto& [written, copies] : uses) {
    bool needs_probe = false;
    for_each_node(written, false, [&](const Stmt& node) {
      const auto* binary = dyn_cast<BinaryOperator>(&node);
      needs_probe |= isa<AbstractConditionalOperator, CallExpr>(node) || (binary && binary->isLogicalOp()) ||
                     (isa<Expr>(node) && is_access(cast<Expr>(&node)));
    });
    if (copies.size() > 1 && needs_probe && unit_.source.is_for_clang && !is_constant(written))
      gap(written->getExprLoc(), {"the initialiser of a range of elements, where Clang allows no probe"});
    else
      value(copies.front());
  }
}

void Walker::conditional(const AbstractConditionalOperator& choice,
                         llvm::function_ref<void(const Expr*)> arm) {
  const auto* gnu = dyn_cast<BinaryConditionalOperator>(&choice);
  gnu ? read(gnu->getCommon()) : value(choice.getCond());
  for (const Expr* each : {gnu ? nullptr : choice.getTrueExpr(), choice.getFalseExpr()}) {
    // With a vector for a condition, both sides are evaluated.
    if (each && choice.getCond()->getType()->isVectorType())
      arm(each);
    else if (each)
      operand(*each, [&] {
        arm(each);
        if (!scope_->visit.tally.empty() || effects_.of(each).counts) keep_from_folding(choice);
      });
    if (each && !gnu && &choice != running_extremum_)
      note_arm(unit_.whole_range_of(*each), Entry::Operand, *choice.getCond(), each == choice.getTrueExpr());
  }
}

/// Where both arms could be constants, Clang runs both and selects one, with the probes inside them.
void Walker::keep_from_folding(const AbstractConditionalOperator& choice) {
  const ASTContext& context = unit_.context;
  if (muted_ || !unit_.source.is_cxx || !choice.isPRValue() || !choice.getType()->isScalarType() ||
      !choice.getTrueExpr()->isEvaluatable(context) || !choice.getFalseExpr()->isEvaluatable(context) ||
      choice.getCond()->isEvaluatable(context))
    return;
  std::optional<std::string>& unfolder = scope_->node.unfolder;
  if (owner_ && !owner_->isConstexpr() && !is_instantiation_) unfolder = "";
  for_each_node(choice.getCond(), false, [&](const Stmt& node) {
    const VarDecl* variable = isa<DeclRefExpr>(node) ? variable_of(cast<Expr>(&node)) : nullptr;
    if (!unfolder && variable && isa<ParmVarDecl>(variable) && !variable->isParameterPack() &&
        (variable->getType()->isArithmeticType() || variable->getType()->isPointerType()))
      unfolder = variable->getName().str();
  });
  if (!unfolder) gap(choice.getQuestionLoc(), {"a choice of two constants, where Clang may count both"});
}

void Walker::conversion(const CastExpr& cast) {
  const Expr* operand = cast.getSubExpr();
  if (const auto* written = dyn_cast<ExplicitCastExpr>(&cast)) variable_sizes(written->getTypeAsWritten());
  if (cast.getCastKind() == CK_LValueToRValue ||
      (cast.getCastKind() == CK_LValueToRValueBitCast && operand->isLValue()))
    return object(operand, AccessMode::Read);
  const bool changes_value = llvm::is_contained(
      {CK_IntegralToFloating, CK_FloatingToIntegral, CK_FloatingCast, CK_FloatingComplexCast,
       CK_FloatingComplexToIntegralComplex, CK_IntegralComplexToFloatingComplex},
      cast.getCastKind());
  const SourceLocation location = isa<ImplicitCastExpr>(cast) ? operand->getExprLoc() : cast.getBeginLoc();
  if (unit_.options.pass == Options::Pass::Emulation && cast.getType()->isVoidPointerType() &&
      cast.getSubExpr()->getType()->isFunctionPointerType())
    if (const TokenRange kernel = unit_.range_of(*cast.getSubExpr())) plan_.untyped_kernels.insert(kernel);
  if (changes_value) convert(location, operand->getType(), cast.getType());
  value(operand);
}

void Walker::convert(SourceLocation location, QualType from, QualType to) {
  const std::optional<Shape> source = shape_of(from, unit_.context), target = shape_of(to, unit_.context);
  if (!source || !target || source->type == target->type || to->isBooleanType()) return;
  if (is_floating(source->type) || is_floating(target->type))
    count(location, operation(target->type, Op::Convert), std::min(source->lanes, target->lanes));
}

void Walker::unary(const UnaryOperator& unary) {
  const Expr* operand = unary.getSubExpr();
  const SourceLocation location = unary.getOperatorLoc();
  const bool counts = !wrapping_.counts_itself(&unary) && unit_.compilers_macro_at(location).empty();
  if (unary.isIncrementDecrementOp()) {
    const Op op = unary.isPrefix()        ? unary.isIncrementOp() ? Op::PreInc : Op::PreDec
                  : unary.isIncrementOp() ? Op::PostInc
                                          : Op::PostDec;
    if (counts) count(location, operand->getType(), op);
    return object(operand, updating(operand->getType()));
  }
  if (counts && unary.getOpcode() == UO_Minus) count(location, unary.getType(), Op::Neg);
  if (counts && unary.getOpcode() == UO_Not) {
    // On a complex number it is GNU's conjugate.
    const QualType part = complex_part(unary.getType());
    count(location, part.isNull() ? unary.getType() : part, part.isNull() ? Op::BitNot : Op::Neg);
  }
  value(operand);
}

void Walker::binary(const BinaryOperator& binary) {
  const Expr *left = binary.getLHS(), *right = binary.getRHS();
  const SourceLocation location = binary.getOperatorLoc();
  const bool counts = !wrapping_.counts_itself(&binary) && unit_.compilers_macro_at(location).empty();
  const std::optional<Op> op = op_of(binary.getOpcode());
  const llvm::SaveAndRestore extremum(running_extremum_, as_running_extremum(binary, unit_.context));
  if (binary.isLogicalOp() && !binary.getType()->isVectorType() &&
      unit_.source.text_of(unit_.token_at(location)) != "...") {
    value(left);
    return operand(*right, [&] { value(right); });
  }
  if (const auto* compound = dyn_cast<CompoundAssignOperator>(&binary); compound && counts) {
    const QualType own = left->getType().getAtomicUnqualifiedType(),
                   result = compound->getComputationResultType();
    convert(location, own, compound->getComputationLHSType());
    arithmetic(location, *op, complex_part(own).isNull() ? compound->getComputationLHSType() : result,
               right->getType(), result);
    convert(location, result, own);
  } else if (op && counts) {
    arithmetic(location, *op, left->getType(), right->getType(),
               binary.isComparisonOp() ? left->getType() : binary.getType());
  } else if (binary.getOpcode() == BO_Assign && counts && !is_atomic_target(*left)) {
    count(location, left->getType(), Op::Assign);
  }
  if (binary.isAssignmentOp()) {
    value(right);
    return object(left, op ? updating(left->getType()) : AccessMode::Write);
  }
  value(left);
  value(right);
}

void Walker::pointer_step(SourceLocation location, Op op, QualType pointer) {
  if (!unit_.compilers_macro_at(location).empty()) return;
  count(location, operation(Type::Ptr, op));
  const std::optional<std::uint64_t> size = size_of(pointer->getPointeeType(), unit_.context);
  if (!size || *size > 1)
    count(location, operation(Type::Ptr, size && llvm::isPowerOf2_64(*size) ? Op::BitLsh : Op::Mult));
}

void Walker::arithmetic(SourceLocation location, Op op, QualType left, QualType right, QualType result) {
  const bool is_additive = op == Op::Add || op == Op::Sub;
  if (is_additive && left->isPointerType() && right->isPointerType()) return count(location, left, op);
  if (is_additive && result->isPointerType()) return pointer_step(location, op, result);

  const bool left_is_complex = !complex_part(left).isNull(), right_is_complex = !complex_part(right).isNull();
  if (!left_is_complex && !right_is_complex) return count(location, result, op);
  const Type type =
      shape_of(complex_part(result).isNull() ? left_is_complex ? left : right : result, unit_.context)->type;
  const auto real = [&](Op each, unsigned amount) { count(location, operation(type, each), amount); };
  if (op == Op::Div && right_is_complex) {
    real(Op::Mult, 6), real(Op::Add, 2), real(Op::Sub, 1), real(Op::Div, 2);
  } else if (op == Op::Mult && left_is_complex && right_is_complex) {
    real(Op::Mult, 4), real(Op::Add, 1), real(Op::Sub, 1);
  } else {
    real(op, is_additive && left_is_complex != right_is_complex ? 1 : 2);
  }
}

}  // namespace opcount
