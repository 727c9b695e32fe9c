#include "analyze/affine/evaluator.h"
#include "analyze/effects/loop_parts.h"

namespace opcount {

using namespace clang;

namespace {

/// `variable < bound`, as the test of a `for`.
const BinaryOperator* upper_bound_of(const Stmt& loop) {
  const Expr* condition = condition_of(loop);
  const auto* test =
      condition ? dyn_cast<BinaryOperator>(condition->IgnoreImplicit()->IgnoreParens()) : nullptr;
  return test && test->getOpcode() == BO_LT ? test : nullptr;
}

/// Whether each thread's trips of the loop follow one another, as under the static schedule they do.
bool keeps_trips_in_a_row(const OMPLoopBasedDirective& directive) {
  const auto* schedule = directive.getSingleClause<OMPScheduleClause>();
  return !schedule || (schedule->getScheduleKind() == OMPC_SCHEDULE_static && !schedule->getChunkSize());
}

bool can_note(const OMPLoopBasedDirective& directive) {
  return isa<OMPSimdDirective, OMPForDirective, OMPForSimdDirective, OMPParallelForDirective,
             OMPParallelForSimdDirective>(directive) &&
         loops_under(directive) == 1 && !directive.hasClausesOfKind<OMPLinearClause>() &&
         !directive.hasClausesOfKind<OMPOrderClause>() &&
         llvm::none_of(directive.getClausesOfKind<OMPReductionClause>(), [](const OMPReductionClause* each) {
           return each->getModifier() == OMPC_REDUCTION_inscan;
         });
}

/// All of it but what runs before the first trip.
void for_each_repeated_node(const Stmt& loop, llvm::function_ref<void(const Stmt&)> visit) {
  const auto* counted = dyn_cast<ForStmt>(&loop);
  for (const Stmt* part : loop.children())
    if (!counted || part != counted->getInit()) for_each_node(part, false, visit);
}

}  // namespace

void Evaluator::loop(const Stmt& loop, const OMPLoopBasedDirective* directive) {
  const bool is_own = !activations_.back().is_inlined;
  const unsigned joined_loops = directive ? loops_under(*directive) : collapsed_loops_;
  const bool has_own_header = joined_loops == 0,
             is_collapsed = directive ? joined_loops > 1 : joined_loops != 0;
  const llvm::SaveAndRestore collapsed(collapsed_loops_, joined_loops - !has_own_header);
  const llvm::SaveAndRestore breaks(break_skips_, false);
  const Context outer = context_;
  nested(none, [&] {
    // The header belongs to the loop's own launch, and under a directive it runs as OpenMP sees fit.
    context_ = {context_.stretch, outer.loop, false, false, outer.is_certain && has_own_header};
    before_trips(loop);

    OpenLoop open;
    Induction induction{symbols_.now(), {}};
    const std::size_t first_assigned = assigned_.size();
    const std::map<const VarDecl*, Symbol> at_start = open_variables(loop);
    const unsigned labels = labels_, skips = skips_, returns = activations_.back().returns;
    if (is_own) context_ = {new_stretch(none), &open, true, true, outer.is_certain};
    trip(loop);
    for (const auto& [variable, symbol] : at_start)
      if (Induction::Variable found = induction_of(*variable, symbol, loop);
          symbols_.birth_of(found.step) < induction.start)
        induction.variables[symbol] = std::move(found);
    forget_assigned_since(first_assigned);
    clobber(memory_changed_in(loop));
    skips_ = skips + (!is_own && activations_.back().returns != returns);
    if (!is_own) return;

    if (outer.loop) {
      outer.loop->knows_calls &= open.knows_calls;
      for (const LoopCall& call : open.calls)
        outer.loop->calls.push_back({call.callee, LoopCall::When::Sometimes, {}});
      for (const Sighting& each : open.sightings)
        if (each.call == no_call)
          outer.loop->rows[each.key] = induction.fixed_part_of(each.address, symbols_);
    }
    for (const auto& [key, address] : open.rows)
      found_.facts[key].makes_rows = induction.stride_of(address, symbols_).has_value();
    if (labels_ == labels && !is_collapsed && outer.is_certain) close_loop(loop, directive, open, induction);
  });
}

/// At the end of a trip.
Induction::Variable Evaluator::induction_of(const VarDecl& variable, Symbol at_start, const Stmt& loop) {
  const Polynomial before = Polynomial::of_symbol(at_start), step = binding_of(variable).value - before;
  const BinaryOperator* test = upper_bound_of(loop);
  const QualType type = variable.getType();
  const bool is_stopped = test && step.as_number() == 1 && variable_of(test->getLHS()) == &variable &&
                          unit_.context.hasSameUnqualifiedType(test->getLHS()->getType(), type) &&
                          type->isIntegerType() && unit_.context.getIntWidth(type) == 32;
  return {step,
          is_stopped ? std::optional(symbols_.wrapped(before, type->isSignedIntegerType())) : std::nullopt};
}

void Evaluator::before_trips(const Stmt& loop) {
  if (const auto* counted = dyn_cast<ForStmt>(&loop)) statement(counted->getInit());
  const auto* range = dyn_cast<CXXForRangeStmt>(&loop);
  if (!range) return;
  statement(range->getInit());
  contents(*range->getRangeStmt());
  const llvm::SaveAndRestore hidden(context_.is_certain, false);
  contents(*range->getBeginStmt());
  contents(*range->getEndStmt());
}

/// Gives each variable that the loop assigns a symbol for its value as a trip begins.
std::map<const VarDecl*, Symbol> Evaluator::open_variables(const Stmt& loop) {
  std::map<const VarDecl*, Symbol> at_start;
  const auto open = [&](const VarDecl* variable) {
    if (!variable || at_start.contains(variable)) return;
    assign(*variable, Polynomial::of_symbol(at_start[variable] = symbols_.fresh(symbols_.now())));
  };
  for_each_repeated_node(loop, [&](const Stmt& node) {
    if (const Expr* changed = changed_by(node, unit_)) open(tracked_in(changed));
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(&node))
      for (const VarDecl* variable : privatised_by(*directive))
        if (!binding_of(*variable).is_address) open(variable);
  });
  clobber(memory_changed_in(loop));
  return at_start;
}

