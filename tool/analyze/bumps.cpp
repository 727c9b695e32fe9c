#include "analyze/bumps.h"

#include "analyze/effects.h"

namespace opcount {

using namespace clang;

namespace {

bool runs_all_its_parts(const Stmt& statement) {
  bool found = isa<Expr, DeclStmt>(statement);
  for_each_node(&statement, false, [&](const Stmt& node) {
    const auto* binary = dyn_cast<BinaryOperator>(&node);
    const auto* declarations = dyn_cast<DeclStmt>(&node);
    const auto* variable = dyn_cast_or_null<VarDecl>(declarations ? *declarations->decl_begin() : nullptr);
    const auto* call = dyn_cast<CallExpr>(&node);
    found &= !(binary && binary->isLogicalOp()) && !(variable && !variable->hasLocalStorage()) &&
             !(call && call->getBuiltinCallee() != 0 &&
               call->isUnevaluatedBuiltinCall(call->getCalleeDecl()->getASTContext())) &&
             !isa<AbstractConditionalOperator, LambdaExpr, StmtExpr, UnaryExprOrTypeTraitExpr,
                  CXXNoexceptExpr, CXXTypeidExpr, GenericSelectionExpr, ChooseExpr>(node);
  });
  return found;
}

}  // namespace

std::vector<const Expr*> bumps_in(const Stmt& body) {
  llvm::DenseMap<const VarDecl*, unsigned> assignments, mentions_from_here;
  bool continues = false;
  for_each_node(&body, true, [&](const Stmt& node) {
    ++assignments[variable_of(target_of(node))];
    continues |= isa<ContinueStmt>(node);
  });
  std::vector<const Expr*> bumps;
  const auto* block = dyn_cast<CompoundStmt>(&body);
  const Stmt* const single = &body;
  for (const Stmt* statement :
       llvm::reverse(block ? ArrayRef<const Stmt*>(block->body_begin(), block->size()) : ArrayRef(single))) {
    for_each_node(statement, true, [&](const Stmt& node) {
      if (const auto* name = dyn_cast<DeclRefExpr>(&node)) ++mentions_from_here[variable_of(name)];
    });
    if (continues || !runs_all_its_parts(*statement)) continue;
    for_each_node(statement, false, [&](const Stmt& node) {
      const VarDecl* variable = variable_of(target_of(node));
      const auto* unary = dyn_cast<UnaryOperator>(&node);
      if (variable && assignments[variable] == 1 && mentions_from_here[variable] == 1 &&
          (&node == statement || (unary && unary->isPostfix())))
        bumps.push_back(cast<Expr>(&node));
    });
  }
  return bumps;
}

}  // namespace opcount
