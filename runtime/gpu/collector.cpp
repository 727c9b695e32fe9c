// Reads the GPU's counts after each launch. Nothing is left for the end of the run, where CUDA may no longer
// be called, or for a reset to lose. One launch is open at a time, so that what is read belongs to it.
#include <dlfcn.h>

#include <mutex>

#include "gpu/device.h"
#include "hooks/hooks.h"
#include "process/process.h"

using namespace opcount::runtime;

namespace {

// For memory that no hook has seen: `__device__` variables, and blocks from other allocators.
constexpr std::size_t spare_chunks = 512;

struct Collector {
  std::mutex mutex;
  GpuUnits units;
  std::map<int, Device> devices;
  std::map<void*, std::size_t> blocks;
  std::size_t allocated_bytes = 0;
  std::chrono::steady_clock::time_point launched_at;

  /// A block may reach into one more chunk at each end, but small blocks share theirs.
  std::size_t chunks_needed() const {
    if (!ScopeTree::has_footprints) return 0;
    return (allocated_bytes >> __opcount_gpu_chunk_shift) + 2 * std::min(blocks.size(), spare_chunks) +
           spare_chunks;
  }
};

Collector& collector() {
  static Collector& only = *new Collector;
  return only;
}

/// While it lives, CUDA calls disturb neither another stream's capture nor the program's last error.
class OwnCalls {
 public:
  explicit OwnCalls(const cuda_api& api) : api_(api), had_error_(api.peek_error() != 0) {
    __opcount_begin_request();
    api.exchange_capture_mode(&capture_mode_);
  }
  ~OwnCalls() {
    api_.exchange_capture_mode(&capture_mode_);
    if (!had_error_) api_.take_error();
    __opcount_end_request(nullptr, 0);
  }
  OwnCalls(const OwnCalls&) = delete;
  OwnCalls& operator=(const OwnCalls&) = delete;

 private:
  const cuda_api& api_;
  const bool had_error_;
  int capture_mode_ = 2;  // cudaStreamCaptureModeRelaxed
};

/// Calls `visit(device, stream)` for the current device, and for a graph on every device that has been used.
template <class Visit>
void for_each_device(const cuda_api& api, void* stream, bool is_graph, Visit visit) {
  int current = 0;
  try {
    if (const int error = api.get_device(&current)) throw CudaError{error};
    visit(collector().devices[current], stream);
    for (auto& [number, device] : collector().devices)
      if (is_graph && number != current && api.set_device(number) == 0) visit(device, nullptr);
  } catch (const CudaError& error) {
    __opcount_gpu_failed(&api, "a launch", error.code);
  }
  if (is_graph && collector().devices.size() > 1) api.set_device(current);
}

}  // namespace

void __opcount_gpu_load(__opcount_gpu_unit* unit, const cuda_api* api) {
  Dl_info own{}, runtime{};
  dladdr(unit, &own);
  dladdr(reinterpret_cast<const void*>(api->allocate), &runtime);
  // The hooks on malloc catch whatever is linked statically.
  if (ScopeTree::has_footprints && own.dli_fbase == runtime.dli_fbase)
    add_warning(
        "the allocations include some of the static CUDA runtime's own; link with `-cudart shared` to leave "
        "them out");
  const std::scoped_lock lock(collector().mutex);
  collector().units[unit] = api;
}

void __opcount_gpu_detach(__opcount_gpu_unit* unit) {
  {
    const std::scoped_lock lock(collector().mutex);
    collector().units.erase(unit);
    for (auto& [number, device] : collector().devices) device.forget(unit);
  }
  __opcount_unload(&unit->__unit);
}

int __opcount_gpu_before_launch(const cuda_api* api, void* stream, __opcount_u64 threads) {
  Collector& all = collector();
  std::unique_lock lock(all.mutex);
  if (all.units.empty()) return 0;
  const OwnCalls own(*api);
  // A captured launch runs with its graph, on the device that is current now.
  if (int capture = 0, device = 0; api->is_capturing(stream, &capture) == 0 && capture != 0) {
    if (api->get_device(&device) == 0) all.devices.try_emplace(device);
    return 0;
  }
  for_each_device(*api, stream, threads == 0, [&](Device& device, void* on) {
    device.prepare(*api, all.units, all.chunks_needed(), on);
  });
  all.launched_at = std::chrono::steady_clock::now();
  lock.release();
  return 1;
}

void __opcount_gpu_after_launch(const cuda_api* api, void* stream, __opcount_u64 threads, int error) {
  std::unique_lock lock(collector().mutex, std::adopt_lock);
  if (error != 0) return __opcount_gpu_failed(api, "a launch", error);
  const OwnCalls own(*api);
  if (const int failure = api->synchronize(stream)) return __opcount_gpu_failed(api, "a kernel", failure);
  Readings readings;
  readings.elapsed = std::chrono::steady_clock::now() - collector().launched_at;
  for_each_device(*api, stream, threads == 0,
                  [&](Device& device, void* on) { device.drain(*api, on, readings); });
  if (threads != 0 || !readings.units.empty()) add_readings(std::move(readings), threads);
}

void __opcount_gpu_failed(const cuda_api* api, const char* call, int error) {
  add_warning(std::string(call) + " failed with CUDA error " + std::to_string(error) + " (" +
              (api->error_text ? api->error_text(error) : "") + "), so counts from the GPU may be missing");
}

void __opcount_gpu_allocated(void* block, size_t size) {
  __opcount_begin_request();
  __opcount_end_request(block, size);
  const std::scoped_lock lock(collector().mutex);
  collector().allocated_bytes += size - std::exchange(collector().blocks[block], size);
}

void __opcount_gpu_released(void* block) {
  __opcount_release(block);
  const std::scoped_lock lock(collector().mutex);
  if (const auto entry = collector().blocks.extract(block)) collector().allocated_bytes -= entry.mapped();
}

void __opcount_gpu_reset(const cuda_api* api) {
  const std::scoped_lock lock(collector().mutex);
  if (int device = 0; !collector().devices.empty() && api->get_device(&device) == 0)
    collector().devices.erase(device);
}
