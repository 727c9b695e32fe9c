// An installation, and the ways in which another build finds it.
#include "llvm/ADT/StringExtras.h"
#include "tests/support/counts.h"
#include "tests/support/matchers.h"

namespace opcount::test {
namespace {

using testing::HasSubstr, testing::Not;

class Installed : public testing::Test, public Workspace {
 protected:
  Installed() {
    write("sum.c",
          "double sum(double* x) { double s = 0; for (int i = 0; i < 10; ++i) s += x[i]; return s; }");
    write("main.cpp", R"(extern "C" double sum(double*);
int main() { double x[10] = {1}; return sum(x) * 2 != 2; })");
  }

  void install_and_move_to(const std::string& folder) const {
    must("cmake --install " + shell_word(OPCOUNT_BUILD_DIR) + " --prefix first && mv first " +
         shell_word(folder));
  }
  void write_project(const std::string& body) const {
    write("CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.21)\nproject(p C CXX)\nfind_package(count-instrument 0.1 "
          "REQUIRED)\n" +
              body);
  }
  Counts counts_of(const std::string& command) const {
    must("rm -f counts.json && " + command);
    return Counts(nlohmann::json::parse(read("counts.json")));
  }
};

TEST_F(Installed, RunsTheMainJobWithItsOwnRuntime) {
  install_and_move_to("a prefix");
  EXPECT_EQ(counts_of("'a prefix/bin/count-instrument' run main.cpp sum.c").totals()["flops"], 11);
  EXPECT_THAT(
      must("'a prefix/bin/count-instrument' config --cflags --libs; readelf -d 'a prefix'/{bin/*,lib/*.so}"),
      Not(testing::AnyOf(HasSubstr(OPCOUNT_BUILD_DIR "/lib"), HasSubstr(OPCOUNT_BUILD_DIR "/include"),
                         HasSubstr(OPCOUNT_SOURCE_DIR "/runtime"))));
}

TEST_F(Installed, GivesItsFlagsToPkgConfig) {
  install_and_move_to("prefix");
  must(R"(prefix/bin/count-instrument main.cpp sum.c -o out
export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
gcc -Wall -Wextra -Werror out/sum.c -c $(pkg-config --cflags count-instrument) &&
g++ -Wall -Wextra -Werror out/main.cpp sum.o $(pkg-config --cflags --libs count-instrument))");
  EXPECT_EQ(counts_of("./a.out").totals()["flops"], 11);
}

TEST_F(Installed, CountsTheTargetsThatCMakeNames) {
  install_and_move_to("a prefix");
  write_project(R"(add_library(archive STATIC sum.c)
add_library(shared SHARED sum.c)
add_executable(plain_with_archive main.cpp)
add_executable(counted_with_shared main.cpp)
target_link_libraries(plain_with_archive archive)
target_link_libraries(counted_with_shared PRIVATE shared)
count_instrument(archive ${OPTIONS})
count_instrument(shared)
count_instrument(counted_with_shared --strict))");
  const Outcome build =
      run("cmake -S . -B b -G 'Unix Makefiles' \"-DCMAKE_PREFIX_PATH=$PWD/a prefix\" && cmake --build b");
  ASSERT_THAT(build, ExitsWith(0));
  EXPECT_EQ(build.err, "");
  EXPECT_EQ(counts_of("b/plain_with_archive").totals()["flops"], 10);
  EXPECT_EQ(counts_of("b/counted_with_shared").totals()["flops"], 11);

  must("cmake b '-DOPTIONS=--kernel=s*m' && cmake --build b");
  EXPECT_EQ(counts_of("b/plain_with_archive").kernel("sum")["flops"], 10);
}

TEST_F(Installed, TellsCMakeOfATargetThatCompilesNothing) {
  write_project("add_library(headers INTERFACE)\ncount_instrument(headers)");
  const Outcome outcome = run("cmake -S . -B b -DCMAKE_PREFIX_PATH=" + shell_word(OPCOUNT_BUILD_DIR));
  EXPECT_THAT(outcome, ExitsWith(1));
  EXPECT_THAT(outcome.err, HasSubstr("headers compiles nothing here"));
}

TEST_F(Installed, FromTheDebianPackage) {
  if (run("dpkg-query -S $(realpath $(command -v clang-22))").status != 0)
    GTEST_SKIP() << "LLVM is not Debian's";
  must("cpack -G DEB -B . --config " + shell_word(OPCOUNT_BUILD_DIR "/CPackConfig.cmake"));
  must("dpkg-deb --extract *.deb deb");
  EXPECT_THAT(must("dpkg-deb --field *.deb Depends"), HasSubstr("libclang-cpp22"));
  EXPECT_FALSE(has("deb/usr/lib/count-instrument"));
  EXPECT_EQ(counts_of("deb/usr/bin/count-instrument run main.cpp sum.c").totals()["flops"], 11);
}

TEST_F(Installed, FromTheTarballWithNoOtherLlvm) {
  must("cpack -G TGZ -B . --config " + shell_word(OPCOUNT_BUILD_DIR "/CPackConfig.cmake"));
  must("mkdir 'a b' && tar -xf *.tar.gz -C 'a b' --strip-components=1");
  EXPECT_TRUE(has("a b/share/man/man1/count-instrument.1"));
  EXPECT_TRUE(has("a b/lib/count-instrument/lib/clang/22/include/omp.h"));
  EXPECT_EQ(must("find 'a b' -xtype l"), "");
  const std::string libraries = must("ldd 'a b/bin/count-instrument' | grep '=>'");
  EXPECT_THAT(libraries, HasSubstr("libclang-cpp"));
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(libraries).trim(), '\n'))
    EXPECT_THAT(line.str(), testing::ContainsRegex("/a b/|lib(c|dl|m|pthread|rt)[.]so"));

  EXPECT_THAT(must("XDG_CACHE_HOME=$PWD 'a b/bin/count-instrument' profile "
                   "'a b/share/doc/count-instrument/samples/spmv.c' --args '1000 2'"),
              HasSubstr("bound by"));
  Figures spmv = Counts(nlohmann::json::parse(read("counts.json"))).kernel("spmv");
  EXPECT_EQ(spmv["reps"], 2);
  EXPECT_EQ(spmv["flops"], 2 * 2 * (5 * 1000 - 202));
  EXPECT_GT(spmv["native_nanoseconds"], 0);

  // Only the parser reads this header, which shows whose headers it has.
  write("a b/lib/count-instrument/lib/clang/22/include/stdbool.h", "#error the copy is read\n");
  write("uses.c", "#include <stdbool.h>\n");
  EXPECT_THAT(run("'a b/bin/count-instrument' uses.c -o out").err, HasSubstr("the copy is read"));
}

}  // namespace
}  // namespace opcount::test
