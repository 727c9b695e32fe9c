// Runs a launch on the thread that makes it, block after block. One launch runs at a time.
#include <link.h>

#include <algorithm>
#include <climits>
#include <mutex>
#include <span>

#include "cuda_host/block.h"
#include "gpu/launch.h"
#include "gpu/readings.h"
#include "opcount/trace_abi.h"
#include "process/process.h"

using namespace opcount::runtime;

extern "C" {
#pragma GCC visibility push(default)
[[gnu::tls_model("initial-exec")]] __thread Index3 __opcount_cuda_block_index, __opcount_cuda_block_size,
    __opcount_cuda_grid_size;
__thread int __opcount_cuda_last_error;
[[gnu::aligned(1024)]] char __opcount_cuda_dynamic_shared[__opcount_cuda_shared_limit];
#pragma GCC visibility pop
}

namespace {

constexpr int out_of_memory = 2, invalid_value = 1, invalid_configuration = 9;

struct Request {
  GpuShape shape;
  Place place;
  bool has_run = false;
};

/// A kernel's arguments are evaluated after its configuration, and may launch too.
thread_local std::vector<Request> requests;

std::mutex device;
ThreadBlock& block = *new ThreadBlock;
GpuLaunch* open_launch = nullptr;
auto& callers = *new std::map<const void*, __opcount_cuda_caller>;

int error_in(const GpuShape& shape) {
  const auto [x, y, z] = shape.block;
  constexpr unsigned most = __opcount_cuda_block_limit;
  const bool fits = x <= most && y <= most && z <= 64 && x * y * z <= most && shape.grid[0] <= INT_MAX &&
                    shape.grid[1] <= USHRT_MAX && shape.grid[2] <= USHRT_MAX;
  if (!fits || shape.threads() == 0) return invalid_configuration;
  return shape.shared_bytes > __opcount_cuda_shared_limit ? invalid_value : 0;
}

/// `__shared__` variables are thread-local here.
std::vector<Range> shared_memory() {
  const auto dynamic = reinterpret_cast<Address>(__opcount_cuda_dynamic_shared);
  std::vector<Range> ranges = {{dynamic, dynamic + __opcount_cuda_shared_limit}};
  const auto add_locals = [](dl_phdr_info* library, std::size_t, void* list) {
    const auto begin = reinterpret_cast<Address>(library->dlpi_tls_data);
    for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum))
      if (segment.p_type == PT_TLS && begin != 0)
        static_cast<std::vector<Range>*>(list)->push_back({begin, begin + segment.p_memsz});
    return 0;
  };
  dl_iterate_phdr(add_locals, &ranges);
  return ranges;
}

/// While it lives, local and shared memory are in no footprint.
class PrivateMemory {
 public:
  PrivateMemory() {
    trace_as(__opcount_shared_memory);
    const Lock lock;
    hidden_.push_back(std::make_shared<Stack>(block.stacks()));
    for (const Range range : shared_) hidden_.push_back(std::make_shared<Stack>(range));
    for (const auto& each : hidden_) stacks().add(each);
    ScopeTree::has_passing_stacks = true;
  }
  ~PrivateMemory() {
    trace_as(__opcount_global_memory);
    const Lock lock;
    for (const auto& each : hidden_) stacks().remove(*each);
    ScopeTree::has_passing_stacks = false;
  }
  PrivateMemory(const PrivateMemory&) = delete;
  PrivateMemory& operator=(const PrivateMemory&) = delete;

 private:
  void trace_as(unsigned kind) const {
    for (const Range range : shared_) __opcount_trace_gpu_memory(kind, range.begin, range.end - range.begin);
  }

  const std::vector<Range> shared_ = shared_memory();
  Stacks::List hidden_;
};

