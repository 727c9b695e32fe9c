#include "analyze/sweeps.h"

#include "analyze/courses.h"
#include "analyze/loop_role.h"
#include "analyze/types.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

namespace {

class Finder : Courses {
 public:
  using Courses::Courses;

  std::optional<Sweeps> run() && {
    if (!variable_ || !loop_.getCond() || loop_.getConditionVariable() || !has_plain_header() ||
        has_few_trips())
      return std::nullopt;
    collect(loop_.getCond(), found_.in_condition, Course::Constant);
    const auto* block = dyn_cast<CompoundStmt>(loop_.getBody());
    const Stmt* const single = loop_.getBody();
    for (const Stmt* statement :
         block ? ArrayRef<const Stmt*>(block->body_begin(), block->size()) : ArrayRef(single))
      if (!add_statement(*statement)) break;
    found_.calls_accessors = has_met_accessor_;
    return std::move(found_);
  }

 private:
  bool has_plain_header() {
    const QualType type = variable_->getType();
    const bool is_steady = variable_->hasLocalStorage() && !type.isVolatileQualified() &&
                           !type->isReferenceType() && !in_body_.assigned.contains(variable_) &&
                           !may_change_unseen(*variable_, type);
    const auto* test = dyn_cast<BinaryOperator>(loop_.getCond()->IgnoreParens());
    if (!is_steady || !test || !test->isComparisonOp() || !loop_.getInc()) return false;

    const Expr* step = loop_.getInc()->IgnoreParens();
    if (variable_of(target_of(*step)) != variable_) return false;
    const auto* stride = dyn_cast<BinaryOperator>(step);
    if (stride &&
        ((stride->getOpcode() != BO_AddAssign && stride->getOpcode() != BO_SubAssign) ||
         !stride->getRHS()->getType()->isIntegerType() || value(stride->getRHS()) != Course::Constant))
      return false;
    // Counted up by one to a bound of its own type, even an unsigned variable cannot wrap.
    const bool is_bounded = !stride && cast<UnaryOperator>(step)->isIncrementOp() &&
                            test->getOpcode() == BO_LT && variable_of(test->getLHS()) == variable_ &&
                            unit_.context.hasSameUnqualifiedType(test->getLHS()->getType(), type);
    const auto* compound = dyn_cast<CompoundAssignOperator>(step);
    if (compound && !keeps_values(compound->getComputationResultType(), type) &&
        size_of(type, unit_.context) != 8)
      return false;
    return (never_wraps(type) || is_bounded) && has_plain_init() &&
           std::max(value(test->getLHS()), value(test->getRHS())) != Course::Other;
  }

  /// A loop over a vector's components costs less with its probes inside.
  bool has_few_trips() const {
    constexpr unsigned few = 4;
    const auto* test = cast<BinaryOperator>(loop_.getCond()->IgnoreParens());
    const std::optional<llvm::APSInt> bound = test->getRHS()->getIntegerConstantExpr(unit_.context);
    return test->getOpcode() == BO_LT && bound && bound->isStrictlyPositive() && *bound <= few;
  }

  /// The copy runs it again, so it must do nothing but set variables of the loop's.
  bool has_plain_init() {
    const Stmt* init = loop_.getInit();
    const auto is_pure = [&](const Expr* start) {
      const llvm::SaveAndRestore before_loop(is_before_loop_, true);
      return start && value(start) != Course::Other;
    };
    if (const auto* declarations = dyn_cast_or_null<DeclStmt>(init)) {
      return llvm::all_of(declarations->decls(), [&](const Decl* declaration) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        return variable && variable->getType()->isScalarType() && is_pure(variable->getInit());
      });
    }
    const auto* assignment = dyn_cast_or_null<BinaryOperator>(init);
    return !init || (assignment && assignment->getOpcode() == BO_Assign &&
                     variable_of(assignment->getLHS()) == variable_ && is_pure(assignment->getRHS()));
  }

