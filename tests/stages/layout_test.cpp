// The tree itself: which way its includes run, and that the tool and the runtime agree on the probes.
#include <llvm/ADT/StringExtras.h>

#include <regex>
#include <set>

#include "rewrite/probes.h"
#include "support/files.h"
#include "tests/stages/stages_test.h"

namespace opcount::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre, testing::IsEmpty;

using Includes = std::map<std::string, std::set<std::string>>;

/// For each folder of `root`, the others whose headers it includes.
Includes includes_under(const fs::path& root) {
  const std::regex include(R"re(#include "(\w+)/)re");
  Includes all;
  for (const fs::path& file : fs::recursive_directory_iterator(root)) {
    if (!fs::is_regular_file(file)) continue;
    const std::string folder = *file.lexically_relative(root).begin(), text = read_file(file);
    for (std::sregex_iterator found(text.begin(), text.end(), include), end; found != end; ++found)
      if (const std::string other = (*found)[1] == "opcount" ? "include" : found->str(1); other != folder)
        all[folder].insert(other);
  }
  return all;
}

/// The folders that lie on a circle, or include one that does.
std::vector<std::string> entangled(Includes includes) {
  const auto is_free = [&](const auto& folder) {
    return std::ranges::none_of(folder.second,
                                [&](const std::string& other) { return includes.contains(other); });
  };
  while (std::erase_if(includes, is_free) != 0) continue;
  const auto folders = std::views::keys(includes);
  return {folders.begin(), folders.end()};
}

TEST(Layout, ACircleOfIncludesIsFound) {
  const Workspace tree;
  tree.write("a/a.h", "#include \"b/b.h\"\n#include \"a/own.h\"");
  tree.write("b/b.h", "#include \"c/c.h\"");
  EXPECT_THAT(entangled(includes_under(tree.path())), IsEmpty());
  tree.write("c/c.cpp", "#include \"a/a.h\"");
  EXPECT_THAT(entangled(includes_under(tree.path())), ElementsAre("a", "b", "c"));
}

TEST(Layout, IncludesRunOneWay) {
  for (const char* root : {OPCOUNT_SOURCE_DIR "/runtime", OPCOUNT_SOURCE_DIR "/tool"}) {
    const Includes includes = includes_under(root);
    ASSERT_GT(includes.size(), 5);
    EXPECT_THAT(entangled(includes), IsEmpty()) << testing::PrintToString(includes);
  }
}

TEST(Layout, TheRuntimeDefinesEveryProbe) {
  std::set<std::string> words;
  for (const fs::path& file : fs::recursive_directory_iterator(OPCOUNT_SOURCE_DIR "/runtime/include")) {
    if (!fs::is_regular_file(file)) continue;
    const std::string text = read_file(file);
    for (const llvm::StringRef word : llvm::split(text, "__opcount_"))
      words.insert("__opcount_" +
                   word.take_while([](char each) { return llvm::isAlnum(each) || each == '_'; }).str());
  }
#define OPCOUNT_QUALIFIED(name) Probe::name,
  for (const Probe probe : {OPCOUNT_PROBES(OPCOUNT_QUALIFIED)})
    EXPECT_TRUE(words.contains(name_of(probe))) << name_of(probe);
}

}  // namespace
}  // namespace opcount::test
