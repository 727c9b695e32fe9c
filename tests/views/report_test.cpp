#include <map>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"
#include "render/numbers.h"
#include "tests/views/views_test.h"

namespace opcount::test {
namespace {

using testing::IsSupersetOf;
using testing::Pair;
using Text = ViewsTest;
using Markdown = ViewsTest;
using Csv = ViewsTest;

Json kernel_named(const std::string& name) {
  Json json = profile_with("");
  json["kernels"].push_back({{"name", name}, {"reps", 1}});
  return json;
}

/// The cells of a row, by column name. No cell may be quoted.
std::map<std::string, std::string> csv_row(llvm::StringRef csv, std::size_t row) {
  const auto lines = llvm::to_vector(llvm::split(csv, '\n'));
  const auto names = llvm::to_vector(llvm::split(lines[0], ','));
  const auto values = llvm::to_vector(llvm::split(lines[row], ','));
  EXPECT_EQ(names.size(), values.size());
  std::map<std::string, std::string> cells;
  for (const auto& [name, value] : llvm::zip(names, values)) cells[name.str()] = value.str();
  return cells;
}

TEST(Numbers, OnlyAnExactQuotientLooksWhole) {
  EXPECT_EQ(quotient(largest_count, 1, 6), "18446744073709551615");
  EXPECT_EQ(quotient(largest_count, 2, 6), "9223372036854775807.5");
  EXPECT_EQ(quotient(2, 3, 6), "0.666667");
  EXPECT_EQ(quotient(1, 3000000, 6), "0.000000333333");
  EXPECT_EQ(quotient(1999, 1000, 2), "1.999");
  EXPECT_EQ(quotient(2001, 1000, 2), "2.001");
  EXPECT_EQ(quotient(1, 0, 2), "");
  EXPECT_EQ(grouped(3703702, 3), "1,234,567.33");
  EXPECT_EQ(grouped(WideCount{largest_count} + 1), "18,446,744,073,709,551,616");
}

TEST_F(Text, ShowsEverySectionOfTheSample) {
  EXPECT_EQ(report(sample()), read_file(OPCOUNT_SOURCE_DIR "/tests/views/two_kernels.txt"));
}

TEST_F(Text, LeavesOutEmptySections) {
  EXPECT_THAT(
      report(profile_with("")),
      AllOf(HasSubstr("Totals"), Not(ContainsRegex("Kernel|Hottest|Alloc|Uncounted|Warn|INCOMPLETE"))));
}

TEST_F(Text, LevelOpsHasNoFootprintsOrAllocations) {
  Json profile = sample();
  profile["level"] = "ops";
  EXPECT_THAT(report(profile), AllOf(HasSubstr("Kernel triad"), Not(ContainsRegex("touched|Allocations"))));
}

TEST_F(Text, AnIncompleteRunIsAnnouncedFirstAndLast) {
  EXPECT_THAT(report(profile_with(R"("complete": false)")),
              testing::MatchesRegex("!+\n  INCOMPLETE.*Totals.*INCOMPLETE[^\n]*\n!+\n"));
}

TEST_F(Text, TopCutsRankingsAndSaysSo) {
  const std::string text = report(sample(), "--top=1");
  EXPECT_THAT(text, ContainsRegex("triad.cpp:12 +4,000 +44,000 +8,000 +64,000 +32,000\n  and 3 more\n"));
  EXPECT_THAT(text, ContainsRegex("over 2 threads[^\n]*\n  flops +2,000 +4,000 +6,000 +thread 0\n"));
  EXPECT_THAT(report(sample(), "--top=0"), Not(HasSubstr(" more\n")));
}

TEST_F(Text, FiltersKeepTheTotalsAndWhatWasUncounted) {
  EXPECT_THAT(report(sample(), "--kernel 'tri*' --file=src/*.cpp"),
              AllOf(HasSubstr("52,917"), HasSubstr("Kernel triad"), HasSubstr("histogram.cpp:9"),
                    HasSubstr("std::sort"), Not(ContainsRegex("Kernel histogram|ns::triad"))));
  EXPECT_THAT(report(sample(), "--function='*::triad'"),
              AllOf(HasSubstr("triad.cpp:11  "), Not(HasSubstr("histogram.cpp:9"))));
  EXPECT_THAT(refusal("report counts.json --kernel=tria"), HasSubstr("--kernel=tria matches nothing"));
  EXPECT_THAT(refusal("report counts.json --file='[a'"), HasSubstr("--file=[a matches nothing"));
}

TEST_F(Text, AFilterTakesANameThatIsNoGlob) {
  const Json profile = profile_with(R"("functions": [{"name": "View::operator[]"}, {"name": "other"}])");
  EXPECT_THAT(report(profile, "--function='View::operator[]'"),
              AllOf(HasSubstr("View::operator[]"), Not(HasSubstr("other"))));
}

TEST_F(Text, TwoDashesEndTheOptions) {
  write("-a.json", sample().dump());
  EXPECT_EQ(must("count-instrument report -- -a.json"), report(sample()));
  EXPECT_THAT(refusal("report counts.json -- --format=csv"), HasSubstr("--format=csv"));
}

TEST_F(Text, SortOrdersKernelsAndLines) {
  EXPECT_THAT(report(sample(), "--sort=hits"),
              ContainsRegex("Kernel triad.*Kernel histogram.*by hits.*:12 .*:9 .*:11 .*:8 "));
  EXPECT_THAT(report(sample(), "--sort=flops --format=csv"), ContainsRegex("\ntriad,.*\nhistogram,"));
}

TEST_F(Text, FitsThePageWhateverTheNamesAndCounts) {
  Json flat = merge({sample(), profile_with("")}).flatten();
  std::string wide;
  for (int i = 0; i < 100; ++i) wide += "网格";
  for (const auto& [pointer, value] : flat.items()) {
    const std::string key = pointer.substr(pointer.rfind('/') + 1);
    if (value.is_number() && key != "version" && key != "line" && key != "thread") value = largest_count;
    if (key == "name" || key == "file" || key == "path" || key == "reason") value = pointer + wide;
    if (key == "reps") value = 7;
  }
  const std::string text = report(flat.unflatten());
  EXPECT_THAT(text, HasSubstr("18,446,744,073,709,551,615"));
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    EXPECT_THAT(llvm::sys::unicode::columnWidthUTF8(line), AllOf(testing::Ge(0), testing::Le(110)))
        << line.str();
  }
}

TEST_F(Text, ListsEachKernelOnceBelowTheLargestThatItRanInside) {
  const std::string text = report(profile_with(R"("native_nanoseconds": 100, "kernels": [
      {"name": "also_alone", "native_nanoseconds": 30, "parents": ["small"]},
      {"name": "in_both", "native_nanoseconds": 5, "parents": ["small", "large"]},
      {"name": "large", "native_nanoseconds": 50}, {"name": "small", "native_nanoseconds": 10},
      {"name": "ping", "native_nanoseconds": 2, "parents": ["pong"]},
      {"name": "pong", "native_nanoseconds": 2, "parents": ["ping"]}])"));
  std::string rows = "of roof\n";
  for (const std::string name : {"large", "  in_both", "also_alone", "small", "ping", "  pong"})
    rows += "  " + name + " [^\n]*\n";
  EXPECT_THAT(text, ContainsRegex(rows + "\n"));
}

TEST_F(Text, ShortensPathsByWholeFolders) {
  EXPECT_THAT(report(profile_with(R"("functions": [{"name": "f", "file": "/w/lib/a.c", "line": 1},
                                                   {"name": "g", "file": "/w/lib2/a.c", "line": 2}])")),
              AllOf(HasSubstr("below /w/\n"), HasSubstr(" lib/a.c:1"), HasSubstr(" lib2/a.c:2")));
}

TEST_F(Text, SpellsOutControlCharacters) {
  EXPECT_THAT(report(kernel_named("é\x1b[2J\n\u009b")), HasSubstr(R"(Kernel é\x1b[2J\x0a\xc2\x9b)"));
  write("bad.json", profile_with(R"("totals": {"ops": {"\u001b": 1}})").dump());
  EXPECT_THAT(refusal("report bad.json"), HasSubstr(R"(.totals.ops.\x1b must be)"));
}

TEST_F(Text, RefusesBadOptionsAndAFullDisk) {
  write("a.json", sample().dump());
  EXPECT_THAT(refusal("report a.json --top=-1"), HasSubstr("--top"));
  EXPECT_THAT(refusal("report a.json --format=xml"), HasSubstr("--format"));
  EXPECT_THAT(refusal("report a.json >/dev/full"), HasSubstr("cannot write to the standard output"));
  EXPECT_THAT(refusal("config --cflags >/dev/full"), HasSubstr("cannot write to the standard output"));
}

TEST_F(Markdown, HasHeadingsAndTables) {
  EXPECT_THAT(report(sample(), "--format=markdown"),
              HasSubstr("## Kernels, per rep\n\n"
                        "| kernel | reps | flops | bytes loaded | bytes stored | bytes touched |\n"
                        "|---|--:|--:|--:|--:|--:|\n"
                        "| histogram (partly uncounted) | 3 | 0 | 133.33 | 0 | 116 |\n"
                        "| triad | 4 | 2,000 | 16,000 | 8,000 | 24,000 |\n"));
}

TEST_F(Markdown, KeepsTheIndentsOfATree) {
  const Json profile =
      profile_with(R"("native_nanoseconds": 9, "kernels": [{"name": "a"}, {"name": "b", "parents": ["a"]}])");
  EXPECT_THAT(report(profile, "--format=markdown"), HasSubstr("\n| &ensp;&ensp;b |"));
}

TEST_F(Markdown, NamesStayText) {
  EXPECT_THAT(report(kernel_named("operator|<T*>[a](b)"), "--format=markdown"),
              HasSubstr(R"(operator\|\<T\*\>\[a\](b))"));
  EXPECT_THAT(report(profile_with(R"("warnings": ["1. a", "- b"])"), "--format=markdown"),
              HasSubstr("- 1\\. a\n- \\- b\n"));
}

TEST_F(Csv, StartsWithTheColumnsOfTheSuite) {
  EXPECT_THAT(
      report(sample(), "--format=csv"),
      testing::StartsWith("Kernels,Reps,Iterations/rep,Kernels/rep,FLOPS/rep,LoopBytesTouched/rep,"
                          "LoopBytes/rep,LoopBytesRead/rep,LoopBytesWritten/rep,"
                          "LoopBytesAtomicModifyWritten/rep,BytesTouched/rep,Bytes/rep,BytesRead/rep,"
                          "BytesWritten/rep,BytesAtomicModifyWritten/rep,fp64_ops/rep,fp64_add/rep,"));
}

TEST_F(Csv, FiguresArePerRep) {
  const std::string csv = report(sample(), "--format=csv");
  EXPECT_THAT(csv_row(csv, 1), IsSupersetOf({Pair("Iterations/rep", "33.333333"), Pair("Bytes/rep", "132"),
                                             Pair("LoopBytes/rep", "197.333333"),
                                             Pair("LoopBytesAtomicModifyWritten/rep", "32"),
                                             Pair("fp64_sqrt/rep", "3.333333")}));
  EXPECT_THAT(csv_row(csv, 2),
              IsSupersetOf({Pair("Kernels", "triad"), Pair("Reps", "4"), Pair("Kernels/rep", "1"),
                            Pair("FLOPS/rep", "2000"), Pair("BytesRead/rep", "16000"),
                            Pair("BytesWritten/rep", "8000"), Pair("fp64_div/rep", "0")}));
}

TEST_F(Csv, OpsSumsArithmeticIncrementsAndBitOperations) {
  const Json profile = profile_with(R"("kernels": [{"name": "k", "reps": 1, "ops": {"int64": {
      "add": 1, "neg": 2, "postdec": 4, "bit_rsh": 8, "eq": 16, "assign": 32, "load": 64, "abs": 128}}}])");
  EXPECT_EQ(csv_row(report(profile, "--format=csv"), 1)["int64_ops/rep"], "15");
}

