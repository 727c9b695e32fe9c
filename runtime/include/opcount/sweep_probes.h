/* Part of probes.h: the probes that stand outside a loop, for the accesses that are affine in it. */
#pragma GCC system_header

#define __opcount_sweeping() __OPCOUNT_AT_RUN_TIME(__opcount_in_rep())
__OPCOUNT_INLINE int __opcount_in_rep(void) { return __opcount_wanted != __opcount_no_loops; }

/* Before a nest, copies of each loop's header count its trips, and then run `__points` of them. */

#define __opcount_nest(__depth, __points)                                                  \
  struct __opcount_level __opcount_levels[__depth] __attribute__((__unused__)) = {{0, 0}}; \
  __opcount_u64 __opcount_points = __points
#define __opcount_begin_level(__n) (__opcount_levels[__n].__trips = __opcount_levels[__n].__sampled = 0)
#define __opcount_count_trip(__n) ++__opcount_levels[__n].__trips
#define __opcount_sampling(__n)                                       \
  (__opcount_levels[__n].__sampled < __opcount_levels[__n].__trips && \
   __opcount_levels[__n].__sampled < __opcount_points)
#define __opcount_sampled(__n) ++__opcount_levels[__n].__sampled
#define __opcount_is_at_last(__n) (__opcount_points == 3 && __opcount_levels[__n].__sampled == 2)
#define __opcount_keep_first(__variable)                            \
  __typeof__(__variable) __opcount_first_##__variable = __variable, \
                         __opcount_last_##__variable __attribute__((__unused__)) = __variable
#define __opcount_keep_last(__variable) __opcount_last_##__variable = __variable
#define __opcount_go_to_first(__variable) __variable = __opcount_first_##__variable
#define __opcount_go_to_last(__variable) __variable = __opcount_last_##__variable
/* A range-for cannot jump to its last trip, and has no index that could wrap. */
#define __opcount_sampling_elements(__n) (__opcount_sampling(__n) && !__opcount_is_at_last(__n))
#define __opcount_sample(__site, ...)                \
  (void)__OPCOUNT_AT_RUN_TIME(__opcount_take_sample( \
      __site, (__opcount_address)__OPCOUNT_ADDRESS_OF(__VA_ARGS__), sizeof(__VA_ARGS__)))
__OPCOUNT_INLINE int __opcount_take_sample(unsigned __site, __opcount_address __at,
                                           __opcount_address __size) {
  __opcount_add_sample(&__opcount_self, __site, __at, __size);
  return 0;
}
#define __opcount_must_repeat(__depth)                                                               \
  (__OPCOUNT_AT_RUN_TIME(__opcount_end_samples(__opcount_levels, __depth, __opcount_points == 3)) && \
   (__opcount_points = ~(__opcount_u64)0) != 0)
__OPCOUNT_INLINE int __opcount_end_no_nest(void) { return __opcount_end_samples(0, 0, 0); }
#define __opcount_end_single_samples() (void)__OPCOUNT_AT_RUN_TIME(__opcount_end_no_nest())

/* A single loop may be short, as a sparse row is, and mostly goes on where it left off. That needs no call.
 */

__OPCOUNT_INLINE int __opcount_mark_again(unsigned __site, __opcount_address __at, __opcount_address __size) {
  if ((__opcount_spot)(__at + __size) != __opcount_cursors[__site].__end)
    __opcount_mark(__site, __at, __size);
  return 0;
}
#define __opcount_constant(__site, ...)             \
  (void)__OPCOUNT_AT_RUN_TIME(__opcount_mark_again( \
      __site, (__opcount_address)__OPCOUNT_ADDRESS_OF(__VA_ARGS__), sizeof(__VA_ARGS__)))

#define __opcount_firsts(__accesses) \
  __opcount_address __opcount_first[__accesses] __attribute__((__unused__)) = {0}
#define __opcount_sweep(__index, __site, ...)                                                  \
  (void)__OPCOUNT_AT_RUN_TIME(__opcount_sweep_row(                                             \
      __site, &__opcount_first[__index], (__opcount_address)__OPCOUNT_ADDRESS_OF(__VA_ARGS__), \
      sizeof(__VA_ARGS__), __opcount_levels[0].__sampled, __opcount_levels[0].__trips))

