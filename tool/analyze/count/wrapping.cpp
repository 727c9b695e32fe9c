#include "analyze/count/wrapping.h"

#include "analyze/count/retyping.h"
#include "analyze/count/walker.h"

namespace opcount {

using namespace clang;

namespace {

/// What the code around an expression takes.
enum class Use { Nothing, Wrapper, Value, Object };

/// A conversion that is not counted, and that a wrapper's operator repeats by itself.
const Expr* under_free_cast(const Expr* expression) {
  const auto* cast = dyn_cast<ImplicitCastExpr>(expression);
  const bool is_free = cast && llvm::is_contained({CK_LValueToRValue, CK_IntegralCast}, cast->getCastKind());
  return is_free ? cast->getSubExpr() : nullptr;
}

/// Whether an operand that is passed as it is written means what it did.
bool is_plain_number(const Expr* operand) {
  const Expr* written = operand->IgnoreUnlessSpelledInSource();
  // A wrapper's operator binds a reference, and a constant member may have no definition.
  bool may_lack_address = false;
  for_each_node(written->isGLValue() ? written : nullptr, false, [&](const Stmt& node) {
    const auto* member = dyn_cast<MemberExpr>(&node);
    const VarDecl* variable =
        member ? dyn_cast<VarDecl>(member->getMemberDecl()) : variable_of(dyn_cast<Expr>(&node));
    may_lack_address |= variable && variable->isStaticDataMember() && !variable->getDefinition();
  });
  return !may_lack_address && is_wrappable_number(written->getType()) && !written->refersToBitField() &&
         !isa<InitListExpr>(written) && !written->getType().isVolatileQualified() &&
         !isa<GNUNullExpr>(written) && !written->refersToVectorElement();
}

/// A jump may leave it, and which of the wrappers' operators have run by then depends on the compiler.
bool has_statement_expression(const Expr& expression) {
  bool found = false;
  for_each_node(&expression, false, [&](const Stmt& node) { found |= isa<StmtExpr>(node); });
  return found;
}

class Rewriter {
 public:
  Rewriter(const FunctionDecl& function, const Unit& unit, const Patterns& patterns, std::vector<Edit>& edits)
      : function_(function),
        unit_(unit),
        patterns_(patterns),
        edits_(edits),
        retyped_(retype_locals(function, unit, edits)) {}

  Wrapping run() && {
    if (retyped_.empty()) return {};
    for_each_node(function_.getBody(), false, [&](const Stmt& node) {
      if (isa<LambdaExpr>(node)) lambdas_.push_back(unit_.range_of(node));
    });
    statement(*function_.getBody());
    return std::move(result_);
  }

 private:
  /// A wrapper learns its line from the compiler, and compilers agree only on a statement of one line. The
  /// line then tells the function.
  bool has_own_line(const Stmt& statement, const Expr& expression) const {
    const Source& source = unit_.source;
    const TokenRange range{unit_.range_of(statement).first, unit_.range_of(expression).last + 1};
    if (!range || range.last == 0 || patterns_.is_skipped(range.first)) return false;
    const Token& first = source.tokens[range.first];
    const SourceFile& file = source.files[first.where.file];
    if (!file.renumberings.empty() ||
        file.line_at(first.begin) != file.line_at(source.tokens[range.last].end - 1))
      return false;
    TokenRange line = range;
    while (line.first > 0 && source.tokens[line.first - 1].where == first.where) --line.first;
    while (line.last + 1 < source.tokens.size() && source.tokens[line.last + 1].where == first.where)
      ++line.last;
    return unit_.tokens.range_of(function_.getSourceRange()).contains(line) &&
           llvm::none_of(lambdas_, [&](TokenRange lambda) {
             return lambda.first <= line.last && line.first <= lambda.last;
           });
  }

  void statement(const Stmt& statement) {
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(&statement)) {
      if (const Stmt* inner = statement_under(*directive)) this->statement(*inner);
      return;
    }
    const bool discards =
        isa<CompoundStmt, ForStmt, WhileStmt, DoStmt, IfStmt, LabelStmt, SwitchCase>(statement);
    for (const Stmt* child : statement.children()) {
      const auto* whole = dyn_cast_or_null<Expr>(child);
      if (child && !whole) this->statement(*child);
      if (!whole) continue;
      const llvm::SaveAndRestore may_count(
          may_count_, is_evaluated_ && !has_statement_expression(*whole) &&
                          has_own_line(discards && !isa<ForStmt>(statement) ? *whole : statement, *whole));
      expression(whole, discards && whole != block_value_ && !whole->getType()->isBooleanType()
                            ? Use::Nothing
                            : Use::Object);
    }
  }

  bool is_wrapper(const Expr* operand) {
    operand = operand->IgnoreParens();
    if (const Expr* inner = under_free_cast(operand)) return is_wrapper(inner);
    return gives_wrapper(*operand);
  }

