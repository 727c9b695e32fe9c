// C's arithmetic on tagged values, with undefined behaviour detected rather than performed.
#pragma once
#include <stdexcept>
#include <string>
#include <string_view>

namespace opcount::test {

/// The code under evaluation is undefined or runs too long, and the generator must draw again.
struct Rejected : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Arithmetic types are in the order in which the usual conversions prefer them.
enum class Type {
  Char,
  UnsignedChar,
  Short,
  UnsignedShort,
  Int,
  Unsigned,
  Long,
  UnsignedLong,
  Float,
  Double,
  Pointer,
  Record
};

struct TypeTraits {
  const char* spelling;
  const char* counted_as;
  int size;
  bool is_signed;
};

const TypeTraits& traits(Type type);
inline bool is_floating(Type type) { return type == Type::Float || type == Type::Double; }
Type promoted(Type type);
Type common_type(Type left, Type right);

struct Value {
  Type type = Type::Int;
  __int128 whole = 0;  ///< An integer or an address.
  double real = 0;

  bool is_true() const { return whole != 0 || real != 0; }
};

enum class Family { Arithmetic, Shift, Comparison };

struct Operator {
  std::string_view spelling;
  const char* counted_as;
  int precedence;
  Family family;
};

const Operator& binary_operator(std::string_view spelling);

/// The type that `op` is performed in.
Type operation_type(const Operator& op, Type left, Type right);

// These throw Rejected where the result would be undefined, infinite or not a number.
Value converted(const Value& value, Type type);
Value negated(const Value& value);
Value applied(const Operator& op, const Value& left, const Value& right);

}  // namespace opcount::test
