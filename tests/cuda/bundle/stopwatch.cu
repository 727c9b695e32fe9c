// Linked into the plain samples: prints the nanoseconds from each launch to its end, summed, as the counted
// samples record them.
#include <chrono>
#include <cstdio>

namespace {

struct Stopwatch {
  std::chrono::nanoseconds total{};

  ~Stopwatch() { std::printf("nanoseconds %lld\n", static_cast<long long>(total.count())); }

  template <class Launch>
  cudaError_t time(Launch launch) {
    cudaDeviceSynchronize();
    const auto start = std::chrono::steady_clock::now();
    const cudaError_t error = launch();
    cudaDeviceSynchronize();
    total += std::chrono::steady_clock::now() - start;
    return error;
  }
} stopwatch;

}  // namespace

#define TIMED(name, parameters, arguments)                               \
  extern "C" __attribute__((weak)) cudaError_t __real_##name parameters; \
  extern "C" cudaError_t __wrap_##name parameters {                      \
    return stopwatch.time([&] { return __real_##name arguments; });      \
  }
#define TIMED_GRID(name)                                                                                  \
  TIMED(name, (const void* kernel, dim3 grid, dim3 block, void** values, size_t shared, cudaStream_t on), \
        (kernel, grid, block, values, shared, on))

TIMED_GRID(__cudaLaunchKernel)
TIMED_GRID(cudaLaunchKernel)
TIMED(cudaLaunchKernelExC, (const cudaLaunchConfig_t* how, const void* kernel, void** values),
      (how, kernel, values))
