/* Part of probes.h: the shortcuts for accesses. They only observe addresses that the program computes anyway.

   `cover` is the probe of one access that stands for its neighbours too. Given a run, it notes its address
   there, which the compiler can move out of the loop, and the run is marked once the loop has ended. */
#pragma GCC system_header

#ifndef __cplusplus
#define __opcount_note __OPCOUNT_JOIN(__opcount_note_, __OPCOUNT_TAG)
#define __opcount_mark_own_run __OPCOUNT_JOIN(__opcount_mark_own_run_, __OPCOUNT_TAG)
#endif

#define __opcount_no_run ((struct __opcount_run*)0)
#define __OPCOUNT_WORD(...) ((__opcount_counter)(__VA_ARGS__))

/* The bytes are given for an object of size `__nominal`, and grow with it in another instantiation.
   They are absolute where that is 0. */
__OPCOUNT_INLINE_IF_FAST int __opcount_note(struct __opcount_run* __run, unsigned __site, long __nominal,
                                            long __offset, long __size, long __stride, int __sums,
                                            long __actual, long __alignment, const volatile void* __object) {
  __opcount_address __at;
  unsigned __shift;
  if (__nominal != 0) {
    __offset = __offset * __actual / __nominal;
    __size = __size * __actual / __nominal;
    __stride = __stride * __actual / __nominal;
  }
  __at = (__opcount_address)__object + __offset;
  __shift = __OPCOUNT_SHIFT(__offset | __size | __alignment);
  if (!__run) {
    __opcount_mark(__OPCOUNT_PROBE_OF(__site, __shift), __shift, __at, __size);
    return 0;
  }
  __run->__last = __OPCOUNT_WORD(__at);
  __run->__trips = __OPCOUNT_WORD(__run->__trips + 1);
  if (__sums) __run->__sum = __OPCOUNT_WORD(__run->__sum + __at);
  __run->__stride = __OPCOUNT_WORD(__stride);
  __run->__size = __OPCOUNT_WORD(__size);
  __run->__probe = __OPCOUNT_WORD(__OPCOUNT_PROBE_OF(__site, __shift));
  return 0;
}

#ifdef __cplusplus
template <class __T>
__OPCOUNT_PROBE __T* __opcount_cover_through(struct __opcount_run* __run, unsigned __site, long __nominal,
                                             long __offset, long __size, long __stride, int __sums,
                                             __T* __pointer) {
  return (void)__OPCOUNT_AT_RUN_TIME(__opcount_note(__run, __site, 0, __offset, __size, __stride, __sums, 0,
                                                    __opcount_alignment(__pointer, 0),
                                                    (const volatile void*)__pointer)),
         __pointer;
}
template <class __T>
__OPCOUNT_PROBE __T&& __opcount_cover(struct __opcount_run* __run, unsigned __site, long __nominal,
                                      long __offset, long __size, long __stride, int __sums, __T&& __object) {
  return (void)__OPCOUNT_AT_RUN_TIME(__opcount_note(__run, __site, __nominal, __offset, __size, __stride,
                                                    __sums, sizeof(__T), __alignof__(__T),
                                                    (const volatile void*)__builtin_addressof(__object))),
         static_cast<__T&&>(__object);
}
#else
#define __opcount_cover_through(__run, __site, __nominal, __offset, __size, __stride, __sums, ...)      \
  __OPCOUNT_WITH_POINTER(                                                                               \
      __opcount_note(__run, __site, __nominal, __offset, __size, __stride, __sums, sizeof *__opcount_p, \
                     __alignof__(*__opcount_p), (const volatile void*)__opcount_p);                     \
      __opcount_p, __VA_ARGS__)
#define __opcount_cover(__run, __site, __nominal, __offset, __size, __stride, __sums, ...) \
  (*__opcount_cover_through(__run, __site, __nominal, __offset, __size, __stride, __sums, &(__VA_ARGS__)))
#endif

/* A loop keeps its own runs in variables. They start with what the probe will most likely store, so that the
   compiler knows those parts as constants. */

struct __opcount_placed_run {
  struct __opcount_run __run;
  unsigned __place; /* Of its rows. */
  int __makes_rows; /* Otherwise a short range of a constant size just sets its flags. */
};

__OPCOUNT_INLINE void __opcount_add_row(unsigned __probe, __opcount_address __at, __opcount_address __size,
                                        unsigned __place) {
  struct __opcount_rows* const __rows = __OPCOUNT_ROWS(__opcount_shadow, __place);
  if (__rows->__next == __at && __rows->__key == __opcount_keys[__probe] &&
      (__rows->__size == __size || __rows->__size == 0))
    __rows->__next = __OPCOUNT_WORD(__at + __size + __rows->__gap);
  else
    __opcount_mark_row(&__opcount_self, __probe, __at, __size, __place);
}

