/* The C library's allocation functions. */
#include "hooks/hooks.h"

__attribute__((visibility("hidden"))) const char __opcount_heap_hooks = 0;

#define REQUEST(name, size, parameters, arguments)               \
  void* __real_##name parameters;                                \
  OPCOUNT_HOOK void* __wrap_##name parameters {                  \
    __opcount_begin_request();                                   \
    return __opcount_end_request(__real_##name arguments, size); \
  }

REQUEST(malloc, size, (size_t size), (size))
REQUEST(valloc, size, (size_t size), (size))
REQUEST(calloc, (size * count), (size_t count, size_t size), (count, size))
REQUEST(aligned_alloc, size, (size_t alignment, size_t size), (alignment, size))
REQUEST(memalign, size, (size_t alignment, size_t size), (alignment, size))
REQUEST(realloc, size, (void* block, size_t size), (block, size))
REQUEST(reallocarray, (size * count), (void* block, size_t count, size_t size), (block, count, size))

int __real_posix_memalign(void** block, size_t alignment, size_t size);
OPCOUNT_HOOK int __wrap_posix_memalign(void** block, size_t alignment, size_t size) {
  __opcount_begin_request();
  const int failure = __real_posix_memalign(block, alignment, size);
  __opcount_end_request(failure ? NULL : *block, size);
  return failure;
}

void __real_free(void* block);
OPCOUNT_HOOK void __wrap_free(void* block) {
  __opcount_release(block);
  __real_free(block);
}
