#include "analyze/affine/evaluator.h"
#include "analyze/effects/iterators.h"
#include "analyze/effects/library.h"

namespace opcount {

using namespace clang;

Polynomial Evaluator::call(const CallExpr& call) {
  if (const CXXOperatorCallExpr* operation = as_iterator_operation(&call, unit_))
    return iterator_operation(*operation);
  const FunctionDecl* const callee = call.getDirectCallee();
  const Model model = callee ? model_of(*callee, unit_) : Model{};
  if (model.kind == Model::Kind::Unevaluated || call.isUnevaluatedBuiltinCall(unit_.context) ||
      (callee && callee->isConsteval()))
    return not_understood(call);
  if (model.kind == Model::Kind::PassThrough && call.isGLValue()) return evaluate(call.getArg(0));

  const auto* member = dyn_cast<CXXMemberCallExpr>(&call);
  const FunctionDecl* const definition = model ? nullptr : definition_called_by(call);
  const bool is_named = isa<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts()) ||
                        (member && isa<MemberExpr>(call.getCallee()->IgnoreParens()));
  if (!is_named || !can_enter(definition)) {
    evaluate(call.getCallee());
    for (const Expr* each : call.arguments()) {
      const Polynomial value = evaluate(each);
      // An intrinsic's probe is around its pointer.
      if (model && each->isPRValue() && each->getType()->isPointerType() &&
          !each->IgnoreParenImpCasts()->getType()->getPointeeOrArrayElementType()->isRecordType())
        sight(*each, {unit_.range_of(*each), true}, value);
    }
    pass_over(effects_.own(call));
    if (callee && plain_name(*callee).contains("setjmp")) label();
    return unknown();
  }

  const ArrayRef<const Expr*> arguments = arguments_of(call);
  const Polynomial self = member ? evaluate(member->getImplicitObjectArgument())
                          : call.getNumArgs() > arguments.size() ? evaluate(call.getArg(0))
                                                                 : Polynomial{};
  std::vector<Binding> bindings;
  for (const auto& [index, each] : llvm::enumerate(arguments))
    bindings.push_back(argument(*each, *definition->getParamDecl(index),
                                each->isGLValue() && escapes_.only_reads_argument(call, index)));
  return enter(*definition, self, std::move(bindings));
}

Polynomial Evaluator::construction(const CXXConstructExpr& construction) {
  if (const Expr* source = source_of_iterator(&construction, unit_))
    return unit_.context.hasSameUnqualifiedType(source->getType(), construction.getType()) ||
                   source->getType()->isPointerType()
               ? read(source)
               : (read(source), unknown());
  const FunctionDecl* definition = construction.getConstructor()->getDefinition();
  const bool is_entered = !construction.getType()->isArrayType() && !construction.isElidable() &&
                          definition && definition->getNumParams() == construction.getNumArgs() &&
                          effects_.of(*definition).counts && can_enter(definition);
  std::vector<Binding> bindings;
  for (const auto& [index, each] : llvm::enumerate(construction.arguments()))
    is_entered ? bindings.push_back(argument(*each, *definition->getParamDecl(index), false))
               : void(evaluate(each));
  is_entered ? void(enter(*definition, unknown(), std::move(bindings)))
             : pass_over(effects_.own(construction));
  return unknown();
}

Polynomial Evaluator::iterator_operation(const CXXOperatorCallExpr& call) {
  const Expr *const iterator = call.getArg(0), *const other =
                                                   call.getNumArgs() > 1 ? call.getArg(1) : nullptr;
  const QualType pointer = cast<ClassTemplateSpecializationDecl>(iterator->getType()->getAsCXXRecordDecl())
                               ->getTemplateArgs()[0]
                               .getAsType();
  const OverloadedOperatorKind kind = call.getOperator();
  const bool is_single_step = kind == OO_PlusPlus || kind == OO_MinusMinus;
  const Polynomial operand = is_single_step ? Polynomial::of_number(1) : other ? read(other) : Polynomial{};
  const auto moved = [&](const Polynomial& from) {
    const bool is_back = kind == OO_MinusMinus || kind == OO_MinusEqual || kind == OO_Minus;
    return arithmetic(is_back ? BO_Sub : BO_Add, from, pointer, operand,
                      is_single_step ? unit_.context.IntTy : other->getType());
  };
  if (changes_its_object(call))
    return update(call, iterator, is_single_step && other,
                  [&](const Polynomial& from) { return kind == OO_Equal ? operand : moved(from); });
  Polynomial from = read(iterator);
  if (kind == OO_Star || kind == OO_Arrow) return from;
  return kind == OO_Subscript || kind == OO_Plus || kind == OO_Minus ? moved(from) : unknown();
}

