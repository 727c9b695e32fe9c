#include "tests/random/value.h"

#include <algorithm>
#include <cmath>

namespace opcount::test {
namespace {

constexpr TypeTraits type_traits[] = {
    {"signed char", "int8", 1, true}, {"unsigned char", "int8", 1, false},
    {"short", "int16", 2, true},      {"unsigned short", "int16", 2, false},
    {"int", "int32", 4, true},        {"unsigned", "int32", 4, false},
    {"long", "int64", 8, true},       {"unsigned long", "int64", 8, false},
    {"float", "fp32", 4, true},       {"double", "fp64", 8, true},
    {"void*", "ptr", 8, false},       {"struct Cell", "record", 24, false},
};

constexpr Operator operators[] = {
    {"*", "mult", 13, Family::Arithmetic},   {"/", "div", 13, Family::Arithmetic},
    {"%", "rem", 13, Family::Arithmetic},    {"+", "add", 12, Family::Arithmetic},
    {"-", "sub", 12, Family::Arithmetic},    {"<<", "bit_lsh", 11, Family::Shift},
    {">>", "bit_rsh", 11, Family::Shift},    {"<", "lt", 9, Family::Comparison},
    {"<=", "le", 9, Family::Comparison},     {">", "gt", 9, Family::Comparison},
    {">=", "ge", 9, Family::Comparison},     {"==", "eq", 8, Family::Comparison},
    {"!=", "ne", 8, Family::Comparison},     {"&", "bit_and", 7, Family::Arithmetic},
    {"^", "bit_xor", 6, Family::Arithmetic}, {"|", "bit_or", 5, Family::Arithmetic},
};

int bits_of(Type type) { return 8 * traits(type).size; }

__int128 wrapped(__int128 whole, Type type) {
  const __int128 modulus = __int128{1} << bits_of(type);
  whole &= modulus - 1;
  return traits(type).is_signed && whole >= modulus / 2 ? whole - modulus : whole;
}

Value integer_result(__int128 whole, Type type) {
  if (traits(type).is_signed && wrapped(whole, type) != whole) throw Rejected("signed overflow");
  return {type, wrapped(whole, type)};
}

// A double has over twice a float's digits, so rounding twice gives what float arithmetic gives.
Value floating_result(double real, Type type) {
  if (std::isnan(real) || std::abs(real) > 1e30) throw Rejected("floating overflow");
  return {type, 0, type == Type::Float ? static_cast<float>(real) : real};
}

template <class Number>
bool compare(std::string_view op, Number left, Number right) {
  if (op == "!=") return left != right;
  if (left == right) return op.ends_with('=');
  return op.starts_with(left < right ? '<' : '>');
}

double floating_arithmetic(char op, double left, double right) {
  switch (op) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    default: return left / right;
  }
}

__int128 integer_arithmetic(char op, __int128 left, __int128 right) {
  switch (op) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return static_cast<__int128>(static_cast<unsigned __int128>(left) * right);
    case '&': return left & right;
    case '|': return left | right;
    case '^': return left ^ right;
    default:
      if (right == 0 || right == -1) throw Rejected("a divisor that can trap");
      return op == '/' ? left / right : left % right;
  }
}

Value shifted(std::string_view op, const Value& left, __int128 distance) {
  if (distance < 0 || distance >= bits_of(left.type)) throw Rejected("shift past the width");
  if (op == ">>") return {left.type, left.whole >> distance};
  if (left.whole < 0) throw Rejected("left shift of a negative number");
  return integer_result(left.whole << distance, left.type);
}

}  // namespace

const TypeTraits& traits(Type type) { return type_traits[static_cast<int>(type)]; }

Type promoted(Type type) { return std::max(type, Type::Int); }

Type common_type(Type left, Type right) { return promoted(std::max(left, right)); }

const Operator& binary_operator(std::string_view spelling) {
  const auto* found = std::ranges::find(operators, spelling, &Operator::spelling);
  if (found == std::end(operators)) throw std::logic_error("no operator " + std::string(spelling));
  return *found;
}

Type operation_type(const Operator& op, Type left, Type right) {
  return op.family == Family::Shift ? promoted(left) : common_type(left, right);
}

Value converted(const Value& value, Type type) {
  if (value.type == type) return value;
  if (is_floating(value.type)) {
    if (is_floating(type)) return floating_result(value.real, type);
    const auto whole = static_cast<__int128>(value.real);
    if (wrapped(whole, type) != whole) throw Rejected("conversion out of range");
    return {type, whole};
  }
  if (type == Type::Float) return {type, 0, static_cast<float>(value.whole)};
  if (type == Type::Double) return {type, 0, static_cast<double>(value.whole)};
  return {type, wrapped(value.whole, type)};
}

Value negated(const Value& value) {
  if (is_floating(value.type)) return {value.type, 0, -value.real};
  return integer_result(-value.whole, promoted(value.type));
}

Value applied(const Operator& op, const Value& left, const Value& right) {
  const Type type = operation_type(op, left.type, right.type);
  const Value a = converted(left, type);
  if (op.family == Family::Shift) return shifted(op.spelling, a, right.whole);
  const Value b = converted(right, type);
  if (op.family == Family::Comparison) {
    return {Type::Int, is_floating(type) ? compare(op.spelling, a.real, b.real)
                                         : compare(op.spelling, a.whole, b.whole)};
  }
  if (is_floating(type)) return floating_result(floating_arithmetic(op.spelling[0], a.real, b.real), type);
  return integer_result(integer_arithmetic(op.spelling[0], a.whole, b.whole), type);
}

}  // namespace opcount::test
