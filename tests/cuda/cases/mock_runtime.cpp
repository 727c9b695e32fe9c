// Stands in for the CUDA runtime and a GPU under mocked.cu, which nvcc compiles as usual. The kernels that it
// runs are the instrumented unit's device side, compiled here as C++. Work on a stream waits for a
// synchronisation, each device has its own variables, and a reset clears them.
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

struct Extent {
  unsigned x, y, z;
};

namespace gpu {
Extent threadIdx, blockIdx, blockDim, gridDim;
template <class T, class U>
T atomicAdd(T* at, U more) { return (*at += more) - more; }
template <class T>
void atomicOr(T* at, T more) { *at |= more; }
template <class T>
T atomicCAS(T* at, T expected, T value) { return *at == expected ? (*at = value, expected) : *at; }
void atomicInc(unsigned* at, unsigned) { ++*at; }
bool __isShared(const void*) { return false; }
bool __isLocal(const void* at) { return std::labs((const char*)at - (const char*)__builtin_frame_address(0)) < 65536; }
#define __CUDA_ARCH__ 750
#define __host__
#define __device__
#define __global__
#define __forceinline__ inline
#include "out/mocked.cu"
}  // namespace gpu

namespace {

using Work = std::vector<std::function<void()>>;

struct State {
  std::map<const void*, std::string> kernels;
  std::map<const void*, std::pair<void*, size_t>> variables;
  std::map<std::pair<int, void*>, std::string> saved;  // The variables of the devices that are not current.
  Work queued, *captured = nullptr;
  int device = 0, error = 0;
  Extent grid, block;
  size_t shared_bytes;
  void* stream;
};
State& mock() {
  static State& only = *new State;
  return only;
}

int enqueue(std::function<void()> work) {
  (mock().captured ? *mock().captured : mock().queued).push_back(std::move(work));
  return 0;
}

template <class... Parameters, size_t... Index>
std::function<void()> thread_of(void (*kernel)(Parameters...), void** values, std::index_sequence<Index...>) {
  return std::bind(kernel, *static_cast<Parameters*>(values[Index])...);
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void*) { return nullptr; }
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 0; }
void __cudaRegisterFunction(void**, const void* host, const char* name) { mock().kernels[host] = name; }
void __cudaRegisterVar(void**, const void* host, const char* name, const char*, int, size_t size) {
  void* const own = std::strstr(name, "gpu_bank")    ? (void*)gpu::__opcount_gpu_bank
                    : std::strstr(name, "gpu_marks") ? (void*)&gpu::__opcount_gpu_marks
                                                     : (void*)gpu::__opcount_gpu_taken;
  mock().variables[host] = {own, size};
}
int cudaGetSymbolAddress(void** address, const void* host) { return *address = mock().variables.at(host).first, 0; }

int cudaPeekAtLastError() { return mock().error; }
int cudaGetLastError() { return std::exchange(mock().error, 0); }
const char* cudaGetErrorString(int) { return "mock error"; }

int cudaStreamCreate(void** stream) { return *stream = &mock(), 0; }
int cudaStreamSynchronize(void*) {
  if (mock().captured) std::abort();
  for (const auto& work : std::exchange(mock().queued, {})) work();
  return 0;
}
int cudaStreamIsCapturing(void*, int* status) { return *status = mock().captured != nullptr, 0; }
int cudaThreadExchangeStreamCaptureMode(int*) { return 0; }
int cudaStreamBeginCapture(void*, int) { return mock().captured = new Work, 0; }
int cudaStreamEndCapture(void*, Work** graph) { return *graph = std::exchange(mock().captured, nullptr), 0; }
int cudaGraphInstantiate(Work** runnable, Work* graph) { return *runnable = graph, 0; }
int cudaGraphLaunch(Work* graph, void*) {
  for (const auto& work : *graph) enqueue(work);
  return 0;
}

int cudaMalloc(void** block, size_t size) { return *block = std::memset(std::malloc(size), 0xff, size), 0; }
int cudaFree(void* block) { return std::free(block), 0; }
int cudaMemsetAsync(void* to, int value, size_t size, void*) {
  return enqueue([=] { std::memset(to, value, size); });
}
int cudaMemset(void* to, int value, size_t size) { return cudaMemsetAsync(to, value, size, nullptr); }
int cudaMemcpyAsync(void* to, const void* from, size_t size, int, void*) {
  return enqueue([=] { std::memcpy(to, from, size); });
}

int cudaGetDevice(int* device) { return *device = mock().device, 0; }
int cudaSetDevice(int device) {
  for (const auto& [host, variable] : mock().variables) {
    const auto [own, size] = variable;
    if (own == gpu::__opcount_gpu_taken) continue;
    mock().saved[{mock().device, own}].assign(static_cast<char*>(own), size);
    std::memcpy(own, mock().saved.try_emplace({device, own}, size, '\0').first->second.data(), size);
  }
  return mock().device = device, 0;
}
int cudaDeviceReset() {
  for (const auto& [host, variable] : mock().variables)
    if (variable.first != gpu::__opcount_gpu_taken) std::memset(variable.first, 0, variable.second);
  return 0;
}

unsigned __cudaPushCallConfiguration(Extent grid, Extent block, size_t shared_bytes, void* stream) {
  mock().grid = grid, mock().block = block, mock().shared_bytes = shared_bytes, mock().stream = stream;
  return 0;
}
int __cudaPopCallConfiguration(Extent* grid, Extent* block, size_t* shared_bytes, void** stream) {
  *grid = mock().grid, *block = mock().block, *shared_bytes = mock().shared_bytes, *stream = mock().stream;
  return 0;
}
int __cudaGetKernel(const void** kernel, const void* host) { return *kernel = host, 0; }
int __cudaLaunchKernel(const void* kernel, Extent grid, Extent block, void** values, size_t, void*) {
  if (block.x > 1024) return mock().error = 9;
  const auto thread = mock().kernels.at(kernel).find("axpy") != std::string::npos
                          ? thread_of(gpu::axpy, values, std::make_index_sequence<3>())
                          : thread_of(gpu::histogram, values, std::make_index_sequence<2>());
  return enqueue([=] {
    using namespace gpu;
    gridDim = grid, blockDim = block;
    for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x)
      for (threadIdx.x = 0; threadIdx.x < block.x; ++threadIdx.x) thread();
  });
}
int cudaLaunchKernel(const void* kernel, Extent grid, Extent block, void** values, size_t, void*) {
  return __cudaLaunchKernel(kernel, grid, block, values, 0, nullptr);
}
}
