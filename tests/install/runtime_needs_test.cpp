// What the runtime asks of the machine and the process that it runs in.
#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

const std::string runtime = OPCOUNT_BIN_DIR "/../lib/libopcount.so";

TEST(Runtime, NeedsNoMoreThanGlibc228AndLibgcc) {
  const Workspace here;
  EXPECT_THAT(here.must("objdump -T " + runtime + " | grep GLIBC_"),
              testing::Not(testing::ContainsRegex("GLIBC_2[.](29|[3-9][0-9])")));
  EXPECT_THAT(here.must("objdump -p " + runtime + " | grep NEEDED"),
              testing::MatchesRegex("( *NEEDED +(lib(c|m|dl|pthread|gcc_s)[.]|ld-linux)[^\n]*\n)+"));
}

// The loader keeps about 1,700 bytes for all the libraries that are opened late.
TEST(Runtime, LoadsAfterOtherLibrariesTookMostOfTheStaticThreadLocalStorage) {
  const Workspace here;
  here.write("greedy.c", R"(__thread char taken[1200] __attribute__((tls_model("initial-exec")));
char* use(void) { return taken; })");
  here.write("main.c", R"(#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) puts(dlopen(argv[i], RTLD_NOW) ? "opened" : dlerror());
})");
  EXPECT_EQ(here.must("gcc -shared -fPIC greedy.c -o greedy.so && gcc main.c -ldl && ./a.out ./greedy.so " +
                      runtime),
            "opened\nopened\n");
}

}  // namespace
}  // namespace opcount::test
