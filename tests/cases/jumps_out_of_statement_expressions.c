// What waits for a statement expression does not count when a jump leaves it, and what ran before it does.
// case: flags=-Wall,-Wextra,-Werror options=--no-sweeps
#include <stdio.h>

// Of 0 to 9, it passes 0, 3, 6 and 9.
#define THIRDS(n, jump) ({ if ((n) % 3) jump; (n); })

struct Pair { double x, y; };
double in[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, out[10], sums[10], total;
struct Pair pairs[10];

static double first(double a, double b) { return (void)b, a; }

static void assignments(void) {
  // opcount: kernel store
  for (int i = 0; i < 10; ++i)
    out[i] = THIRDS(i, continue);  // expect: only hits=10 int32.rem=10 fp64.convert=4 fp64.assign=4 fp64.store=4 ptr.add=4 ptr.bit_lsh=4
  // opcount: kernel update
  for (int i = 0; i < 10; ++i)
    sums[i] += THIRDS(i, continue);  // expect: fp64.add=4 fp64.load=4 fp64.store=4
  // opcount: kernel call_result
  for (int i = 0; i < 10; ++i)
    out[i] = first(THIRDS(i, continue), 1);  // expect: fp64.store=4
  for (int i = 0; i < 10; ++i)
    pairs[i] = ({ if (i % 3) continue; (struct Pair){1, 2}; });  // expect: record.store=4 bytes_stored=64
  for (int i = 0; i < 10; ++i)
    out[THIRDS(i, continue)] = total * 2;  // expect: fp64.mult=10 fp64.store=4
}
// expect-kernel store: iterations=10 bytes_stored=32 by_rep.written=32
// expect-kernel update: by_rep.read=32 by_rep.written=32
// expect-kernel call_result: by_rep.written=32

static void sequences(void) {
  for (int i = 0; i < 10; ++i) {
    double before = in[i] * 2, at = THIRDS(i, continue), after = at / 2;  // expect: fp64.copy=18 fp64.mult=10 fp64.div=4
    total += before + after;  // expect: hits=4
  }
  for (int i = 0; i < 10; ++i)
    total -= 1, (void)THIRDS(i, continue), total /= 2;  // expect: fp64.sub=10 fp64.div=4
  for (int i = 0; i < 10; ++i)
    total += in[i] * 2 - THIRDS(i, continue) - total / 2;  // expect: fp64.mult=10 fp64.sub=8 fp64.div=4 fp64.add=4
  for (int i = 0; i < 10; ++i)
    total += first(THIRDS(i, continue), -total);  // expect: fp64.neg=4 fp64.add=4
  for (int i = 0; i < 10; ++i) {
    int sum = THIRDS(i, continue) + ({ if (i & 1) continue; i; });  // expect: int32.bit_and=4 int32.add=2 int32.copy=2
    total += sum;
  }
  for (int i = 0; i < 10; ++i)
    total += THIRDS(i, continue) + ({ i << 1; });  // expect: int32.bit_lsh=4
  for (int i = 0; i < 10; ++i)
    ({ if (i % 3) continue; }), total /= 2;  // expect: fp64.div=4
}

static void conditions(void) {
  for (int i = 0; i < 10; ++i)
    if (THIRDS(i, continue) > 3)  // expect: int32.gt=4
      total += 1;  // expect: hits=2
  for (int i = 0; i < 10; ++i)
    switch (THIRDS(i, continue) & 1) { case 0: total += 1; }  // expect: int32.bit_and=4 fp64.add=2
  for (int i = 0; i < 10; ++i)
    out[i] = i < 5 ? THIRDS(i, continue) * 2.0 : 1.0;  // expect: int32.lt=10 fp64.mult=2 fp64.store=7
  for (int i = 0; i < 10; ++i)
    out[i] = i > 4 && THIRDS(i, continue) != 6;  // expect: int32.gt=10 int32.ne=2 fp64.store=7
  for (int i = 0; i < 10; ++i)
    out[i] = THIRDS(i, continue) ? in[i] * 2 : 1;  // expect: fp64.mult=3 fp64.store=4
}

static void nests(void) {
  for (int i = 0; i < 10; ++i)
    out[i] = ({ if (i == 0) continue; THIRDS(i, continue) * 2; }) + 1;  // expect: int32.mult=3 int32.add=3 fp64.store=3
  for (int i = 0; i < 10; ++i)
    out[i] = ({ int kept = THIRDS(i, continue); kept * 2; });  // expect: int32.copy=4 int32.mult=4 fp64.store=4
  for (int i = 0; i < 10; ++i)
    out[i] = ({ int j = 0; for (;; ++j) if (j == i) break; j; });  // expect: fp64.store=10
  for (int i = 0; i < 10; ++i)
    out[i] = ({ __label__ keep; if (i < 2) goto keep; if (i % 3) continue; keep: i; });  // expect: fp64.store=5
}

static void headers(void) {
  for (int i = 0; i < 10; ++i) {  // expect: int32.preinc=9 int32.lt=10
    if (i == 9) break;
    for (int j = THIRDS(i, continue); j < 7; ++j)  // expect: int32.copy=3 int32.lt=15 int32.preinc=12
      total += 1;
  }
  for (int i = 0; i < 10; i = THIRDS(i, goto stepped) + 1)  // expect: int32.lt=2 int32.add=1 int32.assign=1
    total += 1;
stepped:;
  int left = 1;
  while (THIRDS(left - 1, goto tested) < 5)  // expect: int32.lt=1
    ++left;
tested:;
}

static double scaled(int i) {
  return THIRDS(i, return -total) * 2.0;  // expect: fp64.neg=6 fp64.mult=4
}

static void other_jumps(void) {
  for (int i = 0; i < 10; ++i) out[i] = scaled(i);
  for (int i = 0; i < 10; ++i)  // expect: int32.preinc=1
    out[i] = THIRDS(i, break);  // expect: hits=2 fp64.store=1
  for (int i = 0; i < 10; ++i) {
    out[i] = THIRDS(i, goto next);  // expect: fp64.store=4
  next:
    total += 1;  // expect: hits=10
  }
  for (int i = 0; i < 10; ++i)
    out[i] = ({  // expect: fp64.store=4
      // opcount: kernel inside
      if (in[i] * 2 < 0 || i % 3) continue;
      i;
    });
}
// expect-kernel inside: reps=10 flops=10 bytes_stored=0

int main(void) {
  assignments();
  sequences();
  conditions();
  nests();
  headers();
  other_jumps();
  printf("%a %a %a %a\n", total, out[9], sums[3], pairs[3].y);
}
