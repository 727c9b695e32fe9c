// case: only=gcc options=--level=bytes
// Nothing is folded in such a function, though the probes' header was read with optimisation on.
double a[8];
int at[2] = {3, 7};

// opcount: kernel slow
__attribute__((optimize("O0"))) void slow(void) {
  for (int i = 0; i < 4; i++) a[i] *= 3;
  a[at[1]] += 1;
}
// expect-kernel slow: flops=5 by_rep.written=40 by_rep.read=44

int main(void) { slow(); }
