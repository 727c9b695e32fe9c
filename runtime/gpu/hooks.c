/* The CUDA runtime's launches and allocations. Its functions are weak here, since not every version has all.
 */
#include "gpu/hooks.h"

#include "hooks/hooks.h"

#define WEAK __attribute__((weak))

typedef struct cuda_extent Extent;

/* How cudaLaunchConfig_t begins. */
typedef struct {
  Extent grid, block;
  size_t shared_bytes;
  void* stream;
} Configuration;

WEAK int cudaGetDevice(int*), cudaSetDevice(int), cudaPeekAtLastError(void), cudaGetLastError(void),
    cudaStreamIsCapturing(void*, int*), cudaThreadExchangeStreamCaptureMode(int*),
    __real_cudaStreamSynchronize(void*), cudaMemsetAsync(void*, int, size_t, void*),
    cudaMemcpyAsync(void*, const void*, size_t, int, void*), cudaGetSymbolAddress(void**, const void*),
    __real_cudaFree(void*), __real_cudaDeviceReset(void), cudaMemGetInfo(size_t*, size_t*),
    __real_cudaHostAlloc(void**, size_t, unsigned), __real_cudaFreeHost(void*),
    __real_cudaLaunchKernel(const void*, Extent, Extent, void**, size_t, void*),
    cudaFuncGetAttributes(void*, const void*), cudaEventCreate(void**), cudaEventRecord(void*, void*),
    cudaEventQuery(void*), cudaEventElapsedTime(float*, void*, void*);
WEAK const char* cudaGetErrorString(int);
/* Strong, so that a link without the CUDA runtime fails as it would have. */
int __real_cudaMalloc(void**, size_t);

static const struct cuda_api api = {.get_device = cudaGetDevice,
                                    .set_device = cudaSetDevice,
                                    .peek_error = cudaPeekAtLastError,
                                    .take_error = cudaGetLastError,
                                    .error_text = cudaGetErrorString,
                                    .is_capturing = cudaStreamIsCapturing,
                                    .exchange_capture_mode = cudaThreadExchangeStreamCaptureMode,
                                    .synchronize = __real_cudaStreamSynchronize,
                                    .allocate = __real_cudaMalloc,
                                    .release = __real_cudaFree,
                                    .fill = cudaMemsetAsync,
                                    .copy = cudaMemcpyAsync,
                                    .address_of = cudaGetSymbolAddress,
                                    .memory_info = cudaMemGetInfo,
                                    .allocate_on_host = __real_cudaHostAlloc,
                                    .release_on_host = __real_cudaFreeHost,
                                    .launch = __real_cudaLaunchKernel,
                                    .attributes_of = cudaFuncGetAttributes,
                                    .create_event = cudaEventCreate,
                                    .record = cudaEventRecord,
                                    .query = cudaEventQuery,
                                    .time_between = cudaEventElapsedTime};

void __opcount_gpu_attach(struct __opcount_gpu_unit* unit) {
  __opcount_attach(&unit->__unit);
  __opcount_gpu_load(unit, &api);
}

static __opcount_u64 threads_of(Extent grid, Extent block) {
  return (__opcount_u64)grid.x * grid.y * grid.z * block.x * block.y * block.z;
}

/* The static CUDA runtime's own calls to malloc are hooked too, and are not the program's. */
#define QUIETLY(result, ...) \
  __opcount_begin_request(); \
  result = __VA_ARGS__;      \
  __opcount_end_request(NULL, 0)

#define LAUNCH_ON(name, on, kernel, threads, parameters, arguments)           \
  WEAK int __real_##name parameters;                                          \
  OPCOUNT_HOOK int __wrap_##name parameters {                                 \
    QUIETLY(const int counts, __opcount_gpu_before_launch(&api, on, kernel)); \
    QUIETLY(const int error, __real_##name arguments);                        \
    if (counts) __opcount_gpu_after_launch(&api, on, threads, error);         \
    return error;                                                             \
  }
