// What earlier releases wrote and built. In cases/, commit c9021dc wrote the files with a 1 in their names:
// the counts and the trace of stencil.c, and what its `report` and `trace --json` made of them.
#include <nlohmann/json.hpp>

#include "tests/support/matchers.h"

namespace opcount::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

class Released : public testing::Test, public Workspace {
 protected:
  Released() { must("cp " + shell_word(OPCOUNT_SOURCE_DIR "/tests/released/cases") + "/* ."); }
};

TEST_F(Released, CountsOfVersion1GiveTheSameReport) {
  EXPECT_EQ(must("count-instrument report counts.1.json"), read("report.1.txt"));
}

TEST_F(Released, ATraceOfVersion1GivesTheSameFindings) {
  EXPECT_EQ(Json::parse(must("count-instrument trace counts.1.trace --json")),
            Json::parse(read("study.1.json")));
}

TEST_F(Released, TheDefaultLevelKeepsEveryKeyAndFigure) {
  must("count-instrument cc -- gcc -O2 stencil.c && ./a.out");
  const Json now = Json::parse(read("counts.json")).flatten(),
             then = Json::parse(read("counts.1.json")).flatten();
  for (const auto& [key, value] : then.items()) {
    ASSERT_TRUE(now.contains(key)) << key;
    // Heap blocks had no names then.
    if (key.ends_with("/name") && value.template get_ref<const std::string&>().empty()) continue;
    if (!key.ends_with("/nanoseconds") && !key.ends_with("/file") && !key.ends_with("/path")) {
      EXPECT_EQ(now[key], value) << key;
    }
  }
}

TEST_F(Released, AUnitOfAnotherAbiVersionIsRefusedByName) {
  write("old.c", R"(struct { unsigned version, rest[31]; } unit = {1};
void __opcount_attach(void*), __opcount_begin_short_rep(void);
int main(void) { __opcount_attach(&unit), __opcount_begin_short_rep(); })");
  must("gcc old.c $(count-instrument config --libs)");
  const Outcome outcome = run("./a.out");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              HasSubstr("a.out holds a unit of ABI version 1, but libopcount has ABI version 4"));
}

TEST_F(Released, ARuntimeOfAnotherAbiVersionIsRefusedByName) {
  write("old.c",
        "__thread int __opcount_wanted; __thread char __opcount_dirty[256]; int __opcount_reps_are_watched;");
  must("gcc -shared -fPIC old.c -Wl,-soname,libopcount.so.1 -o old.so");
  for (const std::string level : {"ops", "memory"}) {
    must("count-instrument cc --level=" + level + " -- gcc -O2 stencil.c");
    EXPECT_THAT(run("LD_PRELOAD=./old.so ./a.out").err, HasSubstr("of_abi_version_4")) << level;
  }
}

}  // namespace
}  // namespace opcount::test
