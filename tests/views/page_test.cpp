#include "llvm/ADT/StringExtras.h"
#include "tests/views/views_test.h"

namespace opcount::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

constexpr char hostile[] = R"(=</script><!--<script>"'&amp;<img src=x onerror=alert(1)>)";

struct Page : ViewsTest {
  std::string page_of(const Json& profile, const std::string& options = "") const {
    write("a.json", profile.dump());
    must("XDG_CACHE_HOME=$PWD count-instrument html a.json -o page.html " + options);
    return read("page.html");
  }
};

struct PageInBrowser : Page {
  void SetUp() override {
    if (run("command -v chromium").status != 0) GTEST_SKIP() << "Chromium is not installed";
  }

  /// What a script of cases/page sees of page.html in headless Chromium, which can reach no host.
  Json visit(const std::string& script, unsigned width) const {
    const std::string folder = OPCOUNT_SOURCE_DIR "/tests/views/cases/page/";
    write("driven.html", read("page.html") + "<script>{" + read_file(folder + "reader.js") +
                             read_file(folder + script) + "}</script>");
    const std::string page = must(
        "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
        "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --virtual-time-budget=5000 "
        "--dump-dom "
        "--window-size=" +
        std::to_string(width) + ",900 \"file://$PWD/driven.html\"");
    std::string json;
    for (llvm::StringRef rest = llvm::StringRef(page).split("<title>").second.split('<').first;
         !rest.empty();) {
      const bool is_escape = rest.consume_front("%");
      json += is_escape ? llvm::fromHex(rest.take_front(2)) : rest.take_front().str();
      rest = rest.drop_front(is_escape ? 2 : 1);
    }
    return Json::parse(json);
  }
};

