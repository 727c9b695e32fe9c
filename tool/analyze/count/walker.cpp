#include "analyze/count/walker.h"

#include "analyze/affine/covers.h"
#include "analyze/count/inlining.h"
#include "analyze/effects/cuda_library.h"
#include "analyze/type_key.h"

namespace opcount {

using namespace clang;

namespace {

/// The variables of a short body cost an addition each whenever it runs. That pays while the compiler may run
/// all its arms at once, as it will not for a long chain of them, such as an interpreter's.
constexpr unsigned most_inner_choices = 3;

unsigned inner_choices_of(const Stmt* code, bool is_in_arm) {
  if (!code || isa<LambdaExpr>(code)) return 0;
  const auto* branch = dyn_cast<IfStmt>(code);
  const bool chooses = (branch && !branch->isConstexpr()) || isa<AbstractConditionalOperator>(code);
  unsigned count = chooses && is_in_arm;
  for (const Stmt* child : code->children()) count += inner_choices_of(child, is_in_arm || chooses);
  return count;
}

}  // namespace

Walker::Jumps& Walker::Jumps::operator|=(const Jumps& other) {
  return *this = {leaves || other.leaves, breaks || other.breaks, continues || other.continues,
                  has_label || other.has_label, has_case || other.has_case};
}

Walker::Scope::Scope(Walker& walker, Node& node)
    : node(node), walker_(walker), outer_(std::exchange(walker.scope_, this)), was_muted_(walker.muted_) {
  visit.features = walker.parameters_;
  walker.muted_ |= walker.patterns_.is_skipped(node.range.first);
}

Walker::Scope::~Scope() {
  // One probe serves all the elements of a pack, so it must suit them all.
  for (const auto& [range, accesses] : pack_accesses) {
    if (visit.features[{Feature::Kind::Expression, "", range, true}].size() <= accesses) continue;
    const Gap* gap =
        &*walker_.plan_.gaps.insert({"the footprint of a pack whose elements are not all accessed"}).first;
    visit.tally[{visit.accesses[{range, false}].where, {}, gap}] = 1;
    visit.accesses.erase({range, false});
  }
  for (auto& [block, pending] : visit.pending) {
    for (const auto& [item, amount] : visit.tally) pending[item] += amount;
    std::erase_if(pending, [](const auto& entry) { return entry.first.gap || entry.second == 0; });
  }
  node.leaves |= jumps.leaves || jumps.breaks || jumps.continues;
  node.entered |= jumps.has_label || jumps.has_case;
  if (outer_ && (node.entry == Entry::Operand || node.entry == Entry::StatementExpression))
    outer_->visit.may_be_cut_short |= jumps.leaves || jumps.breaks || jumps.continues;
  node.visits.push_back(std::move(visit));
  walker_.scope_ = outer_;
  walker_.muted_ = was_muted_;
}

Walker::Walker(const Analysis& analysis, const FunctionDecl* owner, bool is_instantiation)
    : unit_(analysis.unit),
      patterns_(analysis.patterns),
      effects_(analysis.effects),
      escapes_(analysis.escapes),
      callers_(analysis.callers),
      young_(analysis.young),
      plan_(analysis.plan),
      owner_(owner),
      is_instantiation_(is_instantiation) {
  if (!owner) return;
  const FunctionDecl* written = owner->getTemplateInstantiationPattern();
  const unsigned name = unit_.token_at((written ? written : owner)->getLocation());
  const unsigned first = name != none ? name : unit_.token_at(owner->getBody()->getBeginLoc());
  function_ = Function{qualified_name(*owner), unit_.source.tokens[first].where};
  muted_ = is_behind_a_model(*owner, unit_);
  if (is_instantiation) parameters_ = parameter_features(*owner);
}

Root& Walker::root(TokenRange range, Entry entry) {
  const auto [found, is_new] = plan_.roots.try_emplace(range);
  if (is_new) {
    found->second.function = function_;
    found->second.node.entry = entry;
    found->second.node.range = range;
  }
  return found->second;
}

void Walker::function() {
  const Stmt* whole = owner_->getBody();
  if (const auto* coroutine = dyn_cast<CoroutineBodyStmt>(whole)) whole = coroutine->getBody();
  const auto* guarded = dyn_cast<CXXTryStmt>(whole);
  const auto* body = dyn_cast<CompoundStmt>(guarded ? guarded->getTryBlock() : whole);
  const TokenRange range = body ? unit_.range_of(*body) : TokenRange{};
  if (!range) return;

  const std::string* pattern = effects_.kernel_pattern(*owner_);
  const Mark* mark = patterns_.mark_at(unit_.range_of(*whole).first, Mark::Kind::Kernel);
  if (owner_->isConstexpr() && !unit_.context.getLangOpts().CPlusPlus14) {
    if (pattern || mark)
      plan_.warnings.push_back(unit_.source.name_of(function_->where) +
                               ": a constexpr function can be a kernel only from C++14 on");
    return single_return(*body);
  }
  if ((pattern || mark) && unit_.options.pass == Options::Pass::DeviceSide && !is_gpu_kernel(*owner_))
    plan_.warnings.push_back(unit_.source.name_of(function_->where) +
                             ": on a GPU, only a __global__ function can be a kernel");
  for (const std::string& each : unit_.options.kernels)
    if (pattern && matches_glob(each, function_->name)) plan_.matched_patterns.insert(each);

  find_jumps_and_reps(*whole);
  if (unit_.options.wrap == Options::Wrap::All && !is_instantiation_ && !muted_)
    wrapping_ = wrap_locals(*owner_, unit_, patterns_, plan_.wrapper_edits);

  if (unit_.options.shortens_accesses() && !muted_ && !guarded)
    addresses_ = find_addresses(*owner_, unit_, patterns_, effects_, escapes_);

  Tally unanchored;
  bool initialisers_work = false;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(owner_)) {
    member_initialisers(*constructor, unanchored);
    initialisers_work = llvm::any_of(constructor->inits(), [&](const CXXCtorInitializer* each) {
      const Effects inside = effects_.of(each->getInit());
      return inside.counts || inside.unknown || inside.has_flops;
    });
  }
  Root& own = root(range, Entry::Body);
  {
    Scope scope(*this, own.node);
    scope.node.starts_thread = true;
    scope.visit.tally = std::move(unanchored);
    scope.visit.tally[{function_->where, Quantity::Calls}] = 1;
    scope.node.kernel_is_global = is_gpu_kernel(*owner_);
    if (pattern || mark || scope.node.kernel_is_global)
      mark_kernel(mark ? mark->name : function_->name, function_->where, *body);
    if (initialisers_work && (pattern || mark))
      gap(body->getBeginLoc(),
          {.reason = "",
           .note =
               "a constructor's initialisers run before its rep begins; mark the statement that calls it"});
    block(*body);
    note_body(scope.node, *owner_->getBody());
  }
  own.shortcuts.keep_common(find_covers(accesses_, addresses_, unit_.options.footprints_by_line()));
  note_callers(own);
  if (const std::optional<Inlining> inlining = inlining_of(*owner_, unit_)) own.inlining = inlining;
  own.can_be_preempted |= is_defined_once(*owner_, unit_) && can_be_preempted(*owner_);
  for (unsigned index = 0; guarded && index < guarded->getNumHandlers(); ++index) {
    const auto& handler = *cast<CompoundStmt>(guarded->getHandler(index)->getHandlerBlock());
    const Scope scope(*this, root(unit_.range_of(handler), Entry::Body).node);
    block(handler);
  }
}

