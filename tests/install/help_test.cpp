// `--help`, the man page and the shell completion.
#include "llvm/ADT/StringExtras.h"
#include "tests/support/matchers.h"
#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

using testing::Contains, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

class Help : public testing::Test, public Workspace {
 protected:
  /// What Tab offers for the last of `words`, which are split as bash splits them.
  std::vector<std::string> offers(const std::string& words) const {
    const std::string line =
        must("source <(count-instrument completion); COMP_WORDS=(count-instrument " + words +
             "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _count_instrument; echo ${COMPREPLY[@]}");
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::SplitString(line, parts);
    return {parts.begin(), parts.end()};
  }
};

TEST_F(Help, CompletesCommandsOptionsAndTheirValues) {
  EXPECT_THAT(offers("ann"), ElementsAre("annotate"));
  EXPECT_THAT(offers("run a.c --ker"), ElementsAre("--kernel"));
  EXPECT_THAT(offers("a.c --ker"), ElementsAre("--kernel"));
  EXPECT_THAT(offers("config --ker"), IsEmpty());
  EXPECT_THAT(offers("run --level = b"), ElementsAre("bytes"));
  EXPECT_THAT(offers("run --cuda ="), ElementsAre("device", "host"));
  EXPECT_THAT(offers("export --format l"), ElementsAre("lcov"));
  EXPECT_THAT(offers("run a.c -- --ker"), IsEmpty());
}

TEST_F(Help, HasAnExampleOfEachCommandThatUsesItsOwnOptions) {
  const std::vector<std::string> commands = offers("''");
  ASSERT_THAT(commands, Contains("run"));
  const std::string page = must("count-instrument man");
  for (const std::string& command : commands) {
    const std::string help = must("count-instrument " + command + " --help");
    const llvm::StringRef example = llvm::StringRef(help).split("Example:").second;
    EXPECT_THAT(example.str(), HasSubstr("count-instrument " + command));
    const std::vector<std::string> options = offers(command + " -");
    for (const llvm::StringRef word : llvm::split(example.split(" -- ").first, ' '))
      if (word.starts_with("--")) EXPECT_THAT(options, Contains(word.split('=').first.rtrim().str()));
    EXPECT_THAT(page, HasSubstr(".SS \\&" + command + '\n'));
  }
  EXPECT_THAT(must("count-instrument fit --help"), HasSubstr("--grid {N}"));
  EXPECT_THAT(page, HasSubstr(".B \\&\\-\\-kernel GLOB\n"));
}

}  // namespace
}  // namespace opcount::test
