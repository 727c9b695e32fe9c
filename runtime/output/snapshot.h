// The counts so far, by file and line rather than by unit and counter.
#pragma once
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "counters/process.h"

namespace opcount::runtime {

using Counts = std::map<Quantity, std::uint64_t>;

/// Hits by line and reason.
using Uncounted = std::map<std::pair<Line, std::string>, std::uint64_t>;

struct Snapshot {
  struct Array {
    Owner::Kind kind;
    Line line;
    std::string name;
    auto operator<=>(const Array&) const = default;
  };
  struct KernelSummary {
    const Kernel* figures;
    Counts counts;
    Uncounted uncounted;
    std::map<Line, FootprintSize> lines;
    std::map<Array, FootprintSize> arrays;
    std::set<std::string> notes;
  };
  struct Loop {
    bool steps = false;
    std::uint64_t entries = 0, trips = 0, launches = 0;
  };

  bool footprints = false;
  Counts totals;
  std::map<Line, Counts> lines;
  std::map<std::pair<Line, std::string>, Counts> functions;
  std::map<std::string, KernelSummary> kernels;
  std::map<Line, Loop> loops;
  std::map<Line, Requests> allocations;
  Uncounted uncounted;
  std::set<std::string> warnings;
};

/// Of what the threads have handed over. Needs the process lock, and points into the process's kernels.
Snapshot take_snapshot(Process& all);

}  // namespace opcount::runtime
