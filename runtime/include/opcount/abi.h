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

/* Changes with all that is in this file. A runtime refuses a unit of another version as it loads, and a unit
   names a symbol that only the runtimes of its own version have. */
enum { __opcount_abi_version = 4 };
extern const char __opcount_runtime_of_abi_version_4;

/* Types of their own, so that what the probes store cannot alias the program's numbers and pointers. */
#ifdef __cplusplus
enum __opcount_flag : unsigned char {};
enum __opcount_chunk_flag : unsigned char {};
enum __opcount_counter : __opcount_u64 {};
#else
typedef _Bool __opcount_flag, __opcount_chunk_flag;
typedef __opcount_u64 __opcount_counter;
#endif

/* A slot of a thread's shadow marks 512 granules of one plane, from the one with the number `__first` on. */
struct __opcount_slot {
  __opcount_address __first, __marks;
};
enum { __opcount_slot_granules = 512, __opcount_most_flags = 32 };
/* How many slots a plane sees. The flags of lines see more, as each line that touches a page takes one. */
enum { __opcount_shadow_slots = 16384, __opcount_shadow_slots_of_lines = 131072 };
/* A plane of a line adds its key to a granule's number. One with no line adds nothing, and sees the slots at
   an offset that is its alone, so that it never finds another's. The mode is from 1 to 4. */
#define __OPCOUNT_PLANE_OFFSET(__mode, __shift) ((4 * (__mode) + (__shift) - 3) * 7 % 17 * 992)
/* Null outside every rep. A loader names only the first symbol that it lacks, which may be this one. */
extern __thread struct __opcount_slot* __opcount_shadow __asm__("__opcount_shadow_of_abi_version_4")
    __attribute__((__tls_model__("initial-exec")));

/* The ranges that one loop has marked lately: where the next would begin, and the key of their plane. They
   all have one size and one gap between them, or else both are 0. A thread's lie behind its slots. */
struct __opcount_rows {
  __opcount_counter __next, __key, __size, __gap;
};
enum { __opcount_places_of_rows = 256, __opcount_slots_before_rows = __opcount_shadow_slots_of_lines + 512 };
#define __OPCOUNT_ROWS(__slots, __place) \
  ((struct __opcount_rows*)((__slots) + __opcount_slots_before_rows) + (__place) % __opcount_places_of_rows)

/* What a probe notes of an access that is affine in its loop. `__sum` is that of all the addresses. It is
   kept only where it must tell the stride, which is then 0, or where a 32-bit index may wrap. */
struct __opcount_run {
  __opcount_counter __last, __trips, __sum, __stride, __size, __probe;
};

/* A probe is a site and the logarithm of its granule: `4 * __site + __shift`. */
struct __opcount_unit {
  unsigned __version, __counters;
  __opcount_address __first_slot; /* Leaves no padding, which -fpack-struct would take out. */
  const char* const* __table;     /* JSON text in pieces; both lists end with a null pointer. */
  const char* const* __notices;   /* What the runtime reads even if the unit never runs. */
  void (*__locate)(void**, struct __opcount_run**); /* The calling thread's counters and runs. */
  int (*__omp_level)(void);                         /* Null without OpenMP. */
  int (*__omp_team_size)(void);
  void* __state;             /* The runtime's. */
  __opcount_address* __keys; /* By probe. The runtime fills them in. */
  const char* __runtime;
};

/* Which loops this thread must announce. */
enum { __opcount_no_loops, __opcount_team_loops, __opcount_all_loops };
extern __thread int __opcount_wanted __attribute__((__tls_model__("initial-exec")));

/* Whether this thread's functions and loops are to be nodes of the tree. */
enum { __opcount_thread_unmet, __opcount_in_branch, __opcount_in_leaf };
extern __thread int __opcount_tree_state __asm__("__opcount_tree_state_of_abi_version_4")
    __attribute__((__tls_model__("initial-exec")));

