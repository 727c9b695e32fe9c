// Probes must leave OpenMP's headers and clauses their form and their meaning.
// case: flags=-fopenmp,-std=c++17 env=OMP_NUM_THREADS=3
// expect-kernel range: flops=8 by_rep.written=64
// expect-kernel triangle: iterations=36
// expect-kernel fill: reps=6 by_rep.written=384
#include <cstdio>
#include <vector>

namespace work {
double space[8];
}
double cells[80];

struct Mesh {
  std::vector<double> own = std::vector<double>(8, 1.0);
  std::vector<double>& values() { return own; }
  int size() const { return 8; }
  double& at(int i) { return own[i]; }
};

struct Sum {
  double value;
  void add(const Sum& other) { value += other.value; }
};
#pragma omp declare reduction(add : Sum : omp_out.add(omp_in)) initializer(omp_priv = Sum{0})

// opcount: kernel fill
void fill(double* x) {
  for (int i = 0; i < 8; ++i) x[i] = 1;
}

int main() {
  Mesh mesh;
  // opcount: kernel range
#pragma omp parallel for
  for (double& x : mesh.values()) x *= 2;

  // opcount: kernel triangle
#pragma omp parallel for collapse(2)
  for (int i = 0; i < mesh.size(); ++i)
    for (int j = 0; j < mesh.size() - i; ++j) cells[i * 8 + j] += 1;

#pragma omp parallel for
  for (int i = 0; i < 8; ++i) {
#pragma omp loop bind(thread)
    for (int j = 0; j < 10; ++j)  // expect: hits=8 int32.lt=88
      cells[i * 10 + j] += 1;
  }

#pragma omp parallel for
  for (int i = 0; i < 8; ++i) {
#pragma omp atomic
    mesh.at(i % 2) = mesh.at(i % 2) + 1;
  }

  Sum sum{0};
#pragma omp parallel for reduction(add : sum)  // expect: uncounted=1
  for (int i = 0; i < 8; ++i) sum.add({1});

  double reduced[8] = {};
#pragma omp parallel for private(work::space) reduction(+ : reduced)
  for (int i = 0; i < 3; ++i) fill(work::space), fill(reduced);
  std::printf("%g %g %g %g\n", mesh.own[0], mesh.own[7], cells[0], sum.value);
}
