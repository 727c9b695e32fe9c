/* Part of probes.h: how a probe reads its slot and sets its flags, so that the compiler neither drops nor
   reorders any of it. */
#pragma GCC system_header

#define __OPCOUNT_WORD_AT(__address) (*(const volatile __opcount_address*)(__address))

#if defined(__x86_64__) && !defined(__ILP32__) && !defined(__clang__) && !defined(__NVCOMPILER)
/* GCC folds nothing into a volatile load, and moves no counter's store out of a loop past a volatile one. So
   it does not get to see these as accesses. */
#define __OPCOUNT_WITH_SLOT(__value, __operator, __instruction, __slots, __index, __offset) \
  __asm__ __volatile__(__instruction " {%a1, %0|%0, %a1}"                                   \
                       : "+r"(__value)                                                      \
                       : "p"((const char*)__slots + __offset + __index)                     \
                       : "cc")
#define __OPCOUNT_SET(__type, __at, __att, __intel)                      \
  __asm__ __volatile__("mov{" __att " %1, %a0| " __intel " PTR %a0, %1}" \
                       :                                                 \
                       : "p"(__at), "er"(__OPCOUNT_ONES(__type)))
/* A gather sets most of its flags many times. Some processors hold later loads back behind a store whose
   address comes late, so it looks first, and keeps the store out of the loop's way. */
#define __OPCOUNT_SET_ONE(__at)                                                                   \
  do {                                                                                            \
    int __is_clear;                                                                               \
    __asm__ __volatile__("{cmpb $0, %a1|cmp BYTE PTR %a1, 0}" : "=@ccz"(__is_clear) : "p"(__at)); \
    if (__builtin_expect(__is_clear, 0)) __OPCOUNT_SET(__opcount_flag, __at, "b", "BYTE");        \
  } while (0)
#else
#define __OPCOUNT_SET_ONE(__at) __OPCOUNT_SET(__opcount_flag, __at, "b", "BYTE")
#define __OPCOUNT_WITH_SLOT(__value, __operator, __instruction, __slots, __index, __offset) \
  __value __operator __OPCOUNT_WORD_AT((const char*)__slots + __index + __offset)
#define __OPCOUNT_SET(__type, __at, __att, __intel)       \
  do {                                                    \
    typedef volatile struct __attribute__((__packed__)) { \
      __type __all;                                       \
    } __row;                                              \
    ((__row*)(__at))->__all = __OPCOUNT_ONES(__type);     \
  } while (0)
#endif
#define __OPCOUNT_ONES(__type) ((__type)(~(__opcount_u64)0 / 255 >> (64 - 8 * sizeof(__type))))

/* Two stores that may overlap cover any count between their width and twice that. */
#define __OPCOUNT_SET_ENDS(__type, ...)                                                                   \
  do {                                                                                                    \
    __OPCOUNT_SET(__type, __first, __VA_ARGS__);                                                          \
    if (__count > sizeof(__type)) __OPCOUNT_SET(__type, __first + __count - sizeof(__type), __VA_ARGS__); \
  } while (0)

__OPCOUNT_INLINE void __opcount_set_flags(__opcount_address __first, __opcount_address __count) {
  for (; __count > 16; __count -= 8, __first += 8) __OPCOUNT_SET(__opcount_u64, __first, "q", "QWORD");
  if (__count >= 8)
    __OPCOUNT_SET_ENDS(__opcount_u64, "q", "QWORD");
  else if (__count >= 4)
    __OPCOUNT_SET_ENDS(unsigned, "l", "DWORD");
  else if (__count >= 2)
    __OPCOUNT_SET_ENDS(unsigned short, "w", "WORD");
  else
    __OPCOUNT_SET_ONE(__first);
}
