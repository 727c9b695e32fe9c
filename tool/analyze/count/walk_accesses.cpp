#include "analyze/count/walker.h"
#include "analyze/effects/cuda_library.h"
#include "analyze/escape/variables.h"

namespace opcount {

using namespace clang;

namespace {

/// Strips the conversions that are not written, and adds what those to a base class move the address by.
const Expr* written_object(const Expr* expression, std::optional<std::uint64_t>& offset,
                           const ASTContext& context) {
  for (;;) {
    expression = expression->IgnoreParens();
    if (const auto* full = dyn_cast<FullExpr>(expression)) {
      expression = full->getSubExpr();
      continue;
    }
    const auto* cast = dyn_cast<ImplicitCastExpr>(expression);
    if (!cast ||
        !llvm::is_contained({CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase}, cast->getCastKind()))
      return expression;
    expression = cast->getSubExpr();
    const QualType from = expression->getType();
    const CXXRecordDecl* derived =
        from->isPointerType() ? from->getPointeeCXXRecordDecl() : from->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier* step : cast->path()) {
      const CXXRecordDecl* base = step->getType()->getAsCXXRecordDecl();
      if (step->isVirtual()) offset.reset();
      if (offset) *offset += context.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity();
      derived = base;
    }
  }
}

const FieldDecl* field_of(const Expr* expression) {
  const auto* member = dyn_cast<MemberExpr>(expression);
  const auto* field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field && !field->getType()->isReferenceType() ? field : nullptr;
}

/// Whether it lies in a packed struct, so that a reference to it would be misaligned.
bool is_packed(const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(expression))
    return subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           is_packed(subscript->getBase());
  const FieldDecl* field = field_of(expression);
  if (!field) return false;
  const auto* member = cast<MemberExpr>(expression);
  return field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>() ||
         field->getParent()->hasAttr<MaxFieldAlignmentAttr>() ||
         (!member->isArrow() && is_packed(member->getBase()));
}

/// Whether evaluating it once more changes neither the program's state nor a count.
bool can_be_repeated(const Expr& expression, const ASTContext& context) {
  bool is_plain = !expression.HasSideEffects(context);
  for_each_node(&expression, false, [&](const Stmt& node) {
    const auto* binary = dyn_cast<BinaryOperator>(&node);
    is_plain &=
        !isa<CallExpr, AbstractConditionalOperator, StmtExpr>(node) && !(binary && binary->isLogicalOp());
  });
  return is_plain;
}

/// Whether it is an element of a variable that is declared with as many brackets, whatever its type.
bool is_in_written_array(const Expr& element) {
  unsigned subscripts = 0;
  const Expr* base = element.IgnoreParenImpCasts();
  for (; isa<ArraySubscriptExpr>(base); ++subscripts)
    base = cast<ArraySubscriptExpr>(base)->getBase()->IgnoreParenImpCasts();
  const VarDecl* variable = variable_of(base);
  if (!variable || !variable->getTypeSourceInfo() || subscripts == 0) return false;
  for (TypeLoc type = variable->getTypeSourceInfo()->getTypeLoc(); subscripts > 0; --subscripts) {
    const auto array = type.getUnqualifiedLoc().getAs<ArrayTypeLoc>();
    if (!array) return false;
    type = array.getElementLoc();
  }
  return true;
}

/// In C, these end with the innermost block, which a probe's statement expression would be.
bool holds_temporary(const Expr& expression) {
  bool found = false;
  for_each_node(&expression, false, [&](const Stmt& node) {
    const auto* member = dyn_cast<MemberExpr>(&node);
    found |=
        isa<CompoundLiteralExpr>(node) || (member && !member->isArrow() && member->getBase()->isPRValue());
  });
  return found;
}

bool is_captured_by_copy(const VarDecl& variable, const DeclContext* scope) {
  for (; scope && scope != variable.getDeclContext(); scope = scope->getParent()) {
    const auto* closure = dyn_cast<CXXRecordDecl>(scope);
    if (closure && captures_by_copy(*closure, variable)) return true;
  }
  return false;
}

}  // namespace

SourceLocation Walker::location_of(const Expr& expression) const {
  const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression);
  // The opening bracket has no location of its own, and is nearly always next to the end of the array.
  return subscript ? subscript->getLHS()->getEndLoc() : expression.getExprLoc();
}

