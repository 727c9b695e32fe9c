#include "analyze/loop_headers.h"

#include "analyze/bumps.h"
#include "analyze/loop_role.h"
#include "analyze/types.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

namespace {

const Expr* uncopied(const Expr* init) {
  const auto* copy = dyn_cast<CXXConstructExpr>(init->IgnoreImplicit());
  return (copy && copy->getNumArgs() == 1 ? copy->getArg(0) : init)->IgnoreImplicit();
}

/// Of a comparison. Any other test has only a left side.
std::pair<const Expr*, const Expr*> sides_of(const Expr* condition, const Unit& unit) {
  if (!condition) return {};
  condition = condition->IgnoreImplicit()->IgnoreParens();
  if (const auto* test = dyn_cast<BinaryOperator>(condition); test && test->isComparisonOp())
    return {test->getLHS(), test->getRHS()};
  // From C++20 on, `!=` and `<` are written with other operators.
  const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(condition);
  const CXXOperatorCallExpr* call =
      as_iterator_operation(rewritten ? rewritten->getDecomposedForm().InnerBinOp : condition, unit);
  if (call && call->isComparisonOp()) return {call->getArg(0), call->getArg(1)};
  return {condition, nullptr};
}

}  // namespace

bool LoopHeaders::open(const Stmt& loop, bool is_inner) {
  if (!header_of(loop, unit_)) return false;
  const auto* range = dyn_cast<CXXForRangeStmt>(&loop);
  return range ? !callee_ && open_range(*range, is_inner) : open_counted(loop, is_inner);
}

void LoopHeaders::close(const Stmt& loop) {
  for (const Expr* step : steps_of(loop)) {
    set_course(stepped_by(*step), Course::Other);
    variables_.erase(stepped_by(*step));
  }
}

void LoopHeaders::set_course(const VarDecl* variable, Course course) {
  if (callee_)
    callee_->bindings[variable] = {Course::Other, course};
  else
    variables_[variable] = course;
}

bool LoopHeaders::open_counted(const Stmt& loop, bool is_inner) {
  const Expr* const condition = condition_of(loop);
  auto [left, right] = sides_of(condition, unit_);
  if (!left || !unit_.range_of(*condition)) return false;
  Steps steps;
  for (const Expr* step : steps_of(loop)) {
    const VarDecl* variable = stepped_by(*step);
    if (!variable || !unit_.range_of(*step) || !is_steady(*variable, loop, is_inner) ||
        !steps.emplace(variable, step).second)
      return false;
  }
  // No step may depend on a variable, and the test of an inner loop on no others.
  for (const auto& [variable, step] : steps) set_course(variable, Course::Other);
  if (!is_inner && !is_openmp_) {
    if (add_countdown(*left, loop)) left = right;
    add_bumps(loop, steps);
  }
  std::map<const VarDecl*, Course> courses;
  for (const auto& [variable, step] : steps) courses[variable] = course_of(*variable, *step, *condition);
  bool is_open = !steps.empty() && has_plain_init(loop, steps, is_inner);
  for (const auto& [variable, course] : courses) set_course(variable, is_inner ? Course::Constant : course);
  for (const Expr* side : {left, right})
    is_open &= !side || value(side) <= (is_inner ? Course::Constant : Course::Wrapping);
  for (const auto& [variable, course] : courses) {
    set_course(variable, course);
    is_open &= course != Course::Other;
  }
  if (!is_open) close(loop);
  return is_open;
}

void LoopHeaders::note_bump(const Expr& bump, const Stmt& loop, bool is_in_test) {
  const VarDecl& variable = *stepped_by(bump);
  variables_[&variable] = Course::Other;
  found_bumps_.push_back({unit_.range_of(bump), variable.getName().str(), is_in_test,
                          !header_of(loop, unit_).contains(unit_.token_at(variable.getLocation()))});
}

/// For the `n--` of `while (n--)`. Only the copy that counts the trips runs the test, so it has no course.
bool LoopHeaders::add_countdown(const Expr& side, const Stmt& loop) {
  const auto* unary = dyn_cast<UnaryOperator>(side.IgnoreParenImpCasts());
  const VarDecl* variable = unary && unary->isDecrementOp() ? variable_of(unary->getSubExpr()) : nullptr;
  if (!variable || !variable->getType()->isIntegerType() || !is_steady(*variable, loop, /*is_inner=*/false))
    return false;
  note_bump(*unary, loop, /*is_in_test=*/true);
  return true;
}

void LoopHeaders::add_bumps(const Stmt& loop, Steps& steps) {
  const Variables own = declared_in(body_of(loop));
  for (const Expr* bump : bumps_in(*body_of(loop))) {
    const VarDecl* variable = stepped_by(*bump);
    const QualType type = variable->getType();
    if (!is_own_and_unshared(*variable) || own.contains(variable) || variables_.contains(variable) ||
        !unit_.range_of(*bump) || type.isVolatileQualified() || type->isReferenceType() ||
        course_of(*variable, *bump, *condition_of(loop)) == Course::Other)
      continue;
    note_bump(*bump, loop, /*is_in_test=*/false);
    bumps_.insert(steps[variable] = bump);
  }
}

