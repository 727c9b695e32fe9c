#include "analyze/loop_headers.h"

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

}  // namespace

bool LoopHeaders::open(const Stmt& loop, bool is_inner) {
  if (!header_of(loop, unit_)) return false;
  const auto* counted = dyn_cast<ForStmt>(&loop);
  return counted ? open_counted(*counted, is_inner) : open_range(cast<CXXForRangeStmt>(loop), is_inner);
}

bool LoopHeaders::open_counted(const ForStmt& loop, bool is_inner) {
  const VarDecl* variable = variable_of_loop(loop);
  const auto* test = dyn_cast_or_null<BinaryOperator>(
      loop.getCond() ? loop.getCond()->IgnoreImplicit()->IgnoreParens() : nullptr);
  if (!variable || !test || !test->isComparisonOp() || !loop.getInc() || loop.getConditionVariable() ||
      variables_.contains(variable) || !unit_.range_of(*test) || !unit_.range_of(*loop.getInc()))
    return false;
  const QualType type = variable->getType();
  const bool may_change = is_inner
                              ? in_function_.escaped.contains(variable) ||
                                    Uses(loop.getBody(), unit_, accessors_).assigned.contains(variable)
                              : in_body_.assigned.contains(variable) || may_change_unseen(*variable, type);
  if (!variable->hasLocalStorage() || type.isVolatileQualified() || type->isReferenceType() || may_change ||
      !has_plain_init(loop, *variable, is_inner))
    return false;

  const Course course = course_of_variable(loop, *variable);
  // The test of an inner loop may vary with nothing but its own variable.
  variables_[variable] = is_inner ? Course::Constant : course;
  const Course tested = std::max(value(test->getLHS()), value(test->getRHS()));
  variables_[variable] = course;
  if (course != Course::Other && tested <= (is_inner ? Course::Constant : Course::Wrapping)) return true;
  variables_.erase(variable);
  return false;
}

Course LoopHeaders::course_of_variable(const ForStmt& loop, const VarDecl& variable) {
  const Expr* step = loop.getInc()->IgnoreParens();
  if (variable_of(target_of(*step)) != &variable) return Course::Other;
  variables_[&variable] = Course::Other;
  const auto* stride = dyn_cast<CompoundAssignOperator>(step);
  const bool is_even =
      stride ? (stride->getOpcode() == BO_AddAssign || stride->getOpcode() == BO_SubAssign) &&
                   stride->getRHS()->getType()->isIntegerType() && value(stride->getRHS()) == Course::Constant
             : isa<UnaryOperator>(step);
  if (!is_even) return Course::Other;

  const QualType type = variable.getType();
  const auto* test = cast<BinaryOperator>(loop.getCond()->IgnoreImplicit()->IgnoreParens());
  // Counted up by one to a bound of its own type, even an unsigned variable cannot wrap.
  const bool is_bounded = !stride && cast<UnaryOperator>(step)->isIncrementOp() &&
                          test->getOpcode() == BO_LT && variable_of(test->getLHS()) == &variable &&
                          unit_.context.hasSameUnqualifiedType(test->getLHS()->getType(), type);
  const bool is_narrowed =
      stride && !keeps_values(stride->getComputationResultType(), type) && size_of(type, unit_.context) != 8;
  if ((never_wraps(type) && !is_narrowed) || (is_bounded && type->isIntegerType())) return Course::Affine;
  return type->isIntegerType() && size_of(type, unit_.context) == 4 ? Course::Wrapping : Course::Other;
}

/// The copy runs it again, so it must do nothing but set variables of the loop's.
bool LoopHeaders::has_plain_init(const ForStmt& loop, const VarDecl& variable, bool is_inner) {
  const auto is_pure = [&](const Expr* start) {
    const llvm::SaveAndRestore before_loop(is_before_loop_, !is_inner);
    return start && value(start) <= (is_inner ? Course::Constant : Course::Wrapping);
  };
  if (const auto* declarations = dyn_cast_or_null<DeclStmt>(loop.getInit())) {
    const bool sets_variable = llvm::is_contained(declarations->decls(), &variable);
    return (sets_variable || !is_inner) && llvm::all_of(declarations->decls(), [&](const Decl* declaration) {
             const auto* declared = dyn_cast<VarDecl>(declaration);
             if (!declared || !declared->getType()->isScalarType() || !is_pure(declared->getInit()))
               return false;
             if (is_inner && declared != &variable) locals_[declared] = Course::Constant;
             return true;
           });
  }
  const auto* assignment = dyn_cast_or_null<BinaryOperator>(loop.getInit());
  if (!assignment) return !loop.getInit() && !is_inner;
  return assignment->getOpcode() == BO_Assign && variable_of(assignment->getLHS()) == &variable &&
         is_pure(assignment->getRHS());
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
