// Takes a launch from its configuration to the crew that runs it.
#include <algorithm>
#include <cfenv>
#include <climits>
#include <ctime>

#include "cuda_host/crew.h"
#include "cuda_host/graph.h"
#include "gpu/readings.h"
#include "process/process.h"

using namespace opcount::runtime;

__thread int __opcount_cuda_last_error;

namespace {

constexpr int invalid_value = 1, out_of_memory = 2, invalid_configuration = 9, too_many_blocks = 720;
constexpr std::uint64_t resident_blocks = 108UL * 32, resident_threads = 108UL * 2048;

struct Request {
  __opcount_cuda_shape shape;
  Place place;
  unsigned issuer;
  bool has_run = false;
};

/// A kernel's arguments are evaluated after its configuration. They may launch too, or wait for a thread that
/// does.
thread_local std::vector<Request> requests;

auto& callers = *new std::map<const void*, __opcount_cuda_caller>;

unsigned issuer() { return __opcount_cuda_in_kernel ? running_block({}).running() : opcount::none; }

auto own_request() {
  return std::ranges::find(requests.rbegin(), requests.rend(), issuer(), &Request::issuer);
}

int error_in(const Grid& grid) {
  const GpuShape& shape = grid.shape;
  const auto [x, y, z] = shape.block;
  constexpr unsigned most = __opcount_cuda_block_limit;
  const bool fits = x <= most && y <= most && z <= 64 && x * y * z <= most && shape.grid[0] <= INT_MAX &&
                    shape.grid[1] <= USHRT_MAX && shape.grid[2] <= USHRT_MAX;
  if (!fits || shape.threads() == 0) return invalid_configuration;
  if (grid.is_cooperative && shape.threads() > std::min(resident_threads, resident_blocks * x * y * z))
    return too_many_blocks;
  return shape.shared_bytes > __opcount_cuda_shared_limit ? invalid_value : 0;
}

void report(int error, const Grid& grid, Place place) {
  __opcount_cuda_last_error = error;
  add_warning(std::string(place.__file) + ":" + std::to_string(place.__line) + ": the launch of " +
              grid.kernel + " failed with CUDA error " + std::to_string(error) +
              (error == out_of_memory ? " (out of memory)" : " (invalid configuration)"));
}

void launch(const Grid& grid, Place place) {
  if (!run_grid(grid)) report(out_of_memory, grid, place);
  finish_work_of_kernel();
}

}  // namespace

void __opcount_cuda_configure(const __opcount_cuda_shape* shape, Place place) {
  requests.push_back({*shape, place, issuer()});
}

void __opcount_cuda_submit(void (*body)(const void*), const void* closure, std::size_t size,
                           const char* kernel, Place place) {
  const auto request = own_request();
  if (request == requests.rend() || std::exchange(request->has_run, true))
    fail_at(place, std::string("the kernel ") + kernel + " is called without <<< >>>");
  const __opcount_cuda_shape shape = request->shape;
  const Place at = request->place;
  Grid grid = {{std::to_array(shape.__grid), std::to_array(shape.__block), shape.__shared_bytes},
               body,
               closure,
               kernel,
               shape.__is_cooperative};
  if (const int error = error_in(grid)) return report(error, grid, at);
  if (!is_deferred(shape.__stream)) return launch(grid, at);
  const auto* const bytes = static_cast<const char*>(closure);
  defer(shape.__stream, [grid, at, copy = std::vector(bytes, bytes + size)]() mutable {
    grid.closure = copy.data();
    launch(grid, at);
  });
}

void __opcount_cuda_finish() {
  const auto request = own_request();
  if (!request->has_run && std::uncaught_exceptions() == 0)
    fail_at(request->place,
            "--cuda=host could not find the body of the kernel that is launched here. It must follow "
            "`__global__`, or a macro for it, in the same file or macro");
  requests.erase(std::next(request).base());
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

void __opcount_cuda_fail(const char* reason, Place place) { fail_at(place, reason); }

void __opcount_cuda_round(char mode) {
  static constinit thread_local int before = 0;
  if (mode != 0) before = std::fegetround();
  std::fesetround(mode == 'z' ? FE_TOWARDZERO : mode == 'u' ? FE_UPWARD : mode == 'd' ? FE_DOWNWARD : before);
}

__opcount_u64 __opcount_cuda_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

long __opcount_cuda_clock() {
  return __opcount_cuda_in_kernel ? static_cast<long>(__opcount_cuda_nanoseconds()) : std::clock();
}
