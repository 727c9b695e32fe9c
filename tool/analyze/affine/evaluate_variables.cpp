#include "analyze/affine/evaluator.h"
#include "analyze/effects/iterators.h"
#include "analyze/effects/library.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;

namespace {

bool is_index_or_pointer(QualType type) {
  return !type.isVolatileQualified() &&
         (type->isIntegralOrEnumerationType() || type->isPointerType() || is_pointer_iterator(type));
}

}  // namespace

const Expr* referent_of(const Expr* object, const Unit& unit) {
  object = object->IgnoreParens();
  const auto* conversion = dyn_cast<CastExpr>(object);
  if (conversion && conversion->getCastKind() == CK_NoOp && conversion->getSubExpr()->isGLValue())
    return referent_of(conversion->getSubExpr(), unit);
  const auto* call = dyn_cast<CallExpr>(object);
  const FunctionDecl* callee = call && call->isGLValue() ? call->getDirectCallee() : nullptr;
  return callee && model_of(*callee, unit).kind == Model::Kind::PassThrough
             ? referent_of(call->getArg(0), unit)
             : object;
}

bool Evaluator::is_tracked(const VarDecl& variable) const {
  const Activation& active = activations_.back();
  const QualType type = variable.getType();
  return is_local_of(variable, *active.function) && !variable.hasAttr<CleanupAttr>() &&
         (type->isScalarType() || is_pointer_iterator(type)) && !type.isVolatileQualified() &&
         (type.isConstQualified() || !active.uses->escaped.contains(&variable));
}

Evaluator::Binding Evaluator::binding_of(const VarDecl& variable) {
  const Activation& active = activations_.back();
  const QualType type = variable.getType();
  const auto* method = dyn_cast<CXXMethodDecl>(active.function);
  const bool is_captured = variable.hasLocalStorage() && !is_local_of(variable, *active.function);
  if (!is_captured)
    if (const auto found = bindings_.find(&variable); found != bindings_.end()) return found->second;

  const bool is_fixed = type.isConstQualified() && is_index_or_pointer(type);
  const Expr* init = is_fixed && type->isIntegerType() && !isa<ParmVarDecl>(variable)
                         ? variable.getAnyInitializer()
                         : nullptr;
  if (const auto number =
          init && !init->isValueDependent() ? init->getIntegerConstantExpr(unit_.context) : std::nullopt;
      number && number->isRepresentableByInt64())
    return {Polynomial::of_number(number->getExtValue())};
  if (is_captured) {
    const bool is_value = is_fixed || (method && method->isConst() && is_index_or_pointer(type) &&
                                       captures_by_copy(*method->getParent(), variable));
    return {opaque(&variable, active.self, Polynomial::of_number(forgotten_at_)), !is_value};
  }
  return bindings_[&variable] = {Polynomial::of_symbol(symbols_.fresh(forgotten_at_)),
                                 !is_fixed && !is_tracked(variable)};
}

const VarDecl* Evaluator::tracked_in(const Expr* lvalue) {
  const Expr* name = referent_of(lvalue, unit_);
  const VarDecl* variable = isa<DeclRefExpr>(name) && name->isGLValue() ? variable_of(name) : nullptr;
  return variable && !binding_of(*variable).is_address ? variable : nullptr;
}

void Evaluator::bind(const VarDecl& variable, Binding binding) {
  const bool lives_in_memory = !variable.getType()->isReferenceType() && !is_tracked(variable);
  bindings_[&variable] = lives_in_memory ? Binding{unknown(), true} : std::move(binding);
}

void Evaluator::assign(const VarDecl& variable, Polynomial value) {
  bindings_[&variable] = {std::move(value)};
  assigned_.push_back(&variable);
}

void Evaluator::forget_assigned_since(std::size_t first) {
  Variables seen;
  assigned_.erase(std::remove_if(assigned_.begin() + first, assigned_.end(),
                                 [&](const VarDecl* variable) { return !seen.insert(variable).second; }),
                  assigned_.end());
  for (const VarDecl* variable : llvm::drop_begin(assigned_, first)) bindings_[variable] = {unknown()};
}

void Evaluator::forget_all() {
  bindings_.clear();
  forgotten_at_ = symbols_.now();
  clobber(AllMemory);
}

Polynomial Evaluator::load(const Expr& lvalue, const Polynomial& address) {
  const QualType type = lvalue.getType();
  if (!is_index_or_pointer(type) || lvalue.refersToBitField()) return unknown();
  const bool aliases_all = is_type_punned(&lvalue) || TypeSet::of(type, unit_.context).is_all();
  return load(type,
              is_pointer_iterator(type) ? Pointers
              : aliases_all             ? Anything
              : type->isPointerType()   ? Pointers
                                        : Integers,
              address);
}

Polynomial Evaluator::load(QualType type, Memory kind, const Polynomial& address) {
  if ((unsequenced_ & kind) != 0) return unknown();
  return opaque(type.getCanonicalType().getTypePtr(), address, memory_[llvm::Log2_32(kind)]);
}

/// Integers of all widths are taken for one type, as programs that pun between them mostly get away with it.
unsigned Evaluator::changed_by_stores(TypeSet stores) const {
  if (stores.empty()) return 0;
  if (!unit_.source.has_strict_aliasing) return AllMemory;
  return Anything | (stores.meets(TypeSet::of(unit_.context.VoidPtrTy, unit_.context)) ? Pointers : 0U) |
         (stores.meets(TypeSet::integers()) ? Integers : 0U);
}

unsigned Evaluator::changed_by_store_to(const Expr& lvalue) const {
  return changed_by_stores(is_type_punned(&lvalue) ? TypeSet::all()
                                                   : TypeSet::of(lvalue.getType(), unit_.context));
}

void Evaluator::clobber(unsigned memory) {
  for (unsigned kind = 0; kind < memory_.size(); ++kind)
    if (memory >> kind & 1) memory_[kind] = unknown();
}

}  // namespace opcount
