/* What instrumented units and the wrapper types call in the runtime library. Not for use by hand.
   It is C as well as C++, includes nothing, and uses only reserved names. */
#ifndef OPCOUNT_ABI_H
#define OPCOUNT_ABI_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

__extension__ typedef unsigned long long __opcount_u64;
typedef __UINTPTR_TYPE__ __opcount_address;

/* Types of their own, so that what the probes store cannot alias the program's numbers and pointers. */
typedef struct __opcount_byte* __opcount_spot;
#ifdef __cplusplus
enum __opcount_flag : unsigned char {};
enum __opcount_trip_flags : unsigned short {};
enum __opcount_bits : __opcount_u64 {};
#else
typedef _Bool __opcount_flag;
typedef unsigned short __opcount_trip_flags;
typedef __opcount_u64 __opcount_bits;
#endif

/* Where a site with scattered accesses marks them: a flag for each granule of 1, 2, 4 or 8 bytes, or else a
 * bit. */
struct __opcount_window {
  __opcount_spot __next; /* For the cursor's end, after a turn. */
  __opcount_spot __base;
  __opcount_flag* __marks;
  __opcount_u64 __granules[4]; /* By the logarithm of their size. Of these and the next, only one is not 0. */
  __opcount_u64 __packed_granules[4];
  __opcount_bits* __bits;
  void* __site; /* The runtime's. */
};

/* The end of the run of bytes that an access site is extending. The runtime knows where the run began. */
struct __opcount_cursor {
  __opcount_spot __end;
  const struct __opcount_window* __window;
};

struct __opcount_unit {
  unsigned __version, __counters, __cursors, __first_slot;
  const char* const* __table;   /* JSON text in pieces; both lists end with a null pointer. */
  const char* const* __notices; /* What the runtime reads even if the unit never runs. */
  void (*__locate)(void**, struct __opcount_cursor**); /* The calling thread's counters and cursors. */
  int (*__omp_level)(void);                            /* Null without OpenMP. */
  int (*__omp_team_size)(void);
  void* __state; /* The runtime's. */
};

/* Which loops this thread must announce. */
enum { __opcount_no_loops, __opcount_team_loops, __opcount_all_loops };
extern __thread int __opcount_wanted __attribute__((__tls_model__("initial-exec")));

/* What the probes of an accessor do. A sweep calls it ahead of the loop, to learn its addresses. */
enum __opcount_phases { __opcount_live, __opcount_counting_only, __opcount_idle, __opcount_sampling_only };
extern __thread enum __opcount_phases __opcount_phase __attribute__((__tls_model__("initial-exec")));

/* What a loop asks of the function that it is about to call, which takes the offer as it begins. */
enum __opcount_offers {
  __opcount_no_offer,
  __opcount_run_swept,
  __opcount_run_flagged,
  __opcount_sample_and_return,
  __opcount_sample_flagged
};
extern __thread enum __opcount_offers __opcount_offered __attribute__((__tls_model__("initial-exec")));
/* For flags: the trip within its strip, or the bit to sample. The callee answers with the number of its bits.
 */
extern __thread __opcount_bits __opcount_offer_note __attribute__((__tls_model__("initial-exec"))),
    __opcount_bits_of_callee __attribute__((__tls_model__("initial-exec")));

/* A step of a counter flags the slot of its chunk, so that the end of a rep looks at few counters. */
enum { __opcount_chunk = 32, __opcount_slots = 256 };
extern __thread __opcount_flag __opcount_dirty[__opcount_slots]
    __attribute__((__tls_model__("initial-exec")));

/* None of the calls throws; the library's own definitions do not repeat that. */
#ifdef OPCOUNT_BUILDING_RUNTIME
#define __OPCOUNT_CALL
#else
#define __OPCOUNT_CALL __attribute__((__nothrow__))
#endif

/* In libopcount_hooks.a, so that every unit pulls the hooks in. */
void __opcount_attach(struct __opcount_unit*) __OPCOUNT_CALL __attribute__((__visibility__("hidden")));

void __opcount_load(struct __opcount_unit*) __OPCOUNT_CALL;
void __opcount_unload(struct __opcount_unit*) __OPCOUNT_CALL;
void __opcount_took_branch(struct __opcount_unit*, unsigned) __OPCOUNT_CALL;

/* Makes this thread's counters known, and returns 1. Declared const, so that calls merge and leave loops. */
__opcount_u64 __opcount_greet(void) __OPCOUNT_CALL __attribute__((__const__));

