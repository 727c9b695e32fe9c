/* Every unit calls __opcount_attach, so the linker takes this file, and with it the hooks that C needs. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <threads.h>

#include "hooks/hooks.h"

/* Libraries later on the link line may need these after the linker has passed this archive. */
extern const char __opcount_heap_hooks, __opcount_ending_hooks;
__attribute__((used)) static const char* const other_hooks[] = {&__opcount_heap_hooks,
                                                                &__opcount_ending_hooks};

void __opcount_attach(struct __opcount_unit* unit) { __opcount_load(unit); }

/* A sanitizer's pthread_create, which the one below displaces. */
extern __typeof__(pthread_create) __interceptor_pthread_create __attribute__((weak));

/* Interposed rather than wrapped, since libstdc++ and OpenMP's library make the call. */
__attribute__((visibility("default"))) int pthread_create(pthread_t* handle, const pthread_attr_t* attributes,
                                                          void* (*routine)(void*), void* argument) {
  static __thread int inside;
  const opcount_thread_creator next = __interceptor_pthread_create && !inside
                                          ? __interceptor_pthread_create
                                          : (opcount_thread_creator)dlsym(RTLD_NEXT, "pthread_create");
  ++inside;
  const int failure = __opcount_create_thread(next, handle, attributes, routine, argument);
  --inside;
  return failure;
}

/* glibc's own starts its thread without calling pthread_create. It too returns the int as the pointer. */
__attribute__((visibility("default"), weak)) int thrd_create(thrd_t* handle, thrd_start_t routine,
                                                             void* argument) {
  const int failure = pthread_create(handle, NULL, (void* (*)(void*))(void (*)(void))routine, argument);
  return failure == 0 ? thrd_success : failure == ENOMEM ? thrd_nomem : thrd_error;
}
