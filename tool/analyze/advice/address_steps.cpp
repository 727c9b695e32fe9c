#include "analyze/advice/address_steps.h"

#include "analyze/effects/loop_parts.h"
#include "analyze/types.h"
#include "llvm/Support/SaveAndRestore.h"
#include "plan/token_text.h"

namespace opcount {

using namespace clang;
using StepKind = AddressStep::Kind;

namespace {

/// The expression that a function returns, if it does nothing else but declare locals and assert.
const Expr* result_of(const CallExpr& call, const Unit& unit) {
  const FunctionDecl* callee = call.getDirectCallee();
  const auto* body =
      callee && unit.is_instrumented(*callee) ? dyn_cast_or_null<CompoundStmt>(callee->getBody()) : nullptr;
  const auto* exit = body && !body->body_empty() ? dyn_cast<ReturnStmt>(body->body_back()) : nullptr;
  const auto is_plain = [](const Stmt* each) {
    return isa<DeclStmt, NullStmt, Expr>(each) && !target_of(*each);
  };
  return exit && llvm::all_of(llvm::drop_end(body->body()), is_plain) ? exit->getRetValue() : nullptr;
}

bool is_standard_subscript(const Expr& expression) {
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&expression);
  return call && call->getOperator() == OO_Subscript && call->getDirectCallee() &&
         is_standard(*call->getDirectCallee()) &&
         !plain_name(*cast<CXXMethodDecl>(call->getDirectCallee())->getParent()).contains("map");
}

class Stepper {
 public:
  Stepper(const Stmt& loop, ArrayRef<const Stmt*> nest, const Unit& unit)
      : unit_(unit), variable_(variable_of_loop(loop)), first_token_(unit.token_at(loop.getBeginLoc())) {
    for_each_node(&loop, false, [&](const Stmt& node) {
      if (const auto* declarations = dyn_cast<DeclStmt>(&node))
        for (const Decl* each : declarations->decls())
          if (const auto* variable = dyn_cast<VarDecl>(each); variable && variable->getInit())
            define(variable, variable->getInit());
      const auto* assignment = dyn_cast<BinaryOperator>(&node);
      if (const VarDecl* changed = variable_of(target_of(node)))
        define(changed, assignment && assignment->getOpcode() == BO_Assign ? assignment->getRHS() : nullptr);
    });
    for (const Stmt* each : nest) still_.insert(variable_of_loop(*each));
    for (const Expr* step : steps_of(loop))
      if (variable_ && first_changed(step) == variable_) own_step_ = amount_of(*step);
  }