unsigned Evaluator::memory_changed_in(const Stmt& loop) {
  unsigned memory = 0;
  for_each_repeated_node(loop, [&](const Stmt& node) {
    const Expr* changed = changed_by(node, unit_);
    if (isa<OMPExecutableDirective>(node) && !isa<OMPSimdDirective>(node)) memory = AllMemory;
    if (!changed) memory |= changed_by_stores(effects_.own(node).stores);
    if (changed && !tracked_in(changed)) memory |= changed_by_store_to(*changed);
  });
  return memory;
}

void Evaluator::trip(const Stmt& loop) {
  const auto* counted = dyn_cast<ForStmt>(&loop);
  const auto* range = dyn_cast<CXXForRangeStmt>(&loop);
  const auto* plain = dyn_cast<WhileStmt>(&loop);
  OpenLoop* const open = activations_.back().is_inlined ? nullptr : context_.loop;
  // No offer is open while a step or a hidden test runs, so their calls are no concern of the loop's.
  const auto header = [&](std::initializer_list<const Stmt*> parts, bool is_test) {
    const std::size_t calls = open ? open->calls.size() : 0;
    if (open) open->is_in_test = true;
    nested(none, [&] {
      context_.is_certain &= !range;
      for (const Stmt* part : parts)
        if (part) contents(*part);
    });
    if (!open) return;
    open->is_in_test = false;
    for (LoopCall& call : llvm::drop_begin(open->calls, calls))
      if (!is_test) call.when = LoopCall::When::Outside;
  };
  const bool is_on_every_trip = context_.is_on_every_trip;
  if (counted) header({counted->getConditionVariableDeclStmt(), counted->getCond()}, true);
  if (plain) header({plain->getConditionVariableDeclStmt(), plain->getCond()}, true);
  if (range) {
    header({range->getCond()}, false);
    const std::size_t calls = open ? open->calls.size() : 0;
    element_of_range(*range);
    for (std::size_t at = calls; open && at < open->calls.size(); ++at)
      open->calls[at].when = LoopCall::When::Outside;
  }
  const std::size_t first_of_body = assigned_.size();
  const unsigned skips = skips_;
  nested(context_.stretch, [&] { statement(body_of(loop)); });
  // Every trip that goes on passes the step, but not with what a `continue` has passed over.
  if (skips_ != skips) forget_assigned_since(first_of_body);
  context_.is_on_every_trip = is_on_every_trip;
  if (counted || range) header({counted ? counted->getInc() : range->getInc()}, false);
  if (const auto* last = dyn_cast<DoStmt>(&loop)) header({last->getCond()}, false);
}