bool Walker::is_access(const Expr* expression) const {
  expression = expression->IgnoreParens();
  if (!expression->isGLValue()) return false;
  if (const auto* full = dyn_cast<FullExpr>(expression)) return is_access(full->getSubExpr());
  if (const auto* cast = dyn_cast<CastExpr>(expression)) return is_access(cast->getSubExpr());
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(expression))
    return subscript->getBase()->getType()->isPointerType() || is_access(subscript->getBase());
  if (const auto* lanes = dyn_cast<ExtVectorElementExpr>(expression))
    return lanes->isArrow() || is_access(lanes->getBase());
  if (const auto* unary = dyn_cast<UnaryOperator>(expression))
    return unary->getOpcode() == UO_Deref ||
           (!unary->isIncrementDecrementOp() && is_access(unary->getSubExpr()));
  if (const auto* member = dyn_cast<MemberExpr>(expression)) {
    if (member->getMemberDecl()->getType()->isReferenceType()) return true;
    return isa<FieldDecl>(member->getMemberDecl()) && (member->isArrow() || is_access(member->getBase()));
  }
  if (const auto* name = dyn_cast<DeclRefExpr>(expression)) {
    const auto* binding = dyn_cast<BindingDecl>(name->getDecl());
    const auto* variable = dyn_cast<VarDecl>(binding ? binding->getDecomposedDecl() : name->getDecl());
    return variable && variable->getType()->isReferenceType() && !variable->isInitCapture() &&
           !is_captured_by_copy(*variable, owner_);
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(expression))
    return binary->getOpcode() == BO_PtrMemI ||
           (binary->getOpcode() == BO_PtrMemD && is_access(binary->getLHS())) ||
           (binary->isCommaOp() && is_access(binary->getRHS()));
  if (const auto* choice = dyn_cast<ConditionalOperator>(expression))
    return is_access(choice->getTrueExpr()) || is_access(choice->getFalseExpr());
  const auto* call = dyn_cast<CallExpr>(expression);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  if (!callee) return call != nullptr;
  const Model model = model_of(*callee, unit_);
  return model.kind == Model::Kind::PassThrough ? is_access(call->getArg(0))
                                                : !model && !copies_bytes(*callee, unit_);
}

void Walker::count_access(SourceLocation location, AccessMode mode, QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record && record->isEmpty()) return;
  const Shape shape = shape_of(type, unit_.context).value_or(Shape{Type::Record});
  const std::uint64_t size = size_of(type, unit_.context).value_or(0);
  if (has(mode, AccessMode::Read)) {
    count(location, operation(shape.type, Op::Load), shape.lanes);
    count(location, Quantity::BytesLoaded, size);
  }
  if (has(mode, AccessMode::Write)) {
    count(location, operation(shape.type, Op::Store), shape.lanes);
    count(location, Quantity::BytesStored, size);
  }
}

void Walker::object(const Expr* whole, AccessMode mode, QualType type) {
  if (is_atomic_target(*whole)) return;
  if (type.isNull()) type = whole->getType();
  std::optional<std::uint64_t> offset = std::exchange(part_offset_, 0);
  const Expr* expression = written_object(whole, offset, unit_.context);
  if (patterns_.short_circuited.contains(unit_.range_of(*whole)) &&
      scope_->node.range != unit_.range_of(*whole))
    return operand(*whole, [&] { object(whole, mode, type); }, /*is_of_fold=*/true);

  const auto* binary = dyn_cast<BinaryOperator>(expression);
  const auto* call = dyn_cast<CallExpr>(expression);
  if (const auto* choice = dyn_cast<AbstractConditionalOperator>(expression);
      choice && choice->isGLValue() && !is_constant(choice))
    return conditional(*choice,
                       [&](const Expr* arm) { arm->isGLValue() ? object(arm, mode, type) : value(arm); });
  if (binary && binary->isCommaOp()) {
    value(binary->getLHS());
    return object(binary->getRHS(), mode, type);
  }
  if (call && call->getDirectCallee() &&
      model_of(*call->getDirectCallee(), unit_).kind == Model::Kind::PassThrough) {
    note_feature(*call);
    return object(call->getArg(0), mode, type);
  }

  const SourceLocation location = location_of(*expression);
  if (mode == AccessMode::Atomic)
    count(location, operation(shape_of(type, unit_.context).value_or(Shape{Type::Record}).type, Op::Atomic));
  if (unit_.options.pass == Options::Pass::Emulation && type.isVolatileQualified() && !muted_)
    (mode == AccessMode::Read ? scope_->node.reads_volatile : scope_->node.writes_volatile) = true;
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const bool counts = !(record && record->isEmpty()) && unit_.compilers_macro_at(location).empty();
  if (type->isSizelessType() && is_access(expression)) {
    gap(location, {"an access to a scalable vector through a pointer or a reference"});
  } else if (counts && is_access(expression) && !is_constant(expression)) {
    count_access(location, mode, type);
    const std::optional<std::uint64_t> size = size_of(type, unit_.context);
    const bool is_whole = offset == 0 && size == size_of(expression->getType(), unit_.context);
    if (!offset)
      unrecorded(location, "a virtual base");
    else
      probe(*expression, mode, *offset, is_whole ? std::nullopt : size);
  }
  value(expression);
}

