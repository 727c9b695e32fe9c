#include "analyze/effects/effects.h"

#include "analyze/effects/cuda_library.h"
#include "analyze/effects/library.h"
#include "analyze/effects/routines.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;

namespace {

Effects anything() {
  Effects effects;
  effects.leaves = effects.abandons = effects.unknown = true;
  effects.stores = TypeSet::all();
  return effects;
}

bool is_flop(const Stmt& node) {
  const auto* binary = dyn_cast<BinaryOperator>(&node);
  if (!binary || !binary->getType()->hasFloatingRepresentation()) return false;
  return binary->isAdditiveOp() || binary->isMultiplicativeOp() || binary->isCompoundAssignmentOp();
}

/// Of the library's functions. No counts are written after an abort.
bool fails_or_throws(const FunctionDecl& function) {
  const StringRef name = library_name(function);
  return function.isNoReturn() && (llvm::is_contained({"abort", "trap", "unreachable"}, name) ||
                                   name.contains("assert") || name.starts_with("__throw_"));
}

bool has_may_alias(QualType type) {
  for (const TypedefType* name; (name = type->getAs<TypedefType>()); type = name->desugar())
    if (name->getDecl()->hasAttr<MayAliasAttr>()) return true;
  const RecordDecl* record = type->getAsRecordDecl();
  return record && record->hasAttr<MayAliasAttr>();
}

/// A thread's first use of such a variable runs the initialisers of all that its unit defines.
bool is_made_on_first_use(const VarDecl& variable, const Unit& unit) {
  if (variable.getTLSKind() != VarDecl::TLS_Dynamic || !unit.source.is_cxx || variable.isStaticLocal() ||
      unit.is_system(variable) || is_shared_memory(variable))
    return false;
  const VarDecl* definition = variable.getDefinition();
  return !definition || (definition->hasInit() && !definition->hasConstantInitialization()) ||
         definition->needsDestruction(unit.context);
}

bool holds_closure(QualType type) {
  const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->hasDefinition() &&
         (record->isLambda() || llvm::any_of(record->fields(), [](const FieldDecl* each) {
            return holds_closure(each->getType());
          }));
}

}  // namespace

TypeSet TypeSet::of(QualType type, const ASTContext& context) {
  const std::optional<Shape> shape = shape_of(type, context);
  if (!shape || shape->type == Type::Int8 || has_fragile_attributes(type)) return all();
  return TypeSet(1U << static_cast<unsigned>(shape->type));
}

Effects& Effects::operator|=(const Effects& other) {
  leaves |= other.leaves;
  abandons |= other.abandons;
  unknown |= other.unknown;
  counts |= other.counts;
  runs_loop |= other.runs_loop;
  runs_team_loop |= other.runs_team_loop;
  begins_rep |= other.begins_rep;
  stores |= other.stores;
  switches_tasks |= other.switches_tasks;
  remakes_closure |= other.remakes_closure;
  allocates |= other.allocates;
  has_flops |= other.has_flops;
  hands_data_on |= other.hands_data_on;
  if (loop_header.empty()) loop_header = other.loop_header;
  return *this;
}

bool is_real_loop(const Stmt& statement, const ASTContext& context) {
  const auto* once = dyn_cast<DoStmt>(&statement);
  if (!once) return isa<ForStmt, CXXForRangeStmt, WhileStmt>(statement);
  bool repeats = true;
  // Clang folds `n-- && 0` too, though it has operations.
  return once->getCond()->isValueDependent() || !once->getCond()->isEvaluatable(context) ||
         !once->getCond()->EvaluateAsBooleanCondition(repeats, context) || repeats;
}

bool is_team_loop(const Stmt& statement) {
  const auto* directive = dyn_cast<OMPLoopDirective>(&statement);
  return (directive && !isa<OMPSimdDirective>(directive)) || is_gpu_launch(statement);
}

