// Linked into the plain samples: prints the nanoseconds between two events around each launch, summed, as the
// counted samples record them. The samples launch on the default stream.
#include <cstdio>

namespace {

struct Stopwatch {
  double nanoseconds = 0;

  ~Stopwatch() { std::printf("nanoseconds %.0f\n", nanoseconds); }

  template <class Launch>
  cudaError_t time(Launch launch) {
    cudaEvent_t begun, ended;
    cudaEventCreate(&begun), cudaEventCreate(&ended);
    cudaEventRecord(begun);
    const cudaError_t error = launch();
    cudaEventRecord(ended);
    cudaEventSynchronize(ended);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, begun, ended);
    nanoseconds += milliseconds * 1e6;
    cudaEventDestroy(begun), cudaEventDestroy(ended);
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
