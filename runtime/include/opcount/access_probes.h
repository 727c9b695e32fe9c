/* Part of probes.h: the probes that record addresses. A site is a position in the unit's table. */
#pragma GCC system_header

#include <opcount/flags.h>

#ifdef __cplusplus
#define __OPCOUNT_ADDRESS_OF(...) __builtin_addressof(__VA_ARGS__)
#else
#define __OPCOUNT_ADDRESS_OF(...) (&(__VA_ARGS__))
#define __opcount_pass __OPCOUNT_JOIN(__opcount_pass_, __OPCOUNT_TAG)
#endif

/* Without optimisation each inlined copy has stack slots of its own, which would swell the caller's frame. */
#ifdef __OPTIMIZE__
#define __OPCOUNT_INLINE_IF_FAST __OPCOUNT_INLINE
#else
#define __OPCOUNT_INLINE_IF_FAST __OPCOUNT_OWN __attribute__((__unused__, __nothrow__))
#endif

/* The granule is the largest, up to 8 bytes, that divides `__multiple`. */
#define __OPCOUNT_SHIFT(__multiple) ((unsigned)__builtin_ctzl((__multiple) | 8))
#define __OPCOUNT_PROBE_OF(__site, __shift) (4 * (__site) + (__shift))

/* Without footprints by line a site is just a mode, less 1. Otherwise the runtime gives each its key when it
   first misses. */
#if __OPCOUNT_BY_LINE
#define __OPCOUNT_KEY_OF(__probe) (*(const volatile __opcount_address*)&__opcount_keys[__probe])
#define __OPCOUNT_OFFSET_OF(__probe) 0
#define __OPCOUNT_SLOTS __opcount_shadow_slots_of_lines
#else
#define __OPCOUNT_KEY_OF(__probe) 0
#define __OPCOUNT_SLOTS __opcount_shadow_slots
#define __OPCOUNT_OFFSET_OF(__probe) __OPCOUNT_PLANE_OFFSET((__probe) / 4 + 1, (__probe) % 4)
#endif

#define __OPCOUNT_ROTATED(__word, __by) ((__word) >> (__by) | (__word) << (-(__by) & 63))

/* Sets the flags of some bytes in the thread's shadow: a compare and a store, unless their slot is missing.
 */
__OPCOUNT_INLINE void __opcount_mark(unsigned __probe, unsigned __shift, __opcount_address __at,
                                     __opcount_address __size) {
  const struct __opcount_slot* const __slots = __opcount_shadow;
  const __opcount_address __offset = __OPCOUNT_OFFSET_OF(__probe) * sizeof *__slots;
  __opcount_address __flag, __index;
  if (!__slots || __size == 0) return;
  if (__size >> __shift > __opcount_most_flags) {
    __opcount_mark_range(&__opcount_self, __probe, __at, __size);
    return;
  }
  /* The low bits of a misaligned address go to the top, where no slot's granules have any. */
  __flag = __OPCOUNT_ROTATED(__at, __shift) + __OPCOUNT_KEY_OF(__probe);
  /* In bytes. A rotation needs no copy of its operand. */
  __index = __OPCOUNT_ROTATED(__flag, __builtin_ctz(__opcount_slot_granules / sizeof *__slots)) &
            (__OPCOUNT_SLOTS - 1) * sizeof *__slots;
  __OPCOUNT_WITH_SLOT(__flag, -=, "sub", __slots, __index, __offset);
  if (__builtin_expect(__flag <= __opcount_slot_granules - (__size >> __shift), 1))
    __OPCOUNT_WITH_SLOT(__flag, +=, "add", __slots, __index, __offset + sizeof __slots->__first);
  else
    __flag = __opcount_miss(&__opcount_self, __probe, __at, __size, __flag);
  __opcount_set_flags(__flag, __size >> __shift);
}

/* At --level=traffic, the lines whose hash begins with zeros go through a model of the caches. The counter of
   an access is the number of levels that it missed. */
__OPCOUNT_INLINE void __opcount_fetch(__opcount_address __at, __opcount_address __size) {
  __opcount_address __offset = 0;
  do {
    const __opcount_address __line = (__at + __offset) >> __opcount_line_bits;
    if (__builtin_expect(__line * 0x9E3779B97F4A7C15u >> (64 - __opcount_sampling_bits) == 0, 0))
      __opcount_add(__opcount_simulate(__line), 1);
  } while ((__offset += 1u << __opcount_line_bits) < __size);
}

