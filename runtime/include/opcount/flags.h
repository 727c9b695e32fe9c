/* Setting a row of flags in few stores, as both the probes and the runtime do. Not for use by hand. */
#ifndef OPCOUNT_FLAGS_H
#define OPCOUNT_FLAGS_H
#pragma GCC system_header

#include "abi.h"

/* Two stores that may overlap cover any count between their width and twice that. */
#define __OPCOUNT_SET_ENDS(__type)                                                          \
  do {                                                                                      \
    typedef volatile struct __attribute__((__packed__)) {                                   \
      __type __all;                                                                         \
    } __row;                                                                                \
    const __type __ones = (__type)(~(__opcount_u64)0 / 255);                                \
    for (; __count > 2 * sizeof __ones; __count -= sizeof __ones, __flags += sizeof __ones) \
      ((__row*)__flags)->__all = __ones;                                                    \
    ((__row*)__flags)->__all = __ones;                                                      \
    if (!__builtin_constant_p(__count) || __count > sizeof __ones)                          \
      ((__row*)(__flags + __count - sizeof __ones))->__all = __ones;                        \
  } while (0)

#ifdef __cplusplus
static inline __attribute__((__always_inline__, __artificial__, __unused__))
#else
extern __inline__ __attribute__((__always_inline__, __artificial__, __gnu_inline__))
#endif
void __opcount_set_flags(__opcount_flag* __flags, __opcount_address __count) {
  if (__count >= 8)
    __OPCOUNT_SET_ENDS(__opcount_u64);
  else if (__count >= 4)
    __OPCOUNT_SET_ENDS(unsigned);
  else if (__count >= 2)
    __OPCOUNT_SET_ENDS(unsigned short);
  else
    *(volatile __opcount_flag*)__flags = (__opcount_flag)1;
}

#endif