__OPCOUNT_INLINE int __opcount_sweep_row(unsigned __site, __opcount_address* __first, __opcount_address __at,
                                         __opcount_address __size, __opcount_u64 __trip,
                                         __opcount_u64 __trips) {
  const __opcount_address __stride = __trip == 0 ? 0 : __at - *__first;
  if (__trip == 0) *__first = __at;
  if (__trip == 0 && __trips > 1) return 0;
  if (__stride == 0)
    __opcount_mark_again(__site, __at, __size);
  else if (__stride == __size)
    __opcount_stretch(__site, *__first, __trips * __size);
  else
    __opcount_strided(&__opcount_self, __site, *__first, __stride, __trips, __size);
  return 0;
}

/* The copies call accessors too, whose own accesses are then sampled. Once an accessor is inlined in the real
   loop, the compiler knows the phase and drops its probes. */

__OPCOUNT_INLINE int __opcount_set_phase(enum __opcount_phases __phase) {
  __opcount_phase = __phase;
  return 0;
}
#define __OPCOUNT_PHASE(...) (void)__OPCOUNT_AT_RUN_TIME(__opcount_set_phase(__VA_ARGS__))
#define __opcount_rehearse() __OPCOUNT_PHASE(__opcount_idle)
#define __opcount_perform() __OPCOUNT_PHASE(__opcount_live)
#define __opcount_sample_accessor(...) \
  (__OPCOUNT_PHASE(__opcount_sampling_only), (void)(__VA_ARGS__), __opcount_rehearse())
#define __opcount_begin_swept(__is_swept) \
  __OPCOUNT_PHASE(__is_swept ? __opcount_counting_only : __opcount_live)
#ifdef __cplusplus
template <class __T>
__OPCOUNT_PROBE __T __opcount_swept(__T&& __result) {
  return __opcount_perform(), static_cast<__T&&>(__result);
}
#else
#define __opcount_swept(...)                      \
  (__extension__({                                \
    __auto_type __opcount_result = (__VA_ARGS__); \
    __opcount_perform();                          \
    __opcount_result;                             \
  }))
#endif

/* A function with side effects, such as the lambda of a forall, is given a second branch that only samples.
   A function without that branch would run twice. So the unit's own copy must be the one that is called,
   and the compiler must have taken no #if branch that the tool did not read. */

#define __opcount_inlined __attribute__((__always_inline__))
#ifndef __cplusplus
#define __opcount_read_all __OPCOUNT_JOIN(__opcount_read_all_, __OPCOUNT_TAG)
#endif
/* Defined at the end of the unit. */
__OPCOUNT_INLINE __opcount_u64 __opcount_read_all(void);

__OPCOUNT_INLINE int __opcount_set_offer(enum __opcount_offers __offer) {
  const enum __opcount_offers __earlier = __opcount_offered;
  __opcount_offered = __offer;
  return __earlier;
}
#define __opcount_take_offer()                      \
  int __opcount_offer __attribute__((__unused__)) = \
      __OPCOUNT_AT_RUN_TIME(__opcount_set_offer(__opcount_no_offer))
#define __opcount_is_sampled (__opcount_offer >= __opcount_sample_and_return)
#define __opcount_is_swept (__opcount_offer != __opcount_no_offer)
#define __opcount_unless_swept(__site) (__opcount_is_swept ? __opcount_none : __site)
#define __opcount_inner_nest(__depth) \
  __opcount_nest(__depth, 2);         \
  (void)__OPCOUNT_AT_RUN_TIME(__opcount_begin_inner_samples(), 0)
#define __opcount_end_inner_nest(__depth) \
  (void)__OPCOUNT_AT_RUN_TIME(__opcount_end_inner_samples(__opcount_levels, __depth), 0)
#define __opcount_sample_call(...)                                                                          \
  if (__OPCOUNT_AT_RUN_TIME(__opcount_read_all() && (__opcount_set_offer(__opcount_sample_and_return), 1))) \
  (void)(__VA_ARGS__)
#define __opcount_begin_call(__is_swept)           \
  (void)__OPCOUNT_AT_RUN_TIME(__opcount_set_offer( \
      (__is_swept) != 0 && __opcount_read_all() ? __opcount_run_swept : __opcount_no_offer))
