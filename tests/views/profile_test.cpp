// `profile`, and the figures that it rests on. No test here depends on how long anything took.
#include "profile/choice.h"
#include "profile/speed.h"
#include "tests/views/views_test.h"

namespace opcount::test {
namespace {

using testing::ElementsAre, testing::UnorderedElementsAre;

constexpr Count millisecond = 1'000'000;

TreeNode node(unsigned line, Count milliseconds, Count entries, std::vector<TreeNode> children = {}) {
  TreeNode made;
  made.file = "a.c", made.line = line, made.entries = entries;
  made.nanoseconds = milliseconds * millisecond;
  made.children = std::move(children);
  return made;
}

/// The lines that are chosen in a `main` of one second.
std::vector<unsigned> chosen_among(std::vector<TreeNode> children) {
  Profile survey;
  survey.tree = node(0, 1000, 1, {node(1, 1000, 1, std::move(children))});
  std::vector<unsigned> lines;
  for (const Place& place : choose_kernels(survey)) lines.push_back(place.line);
  return lines;
}

TEST(Choice, GoesDownToTheNestsThatHoldTheTime) {
  EXPECT_THAT(chosen_among(
                  {node(2, 1, 1), node(3, 990, 1, {node(10, 300, 9, {node(11, 299, 9)}), node(20, 680, 9)})}),
              ElementsAre(20, 11));
}

TEST(Choice, StopsAboveRepsThatAreTooShortToTime) {
  EXPECT_THAT(chosen_among({node(2, 1000, 1, {node(10, 990, 1'000'000)})}), ElementsAre(2));
}

TEST(Choice, IsNotPutOffByTheCallsOfALambdaOnTheSameLine) {
  Profile survey;
  survey.tree = node(0, 1000, 1, {node(1, 1000, 1, {node(2, 990, 5)})});
  for (const Count calls : {5, 9'000'000}) {
    FunctionCounts& function = survey.functions.emplace_back();
    function.file = "a.c", function.line = 2, function.calls = calls;
  }
  EXPECT_THAT(choose_kernels(survey), ElementsAre(testing::Field(&Place::line, 2)));
}

TEST(Choice, KeepsAKernelWithMuchTimeOfItsOwnAroundItsParts) {
  EXPECT_THAT(chosen_among({node(2, 1000, 1, {node(10, 400, 5), node(20, 10, 5)})}), ElementsAre(2, 10));
}

TEST(Choice, SumsThePathsToOnePlaceThroughARecursion) {
  EXPECT_THAT(chosen_among(
                  {node(2, 1000, 1, {node(3, 300, 1), node(4, 350, 1), node(2, 350, 1, {node(3, 350, 1)})})}),
              ElementsAre(3, 4));
}

TEST(Choice, KeepsANestThatSeveralLoopsCall) {
  const auto smoothing = [](unsigned line) {
    return node(line, 495, 1, {node(9, 495, 1, {node(10, 494, 1)})});
  };
  EXPECT_THAT(chosen_among({smoothing(2), smoothing(3)}), ElementsAre(10));
}

TEST(Choice, StillOpensWhatLosesNothingOnceAllThatMayBeLostIs) {
  EXPECT_THAT(chosen_among({node(2, 600, 1, {node(3, 571, 1)}), node(4, 400, 1, {node(5, 398, 1)})}),
              ElementsAre(3, 5));
}

TEST(Choice, LeavesWholeWhatHasTooManyParts) {
  std::vector<TreeNode> parts;
  for (unsigned line = 100; line < 150; ++line) parts.push_back(node(line, 10, 1));
  EXPECT_THAT(chosen_among({node(2, 500, 1, parts), node(3, 499, 1, {node(4, 499, 1)})}), ElementsAre(2, 4));
}

TEST(Speed, TheBoundIsWhatTakesLongestAtItsRoofAndAGpuKernelHasOnlyAGpusRoofs) {
  Profile profile;
  profile.roofs = {{"cpu", false, 1, {{"fp64", 100}}, {{"L1", 1000}, {"memory", 10}}}};
  KernelCounts& kernel = profile.kernels.emplace_back();
  kernel.reps = 2, kernel.flops = 100, kernel.ops = {{"fp64", "add", 100}}, kernel.bytes_loaded = 800;
  kernel.traffic = {{1, 20, 40}};
  EXPECT_EQ(speed_of(kernel, profile).bound()->name, "memory");
  EXPECT_EQ(speed_of(kernel, profile).bound()->seconds, 4);
  kernel.traffic = {{1, 2, 4}};
  EXPECT_EQ(speed_of(kernel, profile).bound()->name, "fp64");
  kernel.gpu_launches.emplace_back();
  EXPECT_EQ(speed_of(kernel, profile).bound(), nullptr);
}

struct Profiled : ViewsTest {
  Json kernel(const std::string& name) const {
    const Json profile = counts();
    for (const Json& each : profile["kernels"])
      if (each["name"] == name) return each;
    throw std::runtime_error("no kernel is named " + name);
  }