void Walker::find_jumps_and_reps(const Stmt& body) {
  for_each_node(&body, false, [&](const Stmt& node) {
    if (const Effects effects = effects_.own(node); effects.begins_rep || effects.unknown)
      may_begin_rep_at_.push_back(unit_.token_at(node.getBeginLoc()));
    const unsigned from = isa<GotoStmt, SwitchStmt>(node) ? unit_.token_at(node.getBeginLoc()) : none;
    if (const auto* jump = dyn_cast<GotoStmt>(&node))
      jumps_.emplace_back(from, unit_.token_at(jump->getLabel()->getLocation()));
    if (const auto* choice = dyn_cast<SwitchStmt>(&node))
      for (const SwitchCase* label = choice->getSwitchCaseList(); label; label = label->getNextSwitchCase())
        jumps_.emplace_back(from, unit_.token_at(label->getBeginLoc()));
    const auto* assembly = dyn_cast<GCCAsmStmt>(&node);
    has_computed_goto_ |= isa<IndirectGotoStmt>(node) || (assembly && assembly->isAsmGoto());
  });
}

void Walker::omitted_function(const Omission& omission) {
  const TokenRange range = unit_.range_of(*owner_->getBody());
  Scope scope(*this, root(range, Entry::Body).node);
  scope.node.kind = Node::Kind::Block;
  scope.node.starts_thread = true;
  root(range, Entry::Body).knows_callers = false;
  scope.visit.tally[{function_->where, Quantity::Calls}] = 1;
  scope.visit.tally[{omission.where, {}, &*plan_.gaps.insert({omission.reason}).first}] = 1;
  const std::string* pattern = effects_.kernel_pattern(*owner_);
  const Mark* mark = patterns_.mark_at(range.first, Mark::Kind::Kernel);
  if (pattern) plan_.matched_patterns.insert(*pattern);
  if (pattern || mark) {
    scope.node.kernel = mark ? mark->name : function_->name;
    scope.node.kernel_line = function_->where;
  }
  if (patterns_.marks_kernel_in({range.first + 1, range.last}))
    plan_.warnings.push_back(unit_.source.name_of(function_->where) + ": the kernels marked inside " +
                             function_->name + " are lost with it");
}