void Walker::pointee(const Expr* pointer, AccessMode mode, QualType type) {
  const auto* address = dyn_cast<UnaryOperator>(pointer->IgnoreParenImpCasts());
  if (address && address->getOpcode() == UO_AddrOf) return object(address->getSubExpr(), mode, type);
  const SourceLocation location = pointer->getExprLoc();
  if (mode == AccessMode::Atomic)
    count(location, operation(shape_of(type, unit_.context).value_or(Shape{Type::Record}).type, Op::Atomic));
  count_access(location, mode, type);
  probe_bytes(
      *pointer, true,
      {{}, mode, where(location), std::exchange(part_offset_, 0), size_of(type, unit_.context).value_or(0)},
      location);
  value(pointer);
}

void Walker::unrecorded(SourceLocation location, const std::string& what) {
  if (unit_.options.footprints()) gap(location, {"the footprint of " + what});
}

/// `size` is given where only some bytes of the object are meant.
void Walker::probe(const Expr& expression, AccessMode mode, std::uint64_t offset,
                   std::optional<std::uint64_t> size) {
  if (!unit_.options.footprints() || muted_) return;
  // Instantiations that disagree on a probe cost more than the probe.
  if (!unit_.options.traces() && young_.holds(&expression, owner_) &&
      (!is_instantiation_ || is_in_written_array(expression)))
    return;
  const SourceLocation location = location_of(expression);
  Access access{Access::Form::Object, mode, where(location), offset,
                size.value_or(size_of(expression.getType(), unit_.context).value_or(0))};

  if (const auto* conversion = dyn_cast<ImplicitCastExpr>(&expression);
      conversion && conversion->getCastKind() == CK_UserDefinedConversion)
    return probe_conversion(*conversion, access);
  const auto* lane = dyn_cast<ArraySubscriptExpr>(&expression);
  if (isa<ExtVectorElementExpr>(expression) || (lane && lane->getBase()->getType()->isVectorType())) {
    const std::optional<llvm::APSInt> index =
        lane ? lane->getIdx()->getIntegerConstantExpr(unit_.context) : std::nullopt;
    if (!index) return unrecorded(location, "a vector's lane");
    return probe(*lane->getBase()->IgnoreParenImpCasts(), mode, index->getZExtValue() * access.size,
                 access.size);
  }
  const FieldDecl* field = field_of(&expression);
  // A probe around a member would turn what `decltype(auto)` deduces from it into a reference.
  const bool is_deduced = deduces_type_from_ &&
                          deduces_type_from_->IgnoreImplicit()->IgnoreUnlessSpelledInSource() == &expression;
  if (field &&
      (field->isBitField() || field->isAnonymousStructOrUnion() || is_packed(&expression) || is_deduced)) {
    const std::uint64_t bit = unit_.context.getFieldOffset(field);
    if (field->isBitField()) access.size = llvm::divideCeil(bit % 8 + field->getBitWidthValue(), 8);
    const auto& member = cast<MemberExpr>(expression);
    std::optional<std::uint64_t> moved = offset + bit / 8;
    const Expr* base = written_object(member.getBase(), moved, unit_.context);
    if (!moved) return unrecorded(location, "a member of a virtual base");
    access.offset = *moved;
    if (!member.isArrow()) return probe(*base, mode, access.offset, access.size);
    return probe_bytes(*base, true, access, location);
  }
  if (expression.refersToBitField()) return unrecorded(location, "a bit-field");
  if (size) return probe_bytes(expression, false, access, location);
  if (isa<DeclRefExpr>(expression) && is_deduced && !variable_of(&expression))
    return unrecorded(location, "a structured binding");
  // No template can deduce a pointer to a variable-length array, and `typeof` evaluates one.
  const bool is_variably_modified = expression.getType().getCanonicalType()->isVariablyModifiedType();
  if (is_variably_modified && !can_be_repeated(expression, unit_.context))
    return unrecorded(location, "a pointer to a variable-length array");
  if (has_fragile_attributes(expression.getType()) || is_packed(&expression) || is_variably_modified)
    access.form = Access::Form::ObjectAsIs;
  if (expression.isXValue()) access.form = Access::Form::Object;
  access.offset = access.size = 0;
  if (access.form == Access::Form::ObjectAsIs)
    access.alignment =
        is_packed(&expression) ? 1 : unit_.context.getTypeAlignInChars(expression.getType()).getQuantity();
  note_aliasing(expression, access);
  add_access(unit_.range_of(expression), access);
}

