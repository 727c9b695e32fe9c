#include "analyze/sweeps.h"

#include "analyze/loop_headers.h"
#include "analyze/loop_role.h"
#include "analyze/self_sampling.h"
#include "analyze/thread_variables.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SaveAndRestore.h"
#include "opcount/abi.h"

namespace opcount {

using namespace clang;

namespace {

/// Whether what follows it in its loop or function may be passed over.
bool may_skip_the_rest(const Stmt* code, const ASTContext& context) {
  if (!code || isa<LambdaExpr>(code)) return false;
  if (is_real_loop(*code, context) || isa<OMPExecutableDirective>(code)) return holds<ReturnStmt>(code);
  return isa<ContinueStmt, ReturnStmt>(code) ||
         llvm::any_of(code->children(), [&](const Stmt* child) { return may_skip_the_rest(child, context); });
}

/// On its own, a loop over a vector's components costs less with its probes inside.
bool has_few_trips(const Stmt& loop, const ASTContext& context) {
  constexpr unsigned few = 4;
  const auto* counted = dyn_cast<ForStmt>(&loop);
  const auto* test =
      counted ? dyn_cast<BinaryOperator>(counted->getCond()->IgnoreImplicit()->IgnoreParens()) : nullptr;
  const std::optional<llvm::APSInt> bound =
      test ? test->getRHS()->getIntegerConstantExpr(context) : std::nullopt;
  return bound && test->getOpcode() == BO_LT && bound->isStrictlyPositive() && *bound <= few &&
         !holds<ForStmt, CXXForRangeStmt>(counted->getBody());
}

class Finder : LoopHeaders {
 public:
  Finder(const SweptLoop& swept, const Unit& unit, EffectAnalysis& effects, Callees& callees)
      : LoopHeaders(swept, unit, effects),
        loop_(swept.loop),
        patterns_(swept.patterns),
        is_launch_(swept.is_launch),
        may_run_in_strips_(swept.may_run_in_strips),
        callees_(callees) {}

  Sweeps run() && {
    if (!open(loop_, /*is_inner=*/false) || has_few_trips(loop_, unit_.context)) return {};
    collect(condition_of(loop_), {&found_.condition, Course::Constant});
    found_.bumps = found_bumps_;
    // A loop in strips evaluates its test elsewhere, and computes its variable from the trip.
    const auto* counted = dyn_cast<ForStmt>(&loop_);
    may_flag_ = may_run_in_strips_ && counted &&
                !holds<ForStmt, CXXForRangeStmt, OMPExecutableDirective>(counted->getBody()) &&
                found_.bumps.empty() && variables_.begin()->second == Course::Affine &&
                !effects_.of(counted->getCond()).counts && !effects_.of(counted->getInc()).counts;
    add_loop(loop_);
    found_.calls_accessors = has_met_accessor_;
    return std::move(found_);
  }

 private:
  /// Where the samples of some code go.
  struct Target {
    Regular* regular;  ///< Null if the code runs only on some trips.
    Course limit = Course::Wrapping;
  };
  static constexpr Target sometimes{nullptr, Course::Affine};

  void add_loop(const Stmt& loop) {
    Regular& regular = (callee_ ? *callee_loops_ : found_).bodies[header_of(loop, unit_)];
    const auto* range = dyn_cast<CXXForRangeStmt>(&loop);
    if (range && locals_.contains(range->getLoopVariable())) regular.locals.insert(element_of(*range, unit_));
    if (range && !range->getLoopVariable()->getType()->isReferenceType())
      regular.accesses.insert(element_of(*range, unit_));
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    // A callee cannot sample a loop again if an index has wrapped.
    add_block(body_of(loop), {&regular, callee_ ? Course::Affine : Course::Wrapping});
  }

