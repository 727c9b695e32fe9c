/* Part of probes.h: the probes that record addresses. A site is a position in the unit's table. */
#pragma GCC system_header

#ifdef __cplusplus
#define __OPCOUNT_ADDRESS_OF(...) __builtin_addressof(__VA_ARGS__)
#else
#define __OPCOUNT_ADDRESS_OF(...) (&(__VA_ARGS__))
#endif

/* For a small function, whose probes would make the compiler think it too large to inline. */
#if defined(__OPTIMIZE__) && !defined(__NO_INLINE__)
#define __opcount_small __attribute__((__always_inline__))
#else
#define __opcount_small
#endif

#ifdef __clang__
#define __opcount_for_clang(__attribute) __attribute
#define __opcount_for_gcc(__attribute)
#else
#define __opcount_for_clang(__attribute)
#define __opcount_for_gcc(__attribute) __attribute
#endif

/* Accesses, one at a time. Most extend the site's run or fall in its window, and need no call. */

__OPCOUNT_INLINE void __opcount_leave_run(unsigned __site, __opcount_address __at, __opcount_address __size) {
  struct __opcount_cursor* const __run = &__opcount_cursors[__site & ~__opcount_irregular_bit];
  if (__opcount_wanted == __opcount_no_loops) return;
  __run->__window = __opcount_turn(&__opcount_self, __site, __run->__window, __run->__end, __at, __size);
  __run->__end = __run->__window->__next;
}

__OPCOUNT_INLINE int __opcount_in_window(const struct __opcount_window* __window, __opcount_address __at,
                                         __opcount_address __size, int __may_be_packed) {
  const unsigned __shift = __builtin_ctzl(__size | 8);
  __opcount_address __index, __mark;
  if (!__window || __size > 64) return 0;
  /* The rotation takes a misaligned address far out of the window. */
  __index = __at - (__opcount_address)__window->__base;
  __index = __index >> __shift | __index << (-__shift & (8 * sizeof __index - 1));
  if (__builtin_expect(__index < __window->__granules[__shift], 1)) {
    for (__mark = 0; __mark < __size >> __shift; ++__mark)
      __window->__marks[__index + __mark] = (__opcount_flag)1;
    return 1;
  }
  if (!__may_be_packed || __index >= __window->__packed_granules[__shift]) return 0;
  for (__mark = 0; __mark < __size >> __shift; ++__mark) {
    __opcount_bits* const __word = &__window->__bits[(__index + __mark) / 64];
    *__word = (__opcount_bits)(*__word | (__opcount_u64)1 << (__index + __mark) % 64);
  }
  return 1;
}

__OPCOUNT_INLINE void __opcount_mark(unsigned __site, __opcount_address __at, __opcount_address __size) {
  struct __opcount_cursor* const __run = &__opcount_cursors[__site];
  if (__builtin_expect((__opcount_spot)__at == __run->__end, 1))
    __run->__end = (__opcount_spot)(__at + __size);
  else if (!__opcount_in_window(__run->__window, __at, __size, 0))
    __opcount_leave_run(__site, __at, __size);
}

/* As `mark`, for a site that is expected to need its window. */
#define __opcount_irregular(__site) (__site##u | __opcount_irregular_bit)
__OPCOUNT_INLINE void __opcount_scatter(unsigned __site, __opcount_address __at, __opcount_address __size) {
  struct __opcount_cursor* const __run = &__opcount_cursors[__site];
  if (__opcount_in_window(__run->__window, __at, __size, 1)) return;
  if (__builtin_expect((__opcount_spot)__at == __run->__end, 1))
    __run->__end = (__opcount_spot)(__at + __size);
  else
    __opcount_leave_run(__site | __opcount_irregular_bit, __at, __size);
}

/* As `mark`, for a size that is no constant. */
__OPCOUNT_INLINE void __opcount_stretch(unsigned __site, __opcount_address __at, __opcount_address __size) {
  if (__builtin_expect((__opcount_spot)__at == __opcount_cursors[__site].__end, 1))
    __opcount_cursors[__site].__end = (__opcount_spot)(__at + __size);
  else
    __opcount_leave_run(__site, __at, __size);
}

/* Without optimisation each inlined copy has stack slots of its own, which would swell the caller's frame. */
#ifdef __OPTIMIZE__
#define __OPCOUNT_INLINE_IF_FAST __OPCOUNT_INLINE
#else
#define __OPCOUNT_INLINE_IF_FAST __OPCOUNT_OWN __attribute__((__unused__, __nothrow__))
#endif
#ifndef __cplusplus
#define __opcount_pass __OPCOUNT_JOIN(__opcount_pass_, __OPCOUNT_TAG)
#endif

__OPCOUNT_INLINE_IF_FAST void* __opcount_pass(unsigned __site, __opcount_address __offset,
                                              __opcount_address __size, const volatile void* __object) {
  const __opcount_address __at = (__opcount_address)__object + __offset;
  const unsigned __n = __site & ~(__opcount_accessor_bit | __opcount_irregular_bit);
  if (__site == __opcount_none) return (void*)__object;
  if (__site & __opcount_irregular_bit)
    __opcount_scatter(__n, __at, __size);
  else if (__n == __site || __opcount_phase == __opcount_live)
    __opcount_mark(__n, __at, __size);
  else if (__opcount_phase == __opcount_sampling_only)
    __opcount_add_sample(&__opcount_self, __n, __at, __size);
  __opcount_trace(__n, __at, __size);
  return (void*)__object;
}