/// What the probe around `object` must do to leave it its meaning.
void Walker::note_aliasing(const Expr& object, Access& access) const {
  if (!unit_.source.is_cxx) access.keeps_text = holds_temporary(object);
  const bool is_scalar = object.getType()->isScalarType();
  const bool may_be_constant = !is_scalar && owner_ && owner_->isConstexpr();
  if (is_type_punned(&object) && object.isLValue() && !access.is_of_pointee() && !access.keeps_text &&
      !may_be_constant && access.form != Access::Form::ObjectAsIs && !is_packed(&object) &&
      unit_.options.pass != Options::Pass::DeviceSide)
    access.aliasing = is_scalar ? Access::Aliasing::Scalar : Access::Aliasing::Record;
}

/// The call to an `operator T&()` has no text, so only one that gives a member of its object can be probed.
void Walker::probe_conversion(const ImplicitCastExpr& conversion, const Access& access) {
  const auto* call = dyn_cast<CXXMemberCallExpr>(conversion.getSubExpr()->IgnoreImplicit());
  const auto* body = dyn_cast_or_null<CompoundStmt>(call ? call->getMethodDecl()->getBody() : nullptr);
  const auto* exit = dyn_cast_or_null<ReturnStmt>(body && body->size() == 1 ? body->body_back() : nullptr);
  const Expr* result = exit ? exit->getRetValue()->IgnoreParenImpCasts() : nullptr;
  const FieldDecl* field = result ? field_of(result) : nullptr;
  std::optional<std::uint64_t> offset = access.offset;
  const Expr* holder = field && isa<CXXThisExpr>(cast<MemberExpr>(result)->getBase())
                           ? written_object(call->getImplicitObjectArgument(), offset, unit_.context)
                           : nullptr;
  if (!holder || !offset) return unrecorded(conversion.getExprLoc(), "what a conversion operator refers to");
  if (holder->isLValue())
    probe(*holder, access.mode, *offset + unit_.context.getFieldOffset(field) / 8, access.size);
}

void Walker::probe_bytes(const Expr& holder, bool is_pointer, Access access, SourceLocation location) {
  const auto* self = dyn_cast<CXXThisExpr>(holder.IgnoreImpCasts());
  const auto* arrow = dyn_cast<CXXOperatorCallExpr>(holder.IgnoreImpCasts());
  if (arrow && arrow->getOperator() == OO_Arrow) {
    // The pointer comes from a call that is not written.
    access.form = Access::Form::Arrow;
    return add_access(unit_.range_of(*arrow->getArg(0)), access);
  }
  const bool is_implicit = self && self->isImplicit();
  access.form = is_implicit ? Access::Form::Member : is_pointer ? Access::Form::Pointer : Access::Form::Part;
  note_aliasing(holder, access);
  const unsigned name = unit_.token_at(location);
  unsigned first = name;
  while (is_implicit && first != none && first >= 2 && unit_.source.text_of(first - 1) == "::") first -= 2;
  add_access(is_implicit ? TokenRange{first, name} : unit_.range_of(holder), access);
}

void Walker::add_access(TokenRange range, const Access& access) {
  if (!unit_.options.footprints() || muted_ || !range) return;
  const AccessKey key{range, access.is_of_pointee()};
  accesses_[key] = scope_->visit.accesses[key] = access;
  const auto written = patterns_.expressions.find(range);
  if (!access.is_of_pointee() && written != patterns_.expressions.end() && written->second.expansion &&
      scope_->node.range.contains(written->second.expansion))
    ++scope_->pack_accesses[range];
}

}  // namespace opcount