TEST_F(Csv, UnknownFiguresAreEmpty) {
  const std::string csv = report(
      profile_with(R"("level": "ops", "kernels": [{"name": "a", "reps": 1}, {"name": "b", "flops": 5}])"),
      "--format=csv");
  EXPECT_THAT(csv, HasSubstr("\na,1,0,0,0,,,,,,,,,,,0,"));
  EXPECT_EQ(csv_row(csv, 2)["FLOPS/rep"], "");
}

TEST_F(Csv, NamesStayText) {
  const std::pair<const char*, std::string> cases[] = {{"f<a,b>", "\"f<a,b>\""},
                                                       {"a\"b", R"("a""b")"},
                                                       {"=1+1", "'=1+1"},
                                                       {"+a", "'+a"},
                                                       {"-a", "'-a"},
                                                       {"@a", "'@a"},
                                                       {"a\nb", "a\\x0ab"},
                                                       {" =a", "\"' =a\""}};
  for (const auto& [name, cell] : cases) {
    EXPECT_THAT(report(kernel_named(name), "--format=csv"), HasSubstr("\n" + cell + ",1,"));
  }
}

TEST_F(Csv, CaveatsGoToTheStandardError) {
  Json profile = sample();
  profile["complete"] = false;
  write("a.json", profile.dump());
  EXPECT_THAT(run("count-instrument report a.json --format=csv").err,
              AllOf(HasSubstr("incomplete"), HasSubstr("kernel histogram reached uncounted code")));
}

}  // namespace
}  // namespace opcount::test
