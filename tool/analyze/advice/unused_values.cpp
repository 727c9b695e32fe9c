#include "analyze/advice/advice.h"
#include "analyze/effects/library.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;

namespace {

struct Cost {
  std::uint64_t flops = 0, bytes = 0;
};

/// What evaluating `code` certainly costs, its callees included.
void add_cost(const Stmt* code, const Unit& unit, Cost& cost, unsigned depth = 0) {
  constexpr unsigned deepest_call = 4;
  if (!code || isa<LambdaExpr, UnaryExprOrTypeTraitExpr, AbstractConditionalOperator>(code)) return;
  if (const auto* block = dyn_cast<CompoundStmt>(code)) {
    for (const Stmt* each : block->body()) {
      if (!isa<Expr, DeclStmt, ReturnStmt>(each)) return;
      add_cost(each, unit, cost, depth);
    }
    return;
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(code)) {
    if (binary->isLogicalOp()) return add_cost(binary->getLHS(), unit, cost, depth);
    const bool is_flop =
        binary->getType()->isRealFloatingType() &&
        (binary->isAdditiveOp() || binary->isMultiplicativeOp() || binary->isCompoundAssignmentOp());
    if (is_flop && binary->isEvaluatable(unit.context)) return;
    cost.flops += is_flop;
  } else if (const auto* load = dyn_cast<CastExpr>(code); load && load->getCastKind() == CK_LValueToRValue) {
    if (isa<ArraySubscriptExpr, CXXOperatorCallExpr>(load->getSubExpr()->IgnoreParens()))
      cost.bytes += size_of(load->getType(), unit.context).value_or(0);
  } else if (const auto* call = dyn_cast<CallExpr>(code)) {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee && depth < deepest_call && unit.is_instrumented(*callee) && !model_of(*callee, unit))
      add_cost(callee->getBody(), unit, cost, depth + 1);
  }
  for (const Stmt* child : code->children()) add_cost(child, unit, cost, depth);
}

/// Follows the reads and writes of local variables in the order in which they are evaluated.
class UnusedValues {
 public:
  UnusedValues(const Unit& unit, EffectAnalysis& effects, std::vector<Advice>& found)
      : unit_(unit), effects_(effects), found_(found) {}

  void run(const Stmt& body) {
    walk(&body);
    for (const auto& [variable, local] : locals_) {
      if (local.escapes) continue;
      for (const Write& write : local.overwritten)
        advise(*variable, write, "is overwritten before it is used");
      if (local.last_read != 0) advise_unread_parts(*variable, local);
      // A later trip of a loop may read what an earlier one left.
      for (const Write& write : local.unread)
        if (!has_jumps_ && local.last_read < write.loop_start) advise(*variable, write, "is never used");
    }
  }

 private:
  struct Write {
    const Expr* value;
    unsigned stretch;
    unsigned loop_start;  ///< When the outermost loop began that holds the write but not the declaration.
  };
  struct Local {
    std::size_t loops = 0;  ///< How many lie around its declaration.
    unsigned last_read = 0;
    bool escapes = false;
    std::vector<Write> unread = {}, overwritten = {};
    std::vector<const Expr*> unread_parts = {};  ///< Of its list of initialisers; null once read.
  };

  void walk(const Stmt* code) {
    if (!code) return;
    ++clock_;
    if (const auto* declarations = dyn_cast<DeclStmt>(code)) {
      for (const Decl* each : declarations->decls())
        if (const auto* variable = dyn_cast<VarDecl>(each)) declare(*variable);
    } else if (const auto* load = dyn_cast<CastExpr>(code);
               load && load->getCastKind() == CK_LValueToRValue && local_named(load->getSubExpr())) {
      read(*local_named(load->getSubExpr()));
    } else if (load && load->getCastKind() == CK_LValueToRValue &&
               read_part(*load->getSubExpr()->IgnoreParens())) {
      return;
    } else if (const auto* name = dyn_cast<DeclRefExpr>(code)) {
      if (Local* local = local_named(name)) local->escapes = true;
    } else if (const auto* assignment = dyn_cast<BinaryOperator>(code);
               assignment && assignment->isAssignmentOp() && local_named(assignment->getLHS())) {
      walk(assignment->getRHS());
      Local& local = *local_named(assignment->getLHS());
      if (assignment->isCompoundAssignmentOp() || !statements_.contains(code))
        read(local);
      else
        write(local, *assignment->getRHS());
    } else if (isa<LambdaExpr, OMPExecutableDirective>(code)) {
      run_elsewhere(*code);
    } else {
      walk_parts(*code);
    }
  }

  void walk_parts(const Stmt& code) {
    const auto* binary = dyn_cast<BinaryOperator>(&code);
    const bool is_loop = isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(code);
    const bool branches = is_loop || isa<IfStmt, SwitchStmt, AbstractConditionalOperator, CXXTryStmt>(code) ||
                          (binary && binary->isLogicalOp());
    has_jumps_ |= isa<GotoStmt, IndirectGotoStmt>(code);
    if (is_loop) loop_starts_.push_back(clock_);
    // A variable that a `for` declares lives through all its trips.
    if (const auto* loop = dyn_cast<ForStmt>(&code)) headers_.insert(loop->getInit());
    for (const Stmt* child : code.children()) {
      stretch_ += branches;
      if (!isa<Expr, ReturnStmt>(code) && (!branches || is_branch_body(code, child)))
        statements_.insert(child);
      const bool is_header = headers_.erase(child);
      if (is_header) loop_starts_.pop_back();
      walk(child);
      if (is_header) loop_starts_.push_back(++clock_);
    }
    if (is_loop) loop_starts_.pop_back();
    // A call may throw to a handler that reads the variable.
    stretch_ += branches || isa<BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt, ReturnStmt>(code) ||
                (isa<CallExpr, CXXThrowExpr>(code) && effects_.own(code).leaves);
  }

