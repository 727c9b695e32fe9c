/* Part of host.h: memory, streams and events. All work is done by the time that its call returns. */
#pragma GCC system_header

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaMemoryType {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged
};
struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy
};

#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterMapped 2
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaCpuDeviceId (-1)
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2

/* A call that has nothing to do where there is one memory and nothing runs in the background. */
#define __OPCOUNT_NOTHING_TO_DO(__name, ...) \
  inline cudaError_t __name(__VA_ARGS__) { return cudaSuccess; }

template <class __T>
inline cudaError_t __opcount_cuda_malloc(__T** __block, size_t __size, cudaMemoryType __kind) {
  if (!__block) return __opcount_cuda_unless(false);
  *__block = __size ? static_cast<__T*>(__opcount_cuda_allocate(__size, __kind)) : nullptr;
  return __opcount_cuda_unless(*__block || !__size, cudaErrorMemoryAllocation);
}
#define __OPCOUNT_ALLOCATOR(__name, __kind, ...)                           \
  template <class __T>                                                     \
  inline cudaError_t __name(__T** __block, size_t __size, ##__VA_ARGS__) { \
    return __opcount_cuda_malloc(__block, __size, __kind);                 \
  }
__OPCOUNT_ALLOCATOR(cudaMalloc, cudaMemoryTypeDevice)
__OPCOUNT_ALLOCATOR(cudaMallocAsync, cudaMemoryTypeDevice, cudaStream_t)
__OPCOUNT_ALLOCATOR(cudaMallocManaged, cudaMemoryTypeManaged, unsigned = cudaMemAttachGlobal)
__OPCOUNT_ALLOCATOR(cudaMallocHost, cudaMemoryTypeHost, unsigned = 0)
__OPCOUNT_ALLOCATOR(cudaHostAlloc, cudaMemoryTypeHost, unsigned)
template <class __T>
inline cudaError_t cudaMallocPitch(__T** __block, size_t* __pitch, size_t __width, size_t __height) {
  *__pitch = (__width + 511) / 512 * 512;
  return cudaMalloc(__block, *__pitch * __height);
}
inline cudaError_t cudaFree(void* __block) {
  return __opcount_cuda_unless(!__block || __opcount_cuda_release(__block));
}
inline cudaError_t cudaFreeAsync(void* __block, cudaStream_t) { return cudaFree(__block); }
inline cudaError_t cudaFreeHost(void* __block) { return cudaFree(__block); }

inline cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* __result, const void* __pointer) {
  const auto __kind = cudaMemoryType(__opcount_cuda_kind_of(__pointer));
  void* const __same = const_cast<void*>(__pointer);
  *__result = {__kind, 0, __kind == cudaMemoryTypeUnregistered ? nullptr : __same,
               __kind == cudaMemoryTypeDevice ? nullptr : __same};
  return cudaSuccess;
}
template <class __T>
inline cudaError_t cudaHostGetDevicePointer(__T** __result, void* __block, unsigned) {
  return *__result = static_cast<__T*>(__block), cudaSuccess;
}
__OPCOUNT_NOTHING_TO_DO(cudaHostRegister, void*, size_t, unsigned)
__OPCOUNT_NOTHING_TO_DO(cudaHostUnregister, void*)
__OPCOUNT_NOTHING_TO_DO(cudaMemPrefetchAsync, const void*, size_t, int, cudaStream_t = nullptr)
__OPCOUNT_NOTHING_TO_DO(cudaMemPrefetchAsync, const void*, size_t, cudaMemLocation, unsigned,
                        cudaStream_t = nullptr)
__OPCOUNT_NOTHING_TO_DO(cudaMemAdvise, const void*, size_t, cudaMemoryAdvise, int)
__OPCOUNT_NOTHING_TO_DO(cudaMemAdvise, const void*, size_t, cudaMemoryAdvise, cudaMemLocation)

inline cudaError_t cudaMemcpy(void* __to, const void* __from, size_t __size, cudaMemcpyKind) {
  if (__to && __from) memmove(__to, __from, __size);
  return __opcount_cuda_unless((__to && __from) || !__size);
}
inline cudaError_t cudaMemcpyAsync(void* __to, const void* __from, size_t __size, cudaMemcpyKind __kind,
                                   cudaStream_t = nullptr) {
  return cudaMemcpy(__to, __from, __size, __kind);
}
inline cudaError_t cudaMemcpy2DAsync(void* __to, size_t __to_pitch, const void* __from, size_t __from_pitch,
                                     size_t __width, size_t __height, cudaMemcpyKind,
                                     cudaStream_t = nullptr) {
  if (__width > __to_pitch || __width > __from_pitch)
    return __opcount_cuda_unless(false, cudaErrorInvalidPitchValue);
  for (size_t __row = 0; __row < __height; ++__row)
    memmove((char*)__to + __row * __to_pitch, (const char*)__from + __row * __from_pitch, __width);
  return cudaSuccess;
}
inline cudaError_t cudaMemcpy2D(void* __to, size_t __to_pitch, const void* __from, size_t __from_pitch,
                                size_t __width, size_t __height, cudaMemcpyKind __kind) {
  return cudaMemcpy2DAsync(__to, __to_pitch, __from, __from_pitch, __width, __height, __kind);
}
inline cudaError_t cudaMemset(void* __to, int __value, size_t __size) {
  if (__to) memset(__to, __value, __size);
  return __opcount_cuda_unless(__to || !__size);
}
inline cudaError_t cudaMemsetAsync(void* __to, int __value, size_t __size, cudaStream_t = nullptr) {
  return cudaMemset(__to, __value, __size);
}
inline cudaError_t cudaMemset2D(void* __to, size_t __pitch, int __value, size_t __width, size_t __height) {
  for (size_t __row = 0; __row < __height; ++__row) memset((char*)__to + __row * __pitch, __value, __width);
  return cudaSuccess;
}

