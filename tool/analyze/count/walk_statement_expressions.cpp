// GNU's `({ ... })`. A jump out of one abandons the expression around it, whose operands are taken to run in
// the order in which they are visited.
#include "analyze/count/walker.h"

namespace opcount {

using namespace clang;

namespace {

/// Unlike `break` and `continue`, these are taken to leave whatever they are in.
bool has_return_or_goto(const Stmt& code) {
  bool found = false;
  for_each_node(&code, false, [&](const Stmt& node) {
    const auto* assembly = dyn_cast<GCCAsmStmt>(&node);
    found |= isa<ReturnStmt, CoreturnStmt, GotoStmt, IndirectGotoStmt>(node) ||
             (assembly && assembly->isAsmGoto());
  });
  return found;
}

/// The expression that gives the block its value, or null.
const Expr* result_of(const CompoundStmt& body) {
  const auto statements = llvm::reverse(body.body());
  const auto last = llvm::find_if_not(statements, llvm::IsaPred<NullStmt>);
  const auto* valued = last == statements.end() ? nullptr : dyn_cast<ValueStmt>(*last);
  return valued ? valued->getExprStmt() : nullptr;
}

}  // namespace

void Walker::statement_expression(const CompoundStmt& body) {
  const TokenRange range = unit_.range_of(body);
  if (!range) return;
  const std::vector<Scope*> waiting = scopes_waiting_for(range);
  Scope& outer = *scope_;
  Scope scope(*this, outer.node.child(range, Entry::StatementExpression));
  if (const Expr* result = result_of(body)) scope.result = unit_.statement_range(*result);
  block(body);
  outer.jumps |= scope.jumps;

  const JumpingBlock places{scope.node.probes_after != none ? scope.node.probes_after : range.first,
                            scope.result ? scope.result : TokenRange{range.last, range.last}};
  const bool jumps_out = scope.jumps.breaks || scope.jumps.continues || has_return_or_goto(body);
  for (Scope* each : waiting) {
    if (jumps_out) each->node.jumping_blocks[range] = places;
    // This is minus what has run so far. The scope adds its whole tally as it closes.
    Tally& pending = each->visit.pending[range] = {};
    for (const auto& [item, amount] : each->waiting) pending[item] += amount;
    for (const auto& [item, amount] : each->visit.tally) pending[item] -= amount;
  }
}

/// No probe can follow a block's result, so the expression around that block waits for those in its result.
std::vector<Walker::Scope*> Walker::scopes_waiting_for(TokenRange block) const {
  std::vector<Scope*> scopes;
  for (Scope* scope = scope_; scope; scope = scope->outer()) {
    scopes.push_back(scope);
    if (scope->node.entry == Entry::Operand) continue;
    while (scope && scope->node.entry != Entry::StatementExpression) scope = scope->outer();
    if (!scope || !scope->result || !scope->result.contains(block)) break;
  }
  return scopes;
}

void Walker::precede_test_of(const Node& loop) {
  const Node* const test = loop.child_by(Entry::Condition);
  if (!test) return;
  for (auto& [block, pending] : scope_->visit.pending)
    for (const auto& [item, amount] : test->visits.back().tally) pending[item] += amount;
}

}  // namespace opcount
