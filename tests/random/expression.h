// Expressions, each built with its text and its behaviour side by side. The counting rules live here.
#pragma once
#include "tests/random/machine.h"

namespace opcount::test {

// Binary operators' precedences lie between those of `&&` and of a unary operator.
namespace precedence {
constexpr int comma = 0, assignment = 1, conditional = 2, logical_or = 3, logical_and = 4, unary = 15,
              primary = 16;
}

struct Expression {
  std::string text;
  int precedence = precedence::primary;
  Type type = Type::Int;
  Behaviour<Value> evaluate;
  bool is_constant = false;

  /// The text, in parentheses if it binds less tightly than `needed`.
  std::string operand(int needed) const { return precedence < needed ? "(" + text + ")" : text; }
};

/// An lvalue.
struct Place {
  std::string text;
  int precedence = precedence::primary;
  Type type = Type::Int;
  Behaviour<Address> locate;
  bool is_access = false;
};

struct Member {
  const char* name;
  Type type;
  int offset;
};

/// The members of the one struct, Type::Record. It ends in padding.
constexpr Member record_members[] = {
    {"mass", Type::Double, 0}, {"heat", Type::Float, 8}, {"tag", Type::Int, 12}, {"age", Type::Short, 16}};

Expression literal(int whole);
Expression literal(const std::string& text, const Value& value);

/// The same behaviour under other text, as a macro's use has.
Expression spelled(const std::string& text, Expression expression);
/// Operations belong to `line`, unless a part has been given a line of its own.
Expression on_line(int line, Expression expression);

Expression implicitly(Type type, const Expression& operand);
Expression cast(const std::string& spelling, Type type, const Expression& operand);
Expression unary(char op, const Expression& operand);
Expression binary(const Expression& left, std::string_view spelling, const Expression& right);
Expression logical(const Expression& left, std::string_view spelling, const Expression& right);
Expression conditional(const Expression& condition, const Expression& yes, const Expression& no);
Expression comma(const Expression& left, const Expression& right);

Place named(const std::string& name, Type type, Address address);
Place referent(const std::string& name, Type type, Address reference);
Place dereference(const Expression& pointer, Type type);
Place subscript(const Expression& pointer, const Expression& index, Type type);
Place member(const Place& record, const Member& field);
Place arrow(const Expression& pointer, const Member& field);

Expression array_name(const std::string& name, Address address);
Expression address_of(const Place& place);
/// `spelling` is "+" or "-".
Expression offset(const Expression& pointer, std::string_view spelling, const Expression& index, int size);
Expression row(const Expression& matrix, const Expression& index, int row_size);

Expression read(const Place& place);
Expression assign(const Place& place, const Expression& value);
/// The `name = value` of a declaration.
Expression initialise(const Place& place, const Expression& value);
Expression compound_assign(const Place& place, std::string_view spelling, const Expression& value);
/// `pointer += step`, for a pointer named directly.
Expression advance(const Place& pointer, int step, int size);
Expression copy_record(const Place& to, const Place& from);

enum class Step { PreIncrement, PreDecrement, PostIncrement, PostDecrement };
/// `stride` is the element's size where the place holds a pointer.
Expression step(const Place& place, Step kind, int stride = 1);

}  // namespace opcount::test