  /// With roofs of its own, so that nothing is measured: caches of 32 KiB and 256 KiB.
  Outcome profile(const std::string& arguments) const {
    must("count-instrument roofs --threads=1 --roofs=roofs.json");
    Json file = Json::parse(read("roofs.json"));
    file["roofs"][0]["flops"] = Json::parse(R"([{"type": "fp64", "flops_per_second": 1000000000000}])");
    file["roofs"][0]["bandwidths"] = Json::parse(R"([
      {"name": "L1", "bytes_per_second": 4000000000000, "cache_bytes": 32768, "ways": 8, "sharers": 1},
      {"name": "L2", "bytes_per_second": 2000000000000, "cache_bytes": 262144, "ways": 8, "sharers": 1},
      {"name": "memory", "bytes_per_second": 100000000000}])");
    write("roofs.json", file.dump());
    return run("XDG_CACHE_HOME=$PWD/cache count-instrument profile --roofs=roofs.json " + arguments);
  }
};

constexpr char columns_program[] = R"(#include <stdio.h>
#include <stdlib.h>
static double* grab(long n) { return calloc(n, 8); }
void columns(long n, double* sums, const double* grid) {
  for (long j = 0; j < n; ++j)
    for (long i = 0; i < n; ++i) sums[j] += grid[i * n + j];
}
int main(void) {
  long n = 0;
  if (scanf("%ld", &n) != 1) return 9;
  double *m = grab(n * n), *s = grab(n);
  for (int step = 0; step < 4; ++step) columns(n, s, m);
  printf("sum %g\n", s[1]);
})";

TEST_F(Profiled, AProjectGetsItsKernelsTheirTrafficAndTheInterchange) {
  write("a b/columns.c", columns_program);
  write("input", "1000\n");
  const Outcome outcome =
      profile("--build 'cd \"a b\" && cc -O1 columns.c -o ../program' -- ./program <input");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(testing::StartsWith("sum 0\n\nKernels: "),
                                 ContainsRegex("columns:5 [^\n]* memory "), HasSubstr("loop at columns.c:12"),
                                 HasSubstr("interchange"), HasSubstr("--kernel=columns.c:5")));
  const Json columns = kernel("columns:5");
  EXPECT_EQ(columns["flops"], 4'000'000);
  EXPECT_EQ(columns["by_rep"]["touched"], 4 * 8'008'000);
  EXPECT_GT(columns["native_nanoseconds"], 0);
  // A column's lines overflow the first cache and fit in the second.
  EXPECT_NEAR(columns["traffic"][0]["bytes"], 64e6, 8e6);
  EXPECT_NEAR(columns["traffic"][1]["bytes"], 8e6, 1e6);
  EXPECT_TRUE(fits_schema(counts()));
  EXPECT_TRUE(has("counts.html"));
  EXPECT_THAT(must("count-instrument report counts.json"), HasSubstr("bound by"));
  // What a build remembers of the stand-ins is a plain compiler afterwards.
  EXPECT_EQ(must("rm counts.json; cache/count-instrument/compilers/*/cc a*/columns.c && ./a.out <input; ls "
                 "counts.*"),
            "sum 0\ncounts.html\n");

  EXPECT_THAT(run("echo 100 | count-instrument profile --roofs=roofs.json a*/columns.c").err,
              HasSubstr("its input cannot be a pipe"));
}

