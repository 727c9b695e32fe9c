// A constexpr function that counts can still give a vector's size, an alignment or a clause's number.
// case: flags=-std=c++17,-fopenmp
#include <cstdio>

constexpr int lanes(int bytes) { return 16 / bytes; }  // expect: int32.div=2
#define WIDTH lanes(8)
#define VECTOR(bytes) __attribute__((may_alias, vector_size(bytes)))
typedef double Pair __attribute__((vector_size(lanes(8) * sizeof(double))));
typedef float Floats VECTOR(lanes(1));
template <class T>
struct Pack {
  typedef T type [[gnu::vector_size(lanes(sizeof(T)) * sizeof(T))]];
};
int vector_size(int n) { return n; }

int main(int argc, char**) {
  alignas(16) double row[8] = {1};
  double* aligned = static_cast<double*>(__builtin_assume_aligned(row, lanes(1)));
#pragma omp simd simdlen(WIDTH) safelen(2 * lanes(8)) aligned(aligned : lanes(1))
  for (int i = 0; i < 8; ++i) aligned[i] += 1;  // expect: flops=8
#pragma omp parallel for collapse(lanes(8)) num_threads(2)
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 4; ++j) row[4 * i + j] *= 2;  // expect: flops=8
#pragma GCC unroll lanes(4)
  for (int i = 0; i < 8; ++i) row[i] -= 1;  // expect: flops=8

  Pair pair = {1, 2};
  Floats floats = {1, 2, 3, 4};
  Pack<double>::type pack = pair * pair;  // expect: flops=2
  floats += floats;                       // expect: flops=4
  printf("%g %g %g %d\n", row[0], pack[1], floats[3], (vector_size(lanes(argc)), vector_size(lanes(argc))));
}