/* With --default-stream=per-thread, stream 0 means cudaStreamPerThread. */
#define LAUNCH(name, on, ...)      \
  LAUNCH_ON(name, on, __VA_ARGS__) \
  LAUNCH_ON(name##_ptsz, (on) ? (on) : (void*)2, __VA_ARGS__)
#define GRID_LAUNCH(name)                                                                             \
  LAUNCH(name, stream, kernel, threads_of(grid, block),                                               \
         (const void* kernel, Extent grid, Extent block, void** values, size_t shared, void* stream), \
         (kernel, grid, block, values, shared, stream))

GRID_LAUNCH(__cudaLaunchKernel)
GRID_LAUNCH(cudaLaunchKernel)
GRID_LAUNCH(cudaLaunchCooperativeKernel)
LAUNCH(cudaLaunchKernelExC, how->stream, kernel, threads_of(how->grid, how->block),
       (const Configuration* how, const void* kernel, void** values), (how, kernel, values))
LAUNCH(cudaGraphLaunch, stream, NULL, 0, (void* graph, void* stream), (graph, stream))

/* Where this fails, `<<< >>>` goes no further. */
WEAK unsigned __real___cudaPushCallConfiguration(Extent, Extent, size_t, void*);
OPCOUNT_HOOK unsigned __wrap___cudaPushCallConfiguration(Extent grid, Extent block, size_t shared,
                                                         void* stream) {
  QUIETLY(const unsigned error, __real___cudaPushCallConfiguration(grid, block, shared, stream));
  if (error) __opcount_gpu_failed(&api, "a launch", (int)error);
  return error;
}

#define WAIT(name, parameters, arguments)         \
  WEAK int __real_##name parameters;              \
  OPCOUNT_HOOK int __wrap_##name parameters {     \
    const int error = __real_##name arguments;    \
    if (!error) __opcount_gpu_synchronized(&api); \
    return error;                                 \
  }
WAIT(cudaDeviceSynchronize, (void), ())
WAIT(cudaStreamSynchronize, (void* stream), (stream))
WAIT(cudaStreamSynchronize_ptsz, (void* stream), (stream))

enum { out_of_memory = 2 };

/* The program's memory comes before that of the footprints. */
#define ALLOCATION(name, bytes, parameters, arguments)             \
  OPCOUNT_HOOK int __wrap_##name parameters {                      \
    QUIETLY(int error, __real_##name arguments);                   \
    if (error == out_of_memory && __opcount_gpu_make_room(&api)) { \
      api.take_error();                                            \
      QUIETLY(error, __real_##name arguments);                     \
    }                                                              \
    if (error)                                                     \
      __opcount_gpu_failed(&api, #name, error);                    \
    else                                                           \
      __opcount_gpu_allocated(*block, bytes);                      \
    return error;                                                  \
  }
#define OTHER_ALLOCATION(name, bytes, parameters, arguments) \
  WEAK int __real_##name parameters;                         \
  ALLOCATION(name, bytes, parameters, arguments)

ALLOCATION(cudaMalloc, size, (void** block, size_t size), (block, size))
OTHER_ALLOCATION(cudaMallocHost, size, (void** block, size_t size), (block, size))
OTHER_ALLOCATION(cudaMallocManaged, size, (void** block, size_t size, unsigned flags), (block, size, flags))
OTHER_ALLOCATION(cudaHostAlloc, size, (void** block, size_t size, unsigned flags), (block, size, flags))
OTHER_ALLOCATION(cudaMallocAsync, size, (void** block, size_t size, void* stream), (block, size, stream))
OTHER_ALLOCATION(cudaMallocAsync_ptsz, size, (void** block, size_t size, void* stream), (block, size, stream))
OTHER_ALLOCATION(cudaMallocPitch, rows** pitch, (void** block, size_t* pitch, size_t width, size_t rows),
                 (block, pitch, width, rows))
OTHER_ALLOCATION(cudaMallocFromPoolAsync, size, (void** block, size_t size, void* pool, void* stream),
                 (block, size, pool, stream))
OTHER_ALLOCATION(cudaMallocFromPoolAsync_ptsz, size, (void** block, size_t size, void* pool, void* stream),
                 (block, size, pool, stream))

/* A cudaPitchedPtr is the block, and then its pitch. */
typedef struct {
  size_t width, height, depth;
} Volume;
OTHER_ALLOCATION(cudaMalloc3D, (size_t)block[1] * volume.height * volume.depth, (void** block, Volume volume),
                 (block, volume))

#define RELEASE(name, parameters, arguments)  \
  WEAK int __real_##name parameters;          \
  OPCOUNT_HOOK int __wrap_##name parameters { \
    __opcount_gpu_released(block);            \
    return __real_##name arguments;           \
  }
RELEASE(cudaFree, (void* block), (block))
RELEASE(cudaFreeHost, (void* block), (block))
RELEASE(cudaFreeAsync, (void* block, void* stream), (block, stream))
RELEASE(cudaFreeAsync_ptsz, (void* block, void* stream), (block, stream))

OPCOUNT_HOOK int __wrap_cudaDeviceReset(void) {
  __opcount_gpu_reset(&api);
  return __real_cudaDeviceReset();
}
