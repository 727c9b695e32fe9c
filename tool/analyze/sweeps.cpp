#include "analyze/sweeps.h"

#include "analyze/loop_role.h"
#include "analyze/types.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

namespace {

/// How a value, or an address, goes with the loop's variable. Neither of the first two has side effects.
enum class Course { Constant, Affine, Other };

using Variables = llvm::SmallPtrSet<const VarDecl*, 8>;

/// The variable of which `expression` names the whole or a `.` member.
const VarDecl* root_variable(const Expr* expression) {
  if (!expression) return nullptr;
  expression = expression->IgnoreParenImpCasts();
  const auto* member = dyn_cast<MemberExpr>(expression);
  return member && !member->isArrow() ? root_variable(member->getBase()) : variable_of(expression);
}

struct Uses {
  Variables assigned;
  Variables escaped;  ///< Used other than by reading or assigning them by name.

  explicit Uses(const Stmt* code) {
    llvm::DenseMap<const VarDecl*, int> other_uses;
    for_each_node(code, true, [&](const Stmt& node) {
      const auto* cast = dyn_cast<ImplicitCastExpr>(&node);
      if (const auto* name = dyn_cast<DeclRefExpr>(&node)) ++other_uses[variable_of(name)];
      if (cast && cast->getCastKind() == CK_LValueToRValue) --other_uses[root_variable(cast->getSubExpr())];
      if (const VarDecl* target = root_variable(target_of(node))) {
        assigned.insert(target);
        --other_uses[target];
      }
    });
    for (const auto& [variable, count] : other_uses)
      if (variable && count > 0) escaped.insert(variable);
  }
};

/// std::vector, std::array and std::span keep their elements in a row.
bool is_member_of_row(const FunctionDecl* callee, const Unit& unit) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
  return method && is_standard(*method) && !unit.is_instrumented(*method) &&
         llvm::is_contained({"vector", "array", "span"}, plain_name(*method->getParent()));
}

class Finder {
 public:
  Finder(const ForStmt& loop, const FunctionDecl& function, const Unit& unit, EffectAnalysis& effects)
      : loop_(loop),
        function_(function),
        unit_(unit),
        variable_(variable_of_loop(loop)),
        in_body_(loop.getBody()),
        in_function_(function.getBody()),
        stores_(effects.of(loop.getBody()).stores) {
    for (const VarDecl* assigned : in_body_.assigned)
      if (in_function_.escaped.contains(assigned)) stores_ |= TypeSet::of(assigned->getType(), unit.context);
    for_each_node(loop.getBody(), false, [&](const Stmt& node) {
      if (const auto* declarations = dyn_cast<DeclStmt>(&node))
        for (const Decl* declaration : declarations->decls()) declared_inside_.insert(declaration);
    });
  }