bool is_type_punned(const Expr* lvalue) {
  lvalue = lvalue->IgnoreParenImpCasts();
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(lvalue)) {
    const QualType array = subscript->getBase()->IgnoreParenImpCasts()->getType();
    return !array->isPointerType() && (has_may_alias(array) || is_type_punned(subscript->getBase()));
  }
  const auto* member = dyn_cast<MemberExpr>(lvalue);
  const auto* field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!field || field->getType()->isReferenceType()) return false;
  const QualType holder = member->getBase()->IgnoreParenImpCasts()->getType();
  return field->getParent()->isUnion() || field->getParent()->hasAttr<MayAliasAttr>() ||
         has_may_alias(holder->isPointerType() ? holder->getPointeeType() : holder) ||
         (!member->isArrow() && is_type_punned(member->getBase()));
}

const Expr* target_of(const Stmt& node) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&node))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const auto* unary = dyn_cast<UnaryOperator>(&node);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

const std::string* EffectAnalysis::kernel_pattern(const FunctionDecl& function) const {
  if (unit_.options.kernels.empty() || isLambdaCallOperator(&function)) return nullptr;
  const std::string name = qualified_name(function);
  for (const std::string& pattern : unit_.options.kernels)
    if (matches_glob(pattern, name) && (pattern.starts_with("std::") || !unit_.is_library(function)))
      return &pattern;
  return nullptr;
}

Effects EffectAnalysis::without_body(const FunctionDecl& function) const {
  const unsigned builtin = function.getBuiltinID();
  const Builtin::Context& builtins = unit_.context.BuiltinInfo;
  const bool is_query = function.hasAttr<ConstAttr>() || function.hasAttr<PureAttr>() ||
                        library_name(function).starts_with("omp_get_");
  Effects effects = anything();
  effects.allocates = is_allocator(function);
  if (builtin != 0 || unit_.is_system(function) || function.isImplicit()) {
    effects.unknown = llvm::any_of(function.parameters(), [](const ParmVarDecl* parameter) {
      return parameter->getType()->isFunctionPointerType();
    });
    const bool returns_once = builtin != 0 && builtins.isNoThrow(builtin) &&
                              !builtins.isReturnsTwice(builtin) && !library_name(function).contains("fork");
    effects.leaves = function.isNoReturn() || effects.unknown || !(is_query || returns_once);
    const bool only_fails = fails_or_throws(function);
    effects.abandons = effects.leaves && !only_fails;
    if (is_query || only_fails) effects.stores = {};
  }
  effects.hands_data_on =
      !function.isNoReturn() && !is_exempt(function, unit_) &&
      llvm::any_of(function.parameters(), [&](const ParmVarDecl* parameter) {
        return parameter->getType()->isPointerType() && carries_numbers(parameter->getType(), unit_.context);
      });
  if (const auto routine = unit_.options.counts_libraries() ? routine_of(function, unit_) : std::nullopt) {
    effects.runs_loop = routine->computes();
    effects.leaves = true;
  }
  return effects;
}

