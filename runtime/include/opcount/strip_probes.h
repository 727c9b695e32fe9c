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
  int __bits_of_callee;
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
      __attribute__((__cleanup__(__opcount_end_trip), __unused__)) = {__opcount_index, 0, 0}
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

/* Where the conditional accesses are a callee's, it stores the flags, and samples one bit's accesses when
 * asked. One with no such accesses stores nothing, so a forall's other lambdas do not pay. */

__OPCOUNT_INLINE __opcount_u64 __opcount_exchange_note(__opcount_u64 __note) {
  const __opcount_u64 __earlier = __opcount_offer_note;
  __opcount_offer_note = (__opcount_bits)__note;
  return __earlier;
}
__OPCOUNT_INLINE unsigned __opcount_exchange_bits(unsigned __bits) {
  const unsigned __earlier = (unsigned)__opcount_bits_of_callee;
  __opcount_bits_of_callee = (__opcount_bits)__bits;
  return __earlier;
}
#define __OPCOUNT_OFFER(__offer, __note) \
  (void)__OPCOUNT_AT_RUN_TIME(__opcount_exchange_note(__note), __opcount_set_offer(__offer))
#define __opcount_begin_flagged_call() \
  __OPCOUNT_OFFER(__opcount_read_all() ? __opcount_run_flagged : __opcount_no_offer, __opcount_index)
/* GCC moves a store out of a loop only if it follows the program's own. This one makes the offer's dead. */
#define __opcount_end_flagged_trip() (void)__OPCOUNT_AT_RUN_TIME(__opcount_exchange_note(0))
#define __opcount_each_bit_of_callee() \
  for (unsigned __opcount_bit = __OPCOUNT_AT_RUN_TIME(__opcount_exchange_bits(0)); __opcount_bit-- > 0;)
#define __opcount_sample_bit(...) \
  (__OPCOUNT_OFFER(__opcount_sample_flagged, __opcount_bit), (void)(__VA_ARGS__))

#define __opcount_is_flagged (__opcount_offer == __opcount_run_flagged)
#define __opcount_unless_flagged(__site) (__opcount_is_flagged ? __opcount_none : __site)
__OPCOUNT_INLINE __opcount_u64 __opcount_note(void) { return __opcount_offer_note; }
#define __opcount_is_asked_for(__bit) \
  (__opcount_offer == __opcount_sample_flagged && __opcount_note() == __bit)
#define __opcount_flags_of_call(__bits)                                                                      \
  struct __opcount_trip __opcount_this_trip __attribute__((__cleanup__(__opcount_end_call), __unused__)) = { \
      __opcount_is_flagged ? __opcount_note() : 0, 0, __opcount_is_flagged ? __bits : 0}
__OPCOUNT_PROBE int __opcount_end_call(struct __opcount_trip* __trip) {
  return __trip->__bits_of_callee == 0
             ? 0
             : (__opcount_end_trip(__trip), (int)__opcount_exchange_bits(__trip->__bits_of_callee));
}