  std::optional<Sweeps> run() && {
    if (!variable_ || !loop_.getCond() || loop_.getConditionVariable() || !has_plain_header())
      return std::nullopt;
    collect(loop_.getCond(), found_.in_condition, Course::Constant);
    const auto* block = dyn_cast<CompoundStmt>(loop_.getBody());
    const Stmt* const single = loop_.getBody();
    for (const Stmt* statement :
         block ? ArrayRef<const Stmt*>(block->body_begin(), block->size()) : ArrayRef(single))
      if (!add_statement(*statement)) break;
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

  /// Signed overflow is undefined, and 64-bit arithmetic wraps as addresses do.
  bool never_wraps(QualType type) const {
    if (type->isPointerType()) return true;
    if (!type->isIntegerType()) return false;
    const std::uint64_t size = *size_of(type, unit_.context);
    return size == 8 || (size == 4 && type->isSignedIntegerType() &&
                         !unit_.context.getLangOpts().isSignedOverflowDefined());
  }

  bool keeps_values(QualType from, QualType to) const {
    if (!from->isIntegerType() || !to->isIntegerType()) return from->isPointerType() && to->isPointerType();
    const std::uint64_t from_size = *size_of(from, unit_.context), to_size = *size_of(to, unit_.context);
    return to_size == 8 ? from_size <= 8
                        : from_size == to_size && from->isSignedIntegerType() == to->isSignedIntegerType();
  }

  bool may_change_unseen(const VarDecl& variable, QualType type) const {
    if (variable.getType().isConstQualified() && variable.getType()->isScalarType()) return false;
    const bool is_own =
        variable.hasLocalStorage() && variable.getParentFunctionOrMethod() &&
        Decl::castFromDeclContext(variable.getDeclContext())->getNonClosureContext() == &function_;
    return in_body_.escaped.contains(&variable) && variable.getType()->isScalarType()
               ? true
               : (!is_own || in_function_.escaped.contains(&variable)) &&
                     stores_.meets(TypeSet::of(type, unit_.context));
  }

  /// Of the value in an lvalue.
  Course contents(const Expr* object) {
    object = object->IgnoreParens();
    const QualType type = object->getType();
    if (type.isVolatileQualified() || type->isAtomicType() || !type->isScalarType()) return Course::Other;
    if (is_before_loop_) return address(object) == Course::Other ? Course::Other : Course::Constant;
    const VarDecl* variable = root_variable(object);
    if (variable == variable_) return Course::Affine;
    if (variable && !variable->getType()->isReferenceType()) {
      if (in_body_.assigned.contains(variable) || variable->getTLSKind() != VarDecl::TLS_None)
        return Course::Other;
      if (declared_inside_.contains(variable))
        return in_body_.escaped.contains(variable) && !type.isConstQualified() ? Course::Other
                                                                               : local(variable);
      const bool has_reference_member =
          isa<MemberExpr>(object) && cast<MemberExpr>(object)->getMemberDecl()->getType()->isReferenceType();
      if (!has_reference_member) return may_change_unseen(*variable, type) ? Course::Other : Course::Constant;
    }
    return address(object) == Course::Constant && !stores_.meets(TypeSet::of(type, unit_.context))
               ? Course::Constant
               : Course::Other;
  }

  Course local(const VarDecl* variable) {
    const auto found = locals_.find(variable);
    if (found == locals_.end()) return Course::Other;
    used_.push_back(variable);
    return found->second.course;
  }

  Course value(const Expr* expression) {
    expression = expression->IgnoreParens();
    if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, CXXThisExpr, SizeOfPackExpr>(expression))
      return Course::Constant;
    if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(expression))
      return size->getTypeOfArgument()->isVariablyModifiedType() ? Course::Other : Course::Constant;
    if (isa<ConstantExpr, SubstNonTypeTemplateParmExpr>(expression)) return Course::Constant;
    if (const auto* name = dyn_cast<DeclRefExpr>(expression))
      return isa<EnumConstantDecl>(name->getDecl()) ? Course::Constant : Course::Other;
    if (const auto* conversion = dyn_cast<CastExpr>(expression)) return converted(*conversion);
    if (const auto* call = dyn_cast<CXXMemberCallExpr>(expression)) {
      const bool is_query = is_member_of_row(call->getMethodDecl(), unit_) &&
                            llvm::is_contained({"size", "data"}, plain_name(*call->getMethodDecl()));
      return is_query ? row(call->getImplicitObjectArgument(), *call->getMethodDecl()) : Course::Other;
    }
    if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
      if (unary->getOpcode() == UO_AddrOf) return address(unary->getSubExpr());
      const bool is_sign = unary->getOpcode() == UO_Minus || unary->getOpcode() == UO_Plus;
      return is_sign ? arithmetic(value(unary->getSubExpr()), unary->getType()) : Course::Other;
    }
    const auto* binary = dyn_cast<BinaryOperator>(expression);
    if (!binary || binary->isAssignmentOp() || binary->isLogicalOp() || binary->isCommaOp() ||
        binary->isPtrMemOp())
      return Course::Other;
    const Course left = value(binary->getLHS()), right = value(binary->getRHS());
    const bool is_linear = binary->isAdditiveOp() ||
                           (binary->getOpcode() == BO_Mul && std::min(left, right) == Course::Constant);
    const Course course = std::max(left, right);
    return course == Course::Affine && !is_linear ? Course::Other : arithmetic(course, binary->getType());
  }

  Course arithmetic(Course course, QualType type) const {
    return course == Course::Affine && !never_wraps(type) ? Course::Other : course;
  }

  Course converted(const CastExpr& conversion) {
    const Expr* operand = conversion.getSubExpr();
    switch (conversion.getCastKind()) {
      case CK_LValueToRValue: return contents(operand);
      case CK_ArrayToPointerDecay: return address(operand);
      case CK_NoOp:
      case CK_BitCast:
      case CK_UncheckedDerivedToBase: return operand->isPRValue() ? value(operand) : Course::Other;
      case CK_IntegralCast: {
        const Course course = value(operand);
        return course == Course::Affine && !keeps_values(operand->getType(), conversion.getType())
                   ? Course::Other
                   : course;
      }
      default: return Course::Other;
    }
  }

  /// Of a container's size, and of where its elements are.
  Course row(const Expr* container, const CXXMethodDecl& member) {
    const Course course = container->getType()->isPointerType() ? value(container) : address(container);
    if (plain_name(*member.getParent()) == "array" || (is_before_loop_ && course != Course::Other))
      return course;
    // No member that resizes it can run without storing a pointer.
    const bool may_move = stores_.meets(TypeSet::of(unit_.context.VoidPtrTy, unit_.context));
    return course == Course::Constant && !may_move ? course : Course::Other;
  }

  Course address(const Expr* object) {
    object = object->IgnoreParens();
    if (const auto* conversion = dyn_cast<ImplicitCastExpr>(object)) {
      const bool stays =
          conversion->getCastKind() == CK_NoOp || conversion->getCastKind() == CK_UncheckedDerivedToBase;
      return stays ? address(conversion->getSubExpr()) : Course::Other;
    }
    if (const auto* name = dyn_cast<DeclRefExpr>(object)) {
      const auto* variable = dyn_cast<VarDecl>(name->getDecl());
      if (!variable || variable->getTLSKind() != VarDecl::TLS_None) return Course::Other;
      if (!declared_inside_.contains(variable)) return Course::Constant;
      return variable->getType()->isReferenceType() ? local(variable) : Course::Other;
    }
    if (const auto* member = dyn_cast<MemberExpr>(object)) {
      const Course base = member->isArrow() ? value(member->getBase()) : address(member->getBase());
      const bool is_inside =
          isa<FieldDecl>(member->getMemberDecl()) && !member->getMemberDecl()->getType()->isReferenceType();
      return is_inside || (base == Course::Constant &&
                           !stores_.meets(TypeSet::of(unit_.context.VoidPtrTy, unit_.context)))
                 ? base
                 : Course::Other;
    }
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(object))
      return subscript->getBase()->getType()->isPointerType()
                 ? std::max(value(subscript->getBase()), value(subscript->getIdx()))
                 : Course::Other;
    if (const auto* unary = dyn_cast<UnaryOperator>(object))
      return unary->getOpcode() == UO_Deref ? value(unary->getSubExpr()) : Course::Other;
    const auto* call = dyn_cast<CXXOperatorCallExpr>(object);
    if (!call || call->getOperator() != OO_Subscript || !call->isLValue() ||
        !is_member_of_row(call->getDirectCallee(), unit_))
      return Course::Other;
    return std::max(row(call->getArg(0), *cast<CXXMethodDecl>(call->getDirectCallee())),
                    value(call->getArg(1)));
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
    const auto* binary = dyn_cast<BinaryOperator>(code);
    if (binary && binary->isLogicalOp()) return collect(binary->getLHS(), ranges, limit);
    if (const auto* choice = dyn_cast<ConditionalOperator>(code))
      return collect(choice->getCond(), ranges, limit);
    for (const Stmt* child : code->children()) collect(child, ranges, limit);
  }

  struct Local {
    Course course;
    TokenRange declaration;
    std::vector<const VarDecl*> needs;
  };

  const ForStmt& loop_;
  const FunctionDecl& function_;
  const Unit& unit_;
  const VarDecl* const variable_;
  const Uses in_body_, in_function_;
  TypeSet stores_;
  llvm::SmallPtrSet<const Decl*, 8> declared_inside_;
  std::map<const VarDecl*, Local> locals_;
  std::vector<const VarDecl*> used_;
  bool is_before_loop_ = false;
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
