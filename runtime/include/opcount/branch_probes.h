/* Part of probes.h. A branch of a short body counts in a variable, which is added as the body ends. With no
   store in a branch, the loop around the body can still be vectorised. */
#pragma GCC system_header

/* The second arm of a choice counts all its tests, and subtracts the first arm's at the end. */
struct __opcount_tally {
  unsigned __n;
  __opcount_u64 __steps;
  const __opcount_u64* __less;
};
__OPCOUNT_INLINE int __opcount_add_steps(const struct __opcount_tally* __tally) {
  return __opcount_add(__tally->__n, __tally->__steps - (__tally->__less ? *__tally->__less : 0));
}
__OPCOUNT_PROBE int __opcount_add_tally(struct __opcount_tally* __tally) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_add_steps(__tally));
}
#define __OPCOUNT_TALLY(__name, ...) \
  struct __opcount_tally __name __attribute__((__cleanup__(__opcount_add_tally), __unused__)) = {__VA_ARGS__}

/* Knowing that it starts from 0, GCC would move the addition back into the branch. The last counter is 0. */
#ifdef __clang__
#define __OPCOUNT_ZERO(__is_in_branch) 0
#else
#define __OPCOUNT_ZERO(__is_in_branch) \
  (__is_in_branch ? __OPCOUNT_AT_RUN_TIME(__opcount_steps_of(__OPCOUNT_COUNTERS)) : 0)
#endif
#ifdef __cplusplus
#define __opcount_no_arm nullptr
#else
#define __opcount_no_arm 0
#endif

#define __opcount_arm(__n) &__opcount_tally_##__n.__steps
#define __opcount_branch(__n, __is_in_branch, __less) \
  __OPCOUNT_TALLY(__opcount_tally_##__n, __n, __OPCOUNT_ZERO(__is_in_branch), __less)
/* The body's own counter, which must then be added last too. */
#define __opcount_body(__n, __steps) __OPCOUNT_TALLY(__opcount_tally_##__n, __n, __steps, __opcount_no_arm)

/* A call, since the elements of a pack share a probe and may be unsequenced. */
__OPCOUNT_INLINE int __opcount_step_by(__opcount_u64* __steps, unsigned __amount) {
  if (__steps) *__steps += __amount;
  return 0;
}
#define __opcount_taken(__n) (void)__OPCOUNT_AT_RUN_TIME(__opcount_step_by(__opcount_arm(__n), 1))

/* The arms of a choice count where it is tested. With no probe in an arm, the compiler can still make a
   minimum or a conditional move of it. `__first` is the arm that runs when the outcome is `__its_outcome`. */
#ifdef __cplusplus
__OPCOUNT_PROBE bool __opcount_tested(__opcount_u64* __first, bool __its_outcome, __opcount_u64* __second,
                                      bool __outcome) {
#else
__OPCOUNT_PROBE int __opcount_tested(__opcount_u64* __first, int __its_outcome, __opcount_u64* __second,
                                     int __outcome) {
#endif
  return (void)__OPCOUNT_AT_RUN_TIME(__opcount_step_by(__first, __outcome == __its_outcome),
                                     __opcount_step_by(__second, 1)),
         __outcome;
}
#define __opcount_test(__first, __its_outcome, __second, ...) \
  __opcount_tested(__first, __its_outcome, __second, (__VA_ARGS__) ? 1 : 0)

/* An innermost loop sums them in variables too, which stay in registers whatever its stores may alias. */
struct __opcount_summand {
  __opcount_u64 *__sum, __steps;
  const __opcount_u64* __less;
};
__OPCOUNT_INLINE int __opcount_sum_up(const struct __opcount_summand* __summand) {
  *__summand->__sum += __summand->__steps - (__summand->__less ? *__summand->__less : 0);
  return 0;
}
__OPCOUNT_PROBE int __opcount_add_summand(struct __opcount_summand* __summand) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_sum_up(__summand));
}
#define __opcount_summed_arm(__n) &__opcount_sum_##__n.__steps

#ifdef __OPTIMIZE__
#define __OPCOUNT_SUMMAND(__n, ...)                              \
  struct __opcount_summand __opcount_tally_##__n __attribute__(( \
      __cleanup__(__opcount_add_summand), __unused__)) = {__opcount_summed_arm(__n), __VA_ARGS__}
#define __opcount_loop_sum(__n, __is_in_branch, __less)                                            \
  __opcount_u64 __opcount_zero_##__n __attribute__((__unused__)) = __OPCOUNT_ZERO(__is_in_branch); \
  __OPCOUNT_TALLY(__opcount_sum_##__n, __n, 0, __less)
#define __opcount_loop_branch(__n, __is_in_branch, __less) \
  __OPCOUNT_SUMMAND(__n, __opcount_zero_##__n, __opcount_no_arm)
#define __opcount_team_branch(__n, __is_in_branch, __less) \
  __OPCOUNT_SUMMAND(__n, __OPCOUNT_ZERO(__is_in_branch), __less)
#define __opcount_loop_body(__n, __steps) \
  (void)__OPCOUNT_AT_RUN_TIME(__opcount_step_by(__opcount_summed_arm(__n), __steps))
#else
#define __opcount_loop_sum(...) (void)0
#define __opcount_loop_branch __opcount_branch
#define __opcount_team_branch __opcount_branch
#define __opcount_loop_body(__n, __steps) (void)__OPCOUNT_AT_RUN_TIME(__opcount_add(__n, __steps))
#endif

#ifdef __cplusplus
/* Each thread of a team has a private one. */
namespace {
template <unsigned __N>
struct __opcount_private_sum {
  __attribute__((__always_inline__)) __opcount_private_sum() {}
  __attribute__((__always_inline__)) ~__opcount_private_sum() { __opcount_add(__N, __steps); }
  __opcount_u64 __steps = 0;
};
}  // namespace
#define __opcount_team_sum(__n) __opcount_private_sum<__n> __opcount_sum_##__n
#endif
