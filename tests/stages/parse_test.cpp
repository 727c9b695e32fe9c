// parse/: flags, tokens, files and marks.
#include "parse/clang_flags.h"
#include "support/error.h"
#include "tests/stages/stages_test.h"

namespace opcount::test {
namespace {

using testing::AllOf, testing::Contains, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty,
    testing::IsSupersetOf, testing::Not;
using Lines = std::vector<std::string>;

/// The tokens that reached the parser, by the line that they count for.
std::map<unsigned, std::string> tokens_of(const Input& input) {
  std::map<unsigned, std::string> lines;
  with_parsed(input, [&](const ParsedUnit& unit) {
    for (const Token& token : unit.source.tokens) lines[token.where.line] += token.text;
  });
  return lines;
}

/// Each mark and the token that follows it, and then each warning.
Lines marks_of(const Input& input) {
  constexpr const char* kinds[] = {"kernel ", "steps", "launch", "skip"};
  Lines marks;
  with_parsed(input, [&](const ParsedUnit& unit) {
    for (const Mark& mark : unit.source.marks)
      marks.push_back(kinds[static_cast<int>(mark.kind)] + mark.name + " -> " +
                      std::string(unit.source.text_of(mark.token)));
    marks.insert(marks.end(), unit.source.warnings.begin(), unit.source.warnings.end());
  });
  return marks;
}

Lines instrumented_files(const Options& options) {
  Lines names;
  with_parsed(Input("#include \"own.h\"\n#include <library.h>\n")
                  .with_file("own.h", "")
                  .with_file("system/library.h", "")
                  .with_flags({"-isystem", "system"})
                  .with(options),
              [&](const ParsedUnit& unit) {
                for (const SourceFile& file : unit.source.files)
                  if (file.instrumented) names.push_back(std::filesystem::path(file.path).filename());
              });
  return names;
}

TEST(Tokens, OfAMacrosBodyBelongToTheLineOfItsOutermostUse) {
  EXPECT_THAT(tokens_of("#define INNER 1 +\n#define OUTER INNER 2\nint a =\nOUTER;"),
              ElementsAre(std::pair(3U, "inta="), std::pair(4U, "1+2;")));
}

TEST(Tokens, LeaveOutSkippedBranchesAndFollowTheUsersDefinitions) {
  EXPECT_THAT(tokens_of(Input("#if WIDE\nlong a;\n#else\nint a;\n#endif").with_flags({"-DWIDE"})),
              ElementsAre(std::pair(2U, "longa;")));
}

TEST(Tokens, IgnoreAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_EQ(tokens_of("\xEF\xBB\xBFint a;\r\n\r\nint b;"), tokens_of("int a;\n\nint b;\n"));
}

TEST(Marks, StackOnTheTokenThatFollows) {
  EXPECT_THAT(marks_of("void f() {\n// opcount: kernel my name // why\r\n/* opcount:steps */ for (;;) {} }"),
              ElementsAre("kernel my name -> for", "steps -> for"));
}

TEST(Marks, ThatAreMisspeltAreReportedWithTheirPlace) {
  for (const std::string comment : {"opcount: kernal k", "opcount: kernel", "opcount: skip it",
                                    "opcont: skip", "opcount skip", "OPCOUNT: launch"})
    EXPECT_THAT(marks_of("\n// " + comment + "\nint a;"),
                ElementsAre(HasSubstr("a.cpp:2: `" + comment + "` is no mark")));
}

TEST(Marks, AreNotSeenInProseStringsOrSkippedCode) {
  EXPECT_THAT(
      marks_of("// opcount counts this\nauto a = \"// opcount: skip\";\n#if 0\n// opcount: skip\n#endif"),
      IsEmpty());
}

TEST(Files, AreInstrumentedUnlessSystemOrExcluded) {
  Options options;
  EXPECT_THAT(instrumented_files(options), ElementsAre("a.cpp", "own.h"));
  options.includes = {"*/library.h"};
  EXPECT_THAT(instrumented_files(options), ElementsAre("a.cpp", "own.h", "library.h"));
  options.excludes = {"*.h"};
  EXPECT_THAT(instrumented_files(options), ElementsAre("a.cpp"));
}

TEST(Flags, ThatChangeTheMeaningAreKeptAndTheRestDropped) {
  const Lines kept = {"-std=c++17", "-fopenmp", "-mavx2", "-fno-exceptions"};
  const Lines dropped = {"-O3", "-Werror", "-g", "-MMD", "-flto=auto", "-fno-tree-vectorize", "-lm", "-c"};
  Lines flags = kept;
  flags.insert(flags.end(), dropped.begin(), dropped.end());
  const Lines command = clang_command({"a.cpp", ".", flags});
  EXPECT_THAT(command, IsSupersetOf(kept));
  EXPECT_THAT(command, Not(Contains(testing::AnyOfArray(dropped))));
  EXPECT_THAT(clang_command({"a.c", ".", flags}), Not(Contains("-std=c++17")));
}

TEST(Parse, ThrowsClangsDiagnostics) {
  EXPECT_THAT([] { tokens_of("int a;\nint b = c;"); },
              testing::ThrowsMessage<InputError>(AllOf(HasSubstr("a.cpp does not compile"),
                                                       HasSubstr("a.cpp:2:9: error: use of undeclared"))));
}

}  // namespace
}  // namespace opcount::test
