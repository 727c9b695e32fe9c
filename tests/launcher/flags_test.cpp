// Flags and inputs by which a compiler reads a source otherwise than Clang would.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/counts.h"
#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

using testing::AllOf, testing::HasSubstr, testing::Not;

class CompilerFlags : public testing::Test, public Workspace {
 protected:
  CompilerFlags() {
    write("include/h.h", "static inline double twice(double x) { return x * 2; }\n");
    write("a.c", R"(#include <stdio.h>
#include "h.h"
int main(int argc, char** argv) { printf("%g %s", twice(argc), __BASE_FILE__); })");
  }

  int flops_after(const std::string& build) const {
    EXPECT_EQ(must(build + " && ./a.out"), "2 a.c");
    const nlohmann::json counts = nlohmann::json::parse(read("counts.json"));
    EXPECT_TRUE(counts["uncounted"].empty()) << counts["uncounted"];
    return counts["totals"].value("flops", 0);
  }

  const std::string cc = "count-instrument cc --strict -- ";
};

TEST_F(CompilerFlags, HeadersAreTheUsersHoweverTheirFolderIsNamed) {
  EXPECT_EQ(flops_after("CPATH=include " + cc + "gcc a.c"), 1);
  for (const char* flags : {"-Wp,-I,include", "-Xpreprocessor -Iinclude", "-Iinclude -I-"})
    EXPECT_EQ(flops_after(cc + "gcc a.c " + flags), 1) << flags;
}

TEST_F(CompilerFlags, AForcedHeaderIsCountedOrElseListed) {
  write("b.c", "int main(int argc, char** argv) { return twice(argc) != 2; }");
  const auto counts = [&] { return nlohmann::json::parse(read("counts.json")); };
  must("count-instrument run b.c -- -include include/h.h");
  EXPECT_EQ(counts()["totals"]["flops"], 1);
  // Built by hand, the unit gets the same flags, and so the header as it is.
  must(
      "count-instrument b.c -o out -- -include include/h.h && gcc -include include/h.h out/b.c "
      "$(count-instrument config --cflags --libs) && ./a.out");
  EXPECT_EQ(counts()["uncounted"][0]["reason"], "call to twice, which -include brings in");
}

TEST_F(CompilerFlags, ANeighbourThatTheCompilerPassesOverIsNeverIncluded) {
  write("h.h", "static inline double twice(double x) { return x * 3; }\n");
  const Outcome build = run("count-instrument cc -- gcc -I- -Iinclude a.c && ./a.out");
  EXPECT_THAT(build.err, HasSubstr("as -I- asks"));
  EXPECT_EQ(build.out, "2 a.c");
}

TEST_F(CompilerFlags, ThePreprocessorsOwnDepfileNamesTheOriginals) {
  must(cc + "gcc -Iinclude -Wp,-MMD,dep.d,-MT,a.o -c a.c");
  EXPECT_THAT(read("dep.d"), AllOf(HasSubstr(" a.c"), HasSubstr("include/h.h"), Not(HasSubstr(".opcount"))));
  EXPECT_FALSE(has("a.d"));
}

TEST_F(CompilerFlags, AProcessorThatClangDoesNotKnowChangesNothing) {
  write("icx", "#!/bin/bash\nset -- \"${@/-xHost/-O2}\"\nexec gcc \"${@/-march=next/-O2}\"\n");
  must("chmod +x icx");
  EXPECT_EQ(flops_after(cc + "./icx -xHost -march=next -Iinclude a.c"), 1);
}

TEST_F(CompilerFlags, OnlyGccIsToldToInlineMoreAndTheUserHasTheLastWord) {
  const auto command_of = [&](const std::string& build) {
    return run(cc + build + " -v -c -Iinclude a.c").err;
  };
  EXPECT_THAT(command_of("gcc -O3"), HasSubstr("--param=max-inline-insns-auto=60"));
  EXPECT_THAT(command_of("gcc -O2 --param=inline-min-speedup=9"),
              testing::ContainsRegex("cc1 .*speedup=15 .*speedup=9 "));
  for (const char* build : {"gcc -O3 -O0", "clang-22 -O3"})
    EXPECT_THAT(command_of(build), Not(HasSubstr("--param=max")));
}

TEST_F(CompilerFlags, PackedStructsLeaveTheRuntimesOwnAsTheyAre) {
  EXPECT_EQ(flops_after(cc + "gcc -fpack-struct -Iinclude a.c"), 1);
}

#ifdef __x86_64__
TEST_F(CompilerFlags, DoubleTHasTheTypeInWhichTheCompilerEvaluates) {
  write("t.c",
        "#include <math.h>\nint main(int argc, char** argv) { double_t x = argc; return x * x != 1; }");
  must(cc + "gcc -mfpmath=387 t.c && ./a.out");
  EXPECT_EQ(Counts(nlohmann::json::parse(read("counts.json"))).totals()["fp80.mult"], 1);
}
#endif

TEST_F(CompilerFlags, EverySourceThatIsNotInstrumentedIsNamed) {
  write("b.S", ".section .note.GNU-stack\n");
  EXPECT_THAT(run(cc + "gcc -c b.S").err, HasSubstr("b.S is not C or C++"));
  EXPECT_EQ(flops_after(cc + "gcc -Iinclude a.c include/h.h b.S"), 1);
}

TEST_F(CompilerFlags, AFaultThatTheCompilerFindsTooIsTheUsers) {
  write("bad.c", "int f(void) { return missing; }\n");
  const Outcome refused = run("count-instrument --compiler gcc bad.c -o out");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("undeclared identifier 'missing'"));
  EXPECT_THAT(run("count-instrument --compiler absent-cc a.c -o out").err,
              HasSubstr("cannot find the compiler absent-cc"));
}

}  // namespace
}  // namespace opcount::test