/* As in the toolkit, a `const void*` is the symbol's address and not itself the symbol. */
inline cudaError_t cudaMemcpyToSymbol(const void* __symbol, const void* __from, size_t __size,
                                      size_t __offset = 0, cudaMemcpyKind __kind = cudaMemcpyHostToDevice) {
  return cudaMemcpy((char*)__symbol + __offset, __from, __size, __kind);
}
inline cudaError_t cudaMemcpyFromSymbol(void* __to, const void* __symbol, size_t __size, size_t __offset = 0,
                                        cudaMemcpyKind __kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpy(__to, (const char*)__symbol + __offset, __size, __kind);
}
template <class __T>
inline cudaError_t cudaMemcpyToSymbol(__T& __symbol, const void* __from, size_t __size, size_t __offset = 0,
                                      cudaMemcpyKind __kind = cudaMemcpyHostToDevice) {
  return __offset + __size > sizeof(__T) ? __opcount_cuda_unless(false)
                                         : cudaMemcpy((char*)&__symbol + __offset, __from, __size, __kind);
}
template <class __T>
inline cudaError_t cudaMemcpyFromSymbol(void* __to, __T& __symbol, size_t __size, size_t __offset = 0,
                                        cudaMemcpyKind __kind = cudaMemcpyDeviceToHost) {
  return __offset + __size > sizeof(__T) ? __opcount_cuda_unless(false)
                                         : cudaMemcpy(__to, (char*)&__symbol + __offset, __size, __kind);
}
template <class __T>
inline cudaError_t cudaMemcpyToSymbolAsync(__T& __symbol, const void* __from, size_t __size,
                                           size_t __offset = 0, cudaMemcpyKind = cudaMemcpyHostToDevice,
                                           cudaStream_t = nullptr) {
  return cudaMemcpyToSymbol(__symbol, __from, __size, __offset);
}
template <class __T>
inline cudaError_t cudaMemcpyFromSymbolAsync(void* __to, __T& __symbol, size_t __size, size_t __offset = 0,
                                             cudaMemcpyKind = cudaMemcpyDeviceToHost,
                                             cudaStream_t = nullptr) {
  return cudaMemcpyFromSymbol(__to, __symbol, __size, __offset);
}
template <class __T>
inline cudaError_t cudaGetSymbolAddress(void** __address, __T& __symbol) {
  return *__address = (void*)&__symbol, cudaSuccess;
}
template <class __T>
inline cudaError_t cudaGetSymbolSize(size_t* __size, __T&) {
  return *__size = sizeof(__T), cudaSuccess;
}

/* Streams differ only in their handles. */
inline cudaError_t cudaStreamCreate(cudaStream_t* __stream) {
  static uintptr_t __latest = 2;
  return *__stream = (cudaStream_t)__atomic_add_fetch(&__latest, 1, __ATOMIC_RELAXED), cudaSuccess;
}
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* __stream, unsigned) {
  return cudaStreamCreate(__stream);
}
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t* __stream, unsigned, int) {
  return cudaStreamCreate(__stream);
}
typedef void (*cudaHostFn_t)(void*);
inline cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t __function, void* __data) {
  return __function(__data), cudaSuccess;
}
__OPCOUNT_NOTHING_TO_DO(cudaStreamDestroy, cudaStream_t)
__OPCOUNT_NOTHING_TO_DO(cudaStreamSynchronize, cudaStream_t)
__OPCOUNT_NOTHING_TO_DO(cudaStreamQuery, cudaStream_t)
__OPCOUNT_NOTHING_TO_DO(cudaDeviceSynchronize)
__OPCOUNT_NOTHING_TO_DO(cudaProfilerStart)
__OPCOUNT_NOTHING_TO_DO(cudaProfilerStop)

typedef struct CUevent_st {
  __opcount_u64 __nanoseconds;
}* cudaEvent_t;
inline cudaError_t cudaEventCreate(cudaEvent_t* __event, unsigned = 0) {
  __opcount_u64 __size = sizeof(CUevent_st);
  *__event = static_cast<cudaEvent_t>(__opcount_cuda_allocate(__size, cudaMemoryTypeUnregistered));
  return (*__event)->__nanoseconds = 0, cudaSuccess;
}
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* __event, unsigned) {
  return cudaEventCreate(__event);
}
inline cudaError_t cudaEventDestroy(cudaEvent_t __event) { return cudaFree(__event); }
inline cudaError_t cudaEventRecord(cudaEvent_t __event, cudaStream_t = nullptr) {
  return __event->__nanoseconds = __opcount_cuda_nanoseconds(), cudaSuccess;
}
inline cudaError_t cudaEventElapsedTime(float* __milliseconds, cudaEvent_t __start, cudaEvent_t __end) {
  return *__milliseconds = 1e-6f * int64_t(__end->__nanoseconds - __start->__nanoseconds), cudaSuccess;
}
__OPCOUNT_NOTHING_TO_DO(cudaEventSynchronize, cudaEvent_t)
__OPCOUNT_NOTHING_TO_DO(cudaEventQuery, cudaEvent_t)
__OPCOUNT_NOTHING_TO_DO(cudaStreamWaitEvent, cudaStream_t, cudaEvent_t, unsigned = 0)