TEST_F(Profiled, SaysWhyItCannotGoOn) {
  EXPECT_THAT(refusal("profile"), HasSubstr("name the source files"));
  EXPECT_THAT(refusal("profile --build make"), HasSubstr("name the program"));
  EXPECT_THAT(refusal("profile a.c --level=ops"), HasSubstr("--level=bytes"));
  write("a.c", "#include <signal.h>\nint main(int argc, char** argv) { if (argc > 1) raise(SIGTERM); }");
  const std::pair<const char*, const char*> cases[] = {
      {"--build 'echo no such target; false' -- ./a.out", "no such target"},
      {"--build true -- ./a.out", "ran no compiler"},
      {"--build 'test -f a.o || cc -c a.c; cc a.o' -- ./a.out", "objects of the pass before"},
      {"a.c --args crash", "by a signal"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome =
        run(std::string("XDG_CACHE_HOME=$PWD/cache count-instrument profile ") + arguments);
    EXPECT_EQ(outcome.status, 125) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(has("counts.json"));
  }
}

TEST_F(Profiled, AnEmulatedGpuKernelHasNoTimeAndNoProcessorsRoofs) {
  write("a.cu",
        "__global__ void k(float* a) { a[threadIdx.x] *= 2; }\nint main() { float* a; cudaMalloc(&a, 128); "
        "k<<<1, 32>>>(a); }");
  EXPECT_THAT(must("count-instrument profile --cuda=host a.cu"), HasSubstr("with no native time"));
  EXPECT_EQ(kernel("k").value("native_nanoseconds", 0), 0);
  EXPECT_EQ(counts().value("roofs", Json::array()), Json::array());
}

TEST_F(Profiled, LevelTimeHasEveryRepAndNoCount) {
  write("a.c", R"(double a[8];
void tiny(int i) { a[i % 8] += i; }
int main(void) {
  for (int i = 0; i < 100000; ++i) tiny(i);
})");
  EXPECT_THAT(must("count-instrument run --level=time --kernel=tiny --kernel=a.c:4 a.c"),
              ContainsRegex("tiny +a.c:2 +100,000 "));
  EXPECT_EQ(kernel("tiny")["parents"], Json({"main:4"}));
  EXPECT_EQ(kernel("main:4")["reps"], 1);
  EXPECT_EQ(counts()["totals"].value("flops", 0), 0);
  EXPECT_TRUE(fits_schema(counts()));
}

TEST_F(Profiled, HeapBlocksHaveTheNamesOfTheSource) {
  write("a.cpp", R"(#include <cstdlib>
#include <vector>
double* grab(int n) { double* p = (double*)calloc(n, 8); return p; }
struct Mesh {
  explicit Mesh(int n) : x_(n) { y_.resize(n); }
  std::vector<double> x_, y_;
};
struct Row { double* values; };
void k(Mesh& m, double* p, double* q, Row* r, double* s) { m.x_[0] = m.y_[0] + p[0] + q[0] + r[1].values[0] + s[0]; }
int main() {
  Mesh mesh(20);
  double *a = grab(20), *b = grab(20), *c;
  Row* rows = new Row[2];
  for (int i = 0; i < 2; ++i) rows[i].values = new double[20]();
  if (posix_memalign((void**)&c, 64, 160)) return 1;
  c[0] = 0;
  k(mesh, a, b, rows, c);
})");
  must("count-instrument run a.cpp --kernel=k");
  const Json found = kernel("k");
  std::vector<std::string> names;
  for (const Json& array : found["arrays"])
    if (array["kind"] == "heap") names.push_back(array["name"]);
  EXPECT_THAT(names, UnorderedElementsAre("mesh.x_", "mesh.y_", "a", "b", "c", "rows", "rows[].values"));
}

TEST_F(Profiled, AnAccessorsBytesAreShownAtTheLineThatCallsIt) {
  write("a.cpp", R"(template <class T> struct View {
  T* data;
  T get(int i) const { return data[i]; }
  T twice(int i) const { return get(i) + get(i); }
  T guarded(int i) const { return i < 5 ? data[i] : 0; }
};
int main() {
  double d[10] = {}, sum = 0; float f[10] = {};
  const View<double> wide{d}; const View<float> narrow{f};
  for (int i = 0; i < 10; ++i) {
    sum += wide.get(i) + sizeof(wide.get(i));
    if (i < 3) sum += narrow.twice(i);
    sum += wide.guarded(i);
    sum += wide.get(0) + (i < 3 ? wide.get(i) : 0);
  }
})");
  EXPECT_THAT(must("count-instrument run --level=ops a.cpp"), HasSubstr("in accessors"));
  const Json profile = counts();
  std::map<int, int> bytes;
  for (const Json& line : profile["files"][0]["lines"])
    if (line.contains("accessor_bytes")) bytes[line["line"]] = line["accessor_bytes"];
  EXPECT_EQ(bytes, (std::map<int, int>{{4, 3 * 2 * 12}, {11, 10 * 16}, {12, 3 * 2 * 12}}));
  EXPECT_THAT(must("count-instrument annotate counts.json"), ContainsRegex(" 160  \\| +sum"));
}

