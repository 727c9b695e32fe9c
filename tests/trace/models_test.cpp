// Misses, reuse distances and sectors, against figures derived in the comments.
#include <list>
#include <random>

#include "tests/trace/trace_test.h"

namespace opcount::test {
namespace {

using testing::HasSubstr;

// A matrix is 128 x 128 doubles: 16,384 elements in 2,048 lines of 64 bytes, 16 lines a row.
constexpr const char* sweeps = R"(
const int n = 128;
alignas(4096) double a[n][n], b[n][n];
double sum;
void rows_k() { for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) sum += a[i][j]; }
void columns_k() { for (int j = 0; j < n; ++j) for (int i = 0; i < n; ++i) sum += a[i][j]; }
void transpose_k() {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      b[j][i] = a[i][j];
}
void stencil_k() {
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j) b[i][j] = a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1];
}
void line_k() { for (int j = 1; j <= 96; ++j) b[0][j - 1] = a[0][j - 1] + a[0][j] + a[0][j + 1]; }
void twice_k() { for (int j = 0; j < n; ++j) a[0][j] += 1; }
void copy_k() { __builtin_memcpy(b, &a[0][1], 640); }
void shifted_k(double* p) { for (int j = 0; j < 32; ++j) p[j] = 1; }
void branches_k() {
  for (int i = 0; i < 32; ++i) {
    sum += 1;
    for (int k = 0; k < 2; ++k)
      if (i % 2 == k) sum += a[0][i];
  }
}
void broadcast_k() { for (int i = 0; i < 1024; ++i) b[i / n][i % n] = a[0][0]; }
struct alignas(64) { double before, values[32]; } odd;
int main() {
  rows_k(), columns_k(), transpose_k(), stencil_k(), line_k(), twice_k(), twice_k(), copy_k();
  shifted_k(odd.values), branches_k(), broadcast_k();
})";

using TraceModels = TraceTest;

TEST_F(TraceModels, MissesAreThoseDerivedByHand) {
  record(sweeps);
  const std::string small = "--cache=8K:8:64";
  EXPECT_EQ(misses("rows", small), 2048);
  // A column's 128 lines fall in one of the 16 sets, and evict one another.
  EXPECT_EQ(misses("columns", small), 16384);
  // With one set they all fit. With 17 sets, 7 or 8 fall in each.
  EXPECT_EQ(misses("columns", "--cache=8K:128:64"), 2048);
  EXPECT_EQ(misses("columns", "--cache=8128:127:64"), 16384);
  EXPECT_EQ(misses("columns", "--cache=8704:8:64"), 2048);
  // Four rows fit, so each line is fetched once: all of `a`, and 126 rows of `b`.
  EXPECT_EQ(misses("stencil", small), 2048 + 126 * 16);
  // In 16 lines no row outlasts the next, so each of the 126 fetches four.
  EXPECT_EQ(misses("stencil", "--cache=1K:16:64"), 126 * 4 * 16);

  const Json transpose = kernel("transpose", small + " --cache=1M:16:64");
  EXPECT_EQ(transpose["cache"][0]["accesses"], 2 * 16384);
  EXPECT_EQ(transpose["cache"][0]["misses"], 2048 + 16384);
  EXPECT_EQ(transpose["cache"][1]["accesses"], 2048 + 16384);
  EXPECT_EQ(transpose["cache"][1]["misses"], 2 * 2048);
  EXPECT_EQ(transpose["lines"][0]["line"], 10);
  EXPECT_EQ(transpose["lines"][0]["misses"], Json({2048 + 16384, 2 * 2048}));
  for (const Json& array : transpose["arrays"])
    EXPECT_EQ(array["misses"], Json({array["name"] == "a" ? 2048 : 16384, 2048})) << array;

  // A longer line at the second level halves its misses, and a shorter one doubles its accesses.
  EXPECT_EQ(kernel("rows", small + " --cache=1M:16:128")["cache"][1]["misses"], 1024);
  EXPECT_EQ(kernel("rows", small + " --cache=1M:16:32")["cache"][1]["accesses"], 4096);
  // Each rep starts empty, and `+=` is two accesses.
  EXPECT_EQ(misses("twice", small), 2 * 16);
  EXPECT_EQ(kernel("twice", small)["cache"][0]["accesses"], 2 * 2 * 128);
  // The copy reads bytes 8 to 647, and writes 0 to 639.
  EXPECT_EQ(misses("copy", small), 11 + 10);

  // Between two uses of a line, a column touches 127 others.
  const Json reuse = kernel("columns")["reuse"];
  EXPECT_EQ(reuse["first_touches"], 2048);
  EXPECT_EQ(reuse["curve"].back(), Json({{"lines", 128}, {"reuses", 16384 - 2048}, {"misses", 2048}}));
  EXPECT_THAT(trace("--kernel=columns_k").out,
              testing::ContainsRegex("64 to 127 +14,336 +#+ +8K +2,048 +12.50%"));
  EXPECT_THAT(trace("--kernel=transpose_k " + small).out,
              testing::ContainsRegex("b +a.cpp:3 +16,384 +16,384"));
}

