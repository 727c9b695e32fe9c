// A GPU launch among the calling thread's frames, wherever its kernel runs.
#pragma once
#include <chrono>
#include <cstdint>

#include "scopes/frames.h"

namespace opcount::runtime {

/// While it lives, it is a launch of the reps that are open. Its members enter the runtime themselves.
class GpuLaunch {
 public:
  GpuLaunch();
  ~GpuLaunch();
  GpuLaunch(const GpuLaunch&) = delete;
  GpuLaunch& operator=(const GpuLaunch&) = delete;

  /// Begins a rep of the unit's kernel, with one launch.
  void name(__opcount_unit* code, unsigned kernel, const GpuShape& shape);
  void add_threads(std::uint64_t threads);
  /// For a launch that ran before this was made.
  void took(std::chrono::nanoseconds time);

 private:
  std::size_t depth_;  ///< How many frames the thread had before.
};

}  // namespace opcount::runtime
