#include "analyze/effects/loop_role.h"

#include "analyze/effects/loop_parts.h"

namespace opcount {

using namespace clang;

namespace {

/// All that the header declares or changes.
llvm::SmallVector<const ValueDecl*> variables_of(const Stmt& loop) {
  llvm::SmallVector<const ValueDecl*> variables;
  if (const auto* range = dyn_cast<CXXForRangeStmt>(&loop)) {
    variables.push_back(range->getLoopVariable());
    if (const auto* bound = dyn_cast<DecompositionDecl>(range->getLoopVariable()))
      llvm::append_range(variables, bound->bindings());
  }
  const auto* counted = dyn_cast<ForStmt>(&loop);
  if (!counted) return variables;
  for (const Stmt* part : std::initializer_list<const Stmt*>{counted->getCond(), counted->getInc()})
    for_each_node(part, false, [&](const Stmt& node) {
      if (const VarDecl* changed = first_changed(&node)) variables.push_back(changed);
    });
  if (const VarDecl* variable = variable_of_loop(loop)) variables.push_back(variable);
  return variables;
}

bool mentions(const Stmt* code, llvm::function_ref<bool(const ValueDecl*)> is_wanted) {
  bool found = false;
  for_each_node(code, true, [&](const Stmt& node) {
    if (const auto* name = dyn_cast<DeclRefExpr>(&node)) found |= is_wanted(name->getDecl());
  });
  return found;
}

/// An instantiation keeps only the text of the arm that `if constexpr` has discarded.
bool may_mention_in_discarded_arm(const Stmt* code, ArrayRef<const ValueDecl*> variables, const Unit& unit) {
  bool found = false;
  for_each_node(code, true, [&](const Stmt& node) {
    const auto* branch = dyn_cast<IfStmt>(&node);
    if (!branch || !branch->isConstexpr()) return;
    const Stmt* kept = branch->getNondiscardedCase(unit.context).value_or(nullptr);
    const Stmt* discarded = kept == branch->getThen() ? branch->getElse() : branch->getThen();
    const TokenRange range = discarded ? unit.statement_range(*discarded) : TokenRange{};
    for (unsigned token = range.first; range && token <= range.last; ++token)
      found |= !llvm::is_contained({".", "->", "::"}, unit.source.text_of(token - 1)) &&
               llvm::any_of(variables, [&](const ValueDecl* each) {
                 return plain_name(*each) == StringRef(unit.source.text_of(token));
               });
  });
  return found;
}

bool is_named_by_steps(const Stmt& loop, const Options& options) {
  const auto is_named = [&](const ValueDecl* variable) {
    return llvm::is_contained(options.steps, plain_name(*variable));
  };
  const auto names_it = [&](const Stmt* code) {
    bool found = mentions(code, is_named);
    for_each_node(code, false, [&](const Stmt& node) {
      found |= isa<MemberExpr>(node) && isa<FieldDecl>(cast<MemberExpr>(node).getMemberDecl()) &&
               is_named(cast<MemberExpr>(node).getMemberDecl());
    });
    return found;
  };
  if (const auto* plain = dyn_cast<WhileStmt>(&loop)) return names_it(plain->getCond());
  if (const auto* plain = dyn_cast<DoStmt>(&loop)) return names_it(plain->getCond());
  return llvm::any_of(variables_of(loop), is_named) || llvm::any_of(steps_of(loop), [&](const Expr* step) {
           const auto* member = dyn_cast_or_null<MemberExpr>(target_of(*step));
           return member && is_named(member->getMemberDecl());
         });
}

}  // namespace

LoopRole role_of(const Stmt& loop, unsigned first_token, const Unit& unit, const Patterns& patterns,
                 EffectAnalysis& effects) {
  if (patterns.mark_at(first_token, Mark::Kind::Launch)) return LoopRole::Launch;
  if (patterns.mark_at(first_token, Mark::Kind::Steps) || is_named_by_steps(loop, unit.options))
    return LoopRole::Steps;

  const Stmt* body = body_of(loop);
  bool holds_loop = false, holds_team_loop = false;
  for_each_node(body, false, [&](const Stmt& node) {
    holds_loop |= is_real_loop(node, unit.context);
    holds_team_loop |= is_team_loop(node);
  });
  const auto variables = variables_of(loop);
  const bool ignores_variable = !variables.empty() && !mentions(body, [&](const ValueDecl* name) {
    return llvm::is_contained(variables, name);
  }) && !may_mention_in_discarded_arm(body, variables, unit);
  if (holds_team_loop || (ignores_variable && holds_loop)) return LoopRole::Steps;

  // What a callee does is left to the run, since it may be in another unit or behind a pointer.
  const Effects inside = effects.of(body);
  if (ignores_variable && (inside.runs_loop || inside.unknown)) return LoopRole::Repeat;
  return inside.runs_team_loop || inside.unknown ? LoopRole::Undecided : LoopRole::Launch;
}

LoopRole merged_role(LoopRole a, LoopRole b) {
  for (const LoopRole role : {LoopRole::Steps, LoopRole::Repeat, LoopRole::Undecided})
    if (a == role || b == role) return role;
  return a;
}

}  // namespace opcount
