#include "analyze/effects/loop_parts.h"

#include "analyze/effects/iterators.h"

namespace opcount {

using namespace clang;

namespace {

bool may_end(const Stmt& loop, const ASTContext& context) {
  const Expr* condition = isa<DoStmt>(loop) ? cast<DoStmt>(loop).getCond() : condition_of(loop);
  return isa<CXXForRangeStmt>(loop) ||
         (condition && !condition->isValueDependent() && !condition->isEvaluatable(context));
}

/// Whether anything outside the thread can tell how far it has come.
bool can_be_observed(const Stmt& loop) {
  bool found = false;
  for_each_node(&loop, false, [&](const Stmt& node) {
    const auto* expression = dyn_cast<Expr>(&node);
    const CXXRecordDecl* record = expression ? expression->getType()->getAsCXXRecordDecl() : nullptr;
    found |= isa<AsmStmt, AtomicExpr>(node) || (record && plain_name(*record).contains("atomic")) ||
             (expression &&
              (expression->getType().isVolatileQualified() || expression->getType()->isAtomicType()));
  });
  return found;
}

}  // namespace

bool is_certain_to_end(const Stmt& loop, const ASTContext& context) {
  return may_end(loop, context) && !can_be_observed(loop);
}

bool is_unrollable(const Stmt& loop, const ASTContext& context) {
  constexpr int few = 16;
  const Expr* condition = isa<ForStmt>(loop) ? condition_of(loop) : nullptr;
  const auto* test = condition ? dyn_cast<BinaryOperator>(condition->IgnoreParenImpCasts()) : nullptr;
  if (!test || (test->getOpcode() != BO_LT && test->getOpcode() != BO_LE) || test->isValueDependent())
    return false;
  // In C a `const int` is no constant expression, yet the compiler knows it.
  Expr::EvalResult bound;
  return test->getRHS()->EvaluateAsInt(bound, context) && bound.Val.getInt().isStrictlyPositive() &&
         bound.Val.getInt() <= few;
}

const Stmt* body_of(const Stmt& loop) {
  if (const auto* counted = dyn_cast<ForStmt>(&loop)) return counted->getBody();
  if (const auto* range = dyn_cast<CXXForRangeStmt>(&loop)) return range->getBody();
  if (const auto* plain = dyn_cast<WhileStmt>(&loop)) return plain->getBody();
  return cast<DoStmt>(loop).getBody();
}

llvm::SmallVector<const Expr*> operands_of_commas(const Expr& expression) {
  const Expr* plain = expression.IgnoreImplicit()->IgnoreParens();
  const auto* comma = dyn_cast<BinaryOperator>(plain);
  if (!comma || !comma->isCommaOp()) return {plain};
  llvm::SmallVector<const Expr*> operands = operands_of_commas(*comma->getLHS());
  operands.append(operands_of_commas(*comma->getRHS()));
  return operands;
}

const Expr* condition_of(const Stmt& loop) {
  if (const auto* plain = dyn_cast<WhileStmt>(&loop))
    return plain->getConditionVariable() ? nullptr : plain->getCond();
  const auto* counted = dyn_cast<ForStmt>(&loop);
  return counted && !counted->getConditionVariable() ? counted->getCond() : nullptr;
}

llvm::SmallVector<const Expr*> steps_of(const Stmt& loop) {
  const auto* counted = dyn_cast<ForStmt>(&loop);
  return counted && counted->getInc() ? operands_of_commas(*counted->getInc())
                                      : llvm::SmallVector<const Expr*>();
}

const VarDecl* first_changed(const Stmt* code) {
  const VarDecl* found = nullptr;
  for_each_node(code, false, [&](const Stmt& node) {
    const auto* call = dyn_cast<CXXOperatorCallExpr>(&node);
    const bool changes = call && changes_its_object(*call);
    if (!found) found = variable_of(changes ? call->getArg(0) : target_of(node));
  });
  return found;
}

TokenRange header_of(const Stmt& loop, const Unit& unit) {
  if (const auto* range = dyn_cast<CXXForRangeStmt>(&loop))
    return unit.tokens.range_of({range->getForLoc(), range->getRParenLoc()});
  if (const auto* plain = dyn_cast<WhileStmt>(&loop))
    return unit.tokens.range_of({plain->getWhileLoc(), plain->getRParenLoc()});
  const auto* counted = dyn_cast<ForStmt>(&loop);
  return counted ? unit.tokens.range_of({counted->getForLoc(), counted->getRParenLoc()}) : TokenRange{};
}

TokenRange element_of(const CXXForRangeStmt& loop, const Unit& unit) {
  return {unit.token_at(loop.getLoopVariable()->getBeginLoc()), unit.token_at(loop.getColonLoc()) - 1};
}

const VarDecl* variable_of_loop(const Stmt& loop) {
  const auto* counted = dyn_cast<ForStmt>(&loop);
  if (!counted) return nullptr;
  if (const VarDecl* stepped = first_changed(counted->getInc())) return stepped;
  if (const auto* declaration = dyn_cast_or_null<DeclStmt>(counted->getInit()))
    return dyn_cast<VarDecl>(*declaration->decl_begin());
  return first_changed(counted->getInit());
}

const Stmt* only_loop_in(const Stmt* body, const ASTContext& context) {
  while (body && !is_real_loop(*body, context)) {
    if (const auto* directive = dyn_cast<OMPLoopDirective>(body)) {
      body = statement_under(*directive);
    } else if (isa<CompoundStmt, AttributedStmt>(body)) {
      auto statements =
          llvm::make_filter_range(body->children(), [](const Stmt* child) { return !isa<NullStmt>(child); });
      body = llvm::hasSingleElement(statements) ? *statements.begin() : nullptr;
    } else {
      return nullptr;
    }
  }
  return body;
}

}  // namespace opcount