Effects EffectAnalysis::of(const FunctionDecl& function) {
  const auto [entry, is_new] = known_.try_emplace(function.getCanonicalDecl(), anything());
  // In a recursion, the answer so far is the worst.
  if (!is_new) return entry->second;

  Effects effects;
  const FunctionDecl* definition = nullptr;
  const Stmt* body = function.getBody(definition);
  if (const CudaRule rule = cuda_rule(function, unit_)) {
    effects = effects_of(rule);
  } else if (const Model model = model_of(function, unit_);
             model && model.kind != Model::Kind::OperatorObject) {
    using enum Model::Kind;
    const bool takes_pointer = llvm::any_of(function.parameters(), [](const ParmVarDecl* parameter) {
      return parameter->getType()->isPointerType() &&
             !parameter->getType()->getPointeeType().isConstQualified();
    });
    if (model.kind == Swap || model.kind == Atomic || model.kind == Barrier || takes_pointer)
      effects.stores = TypeSet::all();
    if (const auto* method = dyn_cast<CXXMethodDecl>(&function); method && !method->isConst())
      effects.stores |= TypeSet::of(unit_.context.getCanonicalTagType(method->getParent()), unit_.context);
    effects.has_flops = model.kind == Math || model.kind == Complex || model.kind == Intrinsic;
    effects.hands_data_on = model.kind == BlockCopy;
    effects.allocates = is_allocator(function);
  } else if (function.isTrivial()) {
    if (function.getOverloadedOperator() == OO_Equal) effects.stores = TypeSet::all();
  } else if (function.getMostRecentDecl()->hasAttr<OMPDeclareVariantAttr>() || unit_.omission_of(function)) {
    effects = anything();
  } else if (!body) {
    effects = without_body(function);
  } else {
    const bool is_instrumented = unit_.is_instrumented(function);
    effects = of(body, is_instrumented);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition))
      for (const CXXCtorInitializer* initialiser : constructor->inits())
        effects |= of(initialiser->getInit(), is_instrumented);
    if (const auto* destructor = dyn_cast<CXXDestructorDecl>(definition)) {
      for (const FieldDecl* field : destructor->getParent()->fields())
        effects |= destroying(field->getType());
      for (const CXXBaseSpecifier& base : destructor->getParent()->bases())
        effects |= destroying(base.getType());
    }
    if (is_instrumented) {
      effects.counts = true;
      effects.begins_rep |= kernel_pattern(function) != nullptr;
      // A block that the library requests belongs to the line that called it.
      effects.allocates &= unit_.is_library(function);
      effects.runs_loop |= effects.hands_data_on && copies_as_loop(function, unit_);
    }
    // The linker may choose another body.
    if (definition->isWeak() || definition->isMultiVersion()) effects |= anything();
    if (is_instrumented || is_exempt(function, unit_)) {
      effects.has_flops = effects.hands_data_on = false;
      effects.loop_header = "";
    }
  }
  if (is_gpu_kernel(function)) effects |= effects_of({CudaRule::Kind::Launch});
  return known_[function.getCanonicalDecl()] = effects;
}

Effects EffectAnalysis::of(const Stmt* code, bool is_instrumented) {
  Effects effects;
  for_each_node(code, false, [&](const Stmt& node) { effects |= own(node, is_instrumented); });
  if (const TokenRange range = code && is_instrumented ? unit_.range_of(*code) : TokenRange{})
    effects.begins_rep |= patterns_.marks_kernel_in(range);
  return effects;
}

Effects EffectAnalysis::destroying(QualType type) {
  const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const CXXDestructorDecl* destructor = record && record->hasDefinition() ? record->getDestructor() : nullptr;
  return destructor ? of(*destructor) : Effects{};
}

Effects EffectAnalysis::ending(const VarDecl& variable) {
  if (variable.hasAttr<CleanupAttr>()) return anything();
  Effects effects = destroying(variable.getType());
  for_each_node(variable.getInit(), false, [&](const Stmt& node) {
    const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(&node);
    if (temporary && temporary->getExtendingDecl()) effects |= destroying(temporary->getType());
  });
  return effects;
}

Effects EffectAnalysis::storing_to(const Expr& target) const {
  const Expr* object = target.IgnoreParens();
  for (const MemberExpr* member; (member = dyn_cast<MemberExpr>(object)) && !member->isArrow() &&
                                 !member->getMemberDecl()->getType()->isReferenceType();)
    object = member->getBase()->IgnoreParens();
  const VarDecl* variable = isa<DeclRefExpr>(object) ? variable_of(object) : nullptr;
  const bool is_own = variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
                      !cast<DeclRefExpr>(object)->refersToEnclosingVariableOrCapture();
  Effects effects;
  if (!is_own)
    effects.stores = is_type_punned(&target) ? TypeSet::all() : TypeSet::of(target.getType(), unit_.context);
  return effects;
}

Effects EffectAnalysis::of_call(const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  if (isa<CXXPseudoDestructorExpr>(call.getCallee()->IgnoreParens())) return {};
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (!callee || (method && method->isVirtual() && !method->hasAttr<FinalAttr>())) return anything();
  return of(*callee);
}

