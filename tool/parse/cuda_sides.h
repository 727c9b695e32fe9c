// Gives host and device code each their own `__CUDA_ARCH__` in one pass of a C++ compiler. A body that
// depends on it is written twice, and the side that is running picks its copy.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "parse/cuda_syntax.h"

namespace opcount {

/// What the files of a unit have shown of the macros that differ between the sides.
struct SideMacros {
  Names dependent = {"__CUDA_ARCH__"};  ///< Directly, or through what they expand to.
  /// Conditionals that define macros: their directives, which device code repeats, and the macros.
  struct Conditional {
    std::string key, directives;
    Names defined;
    bool operator==(const Conditional&) const = default;
  };
  std::vector<Conditional> conditionals;

  bool operator==(const SideMacros&) const = default;
};

/// Adds to `macros`, and to `warnings` what cannot be had both ways.
std::vector<RawFile::TextSpan> split_by_side(const RawFile& file, const std::string& path, SideMacros& macros,
                                             std::vector<std::string>& warnings);

}  // namespace opcount
