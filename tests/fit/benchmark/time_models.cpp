// What `fit` costs on many runs of many kernels, and what a modelled call costs. Times are the processor's.
#include <sys/resource.h>

#include <cmath>
#include <cstdio>
#include <random>

#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

double seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  double sum = 0;
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) sum += time.tv_sec + time.tv_usec / 1e6;
  return sum;
}

double best_of_three(const Workspace& work, const std::string& command) {
  double best = HUGE_VAL;
  for (int run = 0; run < 3; ++run) {
    const double start = seconds_of_children();
    work.must(command);
    best = std::min(best, seconds_of_children() - start);
  }
  return best;
}

/// Each is a nest of its own shape. Every fifth has tiles, and every twentieth depends on its data.
std::string kernels(int count, std::mt19937& random) {
  std::string text =
      "#include <stdlib.h>\ndouble a[99][99], b[99][99], c[99][99];\nint main(int argc, char** argv) {\n"
      "const int N = atoi(argv[1]), M = atoi(argv[2]), K = atoi(argv[3]);\n";
  for (int kernel = 0; kernel < count; ++kernel) {
    const auto bound = [&] {
      return std::string(1, "NMK"[random() % 3]) + " + " + std::to_string(random() % 9);
    };
    text += "// opcount: kernel k" + std::to_string(kernel) + "\nfor (int i = 0; i < " +
            (kernel % 5 == 1 ? "(N + 7) / 8 * 8" : bound()) + "; ++i)\n for (int j = 0; j < " +
            (kernel % 5 == 2 ? "i" : bound()) + "; ++j)\n  for (int k = 0; k < " + bound() + "; ++k)\n   " +
            (kernel % 20 == 0 ? "if (rand() % 2) " : "") + "c[i][j] += a[i][k] * b[k][j];\n";
  }
  return text + "}\n";
}

void time_fit() {
  const Workspace work;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  work.write("p.c", kernels(200, random));
  work.must("count-instrument cc --level=bytes -- gcc p.c -o p");
  std::string runs, files;
  for (int run = 0; run < 100; ++run) {
    const std::string n = std::to_string(3 + run % 33), m = std::to_string(3 + run * 7 % 17),
                      k = std::to_string(3 + run * 5 % 13);
    const std::string file = std::to_string(run) + ".json";
    work.must("OPCOUNT_OUTPUT=" + file + " ./p " + n + " " + m + " " + k);
    runs += " N=" + n + ",M=" + m + ",K=" + k + ":" + file;
    files += " " + file;
  }
  const double merging = best_of_three(work, "count-instrument merge -o sum.json" + files),
               fitting = best_of_three(work, "count-instrument fit" + runs + " > formulas");
  std::printf("100 runs of 200 kernels: fit %.2f s, %.1f x merge. Kernels with exact flops: %s", fitting,
              fitting / merging, work.must("grep -c 'flops = ' formulas").c_str());
}

constexpr char calls[] = R"(#include <stdlib.h>
void cblas_dgemm(int, int, int, int, int, int, double, double*, int, double*, int, double, double*, int);
int main(int argc, char** argv) {
  double* x = calloc(3, 8);
#define CALL(i) cblas_dgemm(102, 111, 111, 1, 1, 1, 1 + i, x, 1, x + 1, 1, 1, x + 2, 1)
  for (int i = 0; i < 1000000 * (*argv[1] == 'o'); ++i) CALL(i);
  // opcount: kernel in_launch
  for (int i = 0; i < 1000000 * (*argv[1] == 'i'); ++i) CALL(i);
  // opcount: kernel launches
  // opcount: steps
  for (int i = 0; i < 1000000 * (*argv[1] == 'a'); ++i) CALL(i);
}
)";

void time_calls() {
  const Workspace work;
  work.write("p.c", calls);
  work.write("empty.c", "void cblas_dgemm(void) {}");
  work.must("gcc -shared -fPIC empty.c -o libempty.so && gcc -O2 p.c ./libempty.so -o plain");
  for (const std::string level : {"ops", "bytes", "memory"}) {
    work.must("count-instrument cc --libraries --level=" + level +
              " -- gcc -O2 p.c ./libempty.so -o counted");
    for (const std::string place : {"outside kernels", "in a launch", "as a launch"}) {
      const double extra =
          best_of_three(work, "./counted " + place) - best_of_three(work, "./plain " + place);
      std::printf("a modelled call %s at --level=%s: %.2f microseconds\n", place.c_str(), level.c_str(),
                  extra);
    }
  }
}

}  // namespace
}  // namespace opcount::test

int main() {
  opcount::test::time_calls();
  opcount::test::time_fit();
}