  /// False once a later statement may not run on every trip.
  bool add_statement(const Stmt& statement) {
    if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) add_locals(*declarations);
    if (isa<Expr, DeclStmt>(statement)) collect(&statement, found_.in_body, Course::Affine);
    if (const auto* branch = dyn_cast<IfStmt>(&statement);
        branch && !branch->isConstexpr() && !branch->getInit())
      collect(branch->getCond(), found_.in_body, Course::Affine);
    bool goes_on = true;
    for_each_node(&statement, false, [&](const Stmt& node) { goes_on &= !isa<ContinueStmt>(node); });
    return goes_on;
  }

  void add_locals(const DeclStmt& declarations) {
    Local entry{Course::Constant, unit_.statement_range(declarations), {}};
    used_.clear();
    llvm::SmallVector<const VarDecl*> added;
    for (const Decl* declaration : declarations.decls()) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      const Expr* init = variable && variable->hasLocalStorage() && !isa<DecompositionDecl>(variable)
                             ? variable->getInit()
                             : nullptr;
      entry.course = !init                                    ? Course::Other
                     : variable->getType()->isReferenceType() ? address(init)
                                                              : value(init);
      // The copy repeats the whole declaration, so each of its variables must be harmless.
      if (entry.course == Course::Other || !entry.declaration) {
        for (const VarDecl* earlier : added) locals_.erase(earlier);
        return;
      }
      locals_[variable] = entry;
      added.push_back(variable);
    }
    for (const VarDecl* variable : added) locals_[variable].needs = used_;
  }

  void need(const VarDecl* variable) {
    if (!found_.locals.insert(locals_[variable].declaration).second) return;
    for (const VarDecl* other : locals_[variable].needs) need(other);
  }

  /// The lvalues that `code` evaluates whenever it runs.
  void collect(const Stmt* code, std::set<TokenRange>& ranges, Course limit) {
    if (!code ||
        isa<LambdaExpr, StmtExpr, UnaryExprOrTypeTraitExpr, BinaryConditionalOperator, CXXDefaultArgExpr>(
            code))
      return;
    if (const auto* declarations = dyn_cast<DeclStmt>(code)) {
      const auto* first = dyn_cast<VarDecl>(*declarations->decl_begin());
      if (!first || !first->hasLocalStorage()) return;
    }
    if (const auto* object = dyn_cast<Expr>(code); object && object->isLValue() && !isa<CastExpr>(object)) {
      used_.clear();
      if (address(object) <= limit) {
        ranges.insert(unit_.range_of(*object));
        if (!isa<DeclRefExpr>(object) || variable_of(object)->getType()->isReferenceType())
          for (const VarDecl* variable : used_) need(variable);
      }
    }
    const llvm::SaveAndRestore outermost(is_in_call_, is_in_call_ || add_call(*code, limit));
    const auto* binary = dyn_cast<BinaryOperator>(code);
    if (binary && binary->isLogicalOp()) return collect(binary->getLHS(), ranges, limit);
    if (const auto* choice = dyn_cast<ConditionalOperator>(code))
      return collect(choice->getCond(), ranges, limit);
    for (const Stmt* child : code->children()) collect(child, ranges, limit);
  }

  /// True for a call to an accessor whose own accesses can be marked before the loop.
  bool add_call(const Stmt& code, Course limit) {
    used_.clear();
    const Call call = isa<CallExpr>(code) ? accessor_call(cast<CallExpr>(code)) : Call{};
    const TokenRange range = unit_.range_of(code);
    // A conversion operator is called without being written.
    if (call.reads > limit || !call.has_accesses || !range ||
        isa<CXXConversionDecl>(cast<CallExpr>(code).getCalleeDecl()) ||
        cast<CallExpr>(code).getDirectCallee()->getOverloadedOperator() == OO_Arrow)
      return false;
    (limit == Course::Constant ? found_.calls_in_condition : found_.calls_in_body).insert(range);
    for (const VarDecl* variable : used_) need(variable);
    return true;
  }

  bool is_in_call_ = false;
  Sweeps found_;
};

}  // namespace

std::optional<Sweeps> find_sweeps(const ForStmt& loop, const FunctionDecl& function, const Unit& unit,
                                  EffectAnalysis& effects) {
  if (unit.source.has_conditional(unit.statement_range(loop))) return std::nullopt;
  // A copy before the loop would not see the names that the body declares for itself.
  bool declares_names = false;
  for_each_node(loop.getBody(), false, [&](const Stmt& node) {
    if (const auto* declarations = dyn_cast<DeclStmt>(&node))
      declares_names |= llvm::any_of(declarations->decls(),
                                     [](const Decl* each) { return !isa<VarDecl, StaticAssertDecl>(each); });
  });
  return declares_names ? std::nullopt : Finder(loop, function, unit, effects).run();
}

}  // namespace opcount