bool Evaluator::can_enter(const FunctionDecl* definition) const {
  constexpr std::size_t deepest = 12, most_nodes_in_loops = 12000, most_nodes_elsewhere = 1500;
  if (!definition || nodes_of_callees_ > (context_.loop ? most_nodes_in_loops : most_nodes_elsewhere) ||
      activations_.size() == deepest || !isa_and_nonnull<CompoundStmt>(definition->getBody()) ||
      definition->isDefaulted() ||
      (isLambdaCallOperator(definition) && effects_.of(*activations_.front().function).remakes_closure) ||
      llvm::any_of(activations_, [&](const Activation& each) { return each.function == definition; }))
    return false;
  const Effects effects = effects_.of(*definition);
  const QualType result = definition->getReturnType();
  const bool gives_address_or_index = (result->isReferenceType() || result->isPointerType() ||
                                       result->isIntegerType() || is_pointer_iterator(result)) &&
                                      !effects.runs_loop && effects.loop_header.empty() &&
                                      effects.stores.empty();
  const TokenRange body = unit_.range_of(*definition->getBody());
  return (gives_address_or_index || (context_.loop && effects.counts)) && !effects.abandons &&
         !effects.begins_rep && !(body && unit_.source.has_conditional(body));
}

/// A reference to a scalar that the callee only reads is as good as the scalar's value.
Evaluator::Binding Evaluator::argument(const Expr& argument, const ParmVarDecl& parameter,
                                       bool is_only_read) {
  if (!argument.isGLValue()) {
    const Polynomial value = evaluate(&argument);
    // A function without a prototype may be given another type.
    return {unit_.context.hasSameUnqualifiedType(argument.getType(), parameter.getType()) ? value
                                                                                          : unknown()};
  }
  const bool is_value =
      is_only_read && argument.getType()->isScalarType() &&
      (isa<MaterializeTemporaryExpr>(referent_of(&argument, unit_)) || tracked_in(&argument));
  return {is_value ? read(&argument) : evaluate(&argument), !is_value};
}

Polynomial Evaluator::enter(const FunctionDecl& definition, const Polynomial& self,
                            std::vector<Binding> arguments) {
  Activation callee{&definition, &escapes_.of(definition), self, no_call, /*is_inlined=*/true};
  OpenLoop* const loop = context_.loop;
  if (loop && unit_.is_instrumented(definition)) {
    using enum LoopCall::When;
    const bool is_regular = context_.is_on_every_trip && context_.is_in_loop_scope && context_.is_certain;
    callee.call = loop->calls.size();
    loop->calls.push_back({unit_.range_of(*definition.getBody()),
                           !is_regular        ? Sometimes
                           : loop->is_in_test ? EveryTest
                                              : EveryTrip,
                           {}});
  }
  activations_.push_back(std::move(callee));
  const std::size_t assigned_before = assigned_.size();
  {
    const llvm::SaveAndRestore context(context_);
    const llvm::SaveAndRestore jumps(jumps_), skips(skips_);
    for (const auto& [parameter, binding] : llvm::zip(definition.parameters(), arguments))
      bind(*parameter, binding);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&definition)) {
      for (const CXXCtorInitializer* each : constructor->inits()) full_expression(each->getInit());
    }
    statement(definition.getBody());
  }
  assigned_.resize(assigned_before);
  const Polynomial result = activations_.back().returns == 1 ? activations_.back().result : unknown();
  activations_.pop_back();
  if (effects_.of(definition).leaves) jump();
  return result;
}

void Evaluator::pass_over(const Effects& effects) {
  clobber(changed_by_stores(effects.stores));
  if (context_.loop && (effects.counts || effects.unknown)) context_.loop->knows_calls = false;
  if (effects.leaves) jump();
}

}  // namespace opcount
