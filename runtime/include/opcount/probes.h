/* The probes that count-instrument writes into a unit. Not for use by hand.
   The unit's table includes this once, having defined __OPCOUNT_COUNTERS, __OPCOUNT_SITES, __OPCOUNT_RUNS,
   __OPCOUNT_BY_LINE, __OPCOUNT_TRAFFIC, __OPCOUNT_TAG, __OPCOUNT_FIRST_SLOT and the arrays __opcount_table
   and
   __opcount_notices. */
#pragma GCC system_header

#include <opcount/abi.h>
#include <opcount/quiet.h>

#define __OPCOUNT_JOIN(__a, __b) __OPCOUNT_PASTE(__a, __b)
#define __OPCOUNT_PASTE(__a, __b) __a##__b

#ifdef __cplusplus
#define __OPCOUNT_OWN static
#define __OPCOUNT_INLINE static inline __attribute__((__always_inline__, __artificial__, __unused__))
#define __OPCOUNT_PROBE constexpr __OPCOUNT_INLINE
#define __OPCOUNT_AT_RUN_TIME(...) (__builtin_is_constant_evaluated() ? 0 : (__VA_ARGS__))
#else
/* C forbids an inline function to use static names, so these are external and unique to the unit. */
#define __opcount_own_bank __OPCOUNT_JOIN(__opcount_own_bank_, __OPCOUNT_TAG)
#define __opcount_own_runs __OPCOUNT_JOIN(__opcount_own_runs_, __OPCOUNT_TAG)
#define __opcount_find_bank __OPCOUNT_JOIN(__opcount_find_bank_, __OPCOUNT_TAG)
#define __opcount_find_runs __OPCOUNT_JOIN(__opcount_find_runs_, __OPCOUNT_TAG)
#define __opcount_keys __OPCOUNT_JOIN(__opcount_keys_, __OPCOUNT_TAG)
#define __opcount_self __OPCOUNT_JOIN(__opcount_self_, __OPCOUNT_TAG)
#define __OPCOUNT_OWN __attribute__((__visibility__("hidden")))
#define __OPCOUNT_INLINE extern __inline__ __attribute__((__always_inline__, __artificial__, __gnu_inline__))
#define __OPCOUNT_PROBE __OPCOUNT_INLINE
#define __OPCOUNT_AT_RUN_TIME(...) (__VA_ARGS__)
#endif

/* The unit, and its part of each thread. */

__OPCOUNT_OWN __thread __opcount_counter __opcount_own_bank[__OPCOUNT_COUNTERS + 1];
__OPCOUNT_OWN __thread struct __opcount_run __opcount_own_runs[__OPCOUNT_RUNS + 1];
__OPCOUNT_OWN __opcount_address __opcount_keys[4 * __OPCOUNT_SITES + 1];

/* In a shared library GCC asks the loader for them in every trip, but it moves a const call out of loops. */
#if defined(__PIC__) && !defined(__PIE__) && !defined(__clang__) && defined(__OPTIMIZE__)
#define __OPCOUNT_FINDER \
  __OPCOUNT_OWN __attribute__((__const__, __noipa__, __nothrow__, __returns_nonnull__, __unused__))
__OPCOUNT_FINDER __opcount_counter* __opcount_find_bank(void) { return __opcount_own_bank; }
__OPCOUNT_FINDER struct __opcount_run* __opcount_find_runs(void) { return __opcount_own_runs; }
#define __opcount_bank __opcount_find_bank()
#define __opcount_runs __opcount_find_runs()
#else
#define __opcount_bank __opcount_own_bank
#define __opcount_runs __opcount_own_runs
#endif

static void __opcount_locate(void** __bank, struct __opcount_run** __runs) {
  *__bank = __opcount_bank;
  *__runs = __opcount_runs;
}

static int __opcount_omp_level(void) __attribute__((__weakref__("omp_get_level")));
static int __opcount_omp_team_size(void) __attribute__((__weakref__("omp_get_num_threads")));

__OPCOUNT_OWN struct __opcount_unit __opcount_self = {__opcount_abi_version,
                                                      __OPCOUNT_COUNTERS,
                                                      __OPCOUNT_FIRST_SLOT,
                                                      __opcount_table,
                                                      __opcount_notices,
                                                      __opcount_locate,
                                                      __opcount_omp_level,
                                                      __opcount_omp_team_size,
                                                      0,
                                                      __opcount_keys,
                                                      &__opcount_runtime_of_abi_version_4};

