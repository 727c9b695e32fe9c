#include "analyze/advice/time_loops.h"
#include "analyze/count/walker.h"
#include "analyze/effects/loop_parts.h"
#include "analyze/effects/loop_role.h"

namespace opcount {

using namespace clang;

namespace {

Loop::Form form_of(const Stmt& loop) {
  using enum Loop::Form;
  return isa<ForStmt>(loop) ? For : isa<CXXForRangeStmt>(loop) ? RangeFor : isa<WhileStmt>(loop) ? While : Do;
}

LoopRole role_under(const OMPLoopBasedDirective& directive) {
  return isa<OMPForDirective, OMPForSimdDirective, OMPGenericLoopDirective>(directive) ? LoopRole::Shared
                                                                                       : LoopRole::Team;
}

/// An `omp loop` that each thread runs whole.
bool is_bound_to_thread(const OMPLoopBasedDirective& directive, bool is_in_openmp_loop) {
  if (!isa<OMPGenericLoopDirective>(directive)) return false;
  const auto* binding = directive.getSingleClause<OMPBindClause>();
  return binding ? binding->getBindKind() == OMPC_BIND_thread : is_in_openmp_loop;
}

std::string index_of(const Stmt& loop) {
  const VarDecl* variable = variable_of_loop(loop);
  const bool is_usable =
      variable && variable->getType()->isIntegerType() && !variable->getType().isVolatileQualified() &&
      (variable->isLocalVarDeclOrParm() || variable->getDeclContext()->isTranslationUnit());
  return is_usable ? variable->getName().str() : "";
}

}  // namespace

void Walker::loop(const Stmt& loop, const OMPLoopBasedDirective* directive, unsigned depth) {
  Scope& scope = *scope_;
  const bool is_first = !scope.node.loop;
  Loop& info = is_first ? scope.node.loop.emplace() : *scope.node.loop;
  const unsigned keyword = unit_.token_at(loop.getBeginLoc());
  const LoopRole role = directive && is_team_loop(*directive) &&
                                !is_bound_to_thread(*directive, openmp_variables_.size() >= depth)
                            ? role_under(*directive)
                            : role_of(loop, scope.node.range.first, unit_, patterns_, effects_);
  info.role = is_first ? role : merged_role(info.role, role);
  info.where = *(scope.node.hit_line = unit_.source.tokens[keyword].where);
  scope.node.hit_token = std::min(scope.node.hit_token, keyword);
  describe(info, loop);
  info.resweeps |=
      (role == LoopRole::Launch || role == LoopRole::Undecided) && resweeps(loop, unit_, effects_);
  info.index = is_first || info.index == index_of(loop) ? index_of(loop) : "";
  header(loop);
  precede_test_of(scope.node);
  scope.node.is_declaration = false;

  const Stmt* body = body_of(loop);
  const Stmt* inner = only_loop_in(body, unit_.context);
  info.nests_perfectly = inner != nullptr;
  Jumps inside;
  const llvm::SaveAndRestore outer_variables(openmp_variables_);
  if (directive) {
    openmp_variables_.push_back(variable_of_loop(loop));
    canonical_header(info, loop, ArrayRef(openmp_variables_).take_back(depth));
  }
  if (directive && depth < loops_under(*directive) && inner) {
    info.collapses_next = true;
    if (is_first && patterns_.marks_kernel_in({info.header.last, unit_.statement_range(*inner).first}))
      plan_.warnings.push_back(unit_.source.name_of(where(inner->getBeginLoc())) +
                               ": this mark is ignored, as the loop is collapsed with the one around it");
    Scope next(*this, scope.node.child(unit_.statement_range(*inner), Entry::Body));
    next.node.header_arrays = scope.node.header_arrays;
    this->loop(*inner, directive, depth + 1);
    info.can_be_replayed &= next.node.loop->can_be_replayed;
    inside = next.jumps;
  } else if (directive && depth < loops_under(*directive)) {
    gap(loop.getBeginLoc(), {"a collapsed OpenMP nest that is not perfect"});
  } else {
    inside = statement(body, Entry::Body);
    if (Node* node = scope.node.child_by(Entry::Body)) {
      node->starts_thread |= directive != nullptr;
      note_body(*node, *body);
    }
    info.claims_independence |= directive && (isOpenMPSimdDirective(directive->getDirectiveKind()) ||
                                              directive->hasClausesOfKind<OMPOrderClause>() ||
                                              isOpenMPGenericLoopDirective(directive->getDirectiveKind()));
  }
  info.body_escapes |= inside.leaves || inside.breaks || inside.has_label || inside.has_case;
  inside.breaks = inside.continues = false;
  scope.jumps |= inside;
  if (directive && depth == 1 && !info.collapses_next)
    info.clause_offset = clause_offset_of(*directive, info.header);
  info.counts_in_locals &= !directive || info.clause_offset != none;
  note_shortcuts(info, loop);
}

void Walker::describe(Loop& info, const Stmt& loop) {
  info.form = form_of(loop);
  bool suspends = false;
  for_each_node(&loop, false, [&](const Stmt& node) {
    suspends |= isa<CoroutineSuspendExpr>(node);
    info.holds_loop |= &node != &loop && is_real_loop(node, unit_.context);
  });
  if (suspends || is_jumped_into(scope_->node.range)) {
    info.guarded = false;
    gap(loop.getBeginLoc(), {.reason = "",
                             .note = "the loop at " + unit_.source.name_of(info.where) +
                                     " is no launch, as a jump or a coroutine may enter it"});
  }
  info.header = header_of(loop, unit_);
  const auto* counted = dyn_cast<ForStmt>(&loop);
  if (!counted || !counted->getCond()) return;
  const TokenRange init{unit_.token_at(counted->getLParenLoc()) + 1,
                        unit_.range_of(*counted->getCond()).first - 1};
  info.variables.clear();
  for (const Expr* step : steps_of(loop)) {
    const VarDecl* variable = first_changed(step);
    if (!variable) continue;
    unsigned mentions = 0;
    for_each_node(counted->getInit(), false, [&](const Stmt& node) {
      mentions += isa<DeclRefExpr>(node) && variable_of(cast<Expr>(&node)) == variable;
    });
    const auto* start = dyn_cast_or_null<Expr>(counted->getInit());
    const bool is_set = mentions == 1 && variable->getType()->isScalarType() && start &&
                        llvm::any_of(operands_of_commas(*start), [&](const Expr* each) {
                          return variable_of(target_of(*each)) == variable;
                        });
    info.variables.push_back(
        {variable->getName().str(), !init.contains(unit_.token_at(variable->getLocation())), is_set});
  }
}

void Walker::header(const Stmt& loop) {
  if (const auto* counted = dyn_cast<ForStmt>(&loop)) {
    if (counted->getInit()) contents(*counted->getInit());
    header_part(counted->getConditionVariable()
                    ? static_cast<const Stmt*>(counted->getConditionVariableDeclStmt())
                    : counted->getCond(),
                Entry::Condition);
    header_part(counted->getInc(), Entry::Step);
  } else if (const auto* plain = dyn_cast<WhileStmt>(&loop)) {
    header_part(plain->getConditionVariable()
                    ? static_cast<const Stmt*>(plain->getConditionVariableDeclStmt())
                    : plain->getCond(),
                Entry::Condition);
  } else if (const auto* range = dyn_cast<CXXForRangeStmt>(&loop)) {
    if (range->getInit()) contents(*range->getInit());
    value(range->getRangeInit());
    hidden_header(*range);
  } else {
    header_part(cast<DoStmt>(loop).getCond(), Entry::Condition);
  }
}

void Walker::header_part(const Stmt* part, Entry entry) {
  const TokenRange range = part ? unit_.whole_range_of(*part) : TokenRange{};
  if (!range) return;
  Scope& outer = *scope_;
  Scope scope(*this, outer.node.child(range, entry));
  contents(*part);
  if (entry == Entry::Step) precede_test_of(outer.node);
  const auto* declared = dyn_cast<DeclStmt>(part);
  set_anchor(declared ? cast<VarDecl>(declared->getSingleDecl())->getInit() : cast<Expr>(part));
  outer.jumps |= scope.jumps;
}

/// An iterator whose operators are not instrumented counts as a pointer would.
void Walker::hidden_header(const CXXForRangeStmt& loop) {
  Scope& outer = *scope_;
  const SourceLocation colon = loop.getColonLoc();
  const auto enter = [&](Scope& scope) { scope.visit.features = outer.visit.features; };
  const auto hidden = [&](const Expr* expression, Entry entry, Op op) {
    Scope scope(*this, outer.node.child(outer.node.range, entry));
    enter(scope);
    const Effects effects = effects_.of(expression);
    if (!effects.counts) count(colon, operation(Type::Ptr, op));
    outer.jumps.leaves |= effects.leaves;
  };
  outer.jumps.leaves |= effects_.of(loop.getBeginStmt()).leaves || effects_.of(loop.getEndStmt()).leaves;
  hidden(loop.getCond(), Entry::Condition, Op::Ne);
  hidden(loop.getInc(), Entry::Step, Op::PreInc);

  const VarDecl& variable = *loop.getLoopVariable();
  const TokenRange declaration = element_of(loop, unit_);
  if (!declaration || !variable.getInit()) return;
  Scope scope(*this, outer.node.child(declaration, Entry::Element));
  enter(scope);
  outer.node.loop->body_escapes |= effects_.of(loop.getLoopVarStmt()).leaves;
  outer.jumps.leaves |= outer.node.loop->body_escapes;
  count(colon, variable.getType(), Op::Copy);
  local_array(variable, outer.node, /*is_in_header=*/true);
  for (const Expr* step = variable.getInit(); step;) {
    const auto* cast = dyn_cast<ImplicitCastExpr>(step);
    const auto* construction = dyn_cast<CXXConstructExpr>(step);
    const auto* row = dyn_cast<ArrayInitLoopExpr>(step);
    const bool is_complex =
        construction && construction->getNumArgs() == 1 && !complex_part(step->getType()).isNull();
    const bool copies =
        row || is_complex || (construction && copies_bytes(*construction->getConstructor(), unit_));
    if (construction && !copies) unseen_construction(*construction);
    const Expr* next = cast  ? cast->getSubExpr()
                       : row ? row->getCommonExpr()->getSourceExpr()
                       : construction && construction->getNumArgs() > 0 ? construction->getArg(0)
                       : isa<FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(step)
                           ? clang::cast<Expr>(*step->child_begin())
                           : nullptr;
    if (cast || is_complex) convert(colon, next->getType(), step->getType());
    if ((copies || (cast && cast->getCastKind() == CK_LValueToRValue)) && is_access(next)) {
      count_access(colon, AccessMode::Read, next->getType());
      add_access(declaration, {Access::Form::Element, AccessMode::Read, where(colon)});
    }
    step = next;
  }
}

void Walker::canonical_header(Loop& info, const Stmt& loop, ArrayRef<const VarDecl*> variables) {
  llvm::SmallVector<const Expr*> operands;
  bool has_own_iterator = false;
  if (const auto* range = dyn_cast<CXXForRangeStmt>(&loop)) {
    operands.push_back(range->getRangeInit());
    has_own_iterator = effects_.of(range->getBeginStmt()).counts || effects_.of(range->getInc()).counts;
  }
  if (const auto* counted = dyn_cast<ForStmt>(&loop)) {
    const auto add_operands = [&](const Stmt* part, const auto& self) -> void {
      const Expr* expression = dyn_cast_or_null<Expr>(part);
      if (!expression) return;
      const auto* binary = dyn_cast<BinaryOperator>(expression->IgnoreParenImpCasts());
      bool has_variable = false;
      for_each_node(expression, false, [&](const Stmt& node) {
        const VarDecl* named = isa<DeclRefExpr>(node) ? variable_of(cast<Expr>(&node)) : nullptr;
        has_variable |= named && llvm::is_contained(variables, named);
      });
      if (!has_variable) return operands.push_back(expression);
      if (binary) self(binary->getLHS(), self), self(binary->getRHS(), self);
    };
    const VarDecl* variable = variables.back();
    const bool is_declared = variable && !info.variables.empty() && !info.variables.front().is_outer;
    for (const Stmt* part : std::initializer_list<const Stmt*>{
             is_declared ? variable->getInit() : counted->getInit(), counted->getCond(), counted->getInc()})
      add_operands(part, add_operands);
    has_own_iterator =
        variable && variable->getType()->isRecordType() && effects_.of(counted->getInc()).counts;
  }
  if (has_own_iterator)
    gap(loop.getBeginLoc(), {"which calls of a loop's iterator are OpenMP's own; they count too"});
  bool is_pure = !unit_.source.has_conditional(info.header);
  for (const Expr* operand : operands) {
    const Effects effects = effects_.of(operand);
    is_pure &= !effects.unknown && effects.stores.empty();
    for_each_node(operand, false, [&](const Stmt& node) { is_pure &= !target_of(node); });
    if (effects.counts || effects.unknown) info.counting_operands.insert(unit_.range_of(*operand));
  }
  info.can_be_replayed = is_pure && (info.can_be_replayed || !info.is_canonical);
  info.is_canonical = true;
}

void Walker::note_shortcuts(Loop& info, const Stmt& loop) {
  const Node* const body = scope_->node.child_by(Entry::Body);
  info.counts_in_locals &= owner_ && unit_.options.sweeps && info.guarded && !info.body_escapes && body &&
                           body->is_short_body.value_or(false);
  if (info.counts_in_locals) {
    const Effects effects = effects_.of(&loop);
    info.counts_in_locals = !effects.leaves && !effects.unknown && !effects.runs_team_loop &&
                            is_certain_to_end(loop, unit_.context);
  }
  const auto calls = addresses_.calls.find(&loop);
  info.knows_calls &= calls != addresses_.calls.end();
  if (info.knows_calls) info.calls.push_back(calls->second);
}

}  // namespace opcount
