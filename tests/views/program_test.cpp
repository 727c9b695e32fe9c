// The views of real runs: advice, annotated source, exports, loggers and PAPI.
#include <set>

#include "llvm/ADT/StringExtras.h"
#include "tests/views/views_test.h"

namespace opcount::test {
namespace {

struct Program : ViewsTest {
  /// Copies a source from below tests/, so that it may be changed, and runs it.
  std::string count(const std::string& source, const std::string& options = "") const {
    const std::string name = std::filesystem::path(source).filename();
    write(name, read_file(OPCOUNT_SOURCE_DIR "/tests/" + source));
    return must("count-instrument run " + name + " " + options);
  }
};

TEST_F(Program, AdviceIsOnTheMarkedLinesAlone) {
  const std::string summary = count("views/cases/advice.cpp");
  std::set<std::pair<std::size_t, std::string>> expected, found;
  const std::string source = read("advice.cpp");
  std::size_t number = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    ++number;
    for (const llvm::StringRef kind : llvm::split(line.split("// advice: ").second, ' '))
      if (!kind.empty()) expected.emplace(number, kind);
  }
  const Json profile = counts();
  std::map<std::size_t, std::pair<int, int>> gains;
  for (const Json& each : profile["advice"]) {
    found.emplace(each["line"], each["kind"]);
    gains[each["line"]] = {each["operations"], each["bytes"]};
  }
  EXPECT_EQ(found, expected);
  EXPECT_EQ(gains[14], std::pair(100, 800));
  EXPECT_EQ(gains[27], std::pair(98, 0));
  EXPECT_EQ(gains[50], std::pair(99, 792));
  EXPECT_THAT(summary, HasSubstr("advice.cpp:14: `p[i]` is loaded again after its store on line 13"));
  EXPECT_TRUE(fits_schema(profile));
}

TEST_F(Program, TheSamplesGetNoAdvice) {
  for (const std::string name : {"hex_volume.cpp", "jacobi.cpp", "pressure.cpp", "spmv.c", "triad.cpp"}) {
    count("../samples/" + name, "--level=ops --args '1000 2'");
    EXPECT_EQ(counts()["advice"], Json::array()) << name;
  }
}

TEST_F(Program, CsvHoldsThePublishedFigures) {
  const std::pair<std::string, std::string> cases[] = {
      {"pressure",
       "1,2000000,2,3000000,48000000,48000000,32000000,16000000,0,40000000,48000000,32000000,16000000,0,"
       "3000000,1000000,0,2000000,"},
      {"jacobi_2d",
       "1,80000000,80,400000000,1282560000,1282560000,642560000,640000000,0,16064000,32064000,16064000,"
       "16000000,0,400000000,320000000,0,80000000,"},
      {"vol3d",
       "1,1103022,1,79417584,35558808,35558808,26734632,8824176,0,35558808,35558808,26734632,8824176,0,"
       "79417584,18751374,29781594,30884616,"}};
  for (const auto& [name, figures] : cases) {
    count("cases/published_" + name + ".cpp", "-- -O1");
    EXPECT_THAT(must("count-instrument report counts.json --format=csv"), HasSubstr("," + figures));
  }
}

TEST_F(Program, AMacrosStatementWithNoOperationHasItsHits) {
  write("a.c", R"(#define COPY_UNTIL(end) if (k == end) { break; } a[k] = k
int a[9];
int main(void) {
  for (int k = 0;; ++k) {
    COPY_UNTIL(5);
  }
})");
  must("count-instrument run a.c");
  const Json profile = counts();
  std::map<std::string, int> hits;
  for (const Json& line : profile["files"][0]["lines"])
    for (const Json& each : line.value("statements", Json::array()))
      hits[each["text"]] = each.value("hits", 0);
  EXPECT_EQ(hits["break;"], 1);
  EXPECT_EQ(hits["a[k] = k;"], 5);
}

constexpr char macro_program[] = R"(#define STEP(i) a[i] = i * 0.5; if (i > 6) a[i] += 1
double a[10];
template <class F> void each(F f) { for (int i = 0; i < 10; ++i) f(i); }
int main(int argc, char**) {
  each([](int i) {
	STEP(i);
  });
  if (argc > 5)
    return 1;
  a[0] = a[1] * a[2] * a[3];
}
)";

TEST_F(Program, AnnotateExpandsMacrosAndNoticesAChangedSource) {
  write("src/a.cpp", macro_program);
  must("count-instrument run src/a.cpp");
  const std::string text = must("count-instrument annotate counts.json a.cpp --ops");
  EXPECT_THAT(text, ContainsRegex("line +hits +int32 +fp64 +ptr +flops +loaded +stored"));
  EXPECT_THAT(text, ContainsRegex("\n +6 +10 +10 +49 +26 +13 +24 +104  \\|         STEP\\(i\\);\n"));
  EXPECT_THAT(
      text, ContainsRegex("\n +3 +9 +6 +3 +24 +24  > +a\\[i\\] \\+= 1;\n += +fp64: 3 add, 3 load, 3 store;"));
  EXPECT_THAT(text, AllOf(ContainsRegex("\n +9 +0 +\\| +return 1;"), Not(HasSubstr("WARNING"))));
  EXPECT_THAT(must("count-instrument annotate counts.json -C0"), Not(HasSubstr("#define")));
  EXPECT_THAT(refusal("annotate counts.json b.cpp"), HasSubstr("no counts are of b.cpp"));

  must("mv src moved && sed -i 's/$/\\r/' moved/a.cpp");
  EXPECT_THAT(must("count-instrument annotate counts.json"),
              AllOf(HasSubstr("WARNING: cannot read"), ContainsRegex("\n +6 +10 ")));
  const std::string mapped = "count-instrument annotate counts.json --path-map $PWD/src=moved";
  EXPECT_THAT(must(mapped), AllOf(HasSubstr("STEP(i);"), Not(HasSubstr("WARNING"))));
  must("sed -i 's/0.5/0.7/' moved/a.cpp");
  const Outcome changed = run(mapped);
  EXPECT_THAT(changed.out, HasSubstr("a.cpp has changed since it was counted"));
  EXPECT_THAT(changed.err, HasSubstr("a.cpp has changed since it was counted"));
}

