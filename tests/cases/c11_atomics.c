// Each compiler has a <stdatomic.h> of its own built-ins.
// expect-kernel histogram: by_rep.atomic=16 by_rep.read=32
#include <stdatomic.h>
#include <stdio.h>

atomic_int bins[4];
atomic_flag busy = ATOMIC_FLAG_INIT;
int keys[8] = {0, 1, 2, 3, 0, 1, 2, 3};

int main(void) {
  // opcount: kernel histogram
  for (int i = 0; i < 8; ++i)
    atomic_fetch_add(&bins[keys[i]], 1);  // expect: int32.atomic=8 int32.add=8 int32.load=8
  atomic_int* last = bins + 3;
  int seen = atomic_load_explicit(last, memory_order_relaxed);  // expect: int32.load=1
  atomic_store(last++ - 1, seen * 2);                           // expect: int32.store=1 int32.mult=1
  atomic_compare_exchange_strong(&bins[0], &seen, seen + 5);    // expect: int32.atomic=1 int32.add=1
  if (!atomic_flag_test_and_set(&busy)) atomic_flag_clear(&busy);
  printf("%d %d %d\n", bins[0], bins[2], (int)(last - bins));
}
