// From C++23 on, the temporaries in a range live as long as its loop. The body must count all the same.
// case: flags=-fopenmp,-std=c++2b env=OMP_NUM_THREADS=2
struct Mesh {
  double own[8];
  auto& values() { return own; }
};

int main() {
  Mesh mesh{{1}};
#pragma omp parallel for
  for (double& x : mesh.values())
    x *= 2;  // expect: hits=8 fp64.mult=8
  return mesh.own[0] != 2;
}