Effects EffectAnalysis::own(const Stmt& node, bool is_instrumented) {
  Effects effects;
  if (const Expr* target = target_of(node)) effects = storing_to(*target);
  effects.has_flops = is_flop(node);
  if (isa<RecoveryExpr>(node)) return anything();
  if (const auto* call = dyn_cast<CallExpr>(&node)) return of_call(*call);
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&node))
    return of(*construction->getConstructor());
  if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(&node))
    return of(*inherited->getConstructor());
  if (const auto* temporary = dyn_cast<CXXBindTemporaryExpr>(&node)) return destroying(temporary->getType());
  if (const auto* creation = dyn_cast<CXXNewExpr>(&node)) {
    effects = creation->getOperatorNew() ? of(*creation->getOperatorNew()) : anything();
    effects.allocates |= creation->getOperatorNew() && is_allocator(*creation->getOperatorNew());
    effects.remakes_closure |=
        creation->getNumPlacementArgs() != 0 && holds_closure(creation->getAllocatedType());
    effects.stores = TypeSet::all();
  } else if (const auto* deletion = dyn_cast<CXXDeleteExpr>(&node)) {
    const CXXRecordDecl* record =
        deletion->getDestroyedType().isNull() ? nullptr : deletion->getDestroyedType()->getAsCXXRecordDecl();
    if (record)
      effects = record->hasDefinition() && record->isPolymorphic() ? anything()
                                                                   : destroying(deletion->getDestroyedType());
    if (const FunctionDecl* release = deletion->getOperatorDelete();
        release && (release->hasBody() || isa<CXXMethodDecl>(release)))
      effects |= of(*release);
    effects.stores = TypeSet::all();
  } else if (const auto* declarations = dyn_cast<DeclStmt>(&node)) {
    for (const Decl* declaration : declarations->decls()) {
      if (const auto* variable = dyn_cast<VarDecl>(declaration)) effects |= ending(*variable);
    }
  } else if (isa<DeclRefExpr, MemberExpr>(node)) {
    const auto* variable = dyn_cast<VarDecl>(isa<MemberExpr>(node) ? cast<MemberExpr>(node).getMemberDecl()
                                                                   : cast<DeclRefExpr>(node).getDecl());
    effects.counts = variable && is_made_on_first_use(*variable, unit_);
    // One of another unit is nearly always a plain number, and must not cost its users every shortcut.
    if (effects.counts && variable->getDefinition()) effects |= anything();
  } else if (isa<CXXThrowExpr, CXXDynamicCastExpr, CXXTypeidExpr, CoroutineSuspendExpr, CoreturnStmt,
                 OMPCancelDirective, OMPCancellationPointDirective>(node)) {
    effects.leaves = true;
    effects.abandons = !isa<CXXThrowExpr, CXXDynamicCastExpr, CXXTypeidExpr>(node);
  } else if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(node)) {
    const Expr* value = isa<CXXDefaultArgExpr>(node) ? cast<CXXDefaultArgExpr>(node).getExpr()
                                                     : cast<CXXDefaultInitExpr>(node).getExpr();
    effects.counts = unit_.token_at(value->getBeginLoc()) != none &&
                     (value->isValueDependent() || !value->isEvaluatable(unit_.context));
  } else if (isa<AsmStmt, AtomicExpr>(node)) {
    effects.stores = TypeSet::all();
  } else if (is_real_loop(node, unit_.context)) {
    effects.runs_loop = is_instrumented;
    const unsigned file = unit_.tokens.file_of(node.getBeginLoc());
    if (!is_instrumented && file != none) effects.loop_header = unit_.source.files[file].path;
  }
  effects.runs_team_loop = is_instrumented && is_team_loop(node);
  effects.switches_tasks |= isa<OMPExecutableDirective>(node) &&
                            !isa<OMPSimdDirective, OMPAtomicDirective, OMPCriticalDirective>(node);
  return effects;
}

}  // namespace opcount
