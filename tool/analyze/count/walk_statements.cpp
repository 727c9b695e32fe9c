#include "analyze/count/closed_kernels.h"
#include "analyze/count/walker.h"
#include "analyze/effects/cuda_library.h"
#include "analyze/type_key.h"

namespace opcount {

using namespace clang;

namespace {

/// Whether it or a callee has a loop that it shares with the rest of a team which began outside it.
bool shares_a_loop(const Stmt* code, const Unit& unit, llvm::DenseSet<const Stmt*>& seen_bodies) {
  if (!code || isa<LambdaExpr>(code)) return false;
  if (isa<OMPExecutableDirective>(code))
    return isa<OMPForDirective, OMPForSimdDirective, OMPGenericLoopDirective>(code);
  const auto shares = [&](const Stmt* part) { return shares_a_loop(part, unit, seen_bodies); };
  const auto* call = dyn_cast<CallExpr>(code);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  const bool is_new = callee && unit.is_instrumented(*callee) && seen_bodies.insert(callee->getBody()).second;
  return (is_new && shares(callee->getBody())) || llvm::any_of(code->children(), shares);
}

bool is_decltype_auto(QualType type) {
  const AutoType* deduced = type->getContainedAutoType();
  return deduced && deduced->isDecltypeAuto();
}

bool claims_independence(const AttributedStmt& statement) {
  return llvm::any_of(statement.getAttrs(), [](const Attr* attribute) {
    const auto* hint = dyn_cast<LoopHintAttr>(attribute);
    return hint && hint->getState() == LoopHintAttr::AssumeSafety;
  });
}

}  // namespace

Walker::Jumps Walker::statement(const Stmt* statement, Entry entry) {
  const TokenRange range = statement ? unit_.statement_range(*statement) : TokenRange{};
  if (!range && statement && !isa<NullStmt>(statement))
    gap(statement->getBeginLoc(), {"a statement whose text could not be found"});
  if (!range) return {.leaves = statement != nullptr};
  // What `if constexpr` discarded is left as an empty statement or block, with the tokens of the real one.
  const auto* empty_block = dyn_cast<CompoundStmt>(statement);
  const TokenRange own = unit_.range_of(*statement);
  const bool is_written_empty = own.last == own.first + 1 && unit_.source.text_of(own.last) == "}";
  if (isa<NullStmt>(statement) ? unit_.source.text_of(own.first) != ";"
                               : empty_block && empty_block->body_empty() && !is_written_empty)
    return {};

  Scope scope(*this, scope_->node.child(range, entry));
  if (!isa<LabelStmt, SwitchCase>(statement)) {
    if (!isa<OMPExecutableDirective, OpenACCConstructStmt>(statement)) {
      // An attribute, such as `[[likely]]`, often ends the line before.
      const auto* attributed = dyn_cast<AttributedStmt>(statement);
      scope.node.hit_token = attributed ? unit_.whole_range_of(*attributed->getSubStmt()).first : range.first;
      scope.node.hit_line = unit_.source.tokens[scope.node.hit_token].where;
    }
    if (const Mark* mark = patterns_.mark_at(range.first, Mark::Kind::Kernel)) {
      const unsigned first_code =
          range.first + (unit_.source.tokens[range.first].is_pragma() && range.last > range.first);
      mark_kernel(mark->name, unit_.source.tokens[first_code].where, *statement);
    }
  }
  contents(*statement);
  return scope.jumps;
}

void Walker::mark_kernel(const std::string& name, Where line, const Stmt& code) {
  scope_->node.kernel = name;
  scope_->node.kernel_line = line;
  llvm::DenseSet<const Stmt*> seen_bodies;
  scope_->node.kernel_is_shared |=
      unit_.context.getLangOpts().OpenMP && shares_a_loop(&code, unit_, seen_bodies);

  std::optional<std::set<KernelCall>> calls = calls_if_closed(code, unit_, effects_);
  if (calls) scope_->node.kernel_calls.merge(*calls);
  const TokenRange range = scope_->node.range;
  const bool is_closed = calls && !patterns_.marks_kernel_in({range.first + 1, range.last});
  scope_->node.kernel_is_closed = is_closed && scope_->node.kernel_is_closed.value_or(true);
}

void Walker::contents(const Stmt& code) {
  Jumps& jumps = scope_->jumps;
  Node& node = scope_->node;
  if (const auto* expression = dyn_cast<Expr>(&code)) return value(expression);
  if (const auto* compound = dyn_cast<CompoundStmt>(&code)) return block(*compound);
  if (const auto* declared = dyn_cast<DeclStmt>(&code)) {
    node.is_declaration = true;
    return declarations(*declared);
  }
  keep_pragmas_constant(code);
  if (const auto* parallel = dyn_cast<OMPExecutableDirective>(&code)) return directive(*parallel);
  if (const auto* construct = dyn_cast<OpenACCConstructStmt>(&code)) return accelerator_construct(*construct);
  if (is_real_loop(code, unit_.context)) return loop(code);

  if (const auto* attributed = dyn_cast<AttributedStmt>(&code)) {
    // A block's probes go after its brace, which is no longer the statement's first token.
    if (const auto* inner = dyn_cast<CompoundStmt>(attributed->getSubStmt()))
      node.probes_after = unit_.range_of(*inner).first;
    contents(*attributed->getSubStmt());
    if (node.loop) node.loop->claims_independence |= claims_independence(*attributed);
  } else if (isa<LabelStmt, SwitchCase>(code)) {
    node.kind = Node::Kind::Label;
    node.hit_line.reset();
    const auto* label = dyn_cast<SwitchCase>(&code);
    (label ? jumps.has_case : jumps.has_label) = true;
    jumps |= statement(label ? label->getSubStmt() : cast<LabelStmt>(code).getSubStmt(), Entry::InLine);
  } else if (const auto* branch = dyn_cast<IfStmt>(&code)) {
    for (const Stmt* part :
         std::initializer_list<const Stmt*>{branch->getInit(), branch->getConditionVariableDeclStmt()})
      if (part) contents(*part);
    node.is_declaration = false;
    if (!branch->isConstexpr()) value(branch->getCond());
    if (!branch->isNonNegatedConsteval()) jumps |= statement(branch->getThen(), Entry::Body);
    if (!branch->isNegatedConsteval()) jumps |= statement(branch->getElse(), Entry::Body);
    for (const Stmt* arm : {branch->getThen(), branch->getElse()})
      if (arm && !branch->isConstexpr() && !branch->isConsteval() && !branch->getConditionVariable())
        note_arm(unit_.statement_range(*arm), Entry::Body, *branch->getCond(), arm == branch->getThen());
  } else if (const auto* choice = dyn_cast<SwitchStmt>(&code)) {
    for (const Stmt* part :
         std::initializer_list<const Stmt*>{choice->getInit(), choice->getConditionVariableDeclStmt()})
      if (part) contents(*part);
    node.is_declaration = false;
    value(choice->getCond());
    Jumps inside = statement(choice->getBody(), Entry::Body);
    if (Node* body = node.child_by(Entry::Body); body && body->kind == Node::Kind::Block) {
      body->kind = Node::Kind::SwitchBlock;
      body->hit_line.reset();
    }
    inside.breaks = inside.has_case = false;
    jumps |= inside;
  } else if (const auto* once = dyn_cast<DoStmt>(&code)) {
    Jumps inside = statement(once->getBody(), Entry::Body);
    node.kind = Node::Kind::Once;
    inside.breaks = inside.continues = false;
    jumps |= inside;
  } else if (const auto* attempt = dyn_cast<CXXTryStmt>(&code)) {
    jumps |= statement(attempt->getTryBlock(), Entry::Body);
    for (unsigned index = 0; index < attempt->getNumHandlers(); ++index)
      jumps |= statement(attempt->getHandler(index)->getHandlerBlock(), Entry::Body);
  } else if (const auto* exit = dyn_cast<ReturnStmt>(&code)) {
    jumps.leaves = true;
    const llvm::SaveAndRestore deduced(
        deduces_type_from_,
        owner_ && is_decltype_auto(owner_->getDeclaredReturnType()) ? exit->getRetValue() : nullptr);
    value(exit->getRetValue());
  } else if (const auto* coroutine_exit = dyn_cast<CoreturnStmt>(&code)) {
    jumps.leaves = true;
    value(coroutine_exit->getOperand());
  } else if (const auto* instructions = dyn_cast<AsmStmt>(&code)) {
    jumps.leaves |= has_computed_goto_;
    keep_operands_constant(*instructions);
    assembly(*instructions);
  } else if (isa<BreakStmt, ContinueStmt>(code)) {
    (isa<BreakStmt>(code) ? jumps.breaks : jumps.continues) = true;
    if (isa<ContinueStmt>(code)) node.kind = Node::Kind::Continue;
  } else if (isa<GotoStmt, IndirectGotoStmt>(code)) {
    jumps.leaves = true;
    if (const auto* computed = dyn_cast<IndirectGotoStmt>(&code)) value(computed->getTarget());
  } else if (!isa<NullStmt>(code)) {
    jumps.leaves = true;
    gap(code.getBeginLoc(),
        {std::string("a statement of a kind that is not rewritten: ") + code.getStmtClassName()});
  }
}

void Walker::block(const CompoundStmt& block) {
  Scope& scope = *scope_;
  if (scope.node.kind == Node::Kind::Plain) scope.node.kind = Node::Kind::Block;
  if (!scope.node.hit_line && scope.node.visits.empty() && scope.node.entry != Entry::StatementExpression) {
    scope.node.hit_token = scope.node.range.first;
    scope.node.hit_line = unit_.source.tokens[scope.node.range.first].where;
  }
  const llvm::SaveAndRestore end(block_end_, scope.node.range.last);
  for (const Stmt* each : block.body()) {
    // GNU's `__label__` must come first in its block.
    const auto* declared = dyn_cast<DeclStmt>(each);
    if (declared && isa<LabelDecl>(*declared->decl_begin()))
      scope.node.probes_after = unit_.statement_range(*each).last;
    else
      scope.jumps |= statement(each, Entry::InLine);
  }
}

void Walker::declarations(const DeclStmt& statement) {
  note_effects(effects_.own(statement));
  for (const Expr* part : unlisted_parts_of(statement)) note_effects(effects_.of(part));
  for (const Decl* declaration : statement.decls()) {
    if (const auto* name = dyn_cast<TypedefNameDecl>(declaration)) variable_sizes(name->getUnderlyingType());
    const auto* declared = dyn_cast<VarDecl>(declaration);
    if (!declared || declared->hasExternalStorage()) continue;
    variable(*declared);
    scope_->waiting.clear();
    local_array(*declared, scope_->node,
                /*is_in_header=*/unit_.range_of(statement).last != scope_->node.range.last);
  }
}

void Walker::variable_sizes(QualType type) {
  for (const Expr* size : variable_sizes_of(type)) value(size);
}

void Walker::variable(const VarDecl& variable) {
  variable_sizes(variable.getType());
  const Expr* init = variable.getInit();
  if (!init || variable.isConstexpr() || is_shared_memory(variable)) return;
  if (const auto written = patterns_.variable_types.find(unit_.token_at(variable.getLocation()));
      written != patterns_.variable_types.end())
    scope_->visit.features[{Feature::Kind::WrittenType, "", written->second}] = {
        key_of(variable.getType(), unit_.context)};

  const auto initialise = [&] {
    const auto* construction = dyn_cast<CXXConstructExpr>(init);
    const bool is_unwritten = construction && construction->getParenOrBraceRange().isInvalid() &&
                              llvm::all_of(construction->arguments(), llvm::IsaPred<CXXDefaultArgExpr>);
    if (!is_unwritten) count(variable.getLocation(), variable.getType(), Op::Copy);
    const bool is_folded =
        variable.isUsableInConstantExpressions(unit_.context) && !variable.getType()->isReferenceType();
    const llvm::SaveAndRestore mute(muted_, muted_ || is_folded);
    const llvm::SaveAndRestore deduced(deduces_type_from_,
                                       is_decltype_auto(variable.getType()) ? init : nullptr);
    value(init);
  };
  if (variable.hasLocalStorage()) return initialise();
  if (!unit_.source.is_cxx) return;
  const llvm::SaveAndRestore mute(muted_, muted_ || variable.hasConstantInitialization());
  operand(*init, initialise);
}

void Walker::local_array(const VarDecl& variable, Node& node, bool is_in_header) {
  const bool is_static = variable.isStaticLocal();
  if (!unit_.options.footprints() || !is_array(variable.getType()) || isa<DecompositionDecl>(variable) ||
      variable.getStorageClass() == SC_Register || is_in_gpu_memory(variable))
    return;
  const TokenRange life{node.range.first, is_in_header ? node.range.last : block_end_};
  // A coroutine's arrays lie in its frame, on the heap.
  if (is_static ? owner_->isConstexpr()
                : !may_begin_rep_in(life) || isa<CoroutineBodyStmt>(owner_->getBody()))
    return;
  const bool jumped_over = is_jumped_into(
      {is_in_header ? unit_.token_at(variable.getLocation()) : node.range.last + 1, life.last});
  (is_in_header ? node.header_arrays : node.arrays)
      .insert({variable.getName().str(), where(variable.getLocation()), is_static, jumped_over});
}

bool Walker::may_begin_rep_in(TokenRange range) const {
  return patterns_.marks_kernel_in({range.first + 1, range.last}) ||
         llvm::any_of(may_begin_rep_at_,
                      [&](unsigned token) { return token == none || range.contains(token); });
}

bool Walker::is_jumped_into(TokenRange range) const {
  return has_computed_goto_ || llvm::any_of(jumps_, [&](const auto& jump) {
           return range.contains(jump.second) && !range.contains(jump.first);
         });
}

}  // namespace opcount
