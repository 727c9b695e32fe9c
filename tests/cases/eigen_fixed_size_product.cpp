// Expression templates and intrinsics that this project did not write.
// case: flags=-I/usr/include/eigen3,-DNDEBUG
// expect-kernel product: fp64.mult=64 fp64.add=48 by_rep.read=256 by_rep.written=128
#include <Eigen/Core>
#include <cstdio>

Eigen::Matrix4d a = Eigen::Matrix4d::Constant(0.5), b = Eigen::Matrix4d::Identity(), c;

int main() {
  // opcount: kernel product
  c.noalias() = a * b;
  std::printf("%g\n", c(1, 2));
}
