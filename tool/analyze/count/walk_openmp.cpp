#include "analyze/count/walker.h"
#include "llvm/Support/Regex.h"

namespace opcount {

using namespace clang;

namespace {

bool are_alike(const Expr& one, const Expr& other, const ASTContext& context) {
  llvm::FoldingSetNodeID first, second;
  one.IgnoreParenImpCasts()->Profile(first, context, /*Canonical=*/true);
  other.IgnoreParenImpCasts()->Profile(second, context, /*Canonical=*/true);
  return first == second;
}

unsigned times_named(const Expr& target, const Stmt& statement, const ASTContext& context) {
  unsigned times = 0;
  for_each_node(&statement, false, [&](const Stmt& node) {
    const auto* part = dyn_cast<Expr>(&node);
    times += part && part == part->IgnoreParenImpCasts() && are_alike(*part, target, context);
  });
  return times;
}

}  // namespace

void Walker::directive(const OMPExecutableDirective& directive) {
  Scope& scope = *scope_;
  const OpenMPDirectiveKind kind = directive.getDirectiveKind();
  const Stmt* body = statement_under(directive);
  const SourceLocation location = directive.getBeginLoc();
  note_effects(effects_.own(directive));

  if (isOpenMPTargetExecutionDirective(kind) || isOpenMPTeamsDirective(kind))
    return gap(location, {"an OpenMP target or teams region"});
  if (isa<OMPBarrierDirective>(directive)) {
    scope.node.once_per_team = true;
    return count(location, Quantity::Barriers);
  }
  if (!body) return;
  if (const auto* untied = directive.getSingleClause<OMPUntiedClause>(); untied && !tie(*untied))
    return gap(location, {"an untied task that a macro writes"});
  note_reduced_arrays(directive);
  note_combiners(directive);
  private_arrays(directive);
  if (directive.hasClausesOfKind<OMPNogroupClause>())
    gap(location, {.reason = "",
                   .note = "the tasks of the taskloop at " + unit_.source.name_of(where(location)) +
                           " may be missing, as it has nogroup"});
  if (const auto* update = dyn_cast<OMPAtomicDirective>(&directive)) return atomic(*update);

  if (const auto* loops = dyn_cast<OMPLoopBasedDirective>(&directive)) {
    while (const auto* attributed = dyn_cast<AttributedStmt>(body)) body = attributed->getSubStmt();
    if (!isa<ForStmt, CXXForRangeStmt>(body))
      return gap(location, {"an OpenMP loop under several directives"});
    loop(*body, loops);
    scope.node.once_per_team = scope.node.loop->role == LoopRole::Shared;
    scope.node.spawns_tasks = isOpenMPTaskLoopDirective(kind) && !isOpenMPParallelDirective(kind);
  } else if (isa<OMPSectionsDirective, OMPParallelSectionsDirective>(directive)) {
    // No probe may stand between the sections.
    for (const Stmt* section : body->children()) {
      const auto* marked = dyn_cast<OMPSectionDirective>(section);
      scope.jumps |= statement(marked ? statement_under(*marked) : section, Entry::Body);
    }
  } else {
    scope.jumps |= statement(body, Entry::Body);
    scope.node.spawns_tasks = isa<OMPTaskDirective>(directive);
  }
  for (auto& [key, child] : scope.node.children) child->starts_thread |= child->entry == Entry::Body;
  scope.node.has_default_clause = directive.hasClausesOfKind<OMPDefaultClause>();
}

/// Those that only move data run their statement on the host.
void Walker::accelerator_construct(const OpenACCConstructStmt& construct) {
  for (const Stmt* body : construct.Stmt::children()) {
    if (isa<OpenACCDataConstruct, OpenACCHostDataConstruct>(construct))
      scope_->jumps |= statement(body, Entry::Body);
    else if (body)
      gap(construct.getBeginLoc(), {"an OpenACC region"});
  }
}

/// An untied task may move to another thread between two probes. OpenMP may always run it as a tied one.
bool Walker::tie(const OMPUntiedClause& clause) {
  const SourceLocation word = clause.getBeginLoc();
  const unsigned file = unit_.tokens.file_of(word);
  if (word.isMacroID() || file == none) return false;
  const StringRef text = unit_.source.files[file].text;
  const unsigned begin = unit_.sources.getFileOffset(word), end = begin + StringRef("untied").size();
  const StringRef before = text.take_front(begin).rtrim(" \t\\\r\n"),
                  after = text.drop_front(end).ltrim(" \t");
  const bool follows_comma = before.ends_with(","), precedes_comma = !follows_comma && after.starts_with(",");
  plan_.insertions.insert({file, follows_comma ? unsigned(before.size() - 1) : begin, " /*"});
  plan_.insertions.insert({file, precedes_comma ? unsigned(text.size() - after.size() + 1) : end, "*/ "});
  return true;
}

/// Only in C++ can a thread's private variable do something as it ends.
unsigned Walker::clause_offset_of(const OMPLoopBasedDirective& directive, TokenRange header) const {
  const unsigned first = scope_->node.range.first;
  if (!unit_.source.is_cxx || !isa<OMPForDirective, OMPParallelForDirective>(directive) || !header ||
      directive.hasClausesOfKind<OMPOrderClause>())
    return none;
  const Token &before = unit_.source.tokens[first - 1], &pragma = unit_.source.tokens[first],
              &last = unit_.source.tokens[header.last];
  const SourceFile& file = unit_.source.files[pragma.where.file];
  // The user's compiler may take another pragma, which would leave the variables shared.
  if (pragma.from_macro || before.where.file != pragma.where.file || last.where.file != pragma.where.file ||
      llvm::any_of(file.directives_between(before.end, last.end),
                   [](const Directive& each) { return each.leads_to_skipped; }))
    return none;
  static const llvm::Regex name("^(#[ \t]*pragma[ \t]+omp[ \t]+(parallel[ \t]+)?for)[ \t\r\n]");
  llvm::SmallVector<StringRef> matches;
  return name.match(file.text.substr(pragma.begin, pragma.end - pragma.begin), &matches)
             ? pragma.begin + matches[1].size()
             : none;
}

/// Each thread's copy is an array of its own, which lives as long as the construct.
void Walker::private_arrays(const OMPExecutableDirective& directive) {
  // With -fopenmp-simd, most directives are ignored.
  if (!unit_.options.footprints() || unit_.context.getLangOpts().OpenMPSimd ||
      !may_begin_rep_in(scope_->node.range))
    return;
  for (const OMPClause* clause : directive.clauses()) {
    if (!isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause>(clause))
      continue;
    for (const Stmt* item : clause->children()) {
      const auto* name = dyn_cast<DeclRefExpr>(cast<Expr>(item)->IgnoreImplicit());
      if (!name || !is_array(name->getType()) || name->hasExplicitTemplateArgs() ||
          (name->hasQualifier() && is_instantiation_))
        continue;
      std::string text;
      llvm::raw_string_ostream out(text);
      name->getQualifier().print(out, unit_.context.getPrintingPolicy());
      scope_->node.header_arrays.insert(
          {text + name->getDecl()->getName().str(), where(directive.getBeginLoc())});
    }
  }
}

/// How often OpenMP calls these depends on the number of threads.
void Walker::note_combiners(const OMPExecutableDirective& directive) {
  for (const auto* clause : directive.getClausesOfKind<OMPReductionClause>()) {
    for (const Expr* combination : clause->reduction_ops()) {
      const auto* call = dyn_cast_or_null<CallExpr>(combination);
      const auto* callee = call ? dyn_cast<OpaqueValueExpr>(call->getCallee()) : nullptr;
      const auto* name = callee ? dyn_cast<DeclRefExpr>(callee->getSourceExpr()->IgnoreImpCasts()) : nullptr;
      const auto* own = name ? dyn_cast<OMPDeclareReductionDecl>(name->getDecl()) : nullptr;
      if (own && (effects_.of(own->getCombiner()).counts || effects_.of(own->getInitializer()).counts))
        gap(directive.getBeginLoc(),
            {"which calls of a reduction are OpenMP's own; they count for each thread"});
    }
  }
}

void Walker::note_reduced_arrays(const OMPExecutableDirective& directive) {
  if (!unit_.options.footprints()) return;
  for (const auto* clause : directive.getClausesOfKind<OMPReductionClause>()) {
    for (const Expr* item : clause->varlist()) {
      const Expr* whole = item->IgnoreParenImpCasts();
      while (const auto* section = dyn_cast<ArraySectionExpr>(whole))
        whole = section->getBase()->IgnoreParenImpCasts();
      const bool is_reached = whole->getType()->isPointerType() || is_access(whole);
      if (is_reached || (whole->getType()->isArrayType() && !young_.holds(whole, owner_)))
        gap(directive.getBeginLoc(), {.reason = "",
                                      .note = "the footprint lacks what the OpenMP reduction at " +
                                              unit_.source.name_of(where(directive.getBeginLoc())) +
                                              " reduces, as each thread works on a copy"});
    }
  }
}

void Walker::atomic(const OMPAtomicDirective& directive) {
  Scope& scope = *scope_;
  const Stmt* body = statement_under(directive);
  scope.node.hit_token = unit_.token_at(body->getBeginLoc());
  scope.node.hit_line = where(body->getBeginLoc());
  const Expr* target = directive.getX();
  if (!target) return gap(body->getBeginLoc(), {"a form of omp atomic that is not rewritten"});

  const AccessMode mode = directive.hasClausesOfKind<OMPReadClause>()    ? AccessMode::Read
                          : directive.hasClausesOfKind<OMPWriteClause>() ? AccessMode::Write
                                                                         : AccessMode::Atomic;
  bool has_side_effects = !effects_.of(target).stores.empty();
  for_each_node(target, false, [&](const Stmt& node) {
    has_side_effects |= target_of(node) || (!isa<DeclRefExpr, MemberExpr>(node) && effects_.own(node).counts);
  });
  if (has_side_effects && unit_.options.footprints() && times_named(*target, *body, unit_.context) > 1)
    return gap(body->getBeginLoc(), {"an omp atomic that names its target twice, with a call in it"});
  if (has_side_effects) {
    object(target, mode);
  } else {
    // The statement may name its target twice, and both must read the same.
    const Scope copy(*this, scope.node.child(unit_.range_of(*target), Entry::Replayed));
    object(target, mode);
  }
  if (directive.hasClausesOfKind<OMPCompareClause>())
    return gap(body->getBeginLoc(), {"the comparison and the operands of omp atomic compare"});
  if (mode == AccessMode::Write) count(target->getExprLoc(), target->getType(), Op::Assign);

  const llvm::SaveAndRestore counted(atomic_target_, target);
  if (const auto* single = dyn_cast<Expr>(body)) return value(single);
  for (const Stmt* part : body->children()) value(dyn_cast<Expr>(part));
}

bool Walker::is_atomic_target(const Expr& expression) const {
  return atomic_target_ && are_alike(expression, *atomic_target_, unit_.context);
}

}  // namespace opcount