  void add_block(const Stmt* code, Target target) {
    if (!code || (!target.regular && !may_flag())) return;
    const std::size_t outer_locals = visible_locals_.size();
    const auto* block = dyn_cast<CompoundStmt>(code);
    for (const Stmt* statement :
         block ? ArrayRef<const Stmt*>(block->body_begin(), block->size()) : ArrayRef(code)) {
      add_statement(*statement, target);
      if (may_skip_the_rest(statement, unit_.context)) target = sometimes;
    }
    visible_locals_.resize(outer_locals);
  }

  void add_statement(const Stmt& statement, Target target) {
    if (isa<Expr, DeclStmt, ReturnStmt>(statement)) add_full_expression(&statement, target);
    if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) add_locals(*declarations, target);
    if (isa<CompoundStmt>(statement) && (!target.regular || !shares_a_name(statement)))
      add_block(&statement, target);
    const auto* branch = dyn_cast<IfStmt>(&statement);
    if (branch && !branch->isConstexpr() && !branch->isConsteval() && !branch->getInit() &&
        !branch->getConditionVariable()) {
      add_full_expression(branch->getCond(), target);
      add_block(branch->getThen(), sometimes);
      add_block(branch->getElse(), sometimes);
    }
    if (!target.regular) return;
    if (const auto* inner = dyn_cast<ForStmt>(&statement); inner && !callee_)
      add_header(*inner, *target.regular);
    add_inner_loop(&statement);
  }

  /// In a copy, the locals of a block outlive it.
  bool shares_a_name(const Stmt& block) const {
    const TokenRange own = unit_.range_of(block),
                     all = unit_.statement_range(callee_ ? *callee_->function->getBody() : loop_);
    llvm::StringSet<> names;
    for (const VarDecl* variable : declared_in(&block)) names.insert(variable->getName());
    for (unsigned token = all.first; !names.empty() && token <= all.last; ++token)
      if (!own.contains(token) && names.contains(unit_.source.text_of(token))) return true;
    return false;
  }

  void add_full_expression(const Stmt* code, Target target) {
    const bool is_in_loop_of_callee = callee_ && target.limit == Course::Affine;
    const llvm::SaveAndRestore sole(sole_call_,
                                    is_in_loop_of_callee ? nullptr : sole_call_in(code, effects_));
    collect(code, target);
  }

  /// However many trips an inner loop has, its header runs: the bounds of a sparse row, say.
  void add_header(const ForStmt& loop, Regular& regular) {
    Regular header;
    collect(loop.getInit(), {&header});
    collect(loop.getCond(), {&header});
    regular.accesses.merge(header.accesses);
  }

  void add_inner_loop(const Stmt* loop) {
    if (const auto* vectorised = dyn_cast<OMPSimdDirective>(loop)) {
      const std::optional<Variables> own = per_thread_variables(*vectorised, nullptr);
      if (!own || !llvm::all_of(*own, [&](const VarDecl* each) {
            return in_body_.assigned.contains(each) && each->getType()->isScalarType();
          }))
        return;
      loop = statement_under(*vectorised);
    }
    while (const auto* attributed = dyn_cast<AttributedStmt>(loop)) loop = attributed->getSubStmt();
    if (depth_ == __opcount_most_levels || !isa<ForStmt, CXXForRangeStmt>(loop) ||
        holds<BreakStmt, ReturnStmt>(loop) || !open(*loop, /*is_inner=*/true))
      return;
    add_loop(*loop);
    close(*loop);
  }

  /// The copy repeats the whole declaration, so each of its variables must be harmless.
  void add_locals(const DeclStmt& declarations, Target target) {
    const TokenRange range = unit_.statement_range(declarations);
    for (const Decl* declaration : declarations.decls()) {
      if (range && isa<VarDecl>(declaration) && add_local(cast<VarDecl>(*declaration))) continue;
      for (const VarDecl* variable : declared_in(&declarations)) forget(*variable);
      return;
    }
    if (target.regular) target.regular->locals.insert(range);
    visible_locals_.push_back(range);
  }

