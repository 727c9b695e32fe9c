// instrument/ and rewrite/: what the emitted text keeps of the original.
#include <sstream>

#include "tests/stages/stages_test.h"

namespace opcount::test {
namespace {

using testing::AllOf, testing::Contains, testing::EndsWith, testing::Field, testing::HasSubstr, testing::Not;

/// The number that a compiler gives to the line that holds `word`.
unsigned line_of(const std::string& word, const std::string& text) {
  std::istringstream lines(text);
  unsigned number = 1;
  for (std::string line; std::getline(lines, line) && line.find(word) == std::string::npos;)
    number = line.starts_with("#line ") ? std::stoi(line.substr(6)) : number + 1;
  return number;
}

int counters_of(const Input& input) {
  const std::string table = files_of(input).back().text, label = "#define __OPCOUNT_COUNTERS ";
  return std::stoi(table.substr(table.find(label) + label.size()));
}

TEST(Rewriting, GivesStraightCodeOneCounter) {
  EXPECT_EQ(counters_of("int f(int a) { a += 1; a *= 2; return a - 3; }"), 1);
  EXPECT_GT(counters_of("int f(int a) { if (a) a *= 2; return a; }"), 1);
}

TEST(Rewriting, KeepsCommentsLayoutAndUneditedMacros) {
  EXPECT_THAT(text_of("#define N 4\nint f(int a) {\n  a  +=  1;  // why\n  return a * N;\n}"),
              AllOf(HasSubstr("a  +=  1;  // why\n"), HasSubstr("return a * N;")));
}

TEST(Rewriting, KeepsLineNumbersPastAMacroThatItWritesOut) {
  const std::string code = R"(#define EACH(n, body) \
  for (int i = 0; i < n; ++i) body
void f(int* a) {
  EACH(9,
       a[i] = 123);
  int landmark;
})";
  EXPECT_THAT(text_of(code), Not(HasSubstr("  EACH(9")));
  EXPECT_EQ(line_of("123", text_of(code)), 5);
  EXPECT_EQ(line_of("landmark", text_of(code)), 6);
}

TEST(Rewriting, RecordsAddressesOnlyForFootprints) {
  Input input("int f(int* a) { return *a; }");
  EXPECT_THAT(text_of(input), Not(HasSubstr("return *a;")));
  input.options.level = Options::Level::Ops;
  EXPECT_THAT(text_of(input), HasSubstr("return *a;"));
}

TEST(Rewriting, CopiesTheUsersHeadersAndLeavesTheSystemsAlone) {
  const std::vector<EmittedFile> files = files_of(
      Input("#include <stddef.h>\n#include \"own.h\"").with_file("own.h", "int f(int a) { return -a; }"));
  EXPECT_THAT(files.front().text,
              AllOf(HasSubstr("#include <stddef.h>"), Not(HasSubstr("#include \"own.h\""))));
  EXPECT_THAT(files, Contains(AllOf(Field(&EmittedFile::original, "own.h"),
                                    Field(&EmittedFile::text, HasSubstr("__opcount_")))));
  EXPECT_THAT(files, Not(Contains(Field(&EmittedFile::name, EndsWith("stddef.h")))));
}

TEST(Rewriting, MarksItsOwnUnits) {
  EXPECT_TRUE(is_emitted_unit(text_of("int a;")));
  EXPECT_FALSE(is_emitted_unit("int a;"));
}

}  // namespace
}  // namespace opcount::test
