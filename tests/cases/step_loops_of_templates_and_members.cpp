// A loop has one role in all its instantiations, and --steps can name a member.
// case: flags=-std=c++17 options=--steps=step
// expect-kernel three: launches=1 by_launch.read=480
// expect-kernel repeats: launches=3
// expect-kernel run: launches=5 by_launch.read=400
double a[100], b[10];

template <int dimensions>
void sweep(int planes, int n) {
  for (int k = 0; k < planes; ++k)
    for (int j = 0; j < n; ++j) {
      if constexpr (dimensions == 3)
        a[k * n + j] += b[j];
      else
        a[j] += b[j];
    }
}

struct Simulation {
  int step, time;
};
Simulation simulation;

int main() {
  // opcount: kernel three
  sweep<3>(5, 10);
  sweep<2>(1, 10);
  // opcount: kernel repeats
  for (int time = 0; time < 3; ++time)
    for (int i = 0; i < 10; ++i)
      if constexpr (true) a[i] += simulation.time;
  // opcount: kernel run
  for (simulation.step = 0; simulation.step < 5; ++simulation.step)
    for (int i = 0; i < 10; ++i) a[i] += simulation.step;
}
