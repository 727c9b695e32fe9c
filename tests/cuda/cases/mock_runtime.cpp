// Stands in for the CUDA runtime and a GPU under a program that nvcc compiles as usual. The kernels that it runs
// are the device side of the instrumented UNIT, compiled here as C++, one thread after another. KERNELS lists
// them. Work on a stream waits for a synchronisation, each device has its own variables, and a reset clears them.
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

struct Volume {
  size_t width, height, depth;
};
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
T atomicExch(T* at, T value) { return std::exchange(*at, value); }
template <class T>
T atomicCAS(T* at, T expected, T value) { return *at == expected ? (*at = value, expected) : *at; }
void atomicInc(unsigned* at, unsigned) { ++*at; }
// Each thread is the only active lane of its warp.
unsigned __activemask() { return 1u << (threadIdx.x + blockDim.x * threadIdx.y) % 32; }
unsigned __match_any_sync(unsigned lanes, unsigned long long) { return lanes; }
unsigned __shfl_sync(unsigned, unsigned own, int) { return own; }
unsigned __reduce_add_sync(unsigned, unsigned own) { return own; }
int __ffs(unsigned bits) { return __builtin_ffs(bits); }
bool __isShared(const void*) { return false; }
bool __isLocal(const void* at) { return std::labs((const char*)at - (const char*)__builtin_frame_address(0)) < 65536; }
#define __CUDA_ARCH__ 800
#define __builtin_assume(fact)
#define __host__
#define __device__
#define __global__
#define __forceinline__ inline
#include UNIT
}  // namespace gpu

