// What a generated program must print and count.
#pragma once
#include <cstdint>
#include <map>
#include <string>

namespace opcount::test {

/// Counts by flattened key: "hits", "fp64.add", "flops", "reps", "by_rep.read". Absent means zero.
using Figures = std::map<std::string, std::uint64_t>;

struct Prediction {
  std::string output;
  Figures totals;
  std::map<int, Figures> lines;
  std::map<std::string, Figures> kernels;
};

}  // namespace opcount::test