TEST_F(Program, LcovHasARecordForTheFirstLineOfEachFunction) {
  write("a.json", profile_with(R"(
    "files": [{"path": "/a.c", "lines": [{"line": 2, "hits": 5}, {"line": 7, "hits": 1}], "unreached": [1, 3]}],
    "functions": [{"name": "f", "file": "/a.c", "line": 1, "calls": 5}, {"name": "main", "file": "/a.c", "line": 5}])")
                      .dump());
  EXPECT_THAT(must("count-instrument export a.json --format=lcov -o -"),
              HasSubstr("FN:1,f\nFNDA:5,f\nFNF:1\nFNH:1\nDA:1,5\nDA:2,5\nDA:3,0\nDA:7,1\nLF:4\nLH:3\n"));
}

TEST_F(Program, CallgrindAnnotateAndGenhtmlReadTheExports) {
  write("a b.cpp", macro_program);
  must("count-instrument run 'a b.cpp'");
  must("count-instrument export counts.json --format=callgrind -o callgrind.out");
  const Outcome costs = run("callgrind_annotate --show=Flops --threshold=100 callgrind.out");
  EXPECT_THAT(costs.out,
              AllOf(ContainsRegex("15 \\(100.0%\\) +PROGRAM TOTALS"),
                    ContainsRegex("13 [^\n]*a b.cpp:main::lambda\n"),
                    ContainsRegex(" 2 [^\n]*a b.cpp:main\n"), ContainsRegex("13 [^\n]*STEP\\(i\\);")));
  EXPECT_EQ(costs.err, "");
  must("count-instrument export counts.json --format=lcov -o a.info");
  EXPECT_THAT(read("a.info"),
              AllOf(HasSubstr("DA:6,10\n"), HasSubstr("DA:9,0\n"), HasSubstr("FNDA:10,main::lambda\n")));
  EXPECT_THAT(must("genhtml -o coverage a.info"), HasSubstr("(6 of 7 lines)"));
  EXPECT_THAT(refusal("export counts.json --format=lcov -o counts.json"),
              HasSubstr("would overwrite the input"));
}

TEST_F(Program, LoggersHearEventsAndCountNothingThemselves) {
  EXPECT_THAT(count("views/cases/loggers.cpp", "-- -std=c++11 -O2 -fopenmp -Wall -Wextra -Werror"),
              testing::StartsWith("begun axpy\n"
                                  "launch at 13: 1000 iterations, 8000 written\n"
                                  "launch at 14: 10 iterations, 80 written\n"
                                  "rep axpy: 2000 flops, 1000 adds, 2 launches, 16000 touched\n"
                                  "allocation at 53: 40 bytes\n"
                                  "inside: 2000 flops\n"
                                  "heard 3 reps; 6000 flops in all, 6000 in 3 reps of axpy\n"));
  const Json profile = counts();
  EXPECT_EQ(profile["totals"]["flops"], 6000);
  EXPECT_EQ(profile["kernels"][1]["by_rep"]["written"], 8000);
}

TEST_F(Program, APapiClientReadsFlopsInMidRun) {
  if (run("components=$(papi_component_avail) && ! grep -qw sde <<<$components").status == 0)
    GTEST_SKIP() << "this PAPI was built without its sde component";
  write("client.c", read_file(OPCOUNT_SOURCE_DIR "/tests/views/cases/papi_client.c"));
  EXPECT_THAT(must("OPCOUNT_PAPI=1 count-instrument run client.c -- -O2 -lpapi"),
              testing::StartsWith(
                  "start 0 0 0\nbetween 2001 2000 8000\nhalfway 3001 3000 8000\nend 4001 4000 16000\n"));
}

TEST_F(Program, RunsOnWherePapiCannotBeLoaded) {
  if (run("readelf -d " + shell_word(OPCOUNT_BIN_DIR "/../lib/libopcount.so") + " | grep RPATH").status == 0)
    GTEST_SKIP() << "the runtime's own search path finds PAPI first";
  write("libsde.so.1", "");
  write("a.cpp", "#include <opcount/opcount.hpp>\nint main() { return opcount::export_to_papi() ? 1 : 7; }");
  const Outcome outcome = run("LD_LIBRARY_PATH=$PWD count-instrument run a.cpp");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_THAT(outcome.err, HasSubstr("no PAPI events are offered"));
}

}  // namespace
}  // namespace opcount::test
