// The counters and the footprint on one GPU. It must be the current device for every call.
#pragma once
#include <map>

#include "gpu/hooks.h"
#include "gpu/readings.h"

namespace opcount::runtime {

struct CudaError {
  int code;
};

/// Each unit, with the CUDA runtime that knows its variables.
using GpuUnits = std::map<__opcount_gpu_unit*, const cuda_api*>;

/// Members throw CudaError, and have finished their work on `stream` when they return.
class Device {
 public:
  /// Makes room for a footprint of `chunks`, or as much of that as there is memory for.
  void prepare(const cuda_api& api, const GpuUnits& units, std::size_t chunks, void* stream);
  /// Adds what has been counted to `readings`, and starts from zero.
  void drain(const cuda_api& api, void* stream, Readings& readings);
  void forget(__opcount_gpu_unit* unit) { variables_.erase(unit); }

 private:
  struct Variables {
    void *bank = nullptr, *footprint = nullptr;
  };

  void meet(const cuda_api& api, __opcount_gpu_unit& unit, const cuda_api& own, void* stream);
  void grow(const cuda_api& api, std::size_t slots, void* stream);
  void drain_footprint(const cuda_api& api, void* stream, Readings& readings);

  std::map<__opcount_gpu_unit*, Variables> variables_;
  __opcount_gpu_footprint footprint_{};
  std::size_t wanted_slots_ = 0;
};

}  // namespace opcount::runtime