namespace {

using Work = std::vector<std::function<void()>>;

struct State {
  std::map<const void*, std::string> kernels;
  std::set<const void*> loaded;
  std::map<const void*, std::pair<void*, size_t>> variables;
  std::map<std::pair<int, void*>, std::string> saved;  // The variables of the devices that are not current.
  std::map<void*, Work> queued;  // By stream.
  Work* captured = nullptr;
  int device = 0, error = 0, waits = 0, copies = 0;
  Extent grid, block;
  size_t shared_bytes;
  void* stream;
};
State& mock() {
  static State& only = *new State;
  return only;
}

int enqueue(void* stream, std::function<void()> work) {
  (mock().captured ? *mock().captured : mock().queued[stream]).push_back(std::move(work));
  return 0;
}

// The streams take turns, so that their kernels run between another's and the one that reads its counts.
void run_queued() {
  const auto streams = std::exchange(mock().queued, {});
  for (size_t at = 0, busy = 1; std::exchange(busy, 0) != 0; ++at)
    for (const auto& [stream, work] : streams)
      if (at < work.size()) work[at](), ++busy;
}

template <class... Parameters, size_t... Index>
std::function<void()> thread_of(void (*kernel)(Parameters...), void** values, std::index_sequence<Index...>) {
  return std::bind(kernel, *static_cast<Parameters*>(values[Index])...);
}
template <class... Parameters>
std::function<void()> thread_of(void (*kernel)(Parameters...), void** values) {
  return thread_of(kernel, values, std::index_sequence_for<Parameters...>());
}

// By its length and name, as in a mangled symbol.
std::function<void()> thread_of(const std::string& symbol, void** values) {
#define KERNEL(name) \
  if (symbol.find(std::to_string(sizeof #name - 1) + #name) != std::string::npos) return thread_of(gpu::name, values);
  KERNELS KERNEL(__opcount_gpu_take_sums) KERNEL(__opcount_gpu_take_flags)
  std::abort();
}

struct Event {
  bool has_happened = true;
  int queries = 0;
  size_t kernels_loaded = 0;  // When it was recorded.
};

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

int cudaStreamCreate(void** stream) { return *stream = new char, 0; }
int cudaStreamSynchronize(void*) {
  if (mock().captured) std::abort();
  return ++mock().waits, run_queued(), 0;
}
int cudaDeviceSynchronize() { return cudaStreamSynchronize(nullptr); }
// For the program, which prints them.
int mock_waits() { return mock().waits; }
int mock_copies() { return mock().copies; }

int cudaEventCreate(Event** event) { return *event = new Event, 0; }
int cudaEventRecord(Event* event, void* stream) {
  *event = {false, 0, mock().loaded.size()};
  return enqueue(stream, [=] { event->has_happened = true; });
}
// The GPU gets to its work only if it is asked again and again.
int cudaEventQuery(Event* event) {
  if (!event->has_happened && ++event->queries > 2000) ++mock().waits, run_queued();
  return event->has_happened ? 0 : 600;
}
// A launch takes 2 ms, and loading its kernel 1000.
int cudaEventElapsedTime(float* milliseconds, Event* first, Event* second) {
  *milliseconds = 2 + 1000 * (second->kernels_loaded - first->kernels_loaded);
  return first->has_happened && second->has_happened ? 0 : 600;
}
int cudaFuncGetAttributes(void*, const void* kernel) { return mock().loaded.insert(kernel), 0; }
int cudaStreamIsCapturing(void*, int* status) { return *status = mock().captured != nullptr, 0; }
int cudaThreadExchangeStreamCaptureMode(int*) { return 0; }
int cudaStreamBeginCapture(void*, int) { return mock().captured = new Work, 0; }
int cudaStreamEndCapture(void*, Work** graph) { return *graph = std::exchange(mock().captured, nullptr), 0; }
int cudaGraphInstantiate(Work** runnable, Work* graph) { return *runnable = graph, 0; }
int cudaGraphLaunch(Work* graph, void* stream) {
  for (const auto& work : *graph) enqueue(stream, work);
  return 0;
}

int cudaMalloc(void** block, size_t size) { return *block = std::memset(std::aligned_alloc(256, size), 0xff, size), 0; }
int cudaMallocFromPoolAsync(void** block, size_t size, void*, void*) { return cudaMalloc(block, size); }
int cudaMalloc3D(size_t* pitched, Volume size) {
  return pitched[1] = 512, cudaMalloc(reinterpret_cast<void**>(pitched), 512 * size.height * size.depth);
}
int cudaHostAlloc(void** block, size_t size, unsigned) { return cudaMalloc(block, size); }
int cudaFree(void* block) { return std::free(block), 0; }
int cudaFreeHost(void* block) { return cudaFree(block); }
int cudaMemGetInfo(size_t* free, size_t* total) {
  const char* const given = std::getenv("MOCK_MEMORY");
  return *free = *total = given ? std::atol(given) : 1 << 30, 0;
}
int cudaMemsetAsync(void* to, int value, size_t size, void* stream) {
  return enqueue(stream, [=] { std::memset(to, value, size); });
}
int cudaMemset(void* to, int value, size_t size) { return run_queued(), std::memset(to, value, size), 0; }
int cudaMemcpy(void* to, const void* from, size_t size, int) { return run_queued(), std::memcpy(to, from, size), 0; }
int cudaMemcpyAsync(void* to, const void* from, size_t size, int, void* stream) {
  return ++mock().copies, enqueue(stream, [=] { std::memcpy(to, from, size); });
}

int cudaGetDevice(int* device) { return *device = mock().device, 0; }
int cudaSetDevice(int device) {
  run_queued();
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
int cudaLaunchKernel(const void* kernel, Extent grid, Extent block, void** values, size_t, void* stream) {
  if (block.x > 512) return mock().error = 701;  // Too few registers.
  mock().loaded.insert(kernel);
  return enqueue(stream, [=, thread = thread_of(mock().kernels.at(kernel), values)] {
    using namespace gpu;
    gridDim = grid, blockDim = block;
    for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y)
      for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x)
        for (threadIdx.y = 0; threadIdx.y < block.y; ++threadIdx.y)
          for (threadIdx.x = 0; threadIdx.x < block.x; ++threadIdx.x) thread();
  });
}
int __cudaLaunchKernel(const void* kernel, Extent grid, Extent block, void** values, size_t, void* stream) {
  return cudaLaunchKernel(kernel, grid, block, values, 0, stream);
}
}