void run_blocks(const GpuShape& shape) {
  const PrivateMemory hidden;
  GpuLaunch launch;
  open_launch = &launch;
  __opcount_cuda_block_size = {shape.block[0], shape.block[1], shape.block[2]};
  __opcount_cuda_grid_size = {shape.grid[0], shape.grid[1], shape.grid[2]};
  __opcount_cuda_in_kernel = __opcount_cuda_unnamed;
  std::uint64_t number = 0;
  for (unsigned z = 0; z < shape.grid[2]; ++z) {
    for (unsigned y = 0; y < shape.grid[1]; ++y) {
      for (unsigned x = 0; x < shape.grid[0]; ++x) {
        __opcount_cuda_block_index = {x, y, z};
        block.run(number++);
      }
    }
  }
  __opcount_cuda_in_kernel = 0;
  open_launch = nullptr;
  launch.add_threads(shape.threads());
}

void require_kernel(Place place) {
  if (!__opcount_cuda_in_kernel) [[unlikely]]
    fail_at(place, "host code calls a function that only a kernel may call");
}

}  // namespace

unsigned opcount::runtime::running_thread(Place place) {
  require_kernel(place);
  return block.running();
}

void __opcount_cuda_configure(const __opcount_cuda_shape* shape, Place place) {
  if (__opcount_cuda_in_kernel) fail_at(place, "--cuda=host does not support a launch from device code");
  requests.push_back(
      {{std::to_array(shape->__grid), std::to_array(shape->__block), shape->__shared_bytes}, place});
}

void __opcount_cuda_run(void (*body)(const void*), const void* closure, const char* kernel, Place place) {
  if (requests.empty() || requests.back().has_run)
    fail_at(place, std::string("the kernel ") + kernel + " is called without <<< >>>");
  requests.back().has_run = true;
  const Request request = requests.back();
  const std::scoped_lock only(device);
  const auto [x, y, z] = request.shape.block;
  int error = error_in(request.shape);
  if (error == 0 && !block.prepare({x, y, z}, body, closure, kernel)) error = out_of_memory;
  if (error == 0) return run_blocks(request.shape);

  __opcount_cuda_last_error = error;
  add_warning(std::string(request.place.__file) + ":" + std::to_string(request.place.__line) +
              ": the launch of " + kernel + " failed with CUDA error " + std::to_string(error) +
              (error == out_of_memory ? " (out of memory)" : " (invalid configuration)"));
}

void __opcount_cuda_finish() {
  if (!requests.back().has_run && std::uncaught_exceptions() == 0)
    fail_at(requests.back().place,
            "--cuda=host could not find the body of the kernel that is launched here. It must follow "
            "`__global__`, or a macro for it, in the same file or macro");
  requests.pop_back();
}

void __opcount_cuda_remember(const void* kernel, __opcount_cuda_caller caller) {
  const Entry entry;
  callers[kernel] = caller;
}

__opcount_cuda_caller __opcount_cuda_recall(const void* kernel, Place place) {
  if (const Entry entry; callers.contains(kernel)) return callers[kernel];
  fail_at(place,
          "--cuda=host cannot launch a kernel that was cast to void* in code that is not instrumented");
}

void __opcount_cuda_name(__opcount_unit* code, unsigned kernel) {
  open_launch->name(code, kernel, requests.back().shape);
  __opcount_cuda_in_kernel = __opcount_cuda_named;
  __opcount_trace_gpu_thread(0, block.running(), /*resumes=*/0);
}

unsigned __opcount_cuda_barrier(int predicate, Place place) {
  require_kernel(place);
  return block.barrier(predicate != 0, place);
}

__opcount_u64 __opcount_cuda_warp(__opcount_cuda_collective kind, unsigned mask, __opcount_u64 value,
                                  unsigned source, Place place) {
  require_kernel(place);
  return block.collective(kind, mask, value, source, place);
}

void __opcount_cuda_yield(int has_written, Place place) {
  if (__opcount_cuda_in_kernel) block.yield(has_written != 0, place);
}

void __opcount_cuda_fail(const char* reason, Place place) { fail_at(place, reason); }

__opcount_u64 __opcount_cuda_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}