#include <opcount/trace_probes.h>

/* Defined at the end of the unit, where its arrays and the #if branches that it took are known. */
static void __opcount_epilogue(void);

__attribute__((__constructor__(101))) static void __opcount_start(void) {
  __opcount_attach(&__opcount_self);
  __opcount_trace_start();
  __opcount_epilogue();
}

__attribute__((__destructor__(101))) static void __opcount_stop(void) { __opcount_unload(&__opcount_self); }

/* Regions. */

#define __opcount_none 4294967295u

__OPCOUNT_INLINE int __opcount_add(unsigned __n, __opcount_u64 __amount) {
  __opcount_bank[__n] = (__opcount_counter)(__opcount_bank[__n] + __amount);
  __opcount_dirty[(__OPCOUNT_FIRST_SLOT + __n / __opcount_chunk) % __opcount_slots] = (__opcount_chunk_flag)1;
  return 0;
}

__OPCOUNT_PROBE int __opcount_hit(unsigned __n) {
  return __OPCOUNT_AT_RUN_TIME(__n == __opcount_none ? 0 : __opcount_add(__n, 1));
}

/* A call, since GCC lets no loop with `order(concurrent)` name a thread's variable. */
__OPCOUNT_INLINE __opcount_u64 __opcount_steps_of(unsigned __n) { return __opcount_bank[__n]; }

/* Not constexpr, so that Clang does not take an arm of `?:` for a constant and run it whatever the test. */
__OPCOUNT_INLINE int __opcount_no_constant(void) { return 0; }

/* Where a thread may first reach this unit. A shared library can be loaded after the thread began. */
#if defined(__PIC__) && !defined(__PIE__)
__OPCOUNT_PROBE int __opcount_enter(unsigned __n) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_add(__n, __opcount_greet()));
}
#define __opcount_entered __OPCOUNT_AT_RUN_TIME(__opcount_greet())
#else
#define __opcount_enter __opcount_hit
#define __opcount_entered 1
#endif

/* A shortcut may need a call to reach the unit's own function, which another library's can displace. */
#if defined(__PIC__) && !defined(__PIE__) && defined(__OPCOUNT_TRUSTS_EXPORTS)
#define __opcount_may_be_preempted 1
#else
#define __opcount_may_be_preempted 0
#endif

#ifdef _OPENMP
extern int __opcount_omp_thread(void) __asm__("omp_get_thread_num");
#define __opcount_leads_team() (__opcount_omp_thread() == 0)
#else
#define __opcount_leads_team() 1
#endif

/* Told that iterations are independent, Clang counts one for each vector. This keeps such a loop scalar. */
#ifdef __clang__
__OPCOUNT_INLINE int __opcount_opaque(void) {
  __asm__ __volatile__("");
  return 0;
}
#define __opcount_keep_scalar() (void)__OPCOUNT_AT_RUN_TIME(__opcount_opaque())
#else
#define __opcount_keep_scalar() (void)0
#endif

/* Scopes. Each declares a variable whose cleanup ends the scope, however it is left. */

#define __OPCOUNT_SCOPE(__name, __finish, ...) \
  unsigned __name __attribute__((__cleanup__(__finish), __unused__)) = __OPCOUNT_AT_RUN_TIME(__VA_ARGS__)

__OPCOUNT_PROBE int __opcount_close(unsigned* __scope) {
  return __OPCOUNT_AT_RUN_TIME(__builtin_expect(*__scope != 0, 0) ? (__opcount_end(*__scope), *__scope = 0)
                                                                  : 0);
}
__OPCOUNT_INLINE unsigned __opcount_open_rep(unsigned __n) {
  return __opcount_begin_rep(&__opcount_self, __n);
}
__OPCOUNT_INLINE unsigned __opcount_open_loop(unsigned __n, int __kind) {
  return __builtin_expect(__opcount_wanted >= __kind, 0) ? __opcount_begin_loop(&__opcount_self, __n) : 0;
}
__OPCOUNT_PROBE int __opcount_unpause(unsigned* __scope) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_resume(*__scope), 0);
}

