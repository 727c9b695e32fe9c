// A Clang type -> the type under which its operations are counted.
#pragma once
#include <cstdint>
#include <optional>

#include "parse/clang.h"
#include "table/quantity.h"

namespace opcount {

struct Shape {
  Type type{};
  unsigned lanes = 1;  ///< Two for a complex number.
  bool is_complex = false;
};

/// Of a scalar, pointer, complex or vector type; nothing for any other.
std::optional<Shape> shape_of(clang::QualType type, const clang::ASTContext& context);

/// The type of the parts of a `std::complex` or a `_Complex`, or null.
clang::QualType complex_part(clang::QualType type);

/// Nothing for a type whose size is not a constant.
std::optional<std::uint64_t> size_of(clang::QualType type, const clang::ASTContext& context);

/// A built-in array or a `std::array`.
bool is_array(clang::QualType type);

/// Whether an argument of this type hands over numbers other than characters: by a pointer, or in an
/// iterator or a container.
bool carries_numbers(clang::QualType type, const clang::ASTContext& context);

/// Whether a typedef or a vector type gives it an alignment or an aliasing that a template would forget.
bool has_fragile_attributes(clang::QualType type);

}  // namespace opcount