  bool add_local(const VarDecl& variable) {
    const Expr* init = variable.getInit();
    if (!init || holds_bump(*init) || !variable.hasLocalStorage() || isa<DecompositionDecl>(variable) ||
        variable.hasAttr<CleanupAttr>())
      return false;
    const Course course = variable.getType()->isReferenceType() ? address(init) : value(init);
    if (course == Course::Other) return false;
    if (callee_)
      callee_->bindings[&variable] = kept_by_callee(variable, bind(variable, *init));
    else
      locals_[&variable] = course;
    return true;
  }

  void forget(const VarDecl& variable) {
    locals_.erase(&variable);
    if (callee_) callee_->bindings[&variable] = {Course::Other, Course::Other};
  }

  /// What remains true of a variable while its function runs.
  Binding kept_by_callee(const VarDecl& variable, Binding binding) const {
    if (!variable.getType()->isReferenceType()) binding.address = Course::Other;
    if (binding.contents && callee_->uses->may_change(&variable) &&
        !variable.getType().getNonReferenceType().isConstQualified())
      binding.contents = Course::Other;
    return binding;
  }

  /// A copy of it would take that step once more.
  bool holds_bump(const Stmt& code) const {
    bool found = false;
    for_each_node(&code, false, [&](const Stmt& node) { found |= bumps_.contains(&node); });
    return found;
  }

  /// Not if it stands for each element of a pack.
  bool has_own_text(TokenRange range) const {
    const auto found = patterns_.expressions.find(range);
    return range && (found == patterns_.expressions.end() || !found->second.expansion);
  }

  bool may_flag() const { return may_flag_ && conditional_; }

  void add_sample(std::set<TokenRange> Regular::* kind, TokenRange range, Course course, Target target) {
    if (!has_own_text(range) || course > target.limit) return;
    found_.may_wrap |= course == Course::Wrapping;
    Regular& regular = target.regular ? *target.regular : (*conditional_)[range];
    (regular.*kind).insert(range);
    if (!target.regular) regular.locals.insert(visible_locals_.begin(), visible_locals_.end());
  }

  /// The lvalues that `code` evaluates, and its calls to accessors.
  void collect(const Stmt* code, Target target) {
    if (!code || (!target.regular && !may_flag()) ||
        isa<LambdaExpr, StmtExpr, UnaryExprOrTypeTraitExpr, BinaryConditionalOperator, CXXDefaultArgExpr,
            CXXNoexceptExpr, CXXTypeidExpr, GenericSelectionExpr, ChooseExpr, RequiresExpr>(code))
      return;
    if (const auto* declarations = dyn_cast<DeclStmt>(code)) {
      const auto* first = dyn_cast<VarDecl>(*declarations->decl_begin());
      if (!first || !first->hasLocalStorage()) return;
    }
    if (const auto* call = dyn_cast<CallExpr>(code)) {
      if (call->isUnevaluatedBuiltinCall(unit_.context)) return;
      if (call == sole_call_ && target.regular) add_callee(*call, *target.regular);
    }
    if (const auto* object = dyn_cast<Expr>(code); object && object->isLValue() && !isa<CastExpr>(object))
      add_sample(&Regular::accesses, unit_.range_of(*object), address(object), target);
    const llvm::SaveAndRestore outermost(is_in_call_, is_in_call_ || add_accessor_call(*code, target));
    const auto* binary = dyn_cast<BinaryOperator>(code);
    const bool branches = (binary && binary->isLogicalOp()) || isa<ConditionalOperator>(code);
    for (const Stmt* child : code->children()) {
      collect(child, target);
      if (branches) target = sometimes;
    }
  }

  /// True for a call to an accessor whose own accesses can be sampled.
  bool add_accessor_call(const Stmt& code, Target target) {
    const auto* call = dyn_cast<CallExpr>(&code);
    const Call found = call ? accessor_call(*call) : Call{};
    // A conversion operator is called without being written.
    if (found.reads > target.limit || !found.has_accesses || !has_own_text(unit_.range_of(code)) ||
        isa<CXXConversionDecl>(call->getCalleeDecl()) ||
        call->getDirectCallee()->getOverloadedOperator() == OO_Arrow)
      return false;
    add_sample(&Regular::accessor_calls, unit_.range_of(code), found.reads, target);
    return true;
  }

