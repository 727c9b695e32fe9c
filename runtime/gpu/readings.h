// What was read from the GPUs after a launch -> the calling thread's counts, reps and footprints.
#pragma once
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "opcount/cuda/device_abi.h"
#include "shadow/footprint.h"

namespace opcount::runtime {

struct Readings {
  struct OfUnit {
    __opcount_gpu_unit* unit;
    std::vector<std::uint64_t> counters;
    std::vector<__opcount_gpu_record> kernels;
  };

  std::vector<OfUnit> units;  ///< Those that ran.
  Footprint bytes;
  std::chrono::nanoseconds elapsed{};  ///< From the launch to its end.
  bool bytes_are_missing = false;
};

/// `threads` are those of a single launch, and count if its kernel is not instrumented.
void add_readings(Readings readings, std::uint64_t threads);

void add_warning(const std::string& text);

}  // namespace opcount::runtime
