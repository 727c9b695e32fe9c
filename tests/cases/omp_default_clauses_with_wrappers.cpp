// A default clause governs every variable that its region names, so no probe or wrapper may name one.
// case: flags=-fopenmp options=--wrap=all env=OMP_NUM_THREADS=2
#include <cstdio>

double x[40], y[40];

void loop_without_defaults() {
#pragma omp parallel for default(none) shared(x, y)
  for (int i = 0; i < 40; ++i) {
    double sum = i;
    double* row = x;
    for (int j = 0; j < 3; ++j) sum += row[j] * 2;  // expect: fp64.mult=120 fp64.add=120 int32.preinc=120
    y[i] = sum * sum;                               // expect: fp64.mult=40 fp64.store=40
  }
}

void nested_regions_and_a_lambda() {
#pragma omp parallel default(none) shared(y)
#pragma omp single
  {
    const auto cube = [](double side) {
      double volume = side;
      volume *= side * side;  // expect: fp64.mult=2
      return volume;
    };
    y[0] = cube(3);
#pragma omp task default(none) shared(y)
    {
      double half = y[1];
      half /= 2;  // expect: fp64.div=1
      y[2] = half;
    }
  }
}

void copies_by_default() {
#pragma omp parallel for default(firstprivate) shared(x)
  for (int i = 0; i < 40; ++i) {
    double third = i;
    third /= 3;  // expect: fp64.div=40
    x[i] = third;
  }
}

void private_by_default() {
#pragma omp parallel for default(private) shared(x)
  for (int i = 0; i < 40; ++i) {
    double next = x[i];
    next += 1;  // expect: fp64.add=40
    x[i] = next;
  }
}

int main() {
  copies_by_default();
  private_by_default();
  loop_without_defaults();
  nested_regions_and_a_lambda();
  std::printf("%g %g %g\n", y[0], y[2], y[39]);
}