__OPCOUNT_INLINE_IF_FAST int __opcount_mark_own_run(const struct __opcount_placed_run* __own) {
  const struct __opcount_run* const __run = &__own->__run;
  const unsigned __probe = (unsigned)__run->__probe, __shift = __probe % 4;
  const __opcount_address __size = __run->__size, __stride = __run->__stride,
                          __step = (long)__stride < 0 ? -__stride : __stride,
                          __span = __step * (__run->__trips - 1),
                          __first = (long)__stride < 0 ? __run->__last : __run->__last - __span;
  if (__run->__trips == 0 || !__opcount_shadow) return 0;
  if (__run->__sum != 0) {
    /* A copy, or the variable could not stay in registers. */
    const struct __opcount_run __copy = {__run->__last,   __run->__trips, __run->__sum,
                                         __run->__stride, __run->__size,  __run->__probe};
    __opcount_mark_run(&__opcount_self, &__copy, __own->__place);
  } else if (__step > __size && __span != 0) {
    __opcount_mark_rows(&__opcount_self, __probe, __first, __size, __step, __run->__trips);
  } else if (!__own->__makes_rows && __builtin_constant_p(__span + __size + __probe) &&
             (__span + __size) >> __shift <= __opcount_most_flags && (__span & ((1u << __shift) - 1)) == 0) {
    __opcount_mark(__probe, __shift, __first, __span + __size);
  } else {
    __opcount_add_row(__probe, __first, __span + __size, __own->__place);
  }
  return 0;
}
__OPCOUNT_PROBE int __opcount_end_run(struct __opcount_placed_run* __own) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_mark_own_run(__own));
}
#define __opcount_own_run(__n, __site, __shift, __size, __stride, __makes_rows)               \
  struct __opcount_placed_run __opcount_run_##__n                                             \
      __attribute__((__cleanup__(__opcount_end_run), __unused__)) = {                         \
          {__OPCOUNT_WORD(0), __OPCOUNT_WORD(0), __OPCOUNT_WORD(0), __OPCOUNT_WORD(__stride), \
           __OPCOUNT_WORD(__size), __OPCOUNT_WORD(__OPCOUNT_PROBE_OF(__site, __shift))},      \
          2 * __OPCOUNT_FIRST_SLOT + __n,                                                     \
          __makes_rows}
#define __opcount_in_run(__n) &__opcount_run_##__n.__run

/* The threads of a parallel loop, and the callees of any loop, note theirs among the unit's. */

__OPCOUNT_INLINE struct __opcount_run* __opcount_run_at(unsigned __n) { return &__opcount_runs[__n]; }
#define __opcount_team_run(__n) __OPCOUNT_AT_RUN_TIME(__opcount_run_at(__n))

/* Each trip makes the same calls in the same order. So a loop offers its first run as a trip begins, and each
   callee takes the next few. The offer is 1 more than the run's position, or 0. */
#define __opcount_offered (__opcount_runs[__OPCOUNT_RUNS].__last)

__OPCOUNT_INLINE unsigned __opcount_set_offer(unsigned __offer) {
  __opcount_offered = __OPCOUNT_WORD(__offer);
  return 0;
}
__OPCOUNT_PROBE int __opcount_withdraw_offer(unsigned* __scope) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_set_offer(*__scope));
}
#define __opcount_offer_in_test(__first) __OPCOUNT_AT_RUN_TIME(__opcount_set_offer(__first + 1))
#define __opcount_offer_in_trip(__first) \
  __OPCOUNT_SCOPE(__opcount_offer, __opcount_withdraw_offer, __opcount_set_offer(__first + 1))

/* The variable holds where the runs begin and end. */
__OPCOUNT_INLINE int __opcount_mark_offered(unsigned __runs) {
  __opcount_set_offer(0);
  __opcount_mark_runs(&__opcount_self, __runs >> 16, __runs & 0xffff);
  return 0;
}
__OPCOUNT_PROBE int __opcount_end_offers(unsigned* __runs) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_mark_offered(*__runs));
}
#define __opcount_offers(__first, __end) \
  __OPCOUNT_SCOPE(__opcount_offered_runs, __opcount_end_offers, __first << 16 | __end)

__OPCOUNT_INLINE unsigned __opcount_take_offer(unsigned __count) {
  const unsigned __offer = (unsigned)__opcount_offered;
  if (__offer == 0 || __offer + __count > __OPCOUNT_RUNS + 1) return 0;
  __opcount_set_offer(__offer + __count);
  return __offer;
}
#define __opcount_take_runs(__count)                          \
  unsigned __opcount_taken_runs __attribute__((__unused__)) = \
      __OPCOUNT_AT_RUN_TIME(__opcount_take_offer(__count))
#define __opcount_taken_run(__n) \
  __OPCOUNT_AT_RUN_TIME(__opcount_taken_runs != 0 ? __opcount_run_at(__opcount_taken_runs - 1 + __n) : 0)
