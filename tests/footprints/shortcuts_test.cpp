// The shortcuts that make counting fast must change no count and no result.
#include <nlohmann/json.hpp>

#include "tests/footprints/random_loops.h"
#include "tests/support/matchers.h"

namespace opcount::test {
namespace {

/// Cache lines depend on where the arrays lie, and accessors' bytes are given only where a call has a
/// counter.
void erase_what_varies(nlohmann::json& value) {
  for (const char* key : {"nanoseconds", "threads", "cache_lines", "accessor_bytes"})
    if (value.is_object()) value.erase(key);
  if (value.is_structured())
    for (nlohmann::json& part : value) erase_what_varies(part);
}

class Shortcuts : public testing::Test, public Workspace {
 protected:
  /// Builds main.cpp with a command that begins with `compiler`, and runs it.
  std::string output_with(const std::string& compiler) const {
    must(compiler +
         " -std=c++17 -fopenmp -ffp-contract=off -Wall -Werror -Wno-div-by-zero -Wno-array-bounds main.cpp");
    return must("OMP_NUM_THREADS=2 OMP_SCHEDULE=static,2 OMP_WAIT_POLICY=passive ./a.out");
  }

  /// The counts, less what differs from run to run, and the program's output.
  nlohmann::json counted(const std::string& options, const std::string& compiler) const {
    const std::string output = output_with("count-instrument cc --strict " + options + " -- " + compiler);
    nlohmann::json counts = nlohmann::json::parse(read("counts.json"));
    erase_what_varies(counts);
    return {{"output", output}, {"kernels", counts["kernels"]}, {"files", counts["files"]}};
  }

  void expect_no_difference(const std::string& compiler, const std::string& level = "") const {
    SCOPED_TRACE(compiler + " " + level);
    const std::string plain = output_with(compiler);
    const nlohmann::json probed = counted(level + " --no-sweeps", "clang++-22 -O0"),
                         fast = counted(level, compiler);
    EXPECT_EQ(fast.at("output").get<std::string>(), plain);
    EXPECT_EQ(nlohmann::json::diff(probed, fast).dump().substr(0, 1000), "[]");
  }
};

TEST_F(Shortcuts, ChangeNothingInRandomLoops) {
  const char* wanted = std::getenv("OPCOUNT_SEEDS");
  const std::array compilers = {"g++ -O2", "clang++-22 -O1", "g++ -O0"};
  for (unsigned seed = 0, seeds = wanted ? std::stoi(wanted) : 3; seed < seeds && !HasFailure(); ++seed) {
    // The order in which the generator draws its numbers is this compiler's.
    SCOPED_TRACE("seed " + std::to_string(seed) + " of tests built by " __VERSION__);
    const bool is_loose = seed % 2 != 0;
    write("main.cpp", random_loops(seed, 40, is_loose ? Aliasing::Loose : Aliasing::Strict));
    expect_no_difference(
        std::string(compilers[seed % compilers.size()]) + (is_loose ? " -fno-strict-aliasing" : ""),
        seed % 4 == 2 ? "--level=bytes" : "");
  }
}

// Accesses that jump far keep taking slots of the shadow from each other.
TEST_F(Shortcuts, ChangeNothingInWideGathers) {
  write("main.cpp", R"(#include <cstdio>
#include <vector>
struct Triple { float x, y, z; };
template <class T>
void gather(unsigned long elements, unsigned long jump) {
  const std::vector<T> values(elements);
  T last{};
  unsigned long state = 1;
  // opcount: kernel gather
  for (unsigned long i = 0; i < 200000; ++i) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    last = values[(i * (elements / 200000) + (state >> 33) % jump) % elements];
  }
  std::printf("%zu\n", sizeof last);
}
int main() {
  for (const unsigned long jump : {300, 150000, 150000, 5000000}) {
    gather<char>(6000000, jump);
    gather<short>(1000000, jump);
    gather<double>(1000000, jump);
    gather<Triple>(400000, jump);
  }
})");
  expect_no_difference("g++ -O2");
}

// Rows of changing lengths and distances, and columns that come again with more rows or fewer.
TEST_F(Shortcuts, ChangeNothingInRowsAndColumns) {
  write("main.cpp", R"(#include <cstdio>
#include <random>
#include <vector>
std::mt19937 random_number(1);
// opcount: kernel walk
long walk(const int* a, int pitch, int changes) {
  long sum = 0;
  int at = 200000, length = 5, step = 9, first = 40, column = 0;
  // opcount: launch
  for (int walks = 0; walks < 400; ++walks, at += step) {
    if (random_number() % changes == 0) length = random_number() % 4 * 30 + 1;
    if (random_number() % changes == 0) step = (int(random_number() % 5) - 2) * length + random_number() % 2;
    if (random_number() % changes == 0) first = random_number() % 200, column = random_number() % 3 * 7;
    for (int i = 0; i < length; ++i) sum += a[at + i];
    const int top = first + random_number() % 9, bottom = top + 10 + random_number() % 20;
    for (int row = top; row < bottom; ++row) sum += a[row * pitch + column];
  }
  return sum;
}
int main() {
  const std::vector<int> a(400000, 1);
  long sum = 0;
  for (const int changes : {1, 3, 20, 200})
    for (const int pitch : {70, 100, 513, 1024}) sum += walk(a.data(), pitch, changes);
  std::printf("%ld\n", sum);
})");
  expect_no_difference("g++ -O2");
}

// Each rep reuses the memory of the last, and none of its bytes.
TEST_F(Shortcuts, ChangeNothingInShortRepsThatMove) {
  write("main.cpp", R"(#include <cstdio>
#include <cstdlib>
#include <random>
inline bool is_positive(const double& x, double y) { return x + y > 0; }
// opcount: kernel pair
void pair(double* y, const double* x, const int* at, int n, int launches) {
  y[0] += 1;
  // opcount: steps
  for (int launch = 0; launch < launches; ++launch)
    for (int i = 0; i < n; ++i) y[i] = is_positive(x[i], 1) + x[at[i]] > 1;
}
double fixed[300];
int main() {
  std::mt19937 random(1);
  double local[300] = {}, *heap[2] = {new double[300](), new double[300]()};
  int near[100] = {}, far[100];
  for (int& each : far) each = random() % 100;
  int to = 0, from = 1, n = 5, launches = 1, *at = near;
  for (int rep = 0; rep < 20000; ++rep) {
    switch (random() % 60) {
      case 0: to = random() % 4; break;
      case 1: from = random() % 4; break;
      case 2: n = random() % 4 * 30; break;
      case 3: launches = random() % 4 == 0 ? 11 : random() % 3; break;
      case 4: at = random() % 4 == 0 ? far : near; break;
      case 5: delete[] heap[0], heap[0] = new double[300](); break;
    }
    double* const arrays[] = {heap[0], heap[1], local, fixed};
    local[1] = is_positive(fixed[0], rep);
    const int move = random() % 6;
    pair(arrays[to] + move % 2 * 20, arrays[from] + move % 3 * 20, at, n, launches);
  }
  std::printf("%g\n", local[0]);
  delete[] heap[0], delete[] heap[1];
})");
  expect_no_difference("g++ -O2");
}

}  // namespace
}  // namespace opcount::test
