/* Follows probes.h in the units that need it. A loop whose affine accesses are conditional runs in strips.
   Each trip stores a bit for each such access, with no branch. After the strip, the first and the last trip
   with a bit give that access's addresses. */
#pragma GCC system_header

#ifndef __cplusplus
#define __opcount_flags __OPCOUNT_JOIN(__opcount_flags_, __OPCOUNT_TAG)
#endif
__OPCOUNT_OWN __thread __opcount_trip_flags __opcount_flags[__opcount_strip_trips];

struct __opcount_trip {
  __opcount_u64 __index;
  unsigned short __bits;
};
__OPCOUNT_INLINE int __opcount_store_flags(const struct __opcount_trip* __trip) {
  __opcount_flags[__trip->__index] = (__opcount_trip_flags)__trip->__bits;
  return 0;
}
__OPCOUNT_PROBE int __opcount_end_trip(struct __opcount_trip* __trip) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_store_flags(__trip));
}
__OPCOUNT_INLINE int __opcount_set_bit(struct __opcount_trip* __trip, unsigned __bit) {
  __trip->__bits |= 1u << __bit;
  return 0;
}
__OPCOUNT_INLINE unsigned __opcount_flagged_after(__opcount_u64 __trips, unsigned __bit,
                                                  __opcount_u64 __previous) {
  return __opcount_in_rep() ? __opcount_next_flagged(__opcount_flags, __trips, __bit, __previous)
                            : (unsigned)__opcount_strip_trips;
}

#define __opcount_strips() \
  __opcount_u64 __opcount_left = 0, __opcount_strip = 0, __opcount_index = 0, __opcount_from = 0
#define __opcount_next_strip(__variable)                                                               \
  (__opcount_strip =                                                                                   \
       __opcount_left < __opcount_strip_trips ? __opcount_left : (__opcount_u64)__opcount_strip_trips, \
   __opcount_left -= __opcount_strip, __opcount_from = (__opcount_u64)__variable, __opcount_strip != 0)
#define __opcount_strip_loop(...) \
  for (__opcount_index = 0; __opcount_index < __opcount_strip; ++__opcount_index, __VA_ARGS__)
#define __opcount_flags_of_trip()           \
  struct __opcount_trip __opcount_this_trip \
      __attribute__((__cleanup__(__opcount_end_trip), __unused__)) = {__opcount_index, 0}
#define __opcount_flag_bit(__bit) (void)__OPCOUNT_AT_RUN_TIME(__opcount_set_bit(&__opcount_this_trip, __bit))
#ifdef __cplusplus
#define __opcount_flagged(__bit, ...) (__opcount_flag_bit(__bit), __VA_ARGS__)
#else
#define __opcount_flagged(__bit, ...) (*(__opcount_flag_bit(__bit), &(__VA_ARGS__)))
#endif
#define __opcount_each_flagged(__bit)                                    \
  for (__opcount_index = __opcount_strip_trips;                          \
       __OPCOUNT_AT_RUN_TIME((__opcount_index = __opcount_flagged_after( \
                                  __opcount_strip, __bit, __opcount_index)) != __opcount_strip_trips);)
/* The variable as it was on that trip. */
__OPCOUNT_PROBE __opcount_u64 __opcount_between(__opcount_u64 __from, __opcount_u64 __to,
                                                __opcount_u64 __trip, __opcount_u64 __trips) {
  return __from + __trip * ((__INT64_TYPE__)(__to - __from) / (__INT64_TYPE__)__trips);
}
#define __opcount_go_to_trip(__variable)                                                                   \
  __typeof__(__variable) __opcount_then = (__typeof__(__variable))__opcount_between(                       \
                             __opcount_from, (__opcount_u64)__variable, __opcount_index, __opcount_strip), \
                         __variable __attribute__((__unused__)) = __opcount_then