/* How many heap blocks this thread has requested. */
extern __thread __opcount_counter __opcount_requests __asm__("__opcount_requests_of_abi_version_4")
    __attribute__((__tls_model__("initial-exec")));

/* A step of a counter flags the slot of its chunk, so that the end of a rep looks at few counters. */
enum { __opcount_chunk = 32, __opcount_slots = 128 };
extern __thread __opcount_chunk_flag __opcount_dirty[__opcount_slots]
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
void __opcount_end(unsigned) __OPCOUNT_CALL;
/* At --level=time. Returns how many of the kernel's next reps need not be timed. */
unsigned __opcount_end_timed(unsigned) __OPCOUNT_CALL;
/* The node, and whether to count this entry. */
unsigned __opcount_begin_node(struct __opcount_unit*, unsigned, int) __OPCOUNT_CALL;
void __opcount_end_node(unsigned) __OPCOUNT_CALL;
/* Not 0 once a logger or a trace must hear of every rep. */
extern int __opcount_reps_are_watched;
/* A number for the frames and the node of the tree that tasks are to work for. */
__opcount_u64 __opcount_spawn(void) __OPCOUNT_CALL;
void __opcount_drop_spawn(__opcount_u64) __OPCOUNT_CALL;
/* That number, and whether to drop it. */
unsigned __opcount_begin_task(__opcount_u64, int) __OPCOUNT_CALL;
void __opcount_end_task(unsigned) __OPCOUNT_CALL;
unsigned __opcount_pause(void) __OPCOUNT_CALL;
void __opcount_resume(unsigned) __OPCOUNT_CALL;

/* For a probe that found no slot: the address of the flags to set. It takes the probe, the access's address
   and size, and what it read from the slot. Declared const, so that loops keep their values in registers. The
   last argument and the result tie it to volatile accesses, so it can be neither moved, merged nor dropped.
 */
__opcount_address __opcount_miss(struct __opcount_unit*, unsigned, __opcount_address, __opcount_address,
                                 __opcount_address) __OPCOUNT_CALL
#ifndef OPCOUNT_BUILDING_RUNTIME
    __attribute__((__const__, __cold__))
#endif
    ;
/* These three need a shadow. Probe, address and size. */
void __opcount_mark_range(struct __opcount_unit*, unsigned, __opcount_address,
                          __opcount_address) __OPCOUNT_CALL;
/* The same, for a range that does not continue the rows of its place, which comes last. */
void __opcount_mark_row(struct __opcount_unit*, unsigned, __opcount_address, __opcount_address,
                        unsigned) __OPCOUNT_CALL;
/* Probe, first address, size, stride and count. */
void __opcount_mark_rows(struct __opcount_unit*, unsigned, __opcount_address, __opcount_address,
                         __opcount_address, __opcount_u64) __OPCOUNT_CALL;
void __opcount_mark_run(struct __opcount_unit*, const struct __opcount_run*, unsigned) __OPCOUNT_CALL;
/* Marks and clears the thread's runs of the unit, from one position up to another. */
void __opcount_mark_runs(struct __opcount_unit*, unsigned, unsigned) __OPCOUNT_CALL;

/* At --level=traffic, one cache line in `1 << __opcount_sampling_bits` is simulated. This takes the line's
   number, and returns how many levels it missed. */
enum { __opcount_line_bits = 6, __opcount_sampling_bits = 3 };
unsigned __opcount_simulate(__opcount_address) __OPCOUNT_CALL;

/* The place, and the name of what is allocated there. */
void __opcount_allocating(struct __opcount_unit*, unsigned, unsigned) __OPCOUNT_CALL;
/* The first name, how many there are, and `__opcount_requests` from before the blocks were allocated. */
void __opcount_name_requests(struct __opcount_unit*, unsigned, unsigned, __opcount_u64) __OPCOUNT_CALL;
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
