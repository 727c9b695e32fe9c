#include "tests/views/views_test.h"

namespace opcount::test {
namespace {

using Merge = ViewsTest;

Json rank(int number, int flops) {
  Json json = profile_with(R"("kernels": [{"name": "k", "reps": 2, "by_rep": {"read": 8, "touched": 8}}])");
  json["rank"] = number;
  json["totals"]["flops"] = json["kernels"][0]["flops"] = flops;
  return json;
}

TEST_F(Merge, DoublesEveryCountAndKeepsEveryLabel) {
  const Json sum = merge({sample(), sample()}).flatten();
  const Json single = sample().flatten();
  for (const auto& [pointer, value] : single.items()) {
    const bool is_label = !value.is_number() || pointer == "/version" || pointer.ends_with("/line") ||
                          pointer.ends_with("/thread");
    EXPECT_EQ(sum.value(pointer, Json()), is_label ? value : Json(2 * value.get<int>())) << pointer;
  }
}

TEST_F(Merge, KeepsDistinctEntriesApartAndInOrder) {
  const Json sum = merge({profile_with(R"(
      "files": [{"path": "/a", "lines": [{"line": 9, "hits": 1}, {"line": 2, "hits": 1}]}],
      "functions": [{"name": "f", "file": "/a", "line": 5, "calls": 1}],
      "uncounted": [{"file": "/a", "line": 1, "hits": 1, "reason": "y"}])"),
                          profile_with(R"(
      "files": [{"path": "/a", "lines": [{"line": 5, "hits": 2}, {"line": 9, "hits": 2}, {"line": 5, "hits": 4}]}],
      "functions": [{"name": "f", "file": "/a", "line": 1, "calls": 2}],
      "uncounted": [{"file": "/a", "line": 1, "hits": 2, "reason": "x"}])")});
  EXPECT_EQ(sum["files"][0]["lines"],
            Json::parse(R"([{"line": 2, "hits": 1}, {"line": 5, "hits": 6}, {"line": 9, "hits": 3}])"));
  EXPECT_EQ(sum["functions"], Json::parse(R"([{"name": "f", "file": "/a", "line": 1, "calls": 2},
                                              {"name": "f", "file": "/a", "line": 5, "calls": 1}])"));
  EXPECT_EQ(sum["uncounted"], Json::parse(R"([{"file": "/a", "line": 1, "hits": 2, "reason": "x"},
                                              {"file": "/a", "line": 1, "hits": 1, "reason": "y"}])"));
}

TEST_F(Merge, KnowsWhichLinesNoRunReachedAndWhichSourcesDiffered) {
  const Json sum = merge(
      {profile_with(
           R"("files": [{"path": "/a", "digest": "1", "lines": [{"line": 1, "hits": 1}], "unreached": [2, 3]}])"),
       profile_with(
           R"("files": [{"path": "/a", "digest": "2", "lines": [{"line": 2, "hits": 1}], "unreached": [1, 3]}])")});
  EXPECT_EQ(sum["files"][0]["unreached"], Json::array({3}));
  EXPECT_EQ(sum["files"][0]["digest"], "mixed");
  EXPECT_THAT(sum["warnings"].dump(), HasSubstr("/a was counted in more than one version"));
}

TEST_F(Merge, DependsOnNeitherOrderNorGrouping) {
  merge({sample(), rank(1, 5), profile_with(R"("kernels": [{"name": "triad", "file": "/b.c", "line": 3}])")});
  must("count-instrument merge in2.json in0.json -o part.json");
  must("count-instrument merge in1.json part.json -o other.json");
  EXPECT_EQ(read("other.json"), read("sum.json"));
}

TEST_F(Merge, KeepsEachShareInOrderOfRank) {
  const Json sum = merge({rank(10, 30), rank(0, 10)});
  EXPECT_FALSE(sum.contains("rank"));
  EXPECT_EQ(sum["shares"][0], Json::parse(R"({"name": "in1.json", "rank": 0, "complete": true, "flops": 10,
      "kernels": [{"name": "k", "reps": 2, "flops": 10, "by_rep": {"read": 8, "touched": 8}}]})"));
  EXPECT_EQ(sum["shares"][1]["rank"], 10);
}

TEST_F(Merge, StepsOutrankLaunchOutranksInner) {
  const auto loop = [](const std::string& role) {
    return profile_with(R"("loops": [{"role": ")" + role + "\"}]");
  };
  EXPECT_EQ(merge({loop("inner"), loop("launch"), loop("inner")})["loops"][0]["role"], "launch");
  EXPECT_EQ(merge({loop("steps"), loop("launch")})["loops"][0]["role"], "steps");
}

TEST_F(Merge, OneIncompleteInputMakesTheSumIncomplete) {
  const Json sum = merge({profile_with(R"("complete": false, "rank": 3)"), rank(0, 1)});
  EXPECT_EQ(sum["complete"], false);
  EXPECT_THAT(report(sum), HasSubstr("INCOMPLETE: a signal ended rank 3"));
}

TEST_F(Merge, TrafficIsThatOfTheMeanRep) {
  const auto with = [](const std::string& reps, const std::string& bytes) {
    return profile_with(R"("kernels": [{"name": "k", "reps": )" + reps + R"(, "traffic": [{"level": 1, )" +
                        bytes + "}]}]");
  };
  const Json mean_only = with("3", R"("bytes": 100)");
  EXPECT_EQ(merge({mean_only, mean_only})["kernels"][0]["traffic"][0]["bytes"], 100);
  EXPECT_EQ(merge({mean_only,
                   with("1", R"("bytes": 500, "total_bytes": 500)")})["kernels"][0]["traffic"][0]["bytes"],
            200);
}

TEST_F(Merge, HasANativeTimeOnlyIfEveryRunHasOne) {
  const Json timed = profile_with(R"("native_nanoseconds": 5)");
  EXPECT_EQ(merge({timed, timed})["native_nanoseconds"], 10);
  EXPECT_FALSE(merge({timed, profile_with("")}).contains("native_nanoseconds"));
}

TEST_F(Merge, TraceAndMemoryMakeMemory) {
  EXPECT_EQ(merge({profile_with(R"("level": "trace")"), sample()})["level"], "memory");
}

TEST_F(Merge, ReportShowsTheSpreadAndCountsAnAbsentKernelAsZero) {
  const std::string text =
      report(merge({rank(0, 10), rank(1, 50), profile_with(R"("rank": 2, "totals": {"flops": 4})")}));
  EXPECT_THAT(text, ContainsRegex("over 3 ranks +minimum +mean +maximum"));
  EXPECT_THAT(text, ContainsRegex("flops +4 +21.33 +50 +rank 1\n"));
  EXPECT_THAT(text, ContainsRegex("flops +0 +20 +50 +rank 1\n"));
}

TEST_F(Merge, WarnsOfASumMergedWithItsOwnInput) {
  merge({rank(0, 1), rank(1, 1)});
  EXPECT_THAT(run("count-instrument merge in0.json sum.json -o again.json").err,
              HasSubstr("the share in0.json occurs more than once"));
}

TEST_F(Merge, KeepsARequiredKeyThatIsEmpty) {
  write("a.json", profile_with(R"("roofs": [{"machine": "m", "flops": [], "bandwidths": []}])").dump());
  must("count-instrument merge a.json -o sum.json && count-instrument report sum.json");
  EXPECT_EQ(Json::parse(read("sum.json"))["roofs"][0]["flops"], Json::array());
}

TEST_F(Merge, RefusesByNameAndWritesNothing) {
  write("a.json", sample().dump());
  write("ops.json", profile_with(R"("level": "ops")").dump());
  write("bytes.json", profile_with(R"("level": "bytes")").dump());
  write("huge.json", profile_with(R"("totals": {"ops": {"fp64": {"add": 18446744073709551615}}})").dump());
  write("tree.json",
        profile_with(
            R"("tree": {"kind": "function", "children": [{"kind": "loop", "total": {"flops": 1000000000}}]})")
            .dump());
  write("cut.json", "{");
  must("ln -s a.json link.json");
  const std::pair<std::string, const char*> cases[] = {
      {"ops.json", "cannot merge a.json, of level memory, with ops.json, of level ops"},
      {"bytes.json", "cannot merge a.json, of level memory, with bytes.json, of level bytes"},
      {"a.json", "a.json is named twice"},
      {"link.json", "link.json is named twice (also as a.json)"},
      {"huge.json", "cannot add huge.json: .totals.ops.fp64.add overflows"},
      {"tree.json", "cannot add tree.json: .tree has more work than the totals"},
      {"cut.json", "cut.json is truncated"},
      {"absent.json", "cannot read absent.json"},
  };
  for (const auto& [second, message] : cases) {
    EXPECT_THAT(refusal("merge a.json " + second + " -o sum.json"), HasSubstr(message));
  }
  EXPECT_FALSE(has("sum.json"));
  EXPECT_THAT(refusal("merge a.json -o link.json"), HasSubstr("would overwrite the input a.json"));
  EXPECT_EQ(read("a.json"), sample().dump());
}

}  // namespace
}  // namespace opcount::test