TEST_F(TraceModels, SectorsAreThoseDerivedByHand) {
  record(sweeps);
  const auto requests_and_sectors = [&](const std::string& name, const std::string& options = "--warp=32") {
    const Json warp = kernel(name, options).at("warp");
    return std::pair<int, int>(warp["requests"], warp["sectors"]);
  };
  // 512 warps. 32 doubles in a row are 8 sectors, and down a column 32.
  EXPECT_EQ(requests_and_sectors("rows"), std::pair(512, 512 * 8));
  EXPECT_EQ(requests_and_sectors("rows", "--warp=64"), std::pair(256, 256 * 16));
  EXPECT_EQ(requests_and_sectors("columns"), std::pair(512, 512 * 32));
  EXPECT_EQ(requests_and_sectors("columns", "--warp=32 --order=i,j"), std::pair(512, 512 * 8));
  EXPECT_EQ(requests_and_sectors("transpose"), std::pair(1024, 512 * (8 + 32)));
  EXPECT_EQ(kernel("columns", "--warp=32")["warp"]["efficiency"], 0.25);
  // Of each warp's four requests, the two that are off by one or two elements need a ninth sector.
  EXPECT_EQ(requests_and_sectors("line"), std::pair(3 * 4, 3 * (8 + 8 + 9 + 9)));
  // A warp of one row: each of its five requests has 126 elements, in all 32 sectors of a row.
  EXPECT_EQ(requests_and_sectors("stencil", "--warp=126"), std::pair(126 * 5, 126 * 5 * 32));
  EXPECT_EQ(requests_and_sectors("twice"), std::pair(2 * 4 * 2, 2 * 4 * 2 * 8));
  EXPECT_EQ(requests_and_sectors("shifted"), std::pair(1, 9));
  // Even and odd lanes load in different trips.
  EXPECT_EQ(requests_and_sectors("branches"), std::pair(2, 16));

  // Four blocks each write 2,048 bytes of their own, and read one sector in common.
  const Json groups = kernel("broadcast", "--chiplets=2")["warp"];
  EXPECT_EQ(groups["blocks"], 4);
  EXPECT_EQ(groups["block_bytes"], 4 * (2048 + 32));
  EXPECT_EQ(groups["launch_bytes"], 8192 + 32);
  EXPECT_EQ(groups["chiplet_bytes"], 8192 + 2 * 32);
  EXPECT_EQ(groups["multi_chiplet_bytes"], 32);
  // A block is a column. The four that share a sector are on four chiplets, or all on the only one.
  EXPECT_EQ(kernel("columns", "--block=128")["warp"]["multi_chiplet_bytes"], 16384 * 8);
  EXPECT_EQ(kernel("columns", "--block=128")["warp"]["chiplet_bytes"], 4 * 16384 * 8);
  EXPECT_EQ(kernel("columns", "--block=128 --chiplets=1")["warp"]["multi_chiplet_bytes"], 0);
}