  AddressStep address(const Expr* written) {
    const Expr& object = *written->IgnoreParenImpCasts();
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&object))
      return change(subscript->getBase()) + change(subscript->getIdx()) * size_of_element(object);
    if (const auto* unary = dyn_cast<UnaryOperator>(&object); unary && unary->getOpcode() == UO_Deref)
      return change(unary->getSubExpr());
    if (const auto* member = dyn_cast<MemberExpr>(&object))
      return member->isArrow() ? change(member->getBase()) : address(member->getBase());
    if (is_standard_subscript(object)) {
      const auto& call = cast<CXXOperatorCallExpr>(object);
      const AddressStep whole = address(call.getArg(0));
      return (is_array(call.getArg(0)->getType()) ? whole : loaded(whole, true)) +
             change(call.getArg(1)) * size_of_element(object);
    }
    if (const auto* call = dyn_cast<CallExpr>(&object)) return inside(*call, &Stepper::address);
    const VarDecl* variable = variable_of(&object);
    return variable && variable->getType()->isReferenceType() ? defined(*variable, &Stepper::address)
                                                              : AddressStep();
  }

 private:
  using Question = AddressStep (Stepper::*)(const Expr*);
  struct Frame {
    const CallExpr* call;
    const Frame* caller;
  };

  void define(const VarDecl* variable, const Expr* value) {
    if (const auto [entry, is_new] = definitions_.try_emplace(variable, value); !is_new)
      entry->second = nullptr;
  }

  AddressStep amount_of(const Expr& step) {
    if (const auto* unary = dyn_cast<UnaryOperator>(&step); unary && variable_->getType()->isIntegerType())
      return AddressStep::of(unary->isIncrementOp() ? 1 : -1);
    const auto* binary = dyn_cast<BinaryOperator>(&step);
    if (!binary || !variable_->getType()->isIntegerType() ||
        (binary->getOpcode() != BO_AddAssign && binary->getOpcode() != BO_SubAssign))
      return {StepKind::Irregular};
    return value(binary->getRHS()) * AddressStep::of(binary->getOpcode() == BO_AddAssign ? 1 : -1);
  }

  /// Of an integer or a pointer.
  AddressStep change(const Expr* written) {
    const Expr& expression = *written->IgnoreParenCasts();
    if (expression.getType()->isArrayType()) return address(&expression);
    if (const VarDecl* variable = variable_of(&expression))
      return variable == variable_       ? own_step_
             : still_.contains(variable) ? AddressStep()
                                         : defined(*variable, &Stepper::change);
    if (const auto* unary = dyn_cast<UnaryOperator>(&expression)) {
      if (unary->getOpcode() == UO_AddrOf) return address(unary->getSubExpr());
      if (unary->getOpcode() == UO_Minus) return change(unary->getSubExpr()) * AddressStep::of(-1);
    }
    if (const auto* binary = dyn_cast<BinaryOperator>(&expression);
        binary && (binary->isAdditiveOp() || binary->getOpcode() == BO_Mul)) {
      const auto scaled = [&](const Expr* side) {
        const bool is_offset = binary->getType()->isPointerType() && side->getType()->isIntegerType();
        return is_offset ? change(side) * size_of_type(binary->getType()->getPointeeType()) : change(side);
      };
      const AddressStep left = scaled(binary->getLHS()), right = scaled(binary->getRHS());
      if (binary->isAdditiveOp())
        return left + right * AddressStep::of(binary->getOpcode() == BO_Add ? 1 : -1);
      if (left.number() == 0 && right.number() == 0) return {};
      return left.number() == 0    ? value(binary->getLHS()) * right
             : right.number() == 0 ? left * value(binary->getRHS())
                                   : AddressStep{StepKind::Irregular};
    }
    if (const auto* call = dyn_cast<CallExpr>(&expression); call && !is_standard_subscript(*call))
      return inside(*call, &Stepper::change);
    if (is_element(expression, unit_) || isa<MemberExpr>(expression))
      return loaded(address(&expression), expression.getType()->isPointerType());
    return of_operands(expression);
  }

  AddressStep of_operands(const Expr& expression) {
    const auto stands_still = [&](const Stmt* child) {
      const auto* operand = dyn_cast_or_null<Expr>(child);
      return !operand || change(operand).number() == 0;
    };
    return isa<UnaryExprOrTypeTraitExpr>(expression) || llvm::all_of(expression.children(), stands_still)
               ? AddressStep()
               : AddressStep{StepKind::Irregular};
  }

  static AddressStep loaded(const AddressStep& from, bool is_pointer) {
    if (from.number() == 0) return {};
    return {is_pointer && from.kind != StepKind::Irregular ? StepKind::OtherRow : StepKind::Irregular};
  }

  /// Of an integer that is the same on each trip.
  AddressStep value(const Expr* written) {
    const Expr& expression = *written->IgnoreParenImpCasts();
    if (Expr::EvalResult result;
        !expression.isValueDependent() && expression.EvaluateAsInt(result, unit_.context))
      return AddressStep::of(result.Val.getInt().extOrTrunc(64).getExtValue());
    if (const auto* binary = dyn_cast<BinaryOperator>(&expression)) {
      if (binary->getOpcode() == BO_Mul) return value(binary->getLHS()) * value(binary->getRHS());
      if (binary->isAdditiveOp())
        return value(binary->getLHS()) +
               value(binary->getRHS()) * AddressStep::of(binary->getOpcode() == BO_Add ? 1 : -1);
    }
    if (const auto* conversion = dyn_cast<ExplicitCastExpr>(&expression))
      return value(conversion->getSubExpr());
    const VarDecl* variable = variable_of(&expression);
    if (variable && !still_.contains(variable) && (frame_ || definitions_.contains(variable))) {
      const AddressStep known = defined(*variable, &Stepper::value, {StepKind::Hidden});
      return known.kind == StepKind::Terms ? known : AddressStep{StepKind::Hidden};
    }
    return expression.getType()->isIntegerType() && can_be_read_before_loop(expression)
               ? written_as(token_text(unit_.source, unit_.range_of(expression)))
               : AddressStep{StepKind::Hidden};
  }

  static AddressStep written_as(std::string text) { return {StepKind::Terms, {{1, {std::move(text)}}}}; }

  /// A variable, or a member of one. A pointer might be null where the loop has no trip.
  bool can_be_read_before_loop(const Expr& expression) const {
    const TokenRange range = unit_.range_of(expression);
    if (frame_ || !range || expression.getType().isVolatileQualified()) return false;
    if (const auto* member = dyn_cast<MemberExpr>(&expression)) {
      const Expr& whole = *member->getBase()->IgnoreParenImpCasts();
      return isa<CXXThisExpr>(whole) || (!member->isArrow() && can_be_read_before_loop(whole));
    }
    const VarDecl* variable = isa<DeclRefExpr>(expression) ? variable_of(&expression) : nullptr;
    return variable && !definitions_.contains(variable) && variable->getTLSKind() == VarDecl::TLS_None &&
           unit_.token_at(variable->getLocation()) < first_token_;
  }

  AddressStep size_of_type(QualType type) const {
    const std::optional<std::uint64_t> size = size_of(type, unit_.context);
    return size ? AddressStep::of(static_cast<std::int64_t>(*size)) : AddressStep{StepKind::Hidden};
  }

  /// A row of a variable-length array has its size only as the program runs.
  AddressStep size_of_element(const Expr& element) const {
    if (!element.getType()->isVariablyModifiedType()) return size_of_type(element.getType());
    std::string stars;
    const Expr* base = &element;
    for (; isa<ArraySubscriptExpr>(base) && base->getType()->isArrayType(); stars += '*')
      base = cast<ArraySubscriptExpr>(base)->getBase()->IgnoreParenImpCasts();
    return can_be_read_before_loop(*base)
               ? written_as("sizeof(" + stars + token_text(unit_.source, unit_.range_of(*base)) + ")")
               : AddressStep{StepKind::Hidden};
  }

  /// Asks of what gives the variable its value: an argument, or its one assignment in the loop.
  AddressStep defined(const VarDecl& variable, Question question, const AddressStep& otherwise = {}) {
    constexpr unsigned deepest = 8, most_looks = 256;
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    if (depth_ > deepest || ++looks_ > most_looks) return {StepKind::Irregular};
    if (const auto* parameter = dyn_cast<ParmVarDecl>(&variable); parameter && frame_) {
      const CallExpr& call = *frame_->call;
      const auto* method = dyn_cast<CXXMethodDecl>(call.getDirectCallee());
      const unsigned at = parameter->getFunctionScopeIndex() + (isa<CXXOperatorCallExpr>(call) && method &&
                                                                !method->isExplicitObjectMemberFunction());
      const llvm::SaveAndRestore outside(frame_, frame_->caller);
      const bool is_own =
          declaresSameEntity(dyn_cast<FunctionDecl>(parameter->getDeclContext()), call.getDirectCallee());
      if (is_own)
        return at < call.getNumArgs() ? (this->*question)(call.getArg(at)) : AddressStep{StepKind::Irregular};
    }
    if (const auto found = definitions_.find(&variable); found != definitions_.end())
      return found->second ? (this->*question)(found->second) : AddressStep{StepKind::Irregular};
    const bool is_callees = frame_ && variable.hasLocalStorage() && !isa<ParmVarDecl>(variable) &&
                            variable.getInit() &&
                            declaresSameEntity(dyn_cast<FunctionDecl>(variable.getDeclContext()),
                                               frame_->call->getDirectCallee());
    return is_callees ? (this->*question)(variable.getInit()) : otherwise;
  }

  AddressStep inside(const CallExpr& call, Question question) {
    constexpr unsigned deepest = 8;
    const Expr* result = depth_ < deepest ? result_of(call, unit_) : nullptr;
    if (!result) return of_operands(call);
    const auto* member_call = dyn_cast<CXXMemberCallExpr>(&call);
    const Expr* object = member_call                      ? member_call->getImplicitObjectArgument()
                         : isa<CXXOperatorCallExpr>(call) ? call.getArg(0)
                                                          : nullptr;
    if (object && (object->getType()->isPointerType() ? change(object) : address(object)).number() != 0)
      return {StepKind::Irregular};
    const Frame callee{&call, frame_};
    const llvm::SaveAndRestore entered(frame_, &callee);
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    return (this->*question)(result);
  }

  const Unit& unit_;
  const VarDecl* const variable_;
  const unsigned first_token_;
  AddressStep own_step_{StepKind::Irregular};
  llvm::DenseSet<const VarDecl*> still_;
  /// Null for a variable that the loop changes in other ways.
  llvm::DenseMap<const VarDecl*, const Expr*> definitions_;
  const Frame* frame_ = nullptr;
  unsigned depth_ = 0, looks_ = 0;
};

}  // namespace

