// The launches on one GPU that have yet to be read. Each is followed on its stream by a kernel that moves the
// counters into the host's memory, so nothing has to wait for it.
#pragma once
#include <list>
#include <set>
#include <thread>

#include "gpu/flags.h"

namespace opcount::runtime {

/// Members throw CudaError. Those that take a stream need this to be the current device.
class Device {
 public:
  /// CUDA loads a kernel when it is first used. Left to the launch, that would be part of the kernel's time.
  void load(const cuda_api& api, const void* kernel);
  /// Around a launch. `known_bytes` are those of the allocations that the hooks have seen.
  void begin_launch(const cuda_api& api, const GpuUnits& units, std::size_t known_bytes, void* stream);
  void end_launch(const cuda_api& api, void* stream, std::uint64_t threads);

  /// The readings of the launches that have ended. Launches that may have overlapped have one between them,
  /// which comes when all have ended.
  std::vector<Readings> take_finished(const cuda_api& api);
  /// Waits for the latest launch, which must be the only one.
  Readings take_latest(const cuda_api& api, void* stream);
  bool is_idle() const { return flights_.empty(); }
  /// Whether a launch must wait until another has ended.
  bool is_full() const { return !flights_.empty() && idle_trays_.empty(); }

  void forget(__opcount_gpu_unit* unit) { is_stale_ |= variables_.erase(unit) != 0; }
  /// After an error.
  void abandon_launches() { idle_trays_.splice(idle_trays_.end(), flights_), is_stale_ = true; }
  /// False if there were none.
  bool release_flags(const cuda_api& api, void* stream);

 private:
  struct Variables {
    const cuda_api* api;
    void *bank = nullptr, *footprint = nullptr;
  };
  /// Where one launch's sums arrive.
  struct Tray {
    void *begun = nullptr, *ended = nullptr, *filled = nullptr;  ///< Events.
    std::uint64_t* sums = nullptr;
    std::pair<void*, std::thread::id> stream = {};
    std::uint64_t threads = 0;
    bool may_overlap = false;
  };

  void meet(const cuda_api& api, __opcount_gpu_unit& unit, const cuda_api& own, void* stream);
  void lay_out(const cuda_api& api, void* stream);
  void publish_flags(const cuda_api& api, void* stream);
  Readings read(const cuda_api& api, Tray& tray);

  std::map<__opcount_gpu_unit*, Variables> variables_;
  std::set<const void*> loaded_;
  bool is_stale_ = true;   ///< The next two do not suit the units.
  void* banks_ = nullptr;  ///< On the device, a __opcount_gpu_bank_place for each.
  void* all_sums_ = nullptr;
  std::list<Tray> flights_, idle_trays_;
  Readings overlapping_;
  Flags flags_;
};

}  // namespace opcount::runtime
