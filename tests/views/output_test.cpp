// Where the views write, which is the same for all of them.
#include "tests/views/views_test.h"

namespace opcount::test {
namespace {

class Outputs : public ViewsTest {
 protected:
  Outputs() { write("counts.json", sample().dump()); }
  const std::string lcov = "count-instrument export counts.json --format=lcov -o ";
};

TEST_F(Outputs, GoThroughLinksAndPipesAndLeaveThemInPlace) {
  write("real", "old");
  must("ln -s real link && " + lcov + "link && test -L link");
  EXPECT_THAT(read("real"), HasSubstr("end_of_record"));
  EXPECT_EQ(must("mkfifo pipe; timeout 20 cat pipe & " + lcov + "pipe; wait; test -p pipe"), read("real"));
  EXPECT_EQ(must(lcov + "-"), read("real"));
  EXPECT_EQ(must("echo first > log; " + lcov + "/dev/fd/3 3>> log; cat log"), "first\n" + read("real"));
}

TEST_F(Outputs, MayBeInAFolderWithAPercentSign) {
  must(lcov + "50%/a.info");
  EXPECT_EQ(must("ls 50%"), "a.info\n");
}

TEST_F(Outputs, StayAsTheyWereIfTheDiskFills) {
  write("out/sum.json", "old");
  const Outcome outcome =
      run("trap '' XFSZ; ulimit -f 1; count-instrument merge counts.json -o out/sum.json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write out/sum.json: File too large"));
  EXPECT_EQ(must("cat out/*"), "old");
}

TEST_F(Outputs, NeverReplaceACountedSource) {
  write("a.c", "int a;");
  Json profile = sample();
  profile["files"][0]["path"] = path("a.c");
  write("counts.json", profile.dump());
  for (const std::string command : {"export --format=lcov", "html", "merge"})
    EXPECT_THAT(refusal(command + " counts.json -o a.c"), HasSubstr("would overwrite a source")) << command;
  EXPECT_EQ(read("a.c"), "int a;");
}

}  // namespace
}  // namespace opcount::test