void Walker::note_callers(Root& root) {
  const bool is_wanted = unit_.options.sweeps && effects_.of(*owner_).runs_loop;
  const std::vector<Callers::Call>* const calls = is_wanted ? callers_.of(*owner_) : nullptr;
  root.knows_callers &= calls != nullptr;
  if (!root.knows_callers) return;
  for (const auto& [call, caller] : *calls)
    root.calls.emplace(caller && caller->getBody() ? unit_.range_of(*caller->getBody()) : TokenRange{},
                       unit_.range_of(*call));
}

void Walker::note_arm(TokenRange arm, Entry entry, const Expr& test, bool outcome) {
  const auto found = scope_->node.children.find({arm, entry});
  if (found == scope_->node.children.end()) return;
  const TokenRange range = unit_.whole_range_of(test);
  bool is_plain = range && range.last < arm.first && !unit_.source.has_conditional({range.first, arm.last}) &&
                  !is_constant(&test) && !test.isEvaluatable(unit_.context);
  for_each_node(&test, false, [&](const Stmt& node) { is_plain &= !isa<StmtExpr>(node); });
  std::optional<Node::Choice>& choice = found->second->choice;
  choice = {is_plain && (!choice || choice->test == range) ? range : TokenRange{}, outcome};
}

void Walker::member_initialisers(const CXXConstructorDecl& constructor, Tally& unanchored) {
  for (const CXXCtorInitializer* initialiser : constructor.inits()) {
    const TokenRange range =
        initialiser->isWritten() ? unit_.tokens.range_of(initialiser->getSourceRange()) : TokenRange{};
    if (!range) continue;
    Scope scope(*this, root(range, Entry::Operand).node);
    if (const FieldDecl* member = initialiser->getAnyMember(); member && is_instantiation_) {
      const bool is_hidden = llvm::any_of(owner_->parameters(), [&](const ParmVarDecl* each) {
        return each->getDeclName() == member->getDeclName();
      });
      if (!is_hidden)
        scope.visit.features[{Feature::Kind::Expression, "", {range.first, range.first}}] = {
            key_of(member->getType(), unit_.context)};
    }
    value(initialiser->getInit());
    set_anchor(initialiser->getInit());
    // With no place for a probe, it counts when the body is entered.
    if (scope.node.anchor) continue;
    for (const auto& [item, amount] : std::exchange(scope.visit.tally, {})) unanchored[item] += amount;
  }
}