/* A scope is a positive number that `end` takes back, or 0 where nothing began. */
unsigned __opcount_begin_rep(struct __opcount_unit*, unsigned) __OPCOUNT_CALL;
unsigned __opcount_begin_loop(struct __opcount_unit*, unsigned) __OPCOUNT_CALL;
/* For a rep of a closed kernel, outside every other: only its bytes are followed. 0 if it must be announced.
 */
unsigned __opcount_begin_short_rep(struct __opcount_unit*, unsigned) __OPCOUNT_CALL;
void __opcount_end(unsigned) __OPCOUNT_CALL;
/* Not 0 once a logger or a trace must hear of every rep. */
extern int __opcount_reps_are_watched;
/* A number for the frames that tasks are to work for, or 0 if the whole team works for them already. */
__opcount_u64 __opcount_spawn(void) __OPCOUNT_CALL;
void __opcount_drop_spawn(__opcount_u64) __OPCOUNT_CALL;
/* That number, and whether to drop it. */
unsigned __opcount_begin_task(__opcount_u64, int) __OPCOUNT_CALL;
void __opcount_end_task(void) __OPCOUNT_CALL;
unsigned __opcount_pause(void) __OPCOUNT_CALL;
void __opcount_resume(unsigned) __OPCOUNT_CALL;

/* With its site's number, from a probe that can set a window's bits. */
enum { __opcount_irregular_bit = 0x20000000 };
/* Site, its cursor's window and end, and the address and size of an access that lies off both.
   Declared const, so that loops keep counters and cursors in registers: it writes nothing that a probe reads
   but through its result. Each call takes the result of the one before, so none can be merged or dropped. */
const struct __opcount_window* __opcount_turn(struct __opcount_unit*, unsigned,
                                              const struct __opcount_window*, __opcount_spot,
                                              __opcount_address, __opcount_address) __OPCOUNT_CALL
#ifndef OPCOUNT_BUILDING_RUNTIME
    __attribute__((__const__, __cold__))
#endif
    ;
/* Site, first address, distance to the next, number and size of the elements. */
void __opcount_strided(struct __opcount_unit*, unsigned, __opcount_address, __opcount_address, __opcount_u64,
                       __opcount_address) __OPCOUNT_CALL;

/* A loop of a nest. Its first trip was sampled, then its second, and then its last. */
struct __opcount_level {
  __opcount_u64 __trips, __sampled;
};
enum { __opcount_most_levels = 6, __opcount_strip_trips = 2048 };
/* Site, address and size. */
void __opcount_add_sample(struct __opcount_unit*, unsigned, __opcount_address,
                          __opcount_address) __OPCOUNT_CALL;
/* The levels, outermost first, their number, and whether an index may wrap. Not 0 if one did: every trip must
   then be sampled, and this called again. */
int __opcount_end_samples(const struct __opcount_level*, unsigned, int) __OPCOUNT_CALL;
/* Around a nest in a callee, whose samples then stand for all its trips in its caller's nest. */
void __opcount_begin_inner_samples(void) __OPCOUNT_CALL;
void __opcount_end_inner_samples(const struct __opcount_level*, unsigned) __OPCOUNT_CALL;
/* A strip's flags and trips, an access's bit, and the trip that was just sampled. Returns the one to sample
   next.
   `__opcount_strip_trips` stands for none. */
unsigned __opcount_next_flagged(const __opcount_trip_flags*, unsigned, unsigned, unsigned) __OPCOUNT_CALL;

void __opcount_allocating(struct __opcount_unit*, unsigned) __OPCOUNT_CALL;
void __opcount_name_static(struct __opcount_unit*, unsigned, __opcount_address,
                           __opcount_address) __OPCOUNT_CALL;
unsigned __opcount_name_local(struct __opcount_unit*, unsigned, __opcount_address,
                              __opcount_address) __OPCOUNT_CALL;
void __opcount_drop_local(unsigned) __OPCOUNT_CALL;

/* For the wrapper types, in a program that may have no instrumented unit. */
void __opcount_use_wrappers(void) __OPCOUNT_CALL;
/* Unit or null, file, line, type and operation; then an access's address and size. */
void __opcount_operate(struct __opcount_unit*, const char*, unsigned, unsigned, unsigned) __OPCOUNT_CALL;
void __opcount_access(struct __opcount_unit*, const char*, unsigned, unsigned, unsigned, __opcount_address,
                      __opcount_address) __OPCOUNT_CALL;

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
