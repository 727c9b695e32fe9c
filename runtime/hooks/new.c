/* C++'s operator new, by its mangled names. In a file of its own, so that C programs need no libstdc++,
   and built with -fexceptions, so that std::bad_alloc runs the cleanup. */
#include "hooks/hooks.h"

struct request {
  void* block;
  size_t size;
};

static void finish(const struct request* request) { __opcount_end_request(request->block, request->size); }

#define NEW(name, parameters, arguments)                                    \
  void* __real_##name parameters;                                           \
  OPCOUNT_HOOK void* __wrap_##name parameters {                             \
    __opcount_begin_request();                                              \
    struct request request __attribute__((cleanup(finish))) = {NULL, size}; \
    return request.block = __real_##name arguments;                         \
  }
#define NEW_AND_ARRAY_NEW(signature, parameters, arguments) \
  NEW(_Znw##signature, parameters, arguments) NEW(_Zna##signature, parameters, arguments)

NEW_AND_ARRAY_NEW(m, (size_t size), (size))
NEW_AND_ARRAY_NEW(mRKSt9nothrow_t, (size_t size, const void* tag), (size, tag))
NEW_AND_ARRAY_NEW(mSt11align_val_t, (size_t size, size_t alignment), (size, alignment))
NEW_AND_ARRAY_NEW(mSt11align_val_tRKSt9nothrow_t, (size_t size, size_t alignment, const void* tag),
                  (size, alignment, tag))