std::optional<std::int64_t> AddressStep::number() const {
  if (kind != StepKind::Terms || terms.size() > 1 || (!terms.empty() && !terms.front().second.empty()))
    return std::nullopt;
  return terms.empty() ? 0 : terms.front().first;
}

AddressStep AddressStep::operator+(const AddressStep& other) const {
  if (kind != StepKind::Terms || other.kind != StepKind::Terms) return {std::max(kind, other.kind)};
  AddressStep sum = *this;
  for (const auto& [number, factors] : other.terms) {
    const auto alike = std::ranges::find(sum.terms, factors, &Terms::value_type::second);
    if (alike == sum.terms.end())
      sum.terms.emplace_back(number, factors);
    else if (__builtin_add_overflow(alike->first, number, &alike->first))
      return {StepKind::Irregular};
  }
  std::erase_if(sum.terms, [](const auto& term) { return term.first == 0; });
  return sum;
}

AddressStep AddressStep::operator*(const AddressStep& other) const {
  constexpr std::size_t most_terms = 16;
  if (number() == 0 || other.number() == 0) return {};
  if (kind != StepKind::Terms || other.kind != StepKind::Terms) return {std::max(kind, other.kind)};
  AddressStep product;
  for (const auto& [number, factors] : terms) {
    for (auto term : other.terms) {
      if (__builtin_mul_overflow(term.first, number, &term.first)) return {StepKind::Irregular};
      llvm::append_range(term.second, factors);
      product = product + AddressStep{StepKind::Terms, {term}};
    }
  }
  return product.terms.size() > most_terms ? AddressStep{StepKind::Hidden} : product;
}

bool is_element(const Expr& expression, const Unit& unit) {
  const Expr* object = expression.IgnoreParenImpCasts();
  // Accessors that call each other in a circle have no end.
  constexpr unsigned deepest = 8;
  for (unsigned depth = 0; object && depth < deepest; ++depth) {
    const auto* member = dyn_cast<MemberExpr>(object);
    const auto* unary = dyn_cast<UnaryOperator>(object);
    if (isa<ArraySubscriptExpr>(object) || is_standard_subscript(*object) || (member && member->isArrow()) ||
        (unary && unary->getOpcode() == UO_Deref))
      return true;
    const auto* call = dyn_cast<CallExpr>(object);
    object = member ? member->getBase() : call ? result_of(*call, unit) : nullptr;
    if (object) object = object->IgnoreParenImpCasts();
  }
  return false;
}

std::vector<AddressStep> steps_of(ArrayRef<const Expr*> elements, const Stmt& loop,
                                  ArrayRef<const Stmt*> nest, const Unit& unit) {
  const Stepper stepper(loop, nest, unit);
  std::vector<AddressStep> steps;
  for (const Expr* element : elements) steps.push_back(Stepper(stepper).address(element));
  return steps;
}

}  // namespace opcount