/// The access to the element has no text, and is known by its variable's declaration.
void Evaluator::element_of_range(const CXXForRangeStmt& loop) {
  const VarDecl& variable = *loop.getLoopVariable();
  const Expr* element = variable.getInit();
  const auto* copy = element ? dyn_cast<CXXConstructExpr>(element->IgnoreImplicit()) : nullptr;
  if (copy && copy->getNumArgs() == 1 && copy->getConstructor()->isTrivial()) element = copy->getArg(0);
  element = element ? element->IgnoreImpCasts() : nullptr;
  const bool is_copied = element && !variable.getType()->isReferenceType() && element->isLValue() &&
                         isa<UnaryOperator, CXXOperatorCallExpr>(element);
  const bool was_certain = std::exchange(context_.is_certain, false);
  const Polynomial address =
      is_copied ? full_expression(element) : (contents(*loop.getLoopVarStmt()), Polynomial{});
  context_.is_certain = was_certain;
  if (!is_copied) return;
  sight(*element, {element_of(loop, unit_), false}, address);
  bind(variable, {unknown()});
}

void Evaluator::close_loop(const Stmt& loop, const OMPLoopBasedDirective* directive, OpenLoop& open,
                           const Induction& induction) {
  const Effects effects = effects_.of(&loop);
  const TokenRange header = header_of(loop, unit_);
  // Notes are marked when the loop ends, so it must do so, and nothing may ask for them sooner.
  if (effects.abandons || !is_certain_to_end(loop, unit_.context) || (directive && !can_note(*directive)) ||
      (header && unit_.source.has_conditional(header)))
    return;
  const bool may_share_runs =
      unit_.options.pass == Options::Pass::Plain && !effects.runs_team_loop && !effects.switches_tasks;
  if (directive && isOpenMPParallelDirective(directive->getDirectiveKind()) && !may_share_runs) return;

  const bool is_in_a_row = !directive || keeps_trips_in_a_row(*directive),
             is_short = is_unrollable(loop, unit_.context);
  std::map<std::pair<std::size_t, AccessKey>, unsigned> times_seen;
  for (const Sighting& each : open.sightings) ++times_seen[{each.call, each.key}];
  for (const Sighting& each : open.sightings) {
    const std::optional<Stride> stride = induction.stride_of(each.address, symbols_);
    if (!stride || times_seen[{each.call, each.key}] != 1 || (stride->bytes != 0 && !is_in_a_row)) continue;
    const bool is_run = each.is_on_every_trip || stride->bytes == 0;
    if (each.call == no_call) {
      Addresses::Fact& fact = found_.facts[each.key];
      fact.stride = stride, fact.is_run = is_run, fact.loop_is_short = is_short;
    } else if (is_run) {
      open.calls[each.call].runs[each.key] = {{each.size}, *stride};
    }
  }
  // A mark on the loop itself begins its rep outside it.
  const TokenRange range = unit_.range_of(loop);
  bool begins_rep = range && patterns_.marks_kernel_in({range.first + 1, range.last});
  for_each_node(&loop, false, [&](const Stmt& node) { begins_rep |= effects_.own(node).begins_rep; });
  if (may_share_runs && open.knows_calls && !begins_rep && !is_short)
    found_.calls[&loop] = std::move(open.calls);
}

}  // namespace opcount