/// In C++11 a constexpr function can hold no statement but its `return`.
void Walker::single_return(const CompoundStmt& body) {
  Tally unanchored;
  const Expr* result = nullptr;
  const Stmt* statement = &body;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(owner_))
    member_initialisers(*constructor, unanchored);
  for (const Stmt* each : body.body())
    if (const auto* exit = dyn_cast<ReturnStmt>(each)) result = exit->getRetValue(), statement = exit;
  const TokenRange range = unit_.range_of(*statement);
  if (!result || !range) return;
  Scope scope(*this, root(range, Entry::Operand).node);
  scope.node.starts_thread = true;
  scope.node.hit_line = unit_.source.tokens[range.first].where;
  scope.node.hit_token = range.first;
  scope.visit.tally[{function_->where, Quantity::Calls}] = 1;
  value(result);
  set_anchor(result);
}

void Walker::initialiser(const Expr& expression, bool is_constant) {
  const TokenRange range = unit_.whole_range_of(expression);
  if (!range || (is_constant && !is_instantiation_)) return;
  muted_ = is_constant;
  Scope scope(*this, root(range, Entry::Operand).node);
  value(&expression);
  if (!is_constant) set_anchor(&expression);
}

Where Walker::where(SourceLocation location) const {
  const unsigned token = unit_.token_at(location);
  return unit_.source.tokens[token != none ? token : scope_->node.range.first].where;
}

void Walker::count(SourceLocation location, Quantity quantity, std::uint64_t amount) {
  if (muted_ || amount == 0) return;
  const Item item{where(location), quantity};
  scope_->visit.tally[item] += amount;
  scope_->waiting.emplace_back(item, amount);
  if (!location.isMacroID() || !is_operation(quantity)) return;
  // The operator comes from one of several definitions of a macro, and the user's compiler may have another.
  const SourceLocation written = unit_.sources.getSpellingLoc(location);
  const unsigned file = unit_.tokens.file_of(written);
  if (file == none || written == unit_.sources.getFileLoc(location) || !unit_.source.files[file].instrumented)
    return;
  const unsigned branch = unit_.source.files[file].branch_at(unit_.sources.getFileOffset(written));
  if (branch != none && unit_.source.files[file].has_alternative(branch))
    gap(location, {.reason = "a macro that your compiler defines otherwise; Clang's definition was counted",
                   .unless_taken = Branch{file, branch}});
}

void Walker::count(SourceLocation location, QualType type, Op op) {
  if (const std::optional<Shape> shape = shape_of(type, unit_.context))
    count(location, operation(shape->type, op), shape->lanes);
  else if (!type.isNull() && type->isMatrixType())
    gap(location, {"arithmetic on a matrix type"});
  else if (!type.isNull() && type->isSizelessVectorType() && op != Op::Copy && op != Op::Assign)
    gap(location, {"an operator on a scalable vector"});
}

void Walker::gap(SourceLocation location, Gap gap) {
  if (!muted_) scope_->visit.tally[{where(location), {}, &*plan_.gaps.insert(std::move(gap)).first}] = 1;
}

void Walker::note_effects(const Effects& effects) {
  // A GPU has neither exceptions nor longjmp.
  if (effects.leaves && unit_.options.pass != Options::Pass::DeviceSide)
    scope_->jumps.leaves = scope_->visit.may_be_cut_short = true;
  scope_->node.may_allocate |=
      effects.allocates && unit_.options.footprints() && !(owner_ && unit_.is_library(*owner_));
}

void Walker::note_body(Node& node, const Stmt& body) {
  const Effects effects = effects_.of(&body);
  bool is_short =
      !effects.leaves && !effects.unknown && !effects.begins_rep && !effects.runs_loop && !node.entered;
  if (is_short)
    for_each_node(&body, false, [&](const Stmt& inner) {
      is_short &= !isa<OMPExecutableDirective, AttributedStmt, SwitchStmt>(inner);
    });
  node.is_short_body =
      is_short && inner_choices_of(&body, false) <= most_inner_choices && node.is_short_body.value_or(true);
}

