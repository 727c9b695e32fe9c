// The same bytes reached through several pointers, or as several types, count once.
#include <cstdio>

static double pool[300];

static void add(double* out, const double* a, const double* b) {
  for (int i = 0; i < 100; ++i) out[i] = a[i] + b[i];  // expect: hits=3 fp64.add=300
}

int main() {
  for (int i = 0; i < 300; ++i) pool[i] = i;
  // opcount: kernel separate
  add(pool, pool + 100, pool + 200);
  // opcount: kernel in_place
  add(pool, pool, pool);
  // opcount: kernel shifted
  add(pool, pool + 10, pool + 30);
  const unsigned char* bytes = reinterpret_cast<const unsigned char*>(pool);
  double sum = 0.0;
  // opcount: kernel punned
  {
    for (int i = 0; i < 10; ++i) sum += pool[i];
    for (int i = 75; i < 85; ++i) sum += bytes[i];
    pool[20] = sum;
  }
  std::printf("%.1f\n", pool[20]);
}
// expect-kernel separate: reps=1 launches=1 by_rep.read=1600 by_rep.written=800 by_rep.touched=2400
// expect-kernel in_place: bytes_loaded=1600 by_rep.read=800 by_rep.written=800 by_rep.touched=800
// expect-kernel shifted: by_rep.read=960 by_rep.written=800 by_rep.touched=1040
// The last store is in the rep but in no launch.
// expect-kernel punned: launches=2 iterations=20 by_launch.read=90 by_launch.written=0 by_launch.touched=90
// expect-kernel punned: by_rep.read=85 by_rep.written=8 by_rep.touched=93
