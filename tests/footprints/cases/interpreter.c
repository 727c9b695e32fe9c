/* Makes the accesses that a script on its input describes. footprints_test.cpp writes the script, and gives its
   grammar. Numbers come through scanf and stay in named variables, so that reading them is no access. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { small = 1 << 18, large = 1 << 22 };
enum { Read, Write, Copy, Rows, Gather, Guarded, Team, Move, Fill, Atomic };
struct three { char bytes[3]; };
struct forty { char bytes[40]; };

static long next(void) {
  long number;
  return scanf("%ld", &number) == 1 ? number : 0;
}

/* The two may overlap. */
#define COPY(to, from) { __typeof__(to) held = from; to = held; }

/* Each use is one line, with a footprint of its own. */
#define DEFINE(name, T, ATOMIC)                                                               \
  static void name(long shape, T* a, T* b, long n, long stride) {                             \
    static T value;                                                                           \
    if (shape == Read) for (long i = 0; i < n; ++i) value = a[i * stride];                    \
    if (shape == Write) for (long i = n - 1; i >= 0; i--) a[i * stride] = value;              \
    if (shape == Copy) for (long i = 0; i < n; ++i) COPY(a[i * stride], b[i])                 \
    if (shape == Rows)                                                                        \
      for (long i = 0; i < n; ++i)                                                            \
        for (long j = 0; j < 3; ++j) COPY(a[i * stride + j], b[j * n + i])                    \
    if (shape == Gather) for (long i = 0; i < n; ++i) value = a[i * i % n * stride];          \
    if (shape == Guarded) for (long i = 0; i < n; ++i) if (i % 5 < 3) a[i * stride] = value;  \
    if (shape == Team) {                                                                      \
      _Pragma("omp parallel for num_threads(3) schedule(static, 5)")                          \
      for (long i = 0; i < n; ++i) COPY(a[i * stride], b[i])                                  \
    }                                                                                         \
    if (shape == Move) memmove(a, b, n * sizeof(T));                                          \
    if (shape == Fill) memset(a, 0, n * sizeof(T));                                           \
    if (shape == Atomic) for (long i = 0; i < n; ++i) ATOMIC;                                 \
  }
#define ADD __atomic_fetch_add(&a[i * stride], 1, __ATOMIC_RELAXED)

DEFINE(bytes, char, ADD)
DEFINE(shorts, short, ADD)
DEFINE(ints, int, ADD)
DEFINE(longs, long, ADD)
DEFINE(threes, struct three, abort())
DEFINE(forties, struct forty, abort())

static _Alignas(16) char static_array[small];
static char *heap_array, *local_array;

static void* place(void) {
  const long array = next();
  return (array == 0 ? heap_array : array == 1 ? static_array : local_array) + next();
}

static void step(void) {
  const long type = next(), shape = next(), n = next(), stride = next();
  void* a = place();
  void* b = place();
  if (type == 0) bytes(shape, a, b, n, stride);
  if (type == 1) shorts(shape, a, b, n, stride);
  if (type == 2) ints(shape, a, b, n, stride);
  if (type == 3) longs(shape, a, b, n, stride);
  if (type == 4) threes(shape, a, b, n, stride);
  if (type == 5) forties(shape, a, b, n, stride);
}

int main(void) {
  _Alignas(16) char local[small] = {0};
  local_array = local;
  heap_array = calloc(large, 1);
  for (long reps = next(); reps > 0; --reps) {
    // opcount: kernel script
    // opcount: steps
    for (long groups = next(); groups > 0; --groups) {
      long steps = next();
      if (steps == 1) {
        step();
        continue;
      }
      // opcount: launch
      for (; steps > 0; --steps) step();
    }
  }
  free(heap_array);
}