TEST_F(Profiled, TheReportShowsSizesCacheLinesAndTimeLoops) {
  write("a.c", R"(_Alignas(64) double a[8000], source[50];
void k_sparse(int n) { for (int i = 0; i < n; ++i) a[8 * i] *= 2; }
void k_forced(void) { for (int t = 0; t < 50; ++t) { a[0] = source[t]; for (int i = 1; i < 100; ++i) a[i] += 1; } }
void k_rows(void) { for (int t = 0; t < 50; ++t) for (int i = 0; i < 100; ++i) a[t * 100 + i] += 1; }
int main(void) { k_sparse(1000), k_sparse(10), k_sparse(10), k_forced(), k_rows(); })");
  EXPECT_THAT(must("count-instrument run a.c '--kernel=k_*'"),
              AllOf(ContainsRegex("\n +1 +1,000 +1,000 +8,000 +8,000\n +2 +10 +10 +80 +80\n"),
                    ContainsRegex("by rep .* 21,760 ")));
  EXPECT_EQ(kernel("k_sparse")["by_rep"]["cache_lines"], 1020);
  EXPECT_THAT(kernel("k_forced")["notes"].dump(), HasSubstr("looks like a time loop"));
  EXPECT_EQ(kernel("k_rows").value("notes", Json::array()), Json::array());
}

TEST_F(Profiled, StridesAreFoundAsTheRunHasThemAndDiffCanCompareThem) {
  write("a.c", R"(double a[10000], b[10000];
void k_add(int n, int down, int along) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) a[i * down + j * along] += 1;
}
void k_transpose(int n) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) b[j * n + i] = a[i * n + j];
}
void k_columns(int n, double (*m)[n]) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) b[i] += m[j][i];
}
int main(int argc, char** argv) { k_add(100, argc > 1 ? 1 : 100, argc > 1 ? 100 : 1), k_transpose(100), k_columns(100, (void*)a); })");
  must("count-instrument cc '--kernel=k_*' -- gcc a.c && OPCOUNT_OUTPUT=slow.json ./a.out slow && ./a.out");
  const Json profile = counts();
  std::map<std::string, std::string> texts;
  for (const Json& each : profile["advice"]) {
    if (each["kind"] != "stride") continue;
    EXPECT_EQ(each["stride"], 800);
    texts[each["kernel"]] = each["text"];
  }
  EXPECT_THAT(texts, ElementsAre(testing::Pair("k_columns", HasSubstr("make the one over `i` innermost")),
                                 testing::Pair("k_transpose", HasSubstr("tile the two"))));
  EXPECT_EQ(run("count-instrument diff counts.json slow.json --threshold=0").status, 0);
  const Outcome judged = run("count-instrument diff counts.json slow.json --threshold=0 --locality");
  EXPECT_EQ(judged.status, 1);
  EXPECT_THAT(judged.out, ContainsRegex("stride past a cache line +0 +20,000 "));
}

TEST_F(Profiled, AFindingIsShownOnceAndOnlyIfItIsWorthAHundredth) {
  const Json profile = profile_with(R"(
    "kernels": [{"name": "outer", "reps": 1, "bytes_loaded": 90000}, {"name": "inner", "reps": 1, "bytes_loaded": 1000}],
    "advice": [{"kernel": "outer", "file": "a.c", "line": 1, "kind": "repeated_load", "text": "large", "bytes": 950},
               {"kernel": "inner", "file": "a.c", "line": 1, "kind": "repeated_load", "text": "large", "bytes": 950},
               {"kernel": "inner", "file": "a.c", "line": 2, "kind": "repeated_load", "text": "small", "bytes": 8}])");
  EXPECT_THAT(report(profile),
              AllOf(HasSubstr("rep of inner"), Not(HasSubstr("rep of outer")), Not(HasSubstr("small"))));
  EXPECT_THAT(report(profile, "--all-advice"), HasSubstr("small"));
}

}  // namespace
}  // namespace opcount::test
