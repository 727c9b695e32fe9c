// The wrapper types by hand, with no instrumented unit, and the declarations that --wrap=all writes.
#include <gmock/gmock.h>

#include "tests/support/counts.h"
#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class ByHand : public testing::TestWithParam<const char*> {
 protected:
  /// `body` begins on line 2 of main.cpp.
  Counts run(const std::string& body) {
    here.write("main.cpp", "int main() {\n" + body + "\n}\n");
    output = here.must(
        std::string(GetParam()) +
        " -Wall -Wextra -Werror -include algorithm -include cstdio -include opcount/wrappers.hpp"
        " $(count-instrument config --cflags) main.cpp $(count-instrument config --libs) && ./a.out");
    return Counts(nlohmann::json::parse(here.read("counts.json")));
  }

  Workspace here;
  std::string output;
};

TEST_P(ByHand, OperationsCountOnTheirLines) {
  const Counts counts = run(R"(double data[4] = {1, 4, 9, 16};
    opcount::Ptr<double> p = data; opcount::Scalar<double> sum = 0; opcount::Scalar<float> half = 0.5f;
    for (opcount::Scalar<int> i = 0; i < 4; ++i)
      sum += std::sqrt(p[i]) * half;
    p[0] += -sum; half = sum;
    const double plain = 2 * sum;
    std::printf("%g %g %g\n", plain, data[0], half.value());
    static_assert(sizeof(sum) == sizeof(double) && alignof(decltype(half)) == alignof(float), "");
    static_assert(sizeof(p) == sizeof(double*) && std::is_standard_layout<decltype(p)>::value, "");
    static_assert(std::is_trivially_copyable<decltype(sum)>::value, "");
    static_assert(std::is_trivially_copyable<decltype(p)>::value, "");)");
  const auto line = [&](unsigned number) {
    return operations_in(counts.line(here.path("main.cpp"), number));
  };
  EXPECT_EQ(output, "10 -4 5\n");
  EXPECT_EQ(line(4), (Figures{{"int32.lt", 5}, {"int32.preinc", 4}}));
  EXPECT_EQ(line(5), (Figures{{"ptr.add", 4},
                              {"ptr.bit_lsh", 4},
                              {"fp64.load", 4},
                              {"fp64.sqrt", 4},
                              {"fp64.convert", 4},
                              {"fp64.mult", 4},
                              {"fp64.add", 4}}));
  EXPECT_EQ(line(6), (Figures{{"ptr.add", 1},
                              {"ptr.bit_lsh", 1},
                              {"fp64.load", 1},
                              {"fp64.store", 1},
                              {"fp64.neg", 1},
                              {"fp64.add", 1},
                              {"fp32.convert", 1},
                              {"fp32.assign", 1}}));
}

constexpr const char* shuffled = R"(static double a[1000], b[1000];
    for (int i = 0; i < 1000; ++i) a[i] = b[i] = i * 7919 % 1009;
    )";

TEST_P(ByHand, SortMakesTheComparisonsOfACountingComparator) {
  const Counts counts = run(shuffled + std::string(R"(long comparisons = 0;
    std::sort(a, a + 1000, [&](double x, double y) { return ++comparisons, x < y; });
    std::sort(opcount::Ptr<double>(b), opcount::Ptr<double>(b + 1000));
    std::printf("%ld", std::equal(a, a + 1000, b) ? comparisons : -1);)"));
  Figures totals = counts.totals();
  EXPECT_EQ(std::to_string(totals["fp64.lt"]), output);
  EXPECT_GT(totals["fp64.load"], totals["fp64.lt"]);
  EXPECT_GT(totals["fp64.store"], 1000);
}

INSTANTIATE_TEST_SUITE_P(Compilers, ByHand, testing::Values("g++ -std=c++11", "clang++-22 -std=c++20"));

TEST(IncludedSort, MakesTheComparisonsOfACountingComparator) {
  const Workspace here;
  here.write("main.cpp",
             "#include <algorithm>\n#include <cstdio>\nint main() {\n" + std::string(shuffled) + R"(
    long comparisons = 0;
    std::sort(a, a + 1000, [&](double x, double y) { return ++comparisons, x < y; });
    // opcount: kernel sort
    std::sort(b, b + 1000);
    std::fprintf(stderr, "%ld", comparisons);
  })");
  const Outcome outcome = here.run("count-instrument run --include='*/c++/*' main.cpp");
  Figures sort = Counts(nlohmann::json::parse(here.read("counts.json"))).kernel("sort");
  EXPECT_EQ(std::to_string(sort["fp64.lt"]), outcome.err);
  EXPECT_EQ(sort["by_rep.touched"], 8000);
}

TEST(WrapAll, RetypesOnlyWhatKeepsItsMeaning) {
  const Workspace here;
  here.write("f.cpp", R"(using Row = const float*;
    double f(double* in, Row first, int n) {
      double *a = in, *b = in + 1; Row row = first;
      const double twice = 2 * a[0];
      const int size = 3; double named = 1; decltype(named) same = 2; double captured = 3;
      for (long i = 0; i < n; ++i) b[i] = twice * row[i];
      return size + named + same + [=] { return captured; }();
    })");
  const std::string unit = here.must(
      "count-instrument --wrap=all f.cpp -o out && g++ -Wall -Werror -c $(count-instrument config --cflags) "
      "out/f.cpp && tr -d ' ' <out/f.cpp");
  for (const char* declaration : {"opcount::Ptr<double>a=in,b=", "opcount::Ptr<opcount::Pointee<Row>>row",
                                  "constopcount::Scalar<double>twice", "opcount::Scalar<long>i=0;i<n;++i)"})
    EXPECT_THAT(unit, HasSubstr(declaration));
  for (const char* kept : {">size", ">named", ">captured"}) EXPECT_THAT(unit, Not(HasSubstr(kept)));
}

}  // namespace
}  // namespace opcount::test