/// One second, in which `step` holds 22 sweeps that are much alike. The first has the most flops in all, but
/// the fewest in a rep.
Json nested_kernels() {
  Json profile = profile_with(R"(
    "totals": {"flops": 1000000000, "bytes_loaded": 8000000000},
    "native_nanoseconds": 1000000000, "native_kernel_nanoseconds": 950000000,
    "roofs": [{"machine": "m", "threads": 1,
               "flops": [{"type": "fp64", "flops_per_second": 20000000000}, {"type": "fp32", "flops_per_second": 40000000000}],
               "bandwidths": [{"name": "L1", "bytes_per_second": 100000000000}, {"name": "L2", "bytes_per_second": 50000000000},
                              {"name": "memory", "bytes_per_second": 10000000000}]}],
    "files": [{"path": "/a.cpp", "lines": [{"line": 1, "hits": 1000000000000, "ops": {"fp64": {"add": 1000000000000}},
               "flops": 1000000000000, "bytes_loaded": 1000000000000, "bytes_stored": 1000000000000}]}],
    "advice": [{"kernel": "sweep1", "file": "/a.cpp", "line": 3, "kind": "stride", "text": "`x` strides", "bytes": 99000000}],
    "tree": {"kind": "function", "name": "program", "total": {"flops": 1000000000}, "nanoseconds": 100, "children": [
      {"kind": "function", "name": "advance", "file": "/a.cpp", "line": 100, "entries": 1, "nanoseconds": 50,
       "self": {"flops": 600000000}, "total": {"flops": 800000000}, "children": [
        {"kind": "loop", "name": "advance", "file": "/a.cpp", "line": 1, "entries": 10, "nanoseconds": 70,
         "self": {"flops": 200000000}, "total": {"flops": 200000000}}]}]})");
  const auto add = [&](const std::string& name, unsigned line, std::uint64_t reps, std::uint64_t flops,
                       std::uint64_t bytes, std::uint64_t nanoseconds) -> Json& {
    Json kernel = {{"name", name},
                   {"file", "/a.cpp"},
                   {"line", line},
                   {"reps", reps},
                   {"flops", flops},
                   {"bytes_loaded", 2 * bytes},
                   {"native_nanoseconds", nanoseconds},
                   {"nanoseconds", 7 * nanoseconds}};
    kernel["ops"]["fp64"]["add"] = flops;
    kernel["traffic"] = {{{"level", 1}, {"bytes", bytes / reps}, {"total_bytes", bytes}},
                         {{"level", 2}, {"bytes", bytes / reps}, {"total_bytes", bytes}}};
    return profile["kernels"].emplace_back(kernel);
  };
  for (std::uint64_t i = 1; i <= 22; ++i)
    add("sweep" + std::to_string(i), i, i == 1 ? 10 : 1, i == 1 ? 200'000'000 : 20'000'000 + 100'000 * i,
        200'000'000, i == 1 ? 100'000'000 : 25'000'000 + 200'000 * i)["parents"] = {"step"};
  add("step", 100, 1, 800'000'000, 4'400'000'000, 900'000'000);
  add("tiny", 200, 1, 100'000, 8, 10'000);
  add("library", 300, 1, 100'000'000, 800,
      50'000'000)["uncounted"] = {{{"reason", "call to std::transform"}}};
  profile["modelled"] = profile["kernels"][1]["modelled"] = {
      {{"name", "dgemm"}, {"file", "/a.cpp"}, {"line", 1}, {"calls", 1}, {"flops", 2000}}};
  profile["kernels"][0].update(Json::parse(R"({
    "barriers": 30, "by_rep": {"read": 800, "touched": 800, "cache_lines": 100},
    "sizes": [{"reps": 1, "iterations": 4096}, {"reps": 9, "iterations": 512}],
    "threads": [{"thread": 0, "flops": 3}, {"thread": 1, "flops": 1}],
    "arrays": [{"name": "mesh.x_", "kind": "heap", "by_rep": {"read": 800, "touched": 800, "cache_lines": 100}}]})"));
  return profile;
}

/// What holds of `nested_kernels` at any width, and for any number of ranks that do the same.
void expect_nested_kernels(const Json& seen) {
  EXPECT_THAT(seen["folded"], ElementsAre("step", "library", "tiny"));
  EXPECT_EQ(seen["names"][1], "sweep1");
  EXPECT_EQ(seen["names"][2], "sweep22");
  EXPECT_EQ(seen["rows"]["sweep1"], Json::parse(R"({"kernel": "2sweep1", "time": "10.0%", "GFLOP/s": "2.00",
      "GB/s": "2.00", "flops/byte": "1.00", "bound by": "memory", "of roof": "20%"})"));
  EXPECT_THAT(seen["rows"]["library"]["kernel"].get<std::string>(), HasSubstr("partly uncounted"));
  EXPECT_EQ(seen["rows"]["library"]["flops/byte"], "125,000?");
  EXPECT_THAT(seen["rows"]["sweep2"]["kernel"].get<std::string>(), HasSubstr("modelled"));
  EXPECT_EQ(seen["line"], "/a.cpp:1 modelled");
  EXPECT_THAT(seen["remarks"].get<std::vector<std::string>>(), ElementsAre(StartsWith("modelled: dgemm")));
  EXPECT_EQ(seen["scrollsSideways"], false);
  EXPECT_EQ(seen["byRoof"][2], "sweep2");
  EXPECT_EQ(seen["byRoof"][23], "sweep1");
  EXPECT_EQ(seen["flatByIntensity"][2], "sweep1");

  EXPECT_EQ(seen["points"], 25);
  EXPECT_EQ(seen["labelled"], 25);
  EXPECT_EQ(seen["overprinted"], 0);
  EXPECT_EQ(seen["haloes"], 1);
  EXPECT_LE(seen["lastTick"], 10);
  EXPECT_THAT(seen["shapes"], ElementsAre("path mark beyond", "path mark cross", "rect mark"));
  EXPECT_THAT(seen["rates"], ElementsAre("fp64 20 GFLOP/s", "fp32 40 GFLOP/s", "L1 100 GB/s", "L2 50 GB/s",
                                         "memory 10 GB/s"));
  EXPECT_THAT(
      seen["litByRow"],
      ElementsAre("sweep3: 0.102 flops per byte from memory, 0.793 GFLOP/s, 78% of the memory roof."));
  EXPECT_GE(seen["levels"], 2);
  EXPECT_THAT(seen["pickedByPoint"], ElementsAre("sweep7", "18 sweep7 /a.cpp:7"));

  EXPECT_EQ(seen["icicleByTime"],
            Json::parse(R"({"program": "100%", "advance": "50%", "loop 1 in advance": "50%"})"));
  EXPECT_EQ(seen["icicle"],
            Json::parse(R"({"program": "100%", "advance": "80%", "loop 1 in advance": "20%"})"));
  EXPECT_EQ(seen["zoomed"]["loop 1 in advance"], "25%");
  EXPECT_THAT(seen["node"].get<std::string>(),
              ContainsRegex("Total flops: [0-9,]+ .80%.. Self: [0-9,]+ .60%"));
  EXPECT_THAT(seen["details"].value("Advice", ""), HasSubstr("/a.cpp:3: x strides."));
  EXPECT_THAT(seen["details"].value("Reps by size", ""), ContainsRegex("4,096.*512"));
  EXPECT_THAT(seen["details"].value("Bytes by array", ""), HasSubstr("mesh.x_ uses 12.5% of its lines"));
  EXPECT_THAT(seen["details"].value("Flops by thread", ""), HasSubstr("50% more than the mean"));
  EXPECT_GE(seen["characters"], 55);
}

TEST_F(PageInBrowser, ShowsNestedKernelsInATableARooflineAndAnIcicle) {
  page_of(nested_kernels());
  const Json seen = visit("kernels.js", 1280);
  expect_nested_kernels(seen);
  EXPECT_THAT(seen["details"].value("The mean of its 10 reps", ""),
              ContainsRegex("native time\t10 ms.*barriers\t3\n.*cache lines touched\t10\n"));
}

TEST_F(Page, RanksUntimedKernelsByTheirShareOfTheWholeRun) {
  Json profile = nested_kernels();
  profile.erase("native_nanoseconds");
  for (Json& kernel : profile["kernels"]) kernel.erase("native_nanoseconds");
  const std::string page = page_of(profile);
  EXPECT_LT(page.find(">sweep1<"), page.find(">sweep10<"));
  EXPECT_THAT(page, AllOf(HasSubstr(R"(title="200,000,000" style="--share:20%")"),
                          Not(HasSubstr("<th>GFLOP/s")), Not(HasSubstr(R"("timed":true)"))));
}

TEST_F(PageInBrowser, ShowsMergedRanksInANarrowWindow) {
  Json profile = nested_kernels();
  for (const int rank : {0, 1}) {
    profile["rank"] = rank;
    write("rank" + std::to_string(rank) + ".json", profile.dump());
  }
  must("count-instrument html rank*.json -o page.html");
  const Json seen = visit("kernels.js", 700);
  expect_nested_kernels(seen);
  EXPECT_THAT(seen["details"].value("Flops by rank, all reps together", ""),
              ContainsRegex("rank 1.*All do the same"));
}

TEST_F(PageInBrowser, ShowsTheSourceAndKeepsTextAsText) {
  const std::string source = path(R"(a"<b>.cpp)"), wide = "needle" + std::string(300, '.');
  write(source, "\n" + std::string(hostile) + "\n\n\n\n" + wide + std::string(19994, '\n') + "the end");
  write("b.cpp", "\nneedle();");
  Json profile = sample();
  profile["files"] = {{{"path", source}, {"lines", Json::parse(R"([
      {"line": 2, "flops": 1, "ops": {"fp64": {"add": 1}}},
      {"line": 9000, "hits": 18446744073709551615, "ops": {"int32": {"add": 1000}}, "barriers": 2}])")}},
                      {{"path", path("b.cpp")}}};
  for (int line = 1000; line < 1200; ++line)
    profile["files"][0]["lines"].push_back({{"line", line}, {"hits", 1}, {"ops", {{"int32", {{"add", 9}}}}}});
  profile["uncounted"] = {{{"file", source}, {"line", 700}, {"reason", hostile}}};
  profile["advice"] = {{{"file", source},
                        {"line", 5},
                        {"kind", "repeated_load"},
                        {"text", std::string("needle") + hostile},
                        {"bytes", 8000}}};
  profile["kernels"][0]["name"] = profile["functions"][0]["name"] =
      profile["kernels"][0]["arrays"][1]["name"] = hostile;
  profile["kernels"][0]["flops"] = profile["kernels"][0]["ops"]["fp64"]["add"] = 2700;
  profile["kernels"][1]["nanoseconds"] = 16000;
  profile["tree"] = {
      {"kind", "function"}, {"name", hostile}, {"children", {{{"kind", "loop"}, {"name", hostile}}}}};
  profile["warnings"] = {hostile};
  write("a.json", profile.dump());
  write("b.json", profile_with("").dump());
  must("count-instrument html a.json b.json -o page.html --peak-gflops=20 --peak-bandwidth=12 --title=" +
       shell_word(hostile));

  const Json seen = visit("source.js", 1280);
  EXPECT_EQ(seen["scripts"], 3);
  EXPECT_EQ(seen["foreign"], 0);
  EXPECT_THAT(seen["names"], ElementsAre("triad", hostile));
  EXPECT_EQ(seen["second"], hostile);
  // The instrumented time would put it at 0.5.
  EXPECT_EQ(seen["points"][0],
            Json::array({"triad: 0.0833 flops per byte from memory, at most 1 GFLOP/s.", false}));

  EXPECT_EQ(seen["first"]["hits"], "18,446,744,073,709,551,615");
  EXPECT_THAT(seen["detail"], ElementsAre("Line 9000: int32: 1,000 add; 2 barriers"));
  EXPECT_EQ(seen["heated"], true);
  EXPECT_EQ(seen["last"]["line"], "20000");
  EXPECT_EQ(seen["last"]["source"], "the end");
  EXPECT_EQ(seen["inOrder"], true);
  EXPECT_LT(seen["drawn"], 100);
  EXPECT_THAT(seen["scrolled"], ElementsAre(300, 0));
  EXPECT_THAT(seen["linked"].get<std::vector<std::string>>(),
              ElementsAre("5", "listing", StartsWith(std::string("advice: needle") + hostile)));
  EXPECT_THAT(seen["adviceRows"], ElementsAre(0, 1));
  EXPECT_EQ(seen["adviceIsFolded"], true);
  EXPECT_THAT(seen["found"].get<std::vector<std::string>>(),
              ElementsAre(ContainsRegex("^1 of 3 .*>.cpp:6$"), ContainsRegex("^2 of 3 .*b.cpp:2$"),
                          ContainsRegex("^3 of 3 .*>.cpp:5$")));
  EXPECT_EQ(seen["lines"], 100);
  EXPECT_EQ(seen["mostFlops"]["source"], hostile);
  EXPECT_EQ(seen["mostFlops"]["hits"], "");
  EXPECT_NE(seen["papers"][0], seen["papers"][1]);
  EXPECT_EQ(seen["papers"][2], seen["papers"][1]);
}

TEST_F(Page, GivesAGpuKernelTheRoofsOfAGpuOrNone) {
  Json profile = sample();
  profile["kernels"][1]["nanoseconds"] = 16000;
  profile["kernels"][1]["gpu_launches"] = Json::parse(
      R"([{"count": 4, "grid_x": 8, "grid_y": 2, "grid_z": 1, "block_x": 64, "block_y": 1, "block_z": 1}])");
  const auto has_roofline = HasSubstr("id=\"roofline-data\"");
  EXPECT_THAT(page_of(profile), AllOf(Not(has_roofline), HasSubstr("needs the GPU's roofs"),
                                      HasSubstr("<td>8&times;2</td><td>64</td>")));
  EXPECT_THAT(page_of(profile, "--peak-gflops=9"), Not(has_roofline));
  profile["roofs"] = nested_kernels()["roofs"];
  EXPECT_THAT(page_of(profile), Not(has_roofline));
  EXPECT_THAT(page_of(profile, "--peak-gflops=9 --peak-bandwidth=24"), HasSubstr("at most 2 GFLOP/s"));
  profile["roofs"][0].update({{"gpu", true}, {"threads", 0}, {"machine", "X100"}});
  EXPECT_THAT(page_of(profile), AllOf(HasSubstr("Roofs of X100"), HasSubstr("at most 0.833 GFLOP/s")));
}

TEST_F(Page, MeasuresOnlyTheRoofsThatItIsNotGiven) {
  EXPECT_THAT(page_of(nested_kernels(), "--peak-bandwidth=7"),
              AllOf(HasSubstr(R"("name":"memory","colour":"s2","rate":7})"),
                    HasSubstr(R"("name":"fp64","colour":"s1","rate":20})")));
  EXPECT_FALSE(has("count-instrument/roofs.json"));
  Json serial = sample();
  serial["kernels"][1].erase("threads");
  EXPECT_THAT(page_of(serial),
              AllOf(HasSubstr("1 thread of the machine that made this page"), HasSubstr(R"("name":"fp32")")));
  EXPECT_TRUE(has("count-instrument/roofs.json"));
}

TEST_F(Page, NamesMissingSourcesAndRefusesBadOptions) {
  write("a.json", sample().dump());
  EXPECT_THAT(run("count-instrument html a.json -o page.html --peak-gflops=1 --peak-bandwidth=1").err,
              HasSubstr("cannot read /home/ada/solver/triad.cpp"));
  EXPECT_THAT(read("page.html"),
              AllOf(HasSubstr("cannot read /home/ada/solver/triad.cpp"), Not(HasSubstr("http:"))));
  EXPECT_THAT(refusal("html a.json -o page.html --peak-gflops=0"), HasSubstr("0 is not a positive number"));
  EXPECT_THAT(refusal("html a.json -o a.json"), HasSubstr("would overwrite the input"));
}

}  // namespace
}  // namespace opcount::test
