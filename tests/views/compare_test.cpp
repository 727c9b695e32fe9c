#include "compare/formula.h"
#include "tests/views/views_test.h"

namespace opcount::test {

namespace {

struct Check : ViewsTest {
  Outcome check(const std::string& table, const std::string& options = "",
                const Json& profile = sample()) const {
    write("counts.json", profile.dump());
    write("e.csv", table);
    return run("count-instrument check counts.json --expect e.csv " + options);
  }
};

struct Diff : ViewsTest {
  Outcome diff(const Json& after, const std::string& options = "") const {
    write("old.json", sample().dump());
    write("new.json", after.dump());
    return run("count-instrument diff old.json new.json " + options);
  }
};

auto exits(int status, const std::string& pattern) {
  return AllOf(testing::Field("status", &Outcome::status, status),
               testing::Field("text", status == 2 ? &Outcome::err : &Outcome::out, ContainsRegex(pattern)));
}

TEST(Formula, FollowsTheUsualPrecedence) {
  const Variables names = define({"N=10", "M = N + 2"});
  const std::pair<const char*, Real> cases[] = {{"2*N^3", 2000},
                                                {"2^3^2", 512},
                                                {"-2^2", -4},
                                                {"N-2-3", 5},
                                                {"M/2/3", 2},
                                                {"2**N", 1024},
                                                {"1e3+1", 1001},
                                                {" ( N - 2 ) * M", 96},
                                                {"ceil(N/4) + MAX(N, M)", 15},
                                                {"2^64-1", 18446744073709551615.0L}};
  for (const auto& [formula, value] : cases) EXPECT_EQ(evaluate(formula, names), value) << formula;
}

TEST(Formula, NamesItsFault) {
  const std::pair<std::string, const char*> cases[] = {{"2N", "an operator is missing before \"N\""},
                                                       {"(1", "\")\" is missing"},
                                                       {"1+", "missing at the end"},
                                                       {"K", "-D K=VALUE"},
                                                       {"1/0", "divides by zero"},
                                                       {"sin(1)", "no function"},
                                                       {"min(1)", "second argument"},
                                                       {"9^9^9^9", "too large"},
                                                       {std::string(100000, '('), "nests"}};
  for (const auto& [formula, fault] : cases)
    EXPECT_THAT([&] { evaluate(formula, {}); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr(fault)));
}

TEST_F(Check, PassesItsOwnReportWhateverTheNames) {
  Json profile = sample();
  profile["kernels"][0]["name"] = "=f<a, \"b\">\n";
  EXPECT_THAT(check(report(profile, "--format=csv"), "", profile),
              exits(0, "PASSED: ([0-9]{3}) of [0-9]{3} figures"));
}

TEST_F(Check, ShowsAMismatchBesideItsFormula) {
  const std::string table = "Kernels,FLOPS/rep,BytesRead/rep\ntriad,2*N,=8*N\n";
  EXPECT_THAT(check(table, "-D N=1000"),
              exits(1, "BytesRead/rep +8,000 +16,000 +\\+8,000 \\(\\+100.0%\\) +MISMATCH +8\\*N\n"));
  EXPECT_THAT(check(table, "-DN=1000 --tolerance=100"), exits(0, "2 of 2"));
  EXPECT_THAT(check(table), exits(2, "e.csv:2: \"2\\*N\" under FLOPS/rep: N has no value"));
}

TEST_F(Check, TellsNeighbouringCountsApartAtAnySize) {
  const Json profile =
      profile_with(R"("kernels": [{"name": "k", "reps": 1, "flops": 18446744073709551614}])");
  EXPECT_THAT(check("Kernels,FLOPS/rep\nk,18446744073709551614", "", profile), exits(0, "1 of 1"));
  EXPECT_THAT(check("Kernels,FLOPS/rep\nk,18446744073709551615", "", profile), exits(1, " -1 "));
}

TEST_F(Check, ReadsTheSuitesTable) {
  EXPECT_THAT(
      check("Kernels run without MPI\n"
            "             ,        Input ,  Input ,       Estimate ,    Estimate ,  Estimate ,   Counted\n"
            "Kernels      , Problem size ,   Reps , Iterations/rep , Kernels/rep , FLOPS/rep , FLOPS/rep\n"
            "--------------------------------------------------------------------------------------------\n"
            "Stream_TRIAD ,         1000 ,    700 ,             -1 ,           1 ,      2001 ,      2000\n"),
      AllOf(exits(1, "Kernel triad, as Stream_TRIAD"),
            exits(1, "triad Estimate FLOPS/rep is 2,000, not 2,001"), exits(1, "2 of 3 figures")));
  EXPECT_THAT(
      check(
          "Kernel,BytesMoved/rep,BytesRead/rep,BytesWritten/rep,BytesModifyWritten/rep,ChecksumConsistency\n"
          "triad,24000,8000,0,8000,Consistent\n"),
      exits(0, "3 of 3"));
}

TEST_F(Check, ReadsTablesAsPeopleSaveThem) {
  using namespace std::string_literals;
  std::string utf16 = "\xFF\xFE";
  for (const char each : "Kernels\tFLOPS/rep\tReps\r\ntriad\t2000\t4"s) utf16 += {each, '\0'};
  for (const std::string& table :
       {"\xEF\xBB\xBF\"Kernels\";\"FLOPS/rep\";Iterations/rep\r\n;;\r\ntriad;2 000;\r\nhistogram;;33,33\r\n"s,
        "My kernels, May\r\rflops per rep,kernel,reps\r\"2,000\", \"triad\" ,4.0\r"s,
        "Kernels,FLOPS,Bytes\n,/rep,Read/rep\ntriad,2e3,16000\nTotal,2000,16100\n"s,
        "Kernels,Iterations/rep,Reps\nhistogram,3.333E+01,3.00E+00\n"s,
        "| Kernels | FLOPS/rep | Reps |\n|---|--:|--:|\n| triad | 2000 | 4 |\n"s, utf16})
    EXPECT_THAT(check(table), exits(0, "2 of 2")) << table;
}

TEST_F(Check, RefusesWhatCouldBeMisread) {
  const std::pair<const char*, const char*> cases[] = {
      {"Kernels,FLOPS/rep\ntriad,2,000\n", "e.csv:2: it has more cells than the header"},
      {"Kernels;FLOPS/rep\ntriad;2.000\n", "thousands or decimals"},
      {"Kernels,Reps,FLOP/rep\ntriad,4,1\n", "is it FLOPS/rep"},
      {"Kernels,Reps\ntriad,4\n\"histogram,9\n", "e.csv:3: a quote is never closed"},
      {"Kernels,Reps\ntriad,4\nhistogram;9\n", "not separated as the header's"},
      {"Kernels,Reps\n,4\ntriad,4\n", "names no kernel"},
      {"Kernels,Reps\ntriad,4\nKernels,FLOPS/rep\ntriad,4\n", "a second header"},
      {"Kernels,Reps\ntriad,\n", "nothing to compare"},
      {"triad,4\n", "has no header"},
      {"", "has no header"}};
  for (const auto& [table, message] : cases) EXPECT_THAT(check(table), exits(2, message)) << table;
}

TEST_F(Check, FailsOnWhatItCannotVouchFor) {
  const std::string table = "Kernels,BytesRead/rep\ntriad,16000\n";
  EXPECT_THAT(check(table + "absent,1\n"), exits(1, "no kernel absent ran.*but see the failures"));
  EXPECT_THAT(check(table + "absent,1\n", "--skip-absent"), exits(0, "no kernel absent ran"));
  EXPECT_THAT(check(table, "--strict"), exits(1, "Failures:\n  - uncounted at src/histogram.cpp:10"));
  Json profile = sample();
  profile["complete"] = false;
  EXPECT_THAT(check(table, "", profile), exits(1, "incomplete"));
  profile.update({{"complete", true}, {"level", "ops"}});
  EXPECT_THAT(check(table, "", profile), exits(1, "NOT MEASURED"));
}

TEST_F(Check, TheRowOfARunWithoutKernelsIsTheTotal) {
  const Json profile = profile_with(R"("totals": {"flops": 20})");
  EXPECT_THAT(check("Kernels,FLOPS/rep\ntotal,2*N\n", "-DN=10", profile), exits(0, "1 of 1"));
  EXPECT_THAT(check("Kernels,FLOPS/rep\ntotal,2*N\n", "-DN=11", profile), exits(1, "is 20, not 22"));
  EXPECT_THAT(check("Kernels,BytesRead/rep\ntotal,0\n", "", profile),
              exits(1, "only kernels have footprints"));
}

TEST_F(Check, ATimedRunsCountsNeverPassForZero) {
  const Json timed = profile_with(R"("level": "time", "kernels": [{"name": "k", "reps": 3}])");
  EXPECT_THAT(check("Kernels,FLOPS/rep\nk,0\n", "", timed), IsRefusedWith("has no counts"));
  for (const std::string command : {"diff counts.json ", "export --format=lcov -o - ", "fit N=8:"})
    EXPECT_THAT(refusal(command + "counts.json"), HasSubstr("made at --level=time")) << command;
  EXPECT_THAT(report(timed, "--format=csv"), ContainsRegex("\nk,3,+\n"));
}

TEST_F(Check, PointsOutAnEstimateThatSumsLaunches) {
  const std::string table = "Kernels,BytesRead/rep\nhistogram,400/3\n";
  EXPECT_THAT(check(table), exits(1, "That is its LoopBytesRead/rep"));
  EXPECT_THAT(check(table, "--by-launch"), exits(0, "1 of 1"));
}

TEST_F(Diff, MovedLinesAndFoldersChangeNothing) {
  Json flat = sample().flatten();
  for (const auto& [pointer, value] : flat.items()) {
    if (pointer.ends_with("/line")) value = value.get<int>() + 7;
    if (pointer.ends_with("/file") || pointer.ends_with("/path")) value = "/ci" + value.get<std::string>();
  }
  EXPECT_THAT(diff(flat.unflatten(), "--threshold=0"), exits(0, "^  No count changed"));
}

TEST_F(Diff, FollowsAKernelThatIsNamedAfterItsLine) {
  const auto save = [&](const std::string& file, int first_line, int chosen_loop, int flops) {
    Json profile = profile_with("");
    profile["functions"] = {{{"name", "solve"}, {"file", "/a.c"}, {"line", first_line}}};
    for (const int loop : {1, 2})
      profile["loops"].push_back({{"file", "/a.c"}, {"line", first_line + loop}, {"role", "launch"}});
    const int line = first_line + chosen_loop;
    profile["kernels"] = {{{"name", "solve:" + std::to_string(line)},
                           {"file", "/a.c"},
                           {"line", line},
                           {"reps", 1},
                           {"flops", flops}}};
    write(file, profile.dump());
  };
  const std::string command = "count-instrument diff old.json new.json --threshold=0";
  save("old.json", 10, 2, 100);
  save("new.json", 20, 2, 100);
  EXPECT_THAT(run(command), exits(0, "No count changed"));
  save("new.json", 20, 2, 150);
  EXPECT_THAT(run(command), exits(1, "Kernel solve:22 \\(was solve:12\\), per rep.*flops +100 +150"));
  save("new.json", 20, 1, 100);
  EXPECT_THAT(run(command), exits(1, "solve:12, per rep \\(removed\\).*solve:21, per rep \\(added\\)"));
}

TEST_F(Diff, FailsOnlyPastTheThreshold) {
  Json after = sample();
  after["kernels"][1]["flops"] = 8800;
  EXPECT_THAT(diff(after),
              exits(0, "Kernel triad, per rep\n[^\n]*\n[^\n]*\n  flops +2,000 +2,200 +\\+10.0%\n"));
  EXPECT_THAT(diff(after, "--threshold=10"), exits(0, "PASSED"));
  EXPECT_THAT(diff(after, "--threshold=9.9%"), exits(1, "10.0%  PAST THE THRESHOLD"));
  after["kernels"][1]["flops"] = 4000;
  EXPECT_THAT(diff(after, "--threshold=10"), exits(1, "-50.0%"));
  EXPECT_THAT(diff(after, "--threshold=10 --only-increases"), exits(0, "-50.0%"));
  for (const std::string bad : {"-1", "nan", "ten"})
    EXPECT_THAT(diff(after, "--threshold=" + bad), exits(2, "--threshold"));
}

TEST_F(Diff, SeesOneOperationTurnIntoAnother) {
  Json after = sample();
  after["functions"][1]["ops"]["fp64"].update({{"mult", 3999}, {"div", 1}});
  EXPECT_THAT(diff(after, "--threshold=0"), exits(1, "Function ns::triad.*fp64 div +0 +1 +new"));
  EXPECT_THAT(diff(after, "--threshold=1"), exits(0, "PASSED"));
}

TEST_F(Diff, ALostKernelOrAnIncompleteRunFailsButARenamedFunctionDoesNot) {
  Json after = sample();
  after["functions"][0]["name"] = "bin";
  EXPECT_THAT(diff(after, "--threshold=5"),
              exits(0, "Function bin \\(added\\).*Function histogram \\(removed\\)"));
  after["complete"] = false;
  EXPECT_THAT(diff(after, "--threshold=5"), exits(1, "INCOMPLETE"));
  after["complete"] = true;
  after["kernels"].erase(0);
  EXPECT_THAT(diff(after, "--threshold=5"), exits(1, "Kernel histogram, per rep \\(removed\\)"));
}

}  // namespace

}  // namespace opcount::test