/* Unlike a template, this keeps a type's attributes, such as may_alias and a lowered alignment. */
#define __opcount_touch_as_is(__site, ...)                                                 \
  (*(__typeof__(&(__VA_ARGS__)))__opcount_pass(__site, 0, sizeof(__typeof__(__VA_ARGS__)), \
                                               (const volatile void*)&(__VA_ARGS__)))

/* `touch` marks an object and `part` some of its bytes; both give it back. `through` does so for a pointer.
 */
#ifdef __cplusplus
template <class __T>
__OPCOUNT_PROBE __T* __opcount_through(unsigned __site, __opcount_address __offset, __opcount_address __size,
                                       __T* __pointer) {
  return (void)__OPCOUNT_AT_RUN_TIME(
             __opcount_pass(__site, __offset, __size, (const volatile void*)__pointer)),
         __pointer;
}
template <class __T>
__OPCOUNT_PROBE __T&& __opcount_part(unsigned __site, __opcount_address __offset, __opcount_address __size,
                                     __T&& __object) {
  return (void)__opcount_through(__site, __offset, __size, __builtin_addressof(__object)),
         static_cast<__T&&>(__object);
}
template <class __T>
__OPCOUNT_PROBE __T&& __opcount_touch(unsigned __site, __T&& __object) {
  return (void)__opcount_through(__site, 0, sizeof(__T), __builtin_addressof(__object)),
         static_cast<__T&&>(__object);
}
#else
#define __opcount_through(__site, __offset, __size, ...)                                   \
  ((__typeof__(1 ? (__VA_ARGS__) : (__VA_ARGS__)))__opcount_pass(__site, __offset, __size, \
                                                                 (const volatile void*)(__VA_ARGS__)))
#define __opcount_part(__site, __offset, __size, ...) \
  (*__opcount_through(__site, __offset, __size, &(__VA_ARGS__)))
#define __opcount_touch __opcount_touch_as_is
#endif

/* Block copies and fills. The counter sums their sizes. */

__OPCOUNT_INLINE void __opcount_block(unsigned __site, const void* __start, __SIZE_TYPE__ __size) {
  if (__site == __opcount_none || __size == 0) return;
  __opcount_stretch(__site, (__opcount_address)__start, __size);
  __opcount_trace(__site, (__opcount_address)__start, __size);
}

#define __OPCOUNT_BLOCK_COPY(__name)                                                                       \
  __OPCOUNT_INLINE void* __opcount_##__name(unsigned __n, unsigned __written, unsigned __read, void* __to, \
                                            const void* __from, __SIZE_TYPE__ __size) {                    \
    __opcount_add(__n, __size);                                                                            \
    __opcount_block(__read, __from, __size);                                                               \
    __opcount_block(__written, __to, __size);                                                              \
    return __builtin_##__name(__to, __from, __size);                                                       \
  }
__OPCOUNT_BLOCK_COPY(memcpy)
__OPCOUNT_BLOCK_COPY(memmove)

__OPCOUNT_INLINE void* __opcount_memset(unsigned __n, unsigned __written, void* __to, int __value,
                                        __SIZE_TYPE__ __size) {
  __opcount_add(__n, __size);
  __opcount_block(__written, __to, __size);
  return __builtin_memset(__to, __value, __size);
}

/* Where blocks are allocated and arrays declared. */

__OPCOUNT_PROBE int __opcount_may_allocate(unsigned __place) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_allocating(&__opcount_self, __place), 0);
}

#define __opcount_static_array(__n, __array)                                                    \
  __opcount_name_static(&__opcount_self, __n, (__opcount_address)__OPCOUNT_ADDRESS_OF(__array), \
                        sizeof(__array))

/* The counter tells the first time that this thread passes the declaration. */
#define __opcount_static_local(__n, __counter, __array) \
  __opcount_name_once(__n, __counter, (__opcount_address)__OPCOUNT_ADDRESS_OF(__array), sizeof(__array))
__OPCOUNT_INLINE void __opcount_name_once(unsigned __n, unsigned __counter, __opcount_address __at,
                                          __opcount_address __size) {
  if (__opcount_bank[__counter] != 0) return;
  __opcount_add(__counter, 1);
  __opcount_name_static(&__opcount_self, __n, __at, __size);
}

__OPCOUNT_INLINE unsigned __opcount_add_local(unsigned __n, __opcount_address __at,
                                              __opcount_address __size) {
  return __opcount_name_local(&__opcount_self, __n, __at, __size);
}
__OPCOUNT_PROBE int __opcount_end_local(unsigned* __scope) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_drop_local(*__scope), 0);
}
#define __OPCOUNT_ADD_LOCAL(__n, __array) \
  __opcount_add_local(__n, (__opcount_address)__OPCOUNT_ADDRESS_OF(__array), sizeof(__array))
#define __opcount_local_array(__n, __array) \
  __OPCOUNT_SCOPE(__opcount_array_##__n, __opcount_end_local, __OPCOUNT_ADD_LOCAL(__n, __array))

/* A jump may not pass a scope's variable, so there the function's scope ends the array's. */
#define __opcount_local_arrays(__n) \
  __OPCOUNT_SCOPE(__opcount_arrays_##__n, __opcount_end_local, __opcount_add_local(__opcount_none, 0, 0))
#define __opcount_passed_array(__n, __array) (void)__OPCOUNT_AT_RUN_TIME(__OPCOUNT_ADD_LOCAL(__n, __array))
