/* Nests, and loops whose accesses are conditional, in the C of older codes. */
// case: flags=-std=c99,-pedantic,-Wall,-Wextra,-Wconversion,-Werror
// expect-kernel stencil: by_launch.read=768 by_launch.written=512
// expect-kernel components: by_rep.read=1600 by_rep.written=1200
// expect-kernel triangle: by_rep.written=440
// expect-kernel hidden_name: by_rep.written=88
// expect-kernel null_unless_taken: by_rep.read=20000
// expect-kernel every_third: by_rep.read=20000 by_rep.written=13336 iterations=5000
// expect-kernel down_by_twos: by_rep.written=6672
// expect-kernel helper: by_rep.written=160
// expect-kernel repeated: launches=3 by_launch.written=240 by_rep.written=80
#include <stdio.h>

#define AT(j, i) ((j) * width + (i))
#define FOR(i, n) for (i = 0; i < (n); ++i)

struct particle {
  double x[3], mass;
} particles[50];
struct table {
  double* values;
};
double in[100], out[5000];
int phase[5000];

static void set_two(double* to, int at) {
  to[2 * at] += 1;
  to[2 * at + 1] += 2;
}

int main(int argc, char** argv) {
  const unsigned width = 9u + (unsigned)argc;
  const struct table* const none = argc > 5 ? (const struct table*)(void*)argv : NULL;
  unsigned u = 0, v;
  int i, j, step;
  double sum = 0;
  FOR(i, 5000) phase[i] = i % 3;

  // opcount: kernel stencil
  for (v = 1; v < width - 1; ++v)
    for (u = 1; u < width - 1; ++u) out[AT(v, u)] = in[AT(v, u - 1)] + in[AT(v, u + 1)] + in[AT(v - 1, u)] + in[AT(v + 1, u)];
  // opcount: kernel components
  FOR(i, 50) FOR(j, 3) particles[i].x[j] += particles[i].mass;
  // opcount: kernel triangle
  FOR(i, 10) FOR(j, i + 1) out[10 * i + j] = 1;
  j = 100;
  // opcount: kernel hidden_name
  FOR(i, 10) {
    out[j] = 1;
    const int j = i;
    out[j] = 2;
  }
  // opcount: kernel null_unless_taken
  FOR(i, 5000) if (phase[i] > 7) sum += none->values[i / (argc - 1)] + none->values[i];
  // opcount: kernel every_third
  FOR(i, 5000) if (phase[i] == 0) out[i] = 3;
  sum += i;
  // opcount: kernel down_by_twos
  for (i = 4998; i >= 0; i -= 2) {
    if (phase[i] != 0) continue;
    out[i] = 4;
  }
  sum += i;
  // opcount: kernel helper
  FOR(i, 10) set_two(out, i);
  // opcount: kernel repeated
  FOR(step, 3) FOR(i, 10) out[i] = 1;
  FOR(i, 5000) sum += out[i];
  printf("%g %u %u %d\n", sum, u, v, j);
  return 0;
}
