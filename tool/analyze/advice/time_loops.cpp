#include "analyze/advice/time_loops.h"

#include "analyze/effects/loop_parts.h"

namespace opcount {

using namespace clang;

namespace {

class Sweeps {
 public:
  Sweeps(const Unit& unit, EffectAnalysis& effects) : unit_(unit), effects_(effects) {}

  bool are_mostly_repeated(const Stmt& loop) {
    if (const auto* range = dyn_cast<CXXForRangeStmt>(&loop)) moving_.insert(range->getLoopVariable());
    for (const Expr* step : steps_of(loop)) moving_.insert(first_changed(step));
    find(body_of(loop));
    unsigned deepest = 0;
    int repeated = 0;
    for (const Stmt* sweep : sweeps_) {
      const unsigned depth = std::max(depth_of(sweep), 1U);
      if (depth > deepest) deepest = depth, repeated = 0;
      if (depth == deepest) repeated += moves(sweep) ? -1 : 1;
    }
    return repeated > 0;
  }

 private:
  /// Finds the loops and the calls that run one, and the variables that change around them.
  void find(const Stmt* code) {
    if (!code || isa<LambdaExpr>(code)) return;
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(code))
      return find(statement_under(*directive));
    if (is_real_loop(*code, unit_.context)) {
      if (!is_unrollable(*code, unit_.context)) sweeps_.push_back(code);
      return note_running_indices(*code);
    }
    if (const Effects own = effects_.own(*code); isa<CallExpr>(code) && (own.runs_loop || own.unknown))
      sweeps_.push_back(code);
    if (const auto* declarations = dyn_cast<DeclStmt>(code))
      for (const Decl* each : declarations->decls())
        if (const auto* variable = dyn_cast<VarDecl>(each); variable && moves(variable->getInit()))
          note(variable);
    // Swapping two arrays moves neither.
    const auto* assignment = dyn_cast<BinaryOperator>(code);
    const bool copies =
        assignment && assignment->getOpcode() == BO_Assign && variable_of(assignment->getRHS());
    if (target_of(*code) && (!copies || moves(assignment->getRHS()))) note(variable_of(target_of(*code)));
    for (const Stmt* child : code->children()) find(child);
  }

  /// Such as the `k` of `out[k++]`, which goes on from one run of the loop to the next.
  void note_running_indices(const Stmt& loop) {
    llvm::DenseSet<const VarDecl*> restarted;
    for_each_node(&loop, false, [&](const Stmt& node) {
      if (const VarDecl* variable = variable_of_loop(node)) restarted.insert(variable);
      const VarDecl* changed =
          isa<UnaryOperator, CompoundAssignOperator>(node) ? variable_of(target_of(node)) : nullptr;
      if (changed && !restarted.contains(changed)) note(changed);
    });
  }

  void note(const VarDecl* variable) {
    if (variable && !variable->getType()->isFloatingType()) moving_.insert(variable);
  }

  bool moves(const Stmt* code) const {
    bool found = false;
    for_each_node(code, true, [&](const Stmt& node) {
      const auto* name = dyn_cast<DeclRefExpr>(&node);
      found |= name && moving_.contains(name->getDecl());
    });
    return found;
  }

  unsigned depth_of(const Stmt* code) const {
    unsigned inside = 0;
    for (const Stmt* child : code->children())
      if (child) inside = std::max(inside, depth_of(child));
    return inside + is_real_loop(*code, unit_.context);
  }

  const Unit& unit_;
  EffectAnalysis& effects_;
  llvm::DenseSet<const ValueDecl*> moving_;
  std::vector<const Stmt*> sweeps_;
};

}  // namespace

bool resweeps(const Stmt& loop, const Unit& unit, EffectAnalysis& effects) {
  return Sweeps(unit, effects).are_mostly_repeated(loop);
}

}  // namespace opcount
