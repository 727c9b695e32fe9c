// What can be counted on a line.
#pragma once
#include <array>
#include <cstdint>
#include <string_view>

#include "opcount/vocabulary.h"

namespace opcount {

#define OPCOUNT_IDENTIFIER(identifier, name) identifier,
#define OPCOUNT_NAME(identifier, name) std::string_view(name),
enum class Type : unsigned { __OPCOUNT_TYPES(OPCOUNT_IDENTIFIER) };
enum class Op : unsigned { __OPCOUNT_OPS(OPCOUNT_IDENTIFIER) };
inline constexpr std::array type_names = {__OPCOUNT_TYPES(OPCOUNT_NAME)};
inline constexpr std::array op_names = {__OPCOUNT_OPS(OPCOUNT_NAME)};
#undef OPCOUNT_IDENTIFIER
#undef OPCOUNT_NAME

constexpr std::string_view name_of(Type type) { return type_names[static_cast<unsigned>(type)]; }
constexpr std::string_view name_of(Op op) { return op_names[static_cast<unsigned>(op)]; }
constexpr bool is_floating(Type type) { return type >= Type::Fp16 && type <= Type::Fp128; }

/// One of the named values, or an operation on a type.
enum class Quantity : unsigned { Hits, Calls, BytesLoaded, BytesStored, Barriers };

/// Decimal, so that a unit's table can be read by eye: 8002 is type 7, operation 2.
inline constexpr unsigned quantities_per_type = 1000;

constexpr Quantity operation(Type type, Op op) {
  return Quantity{(static_cast<unsigned>(type) + 1) * quantities_per_type + static_cast<unsigned>(op)};
}
constexpr bool is_operation(Quantity quantity) {
  return static_cast<unsigned>(quantity) >= quantities_per_type;
}
constexpr Type type_of(Quantity quantity) {
  return Type{static_cast<unsigned>(quantity) / quantities_per_type - 1};
}
constexpr Op op_of(Quantity quantity) { return Op{static_cast<unsigned>(quantity) % quantities_per_type}; }

constexpr std::uint64_t flops_in(Quantity quantity) {
  if (!is_operation(quantity) || !is_floating(type_of(quantity))) return 0;
  const Op op = op_of(quantity);
  if (op == Op::Fma) return 2;
  return op == Op::Add || op == Op::Sub || op == Op::Mult || op == Op::Div ? 1 : 0;
}

}  // namespace opcount
