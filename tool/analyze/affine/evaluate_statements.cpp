#include "analyze/affine/evaluator.h"

namespace opcount {

using namespace clang;

Addresses find_addresses(const FunctionDecl& function, const Unit& unit, const Patterns& patterns,
                         EffectAnalysis& effects, EscapeAnalysis& escapes) {
  return Evaluator(unit, patterns, effects, escapes).run(function);
}

Addresses Evaluator::run(const FunctionDecl& function) && {
  if (!isa<CompoundStmt>(function.getBody())) return {};
  activations_.push_back({&function, &escapes_.of(function), unknown()});
  clobber(AllMemory);
  context_.stretch = new_stretch(none);
  for (const ParmVarDecl* parameter : function.parameters()) fix_lengths(parameter->getType());
  block(*cast<CompoundStmt>(function.getBody()));
  std::erase_if(found_.facts, [&](const auto& entry) { return times_seen_[entry.first] != 1; });
  return std::move(found_);
}

unsigned Evaluator::new_stretch(unsigned dominator) {
  found_.dominators.push_back(dominator);
  return found_.dominators.size() - 1;
}

void Evaluator::jump() {
  ++jumps_;
  context_.stretch = new_stretch(context_.stretch);
}

void Evaluator::label() {
  ++labels_;
  forget_all();
  context_.stretch = new_stretch(none);
  context_.is_on_every_trip = false;
}

void Evaluator::nested(unsigned dominator, llvm::function_ref<void()> evaluate) {
  const Context outer = context_;
  const unsigned jumps = jumps_, labels = labels_, skips = skips_;
  context_.stretch = new_stretch(dominator);
  evaluate();
  context_ = outer;
  if (labels_ != labels || jumps_ != jumps)
    context_.stretch = new_stretch(labels_ != labels ? none : outer.stretch);
  context_.is_on_every_trip &= skips_ == skips && labels_ == labels;
}

void Evaluator::sometimes(llvm::function_ref<void()> evaluate) {
  const std::size_t first = assigned_.size();
  nested(context_.stretch, [&] {
    context_.is_on_every_trip = false;
    evaluate();
  });
  forget_assigned_since(first);
}

void Evaluator::choose(const Stmt& first, const Stmt& second,
                       llvm::function_ref<void(const Stmt&)> evaluate) {
  Addresses::Choice choice{context_.stretch, {}, context_.is_on_every_trip};
  for (const auto& [arm, stretch] : llvm::zip(std::array{&first, &second}, choice.arms))
    sometimes([&] { stretch = context_.stretch, evaluate(*arm); });
  if (!activations_.back().is_inlined && context_.is_certain) found_.choices.push_back(choice);
}

/// Whether an operand of a call changes what another may read. The compiler chooses which runs first.
bool Evaluator::depends_on_order(const Expr* expression) {
  std::map<const VarDecl*, unsigned> mentions;
  std::vector<const Stmt*> calls;
  bool changes = false, depends = false;
  for_each_node(expression, false, [&](const Stmt& node) {
    if (isa<DeclRefExpr>(node)) ++mentions[variable_of(cast<Expr>(&node))];
    if (isa<CallExpr, CXXConstructExpr>(node)) calls.push_back(&node);
    changes |= !calls.empty() && &node != calls.front() && changed_by(node, unit_);
  });
  for (const Stmt* call : changes ? calls : std::vector<const Stmt*>())
    for_each_node(call, false, [&](const Stmt& node) {
      const Expr* const changed = &node == call ? nullptr : changed_by(node, unit_);
      const VarDecl* const variable = changed ? tracked_in(changed) : nullptr;
      depends |= changed && (!variable || mentions[variable] > 1);
    });
  return depends;
}

Polynomial Evaluator::full_expression(const Expr* expression) {
  unsigned changed = 0;
  // Which operands have run when a jump leaves the expression, or when a statement in it assigns, is open
  // too.
  bool is_open = depends_on_order(expression);
  for_each_node(expression, false, [&](const Stmt& node) {
    is_open |= isa<StmtExpr>(node);
    if (isa<CallExpr, CXXConstructExpr>(node)) changed |= changed_by_stores(effects_.own(node).stores);
  });
  const llvm::SaveAndRestore unsequenced(unsequenced_, is_open ? unsigned{AllMemory} : changed);
  const bool was_certain = std::exchange(context_.is_certain, context_.is_certain && !is_open);
  const std::size_t first = assigned_.size();
  Polynomial result = evaluate(expression);
  context_.is_certain = was_certain;
  if (!is_open) return result;
  forget_assigned_since(first);
  return unknown();
}

void Evaluator::statement(const Stmt* code) {
  if (!code) return;
  const TokenRange range = activations_.back().is_inlined ? TokenRange{} : unit_.statement_range(*code);
  // The user's compiler may take another #if branch, and do anything there.
  const bool may_differ = range && !isa<CompoundStmt>(code) && unit_.source.has_conditional(range) &&
                          isa<Expr, DeclStmt, ReturnStmt>(code);
  if (!may_differ && !(range && patterns_.mark_at(range.first, Mark::Kind::Kernel))) return contents(*code);
  nested(none, [&] {
    context_.is_in_loop_scope = false;
    context_.is_certain &= !may_differ;
    contents(*code);
    if (may_differ) label();
  });
}

void Evaluator::block(const CompoundStmt& block) {
  const TokenRange whole = activations_.back().is_inlined ? TokenRange{} : unit_.range_of(block);
  const bool has_branches = whole && unit_.source.has_conditional(whole);
  unsigned previous = whole.first;
  for (const Stmt* each : block.body()) {
    const TokenRange range = has_branches ? unit_.statement_range(*each) : TokenRange{};
    if (has_branches && (!range || unit_.source.has_conditional({previous, range.last}))) label();
    statement(each);
    if (range && unit_.source.has_conditional(range)) label();
    if (range) previous = range.last;
  }
  if (has_branches && unit_.source.has_conditional({previous, whole.last})) label();
}

void Evaluator::fix_lengths(QualType type) {
  for (; !type.isNull() && type->isVariablyModifiedType() && !type->getAs<TypedefType>();
       type = type->isPointerType()                ? type->getPointeeType()
              : unit_.context.getAsArrayType(type) ? unit_.context.getAsArrayType(type)->getElementType()
                                                   : QualType()) {
    const VariableArrayType* row = unit_.context.getAsVariableArrayType(type);
    if (!row || !row->getSizeExpr()) continue;
    const llvm::SaveAndRestore uncertain(context_.is_certain, false);
    full_expression(row->getSizeExpr());
    lengths_[row->getSizeExpr()] = unknown();
  }
}

void Evaluator::declare(const VarDecl& variable) {
  fix_lengths(variable.getType());
  const Expr* const init = variable.getInit();
  if (!variable.hasLocalStorage()) {
    if (init && variable.isStaticLocal()) sometimes([&] { full_expression(init); });
    return;
  }
  const Polynomial value = init ? full_expression(init) : unknown();
  bind(variable, {value, variable.getType()->isReferenceType()});
}

void Evaluator::contents(const Stmt& code) {
  Activation& active = activations_.back();
  if (const auto* expression = dyn_cast<Expr>(&code)) return void(full_expression(expression));
  if (const auto* compound = dyn_cast<CompoundStmt>(&code)) {
    // The destructors of its variables run at its end.
    block(*compound);
    for (const Stmt* each : compound->body())
      if (isa<DeclStmt>(each)) pass_over(effects_.own(*each));
    return;
  }
  if (const auto* parallel = dyn_cast<OMPExecutableDirective>(&code)) return directive(*parallel);
  if (const auto* attributed = dyn_cast<AttributedStmt>(&code)) return contents(*attributed->getSubStmt());
  if (is_real_loop(code, unit_.context)) return loop(code, nullptr);

  if (const auto* declarations = dyn_cast<DeclStmt>(&code)) {
    for (const Decl* each : declarations->decls()) {
      if (const auto* name = dyn_cast<TypedefNameDecl>(each)) fix_lengths(name->getUnderlyingType());
      if (const auto* variable = dyn_cast<VarDecl>(each)) declare(*variable);
    }
    for (const Expr* part : unlisted_parts_of(code))
      if (!lengths_.contains(part)) pass_over(effects_.of(part));
    pass_over(effects_.own(code));
  } else if (const auto* branch = dyn_cast<IfStmt>(&code)) {
    statement(branch->getInit());
    statement(branch->getConditionVariableDeclStmt());
    if (!branch->isConstexpr()) full_expression(branch->getCond());
    if (branch->isConstexpr()) {
      nested(context_.stretch,
             [&] { statement(branch->getNondiscardedCase(unit_.context).value_or(nullptr)); });
    } else if (branch->getElse()) {
      choose(*branch->getThen(), *branch->getElse(), [&](const Stmt& arm) { statement(&arm); });
    } else {
      sometimes([&] { statement(branch->getThen()); });
    }
    for (const Stmt* part :
         {branch->getInit(), static_cast<const Stmt*>(branch->getConditionVariableDeclStmt())})
      if (part) pass_over(effects_.own(*part));
  } else if (isa<DoStmt, SwitchStmt>(code)) {
    breakable(code);
  } else if (const auto* exit = dyn_cast<ReturnStmt>(&code)) {
    active.result = exit->getRetValue() ? full_expression(exit->getRetValue()) : Polynomial{};
    ++active.returns;
    skips_ += active.is_inlined;
    jump();
  } else if (isa<BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt>(code)) {
    if (const auto* computed = dyn_cast<IndirectGotoStmt>(&code)) full_expression(computed->getTarget());
    if (isa<ContinueStmt>(code) || (isa<BreakStmt>(code) && break_skips_)) {
      ++skips_;
      context_.is_on_every_trip = false;
    }
    jump();
  } else if (const auto* choice = dyn_cast<SwitchCase>(&code); choice && switch_) {
    forget_assigned_since(switch_->first_assigned);
    context_.stretch = new_stretch(switch_->stretch);
    statement(choice->getSubStmt());
  } else if (!isa<NullStmt>(code)) {
    // A label, a `try`, assembly: each part may be entered from anywhere.
    label();
    for (const Stmt* part : code.children()) {
      const llvm::SaveAndRestore uncertain(context_.is_certain, context_.is_certain && !isa<AsmStmt>(code));
      statement(part);
      label();
    }
    jump();
  }
}

/// A `switch`, or a `do { } while (0)`.
void Evaluator::breakable(const Stmt& code) {
  const auto* choice = dyn_cast<SwitchStmt>(&code);
  const std::size_t first = assigned_.size();
  const unsigned skips = skips_, returns = activations_.back().returns;
  const llvm::SaveAndRestore breaks(break_skips_, true);
  const bool was_on_every_trip = context_.is_on_every_trip;
  const unsigned labels = labels_;
  if (choice) {
    statement(choice->getInit());
    statement(choice->getConditionVariableDeclStmt());
    full_expression(choice->getCond());
    // Only a label that stands right in the switch's block is known to be entered from its head.
    const Switch head{context_.stretch, assigned_.size()};
    const auto* cases = dyn_cast<CompoundStmt>(choice->getBody());
    std::size_t direct = 0, all = 0;
    for (const Stmt* each : cases ? cases->body() : CompoundStmt::body_const_range(nullptr, nullptr))
      for (; isa<SwitchCase>(each); each = cast<SwitchCase>(each)->getSubStmt()) ++direct;
    for (const SwitchCase* each = choice->getSwitchCaseList(); each; each = each->getNextSwitchCase()) ++all;
    const llvm::SaveAndRestore inside(switch_, direct == all ? &head : nullptr);
    sometimes([&] { statement(choice->getBody()); });
  } else {
    statement(cast<DoStmt>(code).getBody());
  }
  if (skips_ == skips) return;
  forget_assigned_since(first);
  context_.stretch = new_stretch(none);
  bool continues = false;
  for_each_node(&code, false, [&](const Stmt& node) { continues |= isa<ContinueStmt>(node); });
  if (continues || activations_.back().returns != returns || labels_ != labels) return;
  skips_ = skips;
  context_.is_on_every_trip = was_on_every_trip;
}

void Evaluator::directive(const OMPExecutableDirective& directive) {
  const Stmt* const body = statement_under(directive);
  const auto* loops = dyn_cast<OMPLoopBasedDirective>(&directive);
  // Each thread may have copies of the variables, and sees the others' stores only here.
  const bool is_simd = isa<OMPSimdDirective>(directive);
  const auto synchronise = [&] {
    if (!is_simd || !directive.clauses().empty()) forget_all();
  };
  synchronise();
  nested(none, [&] {
    context_.is_in_loop_scope = false;
    context_.is_certain &= !isa<OMPAtomicDirective>(directive);
    if (loops && isa_and_nonnull<ForStmt, CXXForRangeStmt>(body)) return loop(*body, loops);
    context_.is_certain &= !loops;
    if (!isa<OMPSectionsDirective, OMPParallelSectionsDirective>(directive)) return statement(body);
    for (const Stmt* section : body->children()) nested(none, [&] { statement(section), forget_all(); });
  });
  synchronise();
  pass_over(effects_.own(directive));
}

}  // namespace opcount
