// How many instructions counting may take, as a ratio to the plain build's. Callgrind counts them, so the
// figures do not depend on the machine's load.
#include "tests/support/matchers.h"
#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

struct Budget {
  const char* program;  ///< Under tests/benchmark.
  long elements;
  double ops, bytes, memory;
};
void PrintTo(const Budget& budget, std::ostream* out) {
  *out << std::filesystem::path(budget.program).stem().string();
}

// Each is at most a fifth above what g++ 12 takes.
constexpr Budget budgets[] = {
    {"kernels/saxpy.cpp", 100000, 1.05, 1.1, 1.1},      {"kernels/view.cpp", 100000, 1.05, 2.4, 2.8},
    {"kernels/forall.cpp", 100000, 1.05, 1.4, 1.4},     {"shapes/elements.cpp", 20000, 1.4, 3.8, 5.5},
    {"shapes/heap_rows.cpp", 5000, 1.1, 6.1, 7.6},      {"shapes/interpolate.cpp", 10000, 1.4, 2.8, 3.4},
    {"shapes/stack_machine.cpp", 50000, 1.5, 3.9, 4.6},
};

class Instructions : public testing::TestWithParam<Budget>, public Workspace {
 protected:
  /// Of four further reps, which leaves out the start and the end of the run.
  double of_reps(const std::string& launcher) const {
    must(launcher + "g++ -O2 " + shell_word(OPCOUNT_SOURCE_DIR "/tests/benchmark/") + GetParam().program);
    const auto of_run = [&](int reps) {
      must("valgrind -q --tool=callgrind --callgrind-out-file=out ./a.out " +
           std::to_string(GetParam().elements) + " " + std::to_string(reps));
      return std::stod(must("sed -n 's/^summary: //p' out"));
    };
    return of_run(6) - of_run(2);
  }
};

INSTANTIATE_TEST_SUITE_P(, Instructions, testing::ValuesIn(budgets), testing::PrintToStringParamName());

TEST_P(Instructions, StayWithinTheirBudget) {
  const double plain = of_reps("");
  const Budget& budget = GetParam();
  for (const auto& [level, most] :
       {std::pair("ops", budget.ops), {"bytes", budget.bytes}, {"memory", budget.memory}})
    EXPECT_LE(of_reps(std::string("count-instrument cc --strict --level=") + level + " -- ") / plain, most)
        << level;
}

}  // namespace
}  // namespace opcount::test