/// Whether only the header changes it.
bool LoopHeaders::is_steady(const VarDecl& variable, const Stmt& loop, bool is_inner) {
  const QualType type = variable.getType();
  if (!variable.hasLocalStorage() || type.isVolatileQualified() || type->isReferenceType() ||
      variables_.contains(&variable))
    return false;
  if (!is_inner) return !in_body_.assigned.contains(&variable) && !may_change_unseen(variable, type);
  // The branch in which a callee samples sees none of its declarations.
  const bool is_own =
      callee_ ? declared_in(&loop).contains(&variable) && !callee_->uses->escaped.contains(&variable)
              : is_own_and_unshared(variable);
  return is_own && !Uses(body_of(loop), unit_, accessors_).assigned.contains(&variable);
}

Course LoopHeaders::course_of(const VarDecl& variable, const Expr& step, const Expr& condition) {
  if (const CXXOperatorCallExpr* operation = as_iterator_operation(&step, unit_)) {
    const bool strides =
        operation->getOperator() == OO_PlusEqual || operation->getOperator() == OO_MinusEqual;
    const bool is_even =
        strides ? value(operation->getArg(1)) == Course::Constant : operation->getOperator() != OO_Equal;
    return is_even && variable_of(operation->getArg(0)) == &variable ? Course::Affine : Course::Other;
  }
  const auto* stride = dyn_cast<CompoundAssignOperator>(&step);
  const bool is_even =
      stride ? (stride->getOpcode() == BO_AddAssign || stride->getOpcode() == BO_SubAssign) &&
                   stride->getRHS()->getType()->isIntegerType() && value(stride->getRHS()) == Course::Constant
             : isa<UnaryOperator>(step);
  if (!is_even || variable_of(target_of(step)) != &variable) return Course::Other;

  const QualType type = variable.getType();
  const auto* test = dyn_cast<BinaryOperator>(condition.IgnoreImplicit()->IgnoreParens());
  // Counted up by one to a bound of its own type, even an unsigned variable cannot wrap.
  const bool is_bounded = !stride && cast<UnaryOperator>(step).isIncrementOp() && test &&
                          test->getOpcode() == BO_LT && variable_of(test->getLHS()) == &variable &&
                          unit_.context.hasSameUnqualifiedType(test->getLHS()->getType(), type);
  const bool is_narrowed =
      stride && !keeps_values(stride->getComputationResultType(), type) && size_of(type, unit_.context) != 8;
  if ((never_wraps(type) && !is_narrowed) || (is_bounded && type->isIntegerType())) return Course::Affine;
  return type->isIntegerType() && size_of(type, unit_.context) == 4 ? Course::Wrapping : Course::Other;
}

/// The copy runs it again, so it must do nothing but set variables of the loop's. An inner loop's must set
/// all.
bool LoopHeaders::has_plain_init(const Stmt& loop, const Steps& steps, bool is_inner) {
  const auto* counted = dyn_cast<ForStmt>(&loop);
  const Stmt* const init = counted ? counted->getInit() : nullptr;
  std::size_t unset = steps.size();
  const auto sets = [&](const VarDecl* variable, const Expr* start) {
    const llvm::SaveAndRestore before_loop(is_before_loop_, !is_inner);
    if (!variable || !start || value(start) > (is_inner ? Course::Constant : Course::Wrapping)) return false;
    if (steps.contains(variable))
      --unset;
    else if (is_inner && !callee_)
      locals_[variable] = Course::Constant;
    return true;
  };
  bool is_plain = true;
  if (const auto* declarations = dyn_cast_or_null<DeclStmt>(init)) {
    for (const Decl* declaration : declarations->decls()) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      is_plain &= variable && !variable->getType()->isReferenceType() && sets(variable, variable->getInit());
    }
  } else if (init) {
    Variables set;
    for (const Expr* part : operands_of_commas(*cast<Expr>(init))) {
      const auto* assignment = dyn_cast<BinaryOperator>(part);
      const VarDecl* variable =
          assignment && assignment->getOpcode() == BO_Assign ? variable_of(assignment->getLHS()) : nullptr;
      is_plain &=
          steps.contains(variable) && set.insert(variable).second && sets(variable, assignment->getRHS());
    }
  }
  return is_plain && (!is_inner || unset == 0);
}

bool LoopHeaders::open_range(const CXXForRangeStmt& loop, bool is_inner) {
  const VarDecl* variable = loop.getLoopVariable();
  const Expr* container = loop.getRangeInit();
  if (loop.getInit() || !loop.getBeginStmt() || !container->isLValue() || !variable->getInit() ||
      isa<DecompositionDecl>(variable) || !element_of(loop, unit_) || effects_.of(loop.getInc()).counts)
    return false;
  const auto* call =
      dyn_cast<CXXMemberCallExpr>(uncopied(cast<VarDecl>(loop.getBeginStmt()->getSingleDecl())->getInit()));
  const llvm::SaveAndRestore before_loop(is_before_loop_, !is_inner);
  const Course course = container->getType()->isConstantArrayType() ? address(container)
                        : call && is_member_of_row(call->getMethodDecl(), unit_)
                            ? row(container, *call->getMethodDecl())
                            : Course::Other;
  // The elements of a std::vector<bool> are no objects.
  const Expr* element = uncopied(variable->getInit());
  const bool is_fixed_in_size =
      container->getType()->isConstantArrayType() || (call && plain_name(*call->getRecordDecl()) == "array");
  if (course > (is_fixed_in_size ? Course::Affine : Course::Constant) || !element->isLValue() ||
      !isa<UnaryOperator, CXXOperatorCallExpr>(element))
    return false;
  if (variable->getType()->isReferenceType() && referent_of(variable->getInit(), unit_) == element)
    locals_[variable] = Course::Affine;
  return true;
}

}  // namespace opcount
