// Builds each case plain and instrumented. Both must print the same and exit alike, and the counts must be
// those in the case's comments.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <set>

#include "tests/case_runner/case.h"
#include "tests/support/counts.h"
#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

namespace fs = std::filesystem;

struct Compiler {
  const char *name, *for_c, *for_cxx;
  bool may_be_missing = false;
  const char* emulator = "";
};
constexpr Compiler compilers[] = {{"gcc", "gcc", "g++"}, {"clang", "clang-22", "clang++-22"}};
constexpr Compiler newest_gcc = {"gcc15", OPCOUNT_BIN_DIR "/../gcc15/bin/gcc",
                                 OPCOUNT_BIN_DIR "/../gcc15/bin/g++", true};
constexpr Compiler arm = {"aarch64", "aarch64-linux-gnu-gcc", "aarch64-linux-gnu-g++", true,
                          "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max,sve384=on"};
/// The cases that those two compilers build too.
constexpr std::string_view portable[] = {"gcc_dialect", "omp_tasks_work_for_their_kernel",
                                         "published_pressure", "switch_fall_through_and_goto"};

/// A way to build that must not change any count.
struct Variant {
  const char *name, *optimisation, *option;
};
constexpr Variant variants[] = {{"O2", "-O2", ""},
                                {"O0", "-O0", ""},
                                {"O3_no_sweeps", "-O3", "--no-sweeps"},
                                {"O3_ops", "-O3", "--level=ops"},
                                {"O3_bytes", "-O3", "--level=bytes"},
                                {"O2_wrap_all", "-O2", "--wrap=all"}};

template <class Words>
std::string shell_words(const Words& words) {
  std::string text;
  for (const auto& word : words) text += " " + shell_word(word);
  return text;
}

fs::path common_folder(const std::vector<fs::path>& files) {
  fs::path common = files.front().parent_path();
  for (const fs::path& file : files)
    while (*file.lexically_relative(common).begin() == "..") common = common.parent_path();
  return common;
}

bool processor_can_run(const Case& program) {
  const std::map<std::string, bool> features = {
#ifdef __x86_64__
      {"-mavx", __builtin_cpu_supports("avx")},
      {"-mavx2", __builtin_cpu_supports("avx2")},
      {"-mfma", __builtin_cpu_supports("fma")},
      {"-mavx512f", __builtin_cpu_supports("avx512f")},
#endif
  };
  return std::ranges::all_of(
      program.flags, [&](const std::string& flag) { return !features.contains(flag) || features.at(flag); });
}

class CaseTest : public testing::Test, Workspace {
 public:
  CaseTest(fs::path source, Compiler compiler, Variant variant)
      : source_(std::move(source)), compiler_(compiler), variant_(variant) {}

  void TestBody() override {
    program_ = load_case(source_);
    if (!processor_can_run(program_)) GTEST_SKIP() << "this processor lacks an instruction set that it uses";
    const std::string libraries = "count-instrument config --libs --compiler " + driver();
    if (const Outcome missing = run(libraries); missing.status != 0 && compiler_.may_be_missing)
      GTEST_SKIP() << missing.err;

    const Outcome counted =
        build_and_run("$(count-instrument config --cflags)" + instrumented_units(), "$(" + libraries + ")");
    if (is_cuda()) {
      // It has no plain build without a GPU, and checks its own results.
      ASSERT_EQ(counted.status, 0) << counted.out << counted.err;
    } else {
      const Outcome plain = build_and_run(shell_words(program_.units), "");
      ASSERT_LT(plain.status, 124) << "the plain program crashed or hung\n" << plain.err;
      ASSERT_EQ(counted.status, plain.status) << counted.err;
      EXPECT_EQ(counted.out, plain.out);
    }
    for (const std::string& message : mismatches(program_, nlohmann::json::parse(read("counts.json"))))
      ADD_FAILURE() << message;
  }

 private:
  bool is_cuda() const { return program_.has_unit(".cu"); }

  std::string driver() const {
    return shell_word(is_cuda() || program_.has_unit(".cpp") ? compiler_.for_cxx : compiler_.for_c);
  }

  /// Paths in a case's flags are relative to its first unit.
  void must_beside_source(const std::string& command) const {
    must("cd " + shell_word(program_.units.front().parent_path()) + " && " + command);
  }

  std::string instrumented_units() const {
    must_beside_source(std::string("count-instrument ") + variant_.option +
                       (is_cuda()                 ? " --cuda=host"
                        : program_.hides_compiler ? ""
                                                  : " --compiler " + driver()) +
                       shell_words(program_.options) + shell_words(program_.units) + " -o " +
                       shell_word(path("out")) + " --" + shell_words(program_.flags));
    std::string words;
    for (const fs::path& unit : program_.units)
      words += " " + shell_word(path("out") / unit.lexically_relative(common_folder(program_.units)));
    return is_cuda() ? " -x c++" + words + " -x none" : words;
  }

  Outcome build_and_run(const std::string& inputs, const std::string& libraries) const {
    must_beside_source(driver() + " " + variant_.optimisation + " -ffp-contract=off " + inputs +
                       shell_words(program_.flags) + " " + libraries + " -lm -o " +
                       shell_word(path("program")));
    return run("env" + shell_words(program_.env) + " timeout 300 " + compiler_.emulator + " ./program");
  }