void Walker::note_feature(const Expr& expression) {
  if (!is_instantiation_ ||
      isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(expression))
    return;
  const TokenRange range = unit_.range_of(expression);
  const auto found = patterns_.expressions.find(range);
  if (found == patterns_.expressions.end()) return;
  // A conversion that is not written has the tokens of its operand, and the operators of a fold those of
  // theirs.
  const auto* member_call = dyn_cast<CXXMemberCallExpr>(&expression);
  const bool is_unwritten =
      (isa<CXXConstructExpr>(expression) && !isa<CXXTemporaryObjectExpr>(expression)) ||
      (member_call && unit_.range_of(*member_call->getImplicitObjectArgument()) == range);
  if (is_unwritten || unit_.source.text_of(unit_.token_at(expression.getExprLoc())) == "...") return;
  const Patterns::Dependent& written = found->second;
  const bool is_pack = written.expansion && scope_->node.range.contains(written.expansion);
  const bool can_be_named = written.can_be_named && written.newest_variable < scope_->node.range.first;
  if (can_be_named || is_pack)
    scope_->visit.features[{Feature::Kind::Expression, "", range, is_pack}].push_back(
        can_be_named ? key_of(expression, unit_.context) : TypeKey{});
}

TokenRange Walker::anchor_in(const Expr* expression, bool allow_constants) const {
  if (!expression) return {};
  expression = expression->IgnoreImplicit();
  if (const auto* list = dyn_cast<InitListExpr>(expression); list && list->getSyntacticForm())
    expression = list->getSyntacticForm();
  const auto* construction = dyn_cast<CXXConstructExpr>(expression);
  const auto* parenthesised = dyn_cast<ParenExpr>(expression);
  const bool is_no_operand =
      isa<InitListExpr, CXXParenListInitExpr, DesignatedInitExpr, CXXStdInitializerListExpr, CXXThrowExpr>(
          expression) ||
      (construction && !isa<CXXTemporaryObjectExpr>(construction)) ||
      (parenthesised && isa<CXXThrowExpr>(parenthesised->IgnoreParenImpCasts()->IgnoreImplicit()));
  if (is_no_operand) {
    // Between braces, only a constant may be narrowed.
    const bool in_braces =
        isa<InitListExpr>(expression) || (construction && construction->isListInitialization());
    for (const Stmt* child : expression->children())
      if (const TokenRange range = anchor_in(dyn_cast_or_null<Expr>(child), allow_constants && !in_braces))
        return range;
    return {};
  }
  const TokenRange range = scope_->node.range == unit_.range_of(*expression)
                               ? scope_->node.range
                               : unit_.whole_range_of(*expression);
  const auto written = patterns_.expressions.find(range);
  const bool is_pack = written != patterns_.expressions.end() && written->second.expansion &&
                       scope_->node.range.contains(written->second.expansion);
  const bool loses_meaning = isa<CXXDefaultArgExpr, CXXDefaultInitExpr, ImplicitValueInitExpr, StringLiteral,
                                 GNUNullExpr, SourceLocExpr>(expression->IgnoreParens()) ||
                             expression->getType()->isFunctionType() ||
                             (isa<IntegerLiteral>(expression->IgnoreParens()) &&
                              cast<IntegerLiteral>(expression->IgnoreParens())->getValue() == 0);
  return is_pack || loses_meaning || (!allow_constants && is_constant(expression)) ? TokenRange{} : range;
}

void Walker::set_anchor(const Expr* expression) {
  Node& node = scope_->node;
  if (!node.anchor) node.anchor = anchor_in(expression, false);
  if (!node.anchor && (!scope_->visit.tally.empty() || node.may_allocate || node.unfolder))
    node.anchor = anchor_in(expression, true);
}

void Walker::operand(const Expr& expression, llvm::function_ref<void()> walk, bool is_of_fold) {
  const TokenRange range = is_of_fold ? unit_.range_of(expression) : unit_.whole_range_of(expression);
  if (!range) return;
  Jumps jumps;
  bool is_lost = false;
  {
    Scope scope(*this, scope_->node.child(range, Entry::Operand));
    walk();
    set_anchor(&expression);
    is_lost = !scope.node.anchor && !scope.visit.tally.empty();
    jumps = scope.jumps;
  }
  scope_->jumps |= jumps;
  if (is_lost) gap(expression.getExprLoc(), {"an expression that has no place for a probe"});
}

}  // namespace opcount