__OPCOUNT_INLINE_IF_FAST void* __opcount_pass(unsigned __site, __opcount_address __offset,
                                              __opcount_address __size, __opcount_address __alignment,
                                              const volatile void* __object) {
  const __opcount_address __at = (__opcount_address)__object + __offset;
  const unsigned __shift = __OPCOUNT_SHIFT(__offset | __size | __alignment);
  if (__site == __opcount_none) return (void*)__object;
  if (__OPCOUNT_TRAFFIC)
    __opcount_fetch(__at, __size);
  else
    __opcount_mark(__OPCOUNT_PROBE_OF(__site, __shift), __shift, __at, __size);
  __opcount_trace(__site, __at, __size);
  return (void*)__object;
}

#include <opcount/object_probes.h>

/* Given back by a probe, a member of a union would no longer alias the others. `aliased` lets it alias
   anything. */
#ifdef __cplusplus
/* GCC takes the attribute for a class only in its definition, and that cast is no constant expression. */
template <class __T>
struct __attribute__((__may_alias__)) __opcount_alias {
  __T __record;
};
template <class __T>
struct __opcount_scalar_alias {
  typedef __T __attribute__((__may_alias__)) __type;
};
template <class __T>
__OPCOUNT_PROBE typename __opcount_scalar_alias<__T>::__type* __opcount_alias_of_scalar(__T& __object) {
  return __builtin_addressof(__object);
}
template <class __T>
__OPCOUNT_INLINE __opcount_alias<__T>* __opcount_alias_of_record(__T& __object) {
  return (__opcount_alias<__T>*)__builtin_addressof(__object);
}
#define __opcount_aliased(...) (*__opcount_alias_of_scalar(__VA_ARGS__))
#define __opcount_aliased_record(...) (__opcount_alias_of_record(__VA_ARGS__)->__record)
#else
#define __OPCOUNT_WITH_POINTER(__result, ...)      \
  (__extension__({                                 \
    __auto_type const __opcount_p = (__VA_ARGS__); \
    __result;                                      \
  }))
#define __OPCOUNT_PASS(__site, __offset, __size)                                                          \
  __opcount_pass(__site, __offset, __size, __alignof__(*__opcount_p), (const volatile void*)__opcount_p); \
  __opcount_p
#define __opcount_through(__site, __offset, __size, ...) \
  __OPCOUNT_WITH_POINTER(__OPCOUNT_PASS(__site, __offset, __size), __VA_ARGS__)
#define __opcount_part(__site, __offset, __size, ...) \
  (*__opcount_through(__site, __offset, __size, &(__VA_ARGS__)))
#define __opcount_touch(__site, ...) __opcount_part(__site, 0, sizeof *__opcount_p, __VA_ARGS__)

#define __opcount_aliased(...)                                                                    \
  (__OPCOUNT_WITH_POINTER(                                                                        \
       (struct __attribute__((__may_alias__)) { __typeof__(*__opcount_p) __value; }*)__opcount_p, \
       &(__VA_ARGS__))                                                                            \
       ->__value)
#define __opcount_aliased_record __opcount_aliased

/* A compound literal would not outlive a statement expression. */
#define __opcount_through_as_is(__site, __offset, __size, ...)                                \
  ((__typeof__(1 ? (__VA_ARGS__) : (__VA_ARGS__)))__opcount_pass(__site, __offset, __size, 1, \
                                                                 (const volatile void*)(__VA_ARGS__)))
#define __opcount_part_as_is(__site, __offset, __size, ...) \
  (*__opcount_through_as_is(__site, __offset, __size, &(__VA_ARGS__)))
#endif

/* Block copies and fills. The counter sums their sizes. */

__OPCOUNT_INLINE void __opcount_block(unsigned __site, const void* __start, __SIZE_TYPE__ __size) {
  if (__site == __opcount_none || __size == 0) return;
  if (__OPCOUNT_TRAFFIC)
    __opcount_fetch((__opcount_address)__start, __size);
  else if (__opcount_shadow)
    __opcount_mark_range(&__opcount_self, __OPCOUNT_PROBE_OF(__site, 0), (__opcount_address)__start, __size);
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