TEST_F(TraceModels, AlignMovesEachArrayToABoundary) {
  record(R"(#include <cstdlib>
            void fill_k(double* p, double* q) { for (int i = 0; i < 32; ++i) p[i] = q[i] = 1; }
            int main() { fill_k((double*)malloc(256), (double*)malloc(256)); })");
  // The allocator's header puts one of the two off by half a sector.
  EXPECT_EQ(kernel("fill", "--warp=32")["warp"]["sectors"], 17);
  EXPECT_EQ(kernel("fill", "--warp=32 --align=256")["warp"]["sectors"], 16);
  EXPECT_EQ(misses("fill", "--cache=8K:8:64 --align=4096"), 8);
}

TEST_F(TraceModels, RandomAccessesMissAsInAListOfRecentLines) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::vector<unsigned> lines(5000);
  std::string list;
  for (unsigned& line : lines) list += std::to_string(line = random() % (1 + random() % 300)) + "\n";
  write("lines", list);
  build(R"(#include <cstdio>
           alignas(4096) char data[300][64];
           int main() {
             // opcount: kernel random_k
             for (unsigned line; scanf("%u", &line) == 1;) data[line][line % 64] = 1;
           })");
  must("./program < lines");
  const auto expected = [&](unsigned sets, unsigned ways) {
    std::vector<std::list<unsigned>> recent(sets);
    return std::ranges::count_if(lines, [&](unsigned line) {
      std::list<unsigned>& set = recent[line % sets];
      const bool missed = set.remove(line) == 0;
      set.push_front(line);
      if (set.size() > ways) set.pop_back();
      return missed;
    });
  };
  for (const auto& [sets, ways] : {std::pair{1U, 1U}, {16, 1}, {8, 4}, {12, 3}, {1, 50}})
    EXPECT_EQ(
        misses("random", "--cache=" + std::to_string(sets * ways * 64) + ":" + std::to_string(ways) + ":64"),
        expected(sets, ways));
  const Json curve = kernel("random")["reuse"]["curve"];
  EXPECT_GE(curve.size(), 9);
  for (const Json& point : curve) EXPECT_EQ(point["misses"], expected(1, point["lines"]));
}

TEST_F(TraceModels, AnOuterKernelKeepsItsCacheThroughTheRepsOfAnInner) {
  record(R"(alignas(64) double a[64];
            void inner_k() { for (int i = 0; i < 64; ++i) a[i] = 1; }
            void outer_k() { inner_k(), inner_k(), inner_k(); }
            int main() { outer_k(); })");
  const Json kernels = study("--cache=8K:8:64")["kernels"];
  EXPECT_EQ(kernels[0]["cache"][0]["misses"], 8);
  EXPECT_EQ(kernels[1]["cache"][0]["misses"], 3 * 8);
  EXPECT_EQ(misses("inner", "--cache=8K:8:64 --reps=2-"), 2 * 8);
}

TEST_F(TraceModels, EachThreadHasItsOwnCaches) {
  build(R"(alignas(64) double a[64], b[128];
           void spread_k() {
           #pragma omp parallel for num_threads(2) schedule(static) collapse(2)
             for (int i = 0; i < 2; ++i)
               for (int j = 0; j < 64; ++j) b[i * 64 + j] = a[j];
           }
           int main() { spread_k(); })",
        "", "-fopenmp");
  must("./program");
  EXPECT_EQ(misses("spread", "--cache=8K:8:64"), 2 * 8 + 16);
  EXPECT_THAT(trace("--cache=8K:8:64").err, HasSubstr("spread_k: several threads ran it"));
  EXPECT_THAT(trace("--events").out,
              HasSubstr("thread 1\n  rep 1 of spread_k (a.cpp:2)\n    launch (a.cpp:4)\n"
                        "      iteration 0: i = 1, j = 0\n"));
}

}  // namespace
}  // namespace opcount::test