  void add_callee(const CallExpr& call, Regular& regular) {
    const FunctionDecl* function = call.getDirectCallee() ? call.getDirectCallee()->getDefinition() : nullptr;
    const std::optional<std::string> result =
        function ? result_of_sampling(*function, unit_, effects_) : std::nullopt;
    // A constant may be computed while compiling, which touches nothing.
    if (!result || holds_bump(call) || !has_own_text(unit_.range_of(call)) ||
        call.isEvaluatable(unit_.context) ||
        !llvm::all_of(arguments_of(call), [&](const Expr* argument) { return is_harmless(*argument); }))
      return;
    const bool runs_loop = effects_.of(*function).runs_loop;
    std::optional<Entered> callee = is_launch_ || !runs_loop ? enter(call) : std::nullopt;
    if (!callee) return;
    const bool is_flagging = may_flag_ && !callee_;
    const Uses uses(function->getBody(), unit_, accessors_);
    callee->uses = &uses;
    const llvm::SaveAndRestore entered(callee_, &*callee);
    for (auto& [parameter, binding] : callee->bindings) binding = kept_by_callee(*parameter, binding);
    for (const VarDecl* variable : declared_in(function->getBody())) forget(*variable);
    Callee inside{{}, {}, *result};
    if (is_flagging) inside.conditional.emplace();
    add_body_of_callee(*function, inside);
    // A lambda that is not asked would end the sweeps of all the others under the same forall.
    const bool has_conditional = inside.conditional && !inside.conditional->empty();
    if (!inside.has_samples() && !has_conditional && !isLambdaCallOperator(function)) return;

    const TokenRange body = unit_.range_of(*function->getBody()), range = unit_.range_of(call);
    Callee& common = callees_.try_emplace(body, inside).first->second;
    // The inner loop has had its turn, and an outer one must not take from it what only that can sweep.
    if (depth_ > 1 && !inside.has_samples_of(common)) return;
    common.keep_common(inside);
    regular.callee_calls.insert(range);
    found_.calls_loops |= runs_loop;
    if (!is_flagging) return;
    found_.flagging_calls[range].locals.insert(visible_locals_.begin(), visible_locals_.end());
    found_.flagging_callees.insert(body);
  }

  void add_body_of_callee(const FunctionDecl& function, Callee& inside) {
    // Another loop in strips, run on the same trip, would overwrite the flags.
    const Effects trip = inside.conditional ? effects_.of(body_of(loop_)) : Effects{};
    const bool may_store_flags = inside.conditional && !trip.runs_loop && !trip.unknown && !trip.leaves;
    const llvm::SaveAndRestore<Conditional*> conditional(conditional_,
                                                         may_store_flags ? &*inside.conditional : nullptr);
    const llvm::SaveAndRestore locals(visible_locals_, {});
    const llvm::SaveAndRestore loops(callee_loops_, &inside.loops);
    add_block(function.getBody(), {&inside.regular});
  }

  const Stmt& loop_;
  const Patterns& patterns_;
  const bool is_launch_, may_run_in_strips_;
  Callees& callees_;
  Sweeps found_;
  Sweeps* callee_loops_ = nullptr;
  Conditional* conditional_ = &found_.conditional;  ///< Null in a callee that cannot flag.
  const CallExpr* sole_call_ = nullptr;
  std::vector<TokenRange> visible_locals_;
  unsigned depth_ = 0;
  bool may_flag_ = false, is_in_call_ = false;
};

}  // namespace

Sweeps find_sweeps(const SweptLoop& swept, const Unit& unit, EffectAnalysis& effects, Callees& callees) {
  if (!can_be_copied(swept.loop, unit)) return {};
  return Finder(swept, unit, effects, callees).run();
}

}  // namespace opcount