  fs::path source_;
  Compiler compiler_;
  Variant variant_;
  Case program_;
};

void add_test(const fs::path& source, const Compiler& compiler, const Variant& variant) {
  std::string name = source.stem().string() + "/" + compiler.name + "_" + variant.name;
  std::ranges::replace(name, ' ', '_');
  testing::RegisterTest("Case", name.c_str(), nullptr, nullptr, source.c_str(), 1,
                        [=]() -> testing::Test* { return new CaseTest(source, compiler, variant); });
}

// A case runs once with each compiler: with one as a user would, with the other in a variant. Its name
// decides which, so that adding a case changes no other.
void add_tests(const fs::path& source) {
  const std::string only = load_case(source).only_with;
  const auto add = [&](const Compiler& compiler, const Variant& variant) {
    if (only.empty() || only == compiler.name ||
        (only == "gcc" && std::string_view(compiler.name) != "clang"))
      add_test(source, compiler, variant);
  };
  if (only == arm.name || std::ranges::count(portable, source.stem().native()) != 0) {
    add(arm, variants[0]);
    add(newest_gcc, variants[0]);
  }
  if (std::getenv("OPCOUNT_EVERY_VARIANT")) {
    for (const Compiler& compiler : compilers)
      for (const Variant& variant : variants) add(compiler, variant);
    return;
  }
  const std::string name = source.filename();
  const unsigned sum = std::accumulate(name.begin(), name.end(), 0U);
  add(compilers[sum % 2], variants[0]);
  add(compilers[1 - sum % 2], variants[1 + sum / 2 % (std::size(variants) - 1)]);
}

const bool registered = [] {
  const fs::directory_iterator cases(fs::canonical(OPCOUNT_SOURCE_DIR "/tests/cases"));
  std::ranges::for_each(std::set<fs::path>(begin(cases), end(cases)), add_tests);
  return true;
}();

class Notation : public testing::Test, public Workspace {
 protected:
  /// Against a run whose first line added twice and multiplied once, with one kernel and one function.
  std::vector<std::string> mismatches_of(const std::string& comment) const {
    write("a.c", comment);
    nlohmann::json counts = nlohmann::json::parse(
        R"({"level": "memory", "files": [{"lines": [{"line": 1, "ops": {"fp64": {"add": 2, "mult": 1}}}]}]})");
    counts["files"][0]["path"] = path("a.c");
    counts["kernels"] = nlohmann::json::parse(R"([{"name": "scale", "reps": 1}])");
    counts["functions"] = nlohmann::json::parse(R"([{"name": "main", "calls": 1}])");
    return mismatches(load_case(path("a.c")), counts);
  }
};

TEST_F(Notation, AWrongFigureIsAMismatch) {
  using testing::ElementsAre, testing::EndsWith;
  EXPECT_THAT(mismatches_of("// expect: fp64.add=2 fp64.div=0"), ElementsAre());
  EXPECT_THAT(mismatches_of("// expect: fp64.add=3"), ElementsAre(EndsWith(":1: fp64.add is 2, expected 3")));
  EXPECT_THAT(mismatches_of("// expect: only fp64.add=2"), ElementsAre(EndsWith("mult is 1, expected 0")));
}

TEST_F(Notation, ACommentThatCannotBeReadIsRefused) {
  for (const char* comment :
       {"// expect: fp64.add", "// expect: hits=1k", "// expect-kernal k: reps=1",
        "// case: flag=-O1\n// expect: hits=1", "// no expectation", "// expect-kernel: reps=0",
        "// expect-total scale: flops=0", "// expect: never", "// expect: "})
    EXPECT_ANY_THROW(mismatches_of(comment)) << comment;
}

TEST_F(Notation, AKeyThatItsSubjectCannotHaveIsRefused) {
  for (const char* comment :
       {"// expect: fp64.mul=0", "// expect: fp46.mult=0", "// expect: flop=0", "// expect: reps=0",
        "// expect-total: by_rep.read=0", "// expect-kernel scale: by_rep.wrote=0",
        "// expect-kernel scale: hits=0", "// expect-function main: launches=0"})
    EXPECT_THAT([&] { mismatches_of(comment); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("unknown key")))
        << comment;
}

TEST_F(Notation, AKernelOrFunctionMustBeInTheCountsUnlessItNeverRan) {
  using testing::ElementsAre, testing::EndsWith;
  EXPECT_THAT(mismatches_of("// expect-kernel scale: reps=1 flops=0"), ElementsAre());
  EXPECT_THAT(mismatches_of("// expect-kernel scal: reps=0"), ElementsAre(EndsWith("nothing named scal")));
  EXPECT_THAT(mismatches_of("// expect-function man: flops=0"), ElementsAre(EndsWith("nothing named man")));
  EXPECT_THAT(mismatches_of("// expect-kernel unused: never"), ElementsAre());
  EXPECT_THAT(mismatches_of("// expect-kernel scale: never"), ElementsAre(EndsWith("reps is 1, expected 0")));
  EXPECT_THAT(mismatches_of("// expect-function main: never"),
              ElementsAre(EndsWith("calls is 1, expected 0")));
}

}  // namespace
}  // namespace opcount::test
