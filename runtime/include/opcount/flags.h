/* Setting a row of flags in few stores, as both the probes and the runtime do. Not for use by hand. */
#ifndef OPCOUNT_FLAGS_H
#define OPCOUNT_FLAGS_H
#pragma GCC system_header

#include "abi.h"

#if defined(__x86_64__) && !defined(__ILP32__) && !defined(__clang__) && !defined(__NVCOMPILER)
/* GCC moves no counter's store out of a loop past a volatile one, so it does not get to see these. */
#define __OPCOUNT_GCC_ON_X86
#define __OPCOUNT_SET(__type, __offset, __att, __intel)                             \
  __asm__ __volatile__("mov{" __att " %2, (%0,%1)| " __intel " PTR [%0+%1], %2}" : : "r"(__base), "r"(__offset), "er"(__OPCOUNT_ONES(__type)))
#else
#define __OPCOUNT_SET(__type, __offset, __att, __intel)                                    \
  do {                                                                                    \
    typedef volatile struct __attribute__((__packed__)) { __type __all; } __row;          \
    ((__row*)(__base + (__offset)))->__all = __OPCOUNT_ONES(__type);                                  \
  } while (0)
#endif
#define __OPCOUNT_ONES(__type) ((__type)(~(__opcount_u64)0 / 255 >> (64 - 8 * sizeof(__type))))

/* Two stores that may overlap cover any count between their width and twice that. */
#define __OPCOUNT_SET_ENDS(__type, ...)                                                              \
  do {                                                                                               \
    __OPCOUNT_SET(__type, __first, __VA_ARGS__);                                                     \
    if (!__builtin_constant_p(__count) || __count > sizeof(__type))                                  \
      __OPCOUNT_SET(__type, __first + __count - sizeof(__type), __VA_ARGS__);                        \
  } while (0)

/* The first flag is at the sum of the first two. */
#ifdef __cplusplus
static inline __attribute__((__always_inline__, __artificial__, __unused__))
#else
extern __inline__ __attribute__((__always_inline__, __artificial__, __gnu_inline__))
#endif
void __opcount_set_flags(__opcount_address __base, __opcount_address __first, __opcount_address __count) {
  for (; __count > 16; __count -= 8, __first += 8) __OPCOUNT_SET(__opcount_u64, __first, "q", "QWORD");
  if (__count >= 8)
    __OPCOUNT_SET_ENDS(__opcount_u64, "q", "QWORD");
  else if (__count >= 4)
    __OPCOUNT_SET_ENDS(unsigned, "l", "DWORD");
  else if (__count >= 2)
    __OPCOUNT_SET_ENDS(unsigned short, "w", "WORD");
  else
    __OPCOUNT_SET(__opcount_flag, __first, "b", "BYTE");
}

#endif