  static bool is_branch_body(const Stmt& code, const Stmt* child) {
    const auto* branch = dyn_cast<IfStmt>(&code);
    return branch && (child == branch->getThen() || child == branch->getElse());
  }

  /// Code that runs at another time, or in other threads, may use any variable that it names.
  void run_elsewhere(const Stmt& code) {
    const auto* directive = dyn_cast<OMPExecutableDirective>(&code);
    const auto escape = [&](const Stmt& node) {
      if (Local* local = local_named(dyn_cast<DeclRefExpr>(&node))) local->escapes = true;
    };
    for_each_node(&code, /*into_lambdas=*/true, escape);
    if (!directive) return;
    for (const OMPClause* clause : directive->clauses())
      for (const Stmt* part : clause->children()) for_each_node(part, /*into_lambdas=*/true, escape);
    walk(statement_under(*directive));
  }

  void declare(const VarDecl& variable) {
    walk(variable.getInit());
    const QualType type = variable.getType();
    if (!variable.hasLocalStorage() || type->isReferenceType() || type.isVolatileQualified() ||
        !type.isTriviallyCopyableType(unit_.context) || variable.hasAttrs() || variable.isImplicit() ||
        !variable.getIdentifier() || variable.isConstexpr())
      return;
    Local& local = locals_[&variable] = {.loops = loop_starts_.size()};
    if (const auto* list = dyn_cast_or_null<InitListExpr>(variable.getInit()))
      local.unread_parts.assign(list->inits().begin(), list->inits().end());
    if (variable.getInit()) write(local, *variable.getInit());
  }

  Local* local_named(const Expr* expression) {
    const auto* name = dyn_cast_or_null<DeclRefExpr>(expression ? expression->IgnoreParens() : nullptr);
    const auto found = name ? locals_.find(dyn_cast<VarDecl>(name->getDecl())) : locals_.end();
    return found == locals_.end() ? nullptr : &found->second;
  }

  void read(Local& local) {
    local.last_read = ++clock_;
    local.unread.clear();
    local.unread_parts.clear();
  }

  /// `d.x` or `d[2]`, where `d` is a local.
  bool read_part(const Expr& part) {
    const auto* member = dyn_cast<MemberExpr>(&part);
    const auto* subscript = dyn_cast<ArraySubscriptExpr>(&part);
    const Expr* whole = member      ? member->getBase()
                        : subscript ? subscript->getBase()->IgnoreImpCasts()
                                    : nullptr;
    Local* local = local_named(whole);
    if (!local || whole->getType()->isPointerType()) return false;
    std::optional<std::uint64_t> index;
    if (const auto* field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr) {
      // Bases, a union's members and unnamed bit-fields would shift the initialisers.
      const RecordDecl& record = *field->getParent();
      const auto* derived = dyn_cast<CXXRecordDecl>(&record);
      if (!record.isUnion() && (!derived || derived->getNumBases() == 0) &&
          llvm::none_of(record.fields(), [](const FieldDecl* each) { return each->isBitField(); }))
        index = field->getFieldIndex();
    } else if (const auto* number = subscript
                                        ? dyn_cast<IntegerLiteral>(subscript->getIdx()->IgnoreParenImpCasts())
                                        : nullptr) {
      index = number->getValue().getLimitedValue();
    }
    if (!index) return false;
    std::vector<const Expr*> parts = std::move(local->unread_parts);
    if (*index < parts.size()) parts[*index] = nullptr;
    read(*local);
    local->unread_parts = std::move(parts);
    return true;
  }

  void advise_unread_parts(const VarDecl& variable, const Local& local) {
    for (const Expr* part : local.unread_parts)
      if (part) advise(variable, {part, 0, 0}, "is never used");
  }

  void write(Local& local, const Expr& value) {
    if (!local.unread.empty() && local.unread.back().stretch == stretch_) {
      local.overwritten.push_back(local.unread.back());
      local.unread.pop_back();
    }
    local.unread.push_back(
        {&value, stretch_, local.loops < loop_starts_.size() ? loop_starts_[local.loops] : ++clock_});
  }

  void advise(const VarDecl& variable, const Write& write, const char* fate) {
    Cost cost;
    add_cost(write.value, unit_, cost);
    const Effects effects = cost.flops + cost.bytes == 0 ? Effects{} : effects_.of(write.value);
    const unsigned token = unit_.range_of(*write.value).first;
    if (cost.flops + cost.bytes == 0 || effects.unknown || !effects.stores.empty() || token == none) return;
    found_.push_back({token, "unused_value",
                      "`" + variable.getName().str() + "` gets " + quoted(*write.value, unit_) + ", which " +
                          fate + "; if a later term was meant to use it, that term is wrong",
                      none, cost.flops, cost.bytes});
  }

  const Unit& unit_;
  EffectAnalysis& effects_;
  std::vector<Advice>& found_;
  llvm::DenseMap<const VarDecl*, Local> locals_;
  llvm::DenseSet<const Stmt*> statements_, headers_;  ///< The value of a statement is not used.
  std::vector<unsigned> loop_starts_;
  unsigned clock_ = 0;
  unsigned stretch_ = 0;  ///< Changes wherever control may turn away.
  bool has_jumps_ = false;
};

}  // namespace

void find_unused_values(const Stmt& body, const Unit& unit, EffectAnalysis& effects,
                        std::vector<Advice>& found) {
  UnusedValues(unit, effects, found).run(body);
}

}  // namespace opcount
