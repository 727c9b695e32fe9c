// Reads the GPU's counts. A launch is waited for only where its counts are needed at once: for a footprint,
// for a kernel's own time, for a rep that is open on the host, or for a logger. The others are read when they
// are found to have ended.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>

#include "gpu/device.h"
#include "hooks/hooks.h"
#include "process/process.h"

using namespace opcount::runtime;

namespace {

// The counts may be written, after a signal or `_exit`, before every launch is read.
constexpr const char* unread =
    "some GPU launches had not been read when the run ended, and their counts are missing";
constexpr std::chrono::seconds patience_at_exit(10);
constexpr int out_of_resources = 701, cooperative_launch_too_large = 720;

struct Collector {
  std::mutex mutex;
  GpuUnits units;
  std::map<int, Device> devices;
  std::map<void*, std::size_t> blocks;
  std::size_t allocated_bytes = 0;
  bool has_new_units = false, has_unread = false, is_exiting = false;
  pid_t pid = 0;  ///< Of the process that launched.

  // Of the launch that is being made.
  int current = 0;
  bool waits = false;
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

bool is_in_rep() { return met_thread().depth() != 0; }

/// They were launched outside every rep, wherever the thread is now.
void add_outside_reps(std::vector<Readings> all) {
  if (all.empty()) return;
  const Frames frames = Entry().thread().frames();
  Entry().thread().follow({});
  for (Readings& readings : all) add_readings(std::move(readings));
  Entry().thread().follow(frames);
}

void note_unread() {
  Collector& all = collector();
  const bool has_unread = !std::ranges::all_of(all.devices | std::views::values, &Device::is_idle);
  if (std::exchange(all.has_unread, has_unread) == has_unread) return;
  const Entry entry;
  has_unread ? void(process().warnings.insert(unread)) : void(process().warnings.erase(unread));
}

void read_finished(const cuda_api& api) {
  for (auto& [number, device] : collector().devices) {
    try {
      add_outside_reps(device.take_finished(api));
    } catch (const CudaError& error) {
      device.abandon_launches();
      __opcount_gpu_failed(&api, "a kernel", error.code);
    }
  }
  note_unread();
}

template <class Test>
void read_until(const cuda_api& api, Test is_done) {
  for (read_finished(api); !is_done(); read_finished(api))
    std::this_thread::sleep_for(std::chrono::microseconds(20));
}

void read_all(const cuda_api& api) {
  read_until(api, [] { return !collector().has_unread; });
}

/// It is registered after CUDA has started, so it runs before CUDA ends. A kernel may never end.
void read_at_exit() {
  Collector& all = collector();
  if (getpid() != all.pid) return;
  const std::scoped_lock lock(all.mutex);
  all.is_exiting = true;
  if (!all.has_unread) return;
  const cuda_api& api = *all.units.begin()->second;
  const OwnCalls own(api);
  const auto end = std::chrono::steady_clock::now() + patience_at_exit;
  read_until(api, [&] { return !all.has_unread || std::chrono::steady_clock::now() > end; });
}

/// Calls `visit(device)` on each device that has been used, other than the current one.
template <class Visit>
void on_other_devices(const cuda_api& api, Visit visit) {
  Collector& all = collector();
  if (all.devices.size() < 2) return;
  const auto restore = [&](const int* number) { api.set_device(*number); };
  const std::unique_ptr<const int, decltype(restore)> current(&all.current, restore);
  for (auto& [number, device] : all.devices)
    if (number != all.current && api.set_device(number) == 0) visit(device);
}

void begin_launch(const cuda_api& api, void* stream, const void* kernel) {
  Collector& all = collector();
  const bool is_graph = !kernel;
  check(api.get_device(&all.current));
  Device& device = all.devices[all.current];
  all.waits = ScopeTree::has_footprints || WallTime::is_measured || is_in_rep() ||
              __opcount_reps_are_watched || all.is_exiting || (is_graph && all.devices.size() > 1);
  if (std::exchange(all.has_new_units, false) || all.waits) read_all(api);
  read_until(api, [&] { return !device.is_full(); });
  if (kernel) device.load(api, kernel);
  const auto begin = [&](Device& on, void* in) { on.begin_launch(api, all.units, all.allocated_bytes, in); };
  begin(device, stream);
  if (is_graph) on_other_devices(api, [&](Device& other) { begin(other, nullptr); });
  if (std::exchange(all.pid, getpid()) == 0) std::atexit(read_at_exit);
}

void end_launch(const cuda_api& api, void* stream, std::uint64_t threads) {
  Collector& all = collector();
  Device& device = all.devices[all.current];
  device.end_launch(api, stream, threads);
  if (!all.waits) return note_unread();
  add_readings(device.take_latest(api, stream));
  if (threads != 0) return;
  on_other_devices(api, [&](Device& other) {
    other.end_launch(api, nullptr, 0);
    add_readings(other.take_latest(api, nullptr));
  });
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
  collector().has_new_units = true;
}

void __opcount_gpu_detach(__opcount_gpu_unit* unit) {
  {
    const std::scoped_lock lock(collector().mutex);
    if (collector().has_unread && !collector().is_exiting && getpid() == collector().pid)
      read_all(*collector().units.at(unit));
    collector().units.erase(unit);
    for (auto& [number, device] : collector().devices) device.forget(unit);
  }
  __opcount_unload(&unit->__unit);
}

int __opcount_gpu_before_launch(const cuda_api* api, void* stream, const void* kernel) {
  Collector& all = collector();
  std::unique_lock lock(all.mutex);
  if (all.units.empty()) return 0;
  const OwnCalls own(*api);
  // A captured launch runs with its graph, on the device that is current now.
  if (int capture = 0, device = 0; api->is_capturing(stream, &capture) == 0 && capture != 0) {
    if (api->get_device(&device) == 0) all.devices.try_emplace(device);
    return 0;
  }
  try {
    begin_launch(*api, stream, kernel);
  } catch (const CudaError& error) {
    __opcount_gpu_failed(api, "a launch", error.code);
    return 0;
  }
  lock.release();
  return 1;
}

void __opcount_gpu_after_launch(const cuda_api* api, void* stream, __opcount_u64 threads, int error) {
  const std::unique_lock lock(collector().mutex, std::adopt_lock);
  if (error != 0) return __opcount_gpu_failed(api, "a launch", error);
  const OwnCalls own(*api);
  try {
    end_launch(*api, stream, threads);
  } catch (const CudaError& failure) {
    collector().devices[collector().current].abandon_launches();
    __opcount_gpu_failed(api, "a kernel", failure.code);
  }
}

void __opcount_gpu_synchronized(const cuda_api* api) {
  const std::unique_lock lock(collector().mutex, std::try_to_lock);
  if (!lock || !collector().has_unread) return;
  const OwnCalls own(*api);
  read_finished(*api);
}

int __opcount_gpu_make_room(const cuda_api* api) {
  const std::scoped_lock lock(collector().mutex);
  const OwnCalls own(*api);
  try {
    int current = 0;
    check(api->get_device(&current));
    const auto device = collector().devices.find(current);
    return device != collector().devices.end() && device->second.release_flags(*api, nullptr);
  } catch (const CudaError&) {
    return 0;
  }
}

void __opcount_gpu_failed(const cuda_api* api, const char* call, int error) {
  const bool lacks_registers = error == out_of_resources || error == cooperative_launch_too_large;
  add_warning(std::string(call) + " failed with CUDA error " + std::to_string(error) + " (" +
              (api->error_text ? api->error_text(error) : "") + "), so counts from the GPU may be missing" +
              (lacks_registers
                   ? ". Probes take registers; if the plain build runs, limit them with -maxrregcount"
                   : ""));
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
  if (collector().has_unread) read_all(*api);
  if (int device = 0; !collector().devices.empty() && api->get_device(&device) == 0)
    collector().devices.erase(device);
}