#define __opcount_kernel(__n) __OPCOUNT_SCOPE(__opcount_rep_##__n, __opcount_close, __opcount_open_rep(__n))
/* A closed kernel, whose counters are all known, announces only some of its reps, for their time. */
__OPCOUNT_INLINE unsigned __opcount_open_closed_rep(unsigned __n, unsigned __counter) {
  const __opcount_u64 __reps = __opcount_bank[__counter];
  __opcount_add(__counter, 1);
  if (__opcount_may_be_preempted || __reps < 256 || __reps % 1024 == 0 ||
      __opcount_wanted == __opcount_all_loops ||
      __atomic_load_n(&__opcount_reps_are_watched, __ATOMIC_RELAXED))
    return __opcount_open_rep(__n);
  __opcount_add(__counter + 1, 1);
  return 0;
}
#define __opcount_closed_kernel(__n, __counter) \
  __OPCOUNT_SCOPE(__opcount_rep_##__n, __opcount_close, __opcount_open_closed_rep(__n, __counter))
/* At --level=time a short kernel skips some reps. A third counter holds the number of the next to time. */
struct __opcount_timer {
  unsigned __scope, __counter;
};
__OPCOUNT_INLINE unsigned __opcount_open_timed_rep(unsigned __n, unsigned __counter) {
  __opcount_add(__counter, 1);
  if (__builtin_expect(__opcount_bank[__counter] > __opcount_bank[__counter + 2], 0))
    return __opcount_open_rep(__n);
  return __opcount_add(__counter + 1, 1);
}
__OPCOUNT_INLINE int __opcount_stop_timer(unsigned __scope, unsigned __counter) {
  if (__builtin_expect(__scope != 0, 0))
    __opcount_bank[__counter + 2] =
        (__opcount_counter)(__opcount_bank[__counter] + __opcount_end_timed(__scope));
  return 0;
}
__OPCOUNT_PROBE int __opcount_end_timer(struct __opcount_timer* __timer) {
  return __OPCOUNT_AT_RUN_TIME(__opcount_stop_timer(__timer->__scope, __timer->__counter));
}
#define __opcount_timed_kernel(__n, __counter)                          \
  struct __opcount_timer __opcount_timer_##__n                          \
      __attribute__((__cleanup__(__opcount_end_timer), __unused__)) = { \
          __OPCOUNT_AT_RUN_TIME(__opcount_open_timed_rep(__n, __counter)), __counter}
/* Other code steps a callee's counter too, so the kernel keeps its own share in a second one. */
struct __opcount_watcher {
  unsigned __n, __share;
  __opcount_u64 __before;
};
__OPCOUNT_PROBE int __opcount_end_watch(struct __opcount_watcher* __watcher) {
  return __OPCOUNT_AT_RUN_TIME(
      __opcount_add(__watcher->__share, __opcount_steps_of(__watcher->__n) - __watcher->__before));
}
#define __opcount_watch(__n, __share)                                   \
  struct __opcount_watcher __opcount_watcher_##__share                  \
      __attribute__((__cleanup__(__opcount_end_watch), __unused__)) = { \
          __n, __share, __OPCOUNT_AT_RUN_TIME(__opcount_steps_of(__n))}
#define __opcount_kernel_end(__n) __opcount_close(&__opcount_rep_##__n)
#define __opcount_loop(__n) \
  __OPCOUNT_SCOPE(__opcount_loop_##__n, __opcount_close, __opcount_open_loop(__n, __opcount_all_loops))
#define __opcount_team_loop(__n) \
  __OPCOUNT_SCOPE(__opcount_loop_##__n, __opcount_close, __opcount_open_loop(__n, __opcount_team_loops))

/* A node of the tree. Only a shared library can be reached by a thread that the runtime has not met. */
__OPCOUNT_INLINE unsigned __opcount_open_node(unsigned __n, int __is_shared) {
#if defined(__PIC__) && !defined(__PIE__)
  if (__builtin_expect(__opcount_tree_state == __opcount_in_leaf, 1)) return 0;
#else
  if (__builtin_expect(__opcount_tree_state != __opcount_in_branch, 1)) return 0;
#endif
  return __opcount_begin_node(&__opcount_self, __n, !__is_shared || __opcount_leads_team());
}
__OPCOUNT_PROBE int __opcount_close_node(unsigned* __scope) {
  return __OPCOUNT_AT_RUN_TIME(__builtin_expect(*__scope != 0, 0) ? (__opcount_end_node(*__scope), 0) : 0);
}
#define __opcount_node(__n, __is_shared) \
  __OPCOUNT_SCOPE(__opcount_node_##__n, __opcount_close_node, __opcount_open_node(__n, __is_shared))

/* Before a loop: counts it if an access in it is about to stride past a cache line, and sums those strides.
 */
__OPCOUNT_PROBE int __opcount_add_stride(unsigned __n, __opcount_u64 __bytes) {
  return __OPCOUNT_AT_RUN_TIME(
      __bytes >> __opcount_line_bits == 0 ? 0 : (__opcount_add(__n, 1), __opcount_add(__n + 1, __bytes)));
}
__OPCOUNT_PROBE int __opcount_stride(unsigned __n, __opcount_u64 __bytes) {
  return __opcount_add_stride(__n, __bytes >> 63 ? -__bytes : __bytes);
}
#define __opcount_wide(...) ((__opcount_u64)(__VA_ARGS__))

/* An OpenMP task works for the reps and launches that were open where it was made. */
#define __opcount_spawner(__name) const __opcount_u64 __name = __opcount_spawn()
__OPCOUNT_INLINE void __opcount_end_spawns(const __opcount_u64* __spawner) {
  __opcount_drop_spawn(*__spawner);
}
#define __opcount_task_loop(__name) \
  __opcount_spawner(__name);        \
  const __opcount_u64 __name##_end __attribute__((__cleanup__(__opcount_end_spawns), __unused__)) = __name
__OPCOUNT_INLINE void __opcount_leave_task(unsigned* __scope) {
  if (*__scope != 0) __opcount_end_task(*__scope);
}
#define __opcount_task(__name, __is_last) \
  __OPCOUNT_SCOPE(__name##_task, __opcount_leave_task, __opcount_begin_task(__name, __is_last))

/* The value of an expression whose callees count nothing. */
#define __opcount_unseen(...)                                                \
  (__extension__({                                                           \
    __OPCOUNT_SCOPE(__opcount_paused, __opcount_unpause, __opcount_pause()); \
    (__VA_ARGS__);                                                           \
  }))

#ifdef __cplusplus
/* The same for the range of a `for`, which a statement expression would copy. From C++23 on, its temporaries
   live until the loop ends. */
struct __opcount_pauser {
  unsigned __paused;
  __opcount_pauser() : __paused(__opcount_pause()) {}
  ~__opcount_pauser() { __opcount_resume(__paused); }
  template <class __T>
  __T&& __resume_with(__T&& __range) {
    __opcount_resume(__paused);
    __paused = 0;
    return static_cast<__T&&>(__range);
  }
};
#if __cpp_range_based_for >= 202211L
#define __opcount_unseen_range(...) __opcount_pauser().__resume_with(__VA_ARGS__)
#else
#define __opcount_unseen_range(...) ((void)__opcount_pauser(), __VA_ARGS__)
#endif

/* As a template's argument, an integer is evaluated at compile time, where probes do nothing. */
template <long long __number>
struct __opcount_folded {
  static constexpr long long __value = __number;
};
#define __opcount_constant(...) \
  static_cast<__typeof__(__VA_ARGS__)>(__opcount_folded<static_cast<long long>(__VA_ARGS__)>::__value)
#endif

/* Macros that were written out keep their meaning under either compiler. */

#ifdef __clang__
#define __opcount_line(__first, __last) __last
#else
#define __opcount_line(__first, __last) __first
#endif
#define __opcount_expand_and_drop(__tokens) __OPCOUNT_DROP(__tokens)
#define __OPCOUNT_DROP(__tokens)
#define __opcount_not_a_call

/* For a small function, whose probes would make the compiler think it too large to inline. */
#if defined(__OPTIMIZE__) && !defined(__NO_INLINE__)
#define __opcount_small __attribute__((__always_inline__))
#else
#define __opcount_small
#endif
/* For a callee of a closed kernel, which must step this unit's counters and not another copy's. */
#define __opcount_inlined __attribute__((__always_inline__))

#ifdef __clang__
#define __opcount_for_clang(__attribute) __attribute
#define __opcount_for_gcc(__attribute)
#else
#define __opcount_for_clang(__attribute)
#define __opcount_for_gcc(__attribute) __attribute
#endif

#include <opcount/access_probes.h>
#include <opcount/branch_probes.h>
#include <opcount/owner_probes.h>
#include <opcount/run_probes.h>
#ifdef __cplusplus
#include <opcount/template_probes.h>
#endif
#ifdef __aarch64__
#include <opcount/sve_probes.h>
#endif