  bool gives_wrapper(const Expr& expression) {
    if (const auto* name = dyn_cast<DeclRefExpr>(&expression)) return retyped_.contains(variable_of(name));
    const auto* binary = dyn_cast<BinaryOperator>(&expression);
    return !isa<ArraySubscriptExpr>(expression) && !(binary && binary->isComparisonOp()) &&
           counts_itself(expression);
  }

  bool counts_itself(const Expr& expression) {
    if (const auto known = decided_.find(&expression); known != decided_.end()) return known->second;
    const bool counts = may_count_ && unit_.range_of(expression) &&
                        unit_.compilers_macro_at(expression.getExprLoc()).empty() &&
                        has_wrapper_operator(expression);
    return decided_[&expression] = counts;
  }

  bool has_wrapper_operator(const Expr& expression) {
    // The operands of a call are evaluated in another order than those of a built-in operator.
    const auto is_pure = [&] { return !expression.HasSideEffects(unit_.context); };
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression))
      return subscript->getBase() == subscript->getLHS() && is_wrapper(subscript->getBase()) &&
             is_plain_number(subscript->getIdx()) && is_pure();
    if (const auto* unary = dyn_cast<UnaryOperator>(&expression))
      return (unary->isIncrementDecrementOp() || unary->getOpcode() == UO_Minus ||
              unary->getOpcode() == UO_Not) &&
             is_wrapper(unary->getSubExpr());
    const auto* binary = dyn_cast<BinaryOperator>(&expression);
    if (!binary || (!op_of(binary->getOpcode()) && !binary->isAssignmentOp()) ||
        binary->getOpcode() == BO_Cmp)
      return false;
    const Expr *left = binary->getLHS(), *right = binary->getRHS();
    if (binary->isAssignmentOp())
      return is_wrapper(left) && is_plain_number(right) &&
             (!left->getType()->isPointerType() || binary->isCompoundAssignmentOp());
    return is_plain_number(left) && is_plain_number(right) && (is_wrapper(left) || is_wrapper(right)) &&
           is_pure();
  }

  void expression(const Expr* node, Use use) {
    if (!node || !visited_.insert(node).second) return;
    if (const auto* inner = dyn_cast<ParenExpr>(node)) return expression(inner->getSubExpr(), use);
    if (const Expr* inner = under_free_cast(node))
      return expression(inner, use == Use::Wrapper ? use : Use::Value);
    if (const auto* comma = dyn_cast<BinaryOperator>(node); comma && comma->isCommaOp()) {
      expression(comma->getLHS(), Use::Nothing);
      return expression(comma->getRHS(), use == Use::Nothing ? use : Use::Object);
    }
    if (const auto* block = dyn_cast<StmtExpr>(node)) {
      const llvm::SaveAndRestore value(block_value_, block->getSubStmt()->body_back());
      return statement(*block->getSubStmt());
    }

    const TokenRange range = unit_.range_of(*node);
    const bool is_name = isa<DeclRefExpr>(node), counts = counts_itself(*node);
    if (counts) result_.counted.insert(node);
    if (counts && isa<ArraySubscriptExpr>(node)) edits_.push_back({range, "", ".raw()"});
    if (gives_wrapper(*node) && use != Use::Wrapper && use != Use::Nothing) {
      const std::string member = use == Use::Value || node->isPRValue() ? ".value()" : ".raw()";
      edits_.push_back({range, is_name ? "" : "(", is_name ? member : ")" + member});
    }
    if (!isa<LambdaExpr>(node)) operands(*node, counts);
  }

  void operands(const Expr& node, bool takes_wrappers) {
    const auto* call = dyn_cast<CallExpr>(&node);
    const bool is_unevaluated =
        isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr, VAArgExpr, OffsetOfExpr, ConstantExpr>(
            node) ||
        (call && call->getDirectCallee() &&
         model_of(*call->getDirectCallee(), unit_).kind == Model::Kind::Unevaluated);
    const llvm::SaveAndRestore evaluated(is_evaluated_, is_evaluated_ && !is_unevaluated);
    const llvm::SaveAndRestore may_count(may_count_, may_count_ && is_evaluated_);
    for (const Stmt* child : node.children()) {
      const auto* operand = dyn_cast_or_null<Expr>(child);
      if (operand) expression(operand, takes_wrappers && is_wrapper(operand) ? Use::Wrapper : Use::Object);
    }
  }

  const FunctionDecl& function_;
  const Unit& unit_;
  const Patterns& patterns_;
  std::vector<Edit>& edits_;
  const Retyped retyped_;
  Wrapping result_;
  std::vector<TokenRange> lambdas_;
  llvm::DenseMap<const Expr*, bool> decided_;
  llvm::DenseSet<const Expr*> visited_;
  const Stmt* block_value_ = nullptr;  ///< The last statement of a `({ ... })`.
  bool may_count_ = false, is_evaluated_ = true;
};

}  // namespace

Wrapping wrap_locals(const FunctionDecl& function, const Unit& unit, const Patterns& patterns,
                     std::vector<Edit>& edits) {
  return Rewriter(function, unit, patterns, edits).run();
}

}  // namespace opcount
