// Footprints of seeded random accesses, against plain sets of addresses. cases/interpreter.c runs a script:
//
//   script = count rep...      rep = count group...      group = count step...
//   step   = type shape n stride place place             place = array offset
//
// A group of several steps is one launch. A step alone is a launch if it has a loop.
#include <llvm/ADT/SparseBitVector.h>

#include <sstream>

#include "tests/footprints/dice.h"
#include "tests/support/counts.h"
#include "tests/support/matchers.h"

namespace opcount::test {
namespace {

enum Shape { Read, Write, Copy, Rows, Gather, Guarded, Team, Move, Fill, Atomic };
constexpr long type_sizes[] = {1, 2, 4, 8, 3, 40};
constexpr long integer_types = 4;

struct Array {
  const char* kind;
  long size;
};
constexpr Array arrays[] = {{"heap", 1 << 22}, {"static", 1 << 18}, {"local", 1 << 18}};
/// The sets number each array's bytes from a multiple of this.
constexpr long array_spacing = 1 << 22;

using Addresses = llvm::SparseBitVector<4096>;

struct Touches {
  Addresses read, written, atomic;

  void add(const Touches& other) {
    read |= other.read;
    written |= other.written;
    atomic |= other.atomic;
  }
  void sum_into(Figures& figures, const std::string& prefix) const {
    const auto add_size = [&](const char* key, const Addresses& set) {
      if (!set.empty()) figures[prefix + "." + key] += set.count();
    };
    add_size("read", read);
    add_size("written", written);
    add_size("atomic", atomic);
    add_size("touched", read | written | atomic);
  }
};

/// A random script, and the figures that it must give.
class Script : Dice {
 public:
  explicit Script(unsigned seed) : Dice(seed, "") {
    for (long reps = put(between(1, 3)); reps > 0; --reps) add_rep();
  }

  std::ostringstream text;
  Figures expected;

 private:
  long put(long number) {
    text << number << ' ';
    return number;
  }

  void add_rep() {
    parts_.clear();
    for (long groups = put(between(1, 6)); groups > 0; --groups) {
      Touches launch;
      const long steps = put(between(1, 3));
      bool has_loop = steps > 1;
      for (long step = 0; step < steps; ++step) has_loop |= add_step(launch);
      if (has_loop) launch.sum_into(expected, "by_launch");
      parts_["by_rep"].add(launch);
    }
    for (const auto& [name, touches] : parts_) touches.sum_into(expected, name);
  }

  /// An element with `reach` bytes of its array on both sides. Most lie close, so that steps overlap.
  long put_place(long reach, long alignment) {
    const long array = put(between(0, 2)), size = arrays[array].size;
    const long offset = between(0, 3) == 0 ? between(reach, size - reach) : size / 2 + between(-5000, 5000);
    return array * array_spacing + put(offset / alignment * alignment);
  }

  /// Returns whether the step has a loop.
  bool add_step(Touches& launch) {
    const long type = put(between(0, std::size(type_sizes) - 1)), size = type_sizes[type];
    const long shape = put(between(Read, type < integer_types ? Atomic : Fill));
    const long n = put(between(0, between(0, 1) ? 4 : 12000 / size));
    const long widest = std::min(5000L, 100000 / (size * (n + 1)));
    const long stride = put(between(0, 2) == 0 ? 1
                            : between(0, 1)    ? between(-3, 3)
                                               : between(-widest, widest));
    const long reach = (n * std::max(3L, std::abs(stride)) + 4) * size,
               alignment = type < integer_types ? size : 1;
    const long a = put_place(reach, alignment), b = put_place(reach, alignment);

    Touches from_a, from_b;
    const auto touch = [&](Addresses& set, long start, long index) {
      for (long byte = 0; byte < size; ++byte) set.set(start + index * size + byte);
    };
    for (long i = 0; i < n; ++i) {
      if (shape == Read) touch(from_a.read, a, i * stride);
      if (shape == Gather) touch(from_a.read, a, i * i % n * stride);
      if (shape == Atomic) touch(from_a.atomic, a, i * stride);
      if (shape == Move || shape == Fill) touch(from_a.written, a, i);
      if (shape == Copy || shape == Team || shape == Move) touch(from_b.read, b, i);
      if (shape == Write || shape == Copy || shape == Team || (shape == Guarded && i % 5 < 3))
        touch(from_a.written, a, i * stride);
      for (long j = 0; shape == Rows && j < 3; ++j) {
        touch(from_a.written, a, i * stride + j);
        touch(from_b.read, b, j * n + i);
      }
    }
    for (const auto& [start, touches] : {std::tie(a, from_a), std::tie(b, from_b)}) {
      launch.add(touches);
      parts_[arrays[start / array_spacing].kind].add(touches);
      parts_["type" + std::to_string(type)].add(touches);
    }
    return shape != Move && shape != Fill;
  }

  std::map<std::string, Touches> parts_;  ///< Of the open rep: the whole, each array and each type's line.
};

Figures footprints_of(const nlohmann::json& kernel, unsigned first_types_line) {
  Figures figures;
  const auto add = [&](const std::string& prefix, const nlohmann::json& entry) {
    for (const char* key : {"read", "written", "atomic", "touched"})
      if (const std::uint64_t bytes = entry.value(key, 0)) figures[prefix + "." + key] += bytes;
  };
  for (const char* whole : {"by_launch", "by_rep"}) add(whole, kernel.at(whole));
  for (const auto& array : kernel.value("arrays", nlohmann::json::array()))
    add(array.at("kind"), array.at("by_rep"));
  for (const auto& line : kernel.value("lines", nlohmann::json::array()))
    add("type" + std::to_string(line.value("line", 0U) - first_types_line), line.at("by_rep"));
  return figures;
}

struct Build {
  const char *name, *command;
  unsigned first_seed;
};
void PrintTo(const Build& build, std::ostream* out) { *out << build.name; }

class Footprints : public testing::TestWithParam<Build>, public Workspace {};

INSTANTIATE_TEST_SUITE_P(, Footprints,
                         testing::Values(Build{"gcc", "-- gcc -O2", 0},
                                         Build{"no_sweeps", "--no-sweeps -- gcc -O1", 100000},
                                         Build{"asan", "-- clang-22 -O1 -fsanitize=address", 200000}),
                         testing::PrintToStringParamName());

TEST_P(Footprints, EqualPlainSetsOfAddresses) {
  const std::string source = shell_word(OPCOUNT_SOURCE_DIR "/tests/footprints/cases/interpreter.c");
  must(std::string("count-instrument cc --strict ") + GetParam().command + " -fopenmp -fno-strict-aliasing " +
       source);
  const unsigned first_types_line = std::stoi(must("grep -n ^DEFINE " + source));
  const char* wanted = std::getenv("OPCOUNT_SEEDS");
  const unsigned first = GetParam().first_seed, seeds = wanted ? std::stoi(wanted) : 25;
  for (unsigned seed = first; seed < first + seeds; ++seed) {
    const Script script(seed);
    write("script", script.text.str());
    ASSERT_THAT(run("./a.out <script"), ExitsWith(0)) << "seed " << seed;
    ASSERT_EQ(footprints_of(nlohmann::json::parse(read("counts.json"))["kernels"][0], first_types_line),
              script.expected)
        << "seed " << seed << ": " << script.text.str();
  }
}

TEST(LocalArrays, CountTheCacheLinesThatTheyShareOnce) {
  const Workspace here;
  here.write("a.c", R"(#include <stdio.h>
// opcount: kernel fill
void fill(char* a, char* b, char* c) { for (int i = 0; i < 2; ++i) a[i] = b[i] = c[i] = 1; }
int main(void) {
  _Alignas(2) char a[2], b[2], c[2];
  fill(a, b, c);
  const unsigned long x = (unsigned long)a / 64, y = (unsigned long)b / 64, z = (unsigned long)c / 64;
  printf("%d", 1 + (y != x) + (z != x && z != y));
})");
  const int lines = std::stoi(here.must("count-instrument cc -- gcc a.c && ./a.out"));
  ASSERT_LT(lines, 3);
  const nlohmann::json kernel = nlohmann::json::parse(here.read("counts.json"))["kernels"][0];
  for (const nlohmann::json& size : {kernel["by_rep"], kernel["by_launch"]}) {
    EXPECT_EQ(size["touched"], 6);
    EXPECT_EQ(size["cache_lines"], lines);
  }
}

TEST(HeapBlocks, KeepTheBytesThatNoLaterBlockHasTaken) {
  const Workspace here;
  here.write("a.c", R"(#include <stdlib.h>
int main(void) {
  // opcount: kernel both
  for (int i = 0; i < 1; ++i) {
    char* large = malloc(80000);
    large[79999] = 1;
    free(large);
    char* small = malloc(8000);
    small[0] = small[1] = 1;
  }
})");
  here.must("count-instrument cc -- gcc a.c && ./a.out");
  const nlohmann::json counts = nlohmann::json::parse(here.read("counts.json"));
  Figures written;
  for (const nlohmann::json& array : counts["kernels"][0]["arrays"])
    written[array.value("name", "other")] = array["by_rep"]["written"];
  EXPECT_EQ(written, (Figures{{"large", 1}, {"small", 2}}));
}

class Limits : public testing::Test, public Workspace {
 protected:
  // Every other element, so that no page of the footprint is full.
  Limits() {
    write("main.c", R"(#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  const long n = atol(argv[1]);
  double* x = calloc(n, sizeof *x);
  // opcount: kernel scatter
#pragma omp parallel for num_threads(4)
  for (long i = 0; i < n + atol(argv[2]); i += 2) x[i * 7 % n + i / n * n] += 1;
  free(x);
  char line[200];
  long peak = 0;
  for (FILE* status = fopen("/proc/self/status", "r"); fgets(line, sizeof line, status);)
    sscanf(line, "VmPeak: %ld", &peak);
  printf("%ld", peak);
})");
  }
};

TEST_F(Limits, FourTimesThePlainAddressSpaceIsEnough) {
  for (const std::string flags : {"-O2", "-O2 -fopenmp"}) {
    must("gcc main.c -o plain " + flags + " && count-instrument cc -- gcc main.c -o counted " + flags);
    for (const long n : {1000, 4000000}) {
      const std::string arguments = " " + std::to_string(n) + " 0";
      ASSERT_THAT(run("ulimit -v $((4 * $(./plain" + arguments + "))) && ./counted" + arguments),
                  ExitsWith(0))
          << flags << arguments;
      EXPECT_EQ(Counts(nlohmann::json::parse(read("counts.json"))).kernel("scatter")["by_rep.written"],
                4 * n);
    }
  }
}

TEST_F(Limits, MorePagesThanTheShadowHoldsAreCountedExactly) {
  write("wide.c", R"(#include <stdlib.h>
// opcount: kernel inner
long inner(const char* bytes, long page) { return bytes[page * 512 + 3] + bytes[page * 512 + 5]; }
int main(void) {
  enum { pages = 200003 };
  const char* bytes = calloc(pages, 512);
  long sum = 0;
  // opcount: kernel outer
  for (long i = 0; i < 3 * pages; ++i) {
    const long page = i * 7919 % pages;
    sum += bytes[page * 512 + i / pages] + bytes[page * 512 + 100];
    if (i % 150000 == 149999) sum += inner(bytes, page);
  }
  return sum;
})");
  for (const std::string level : {"bytes", "memory"}) {
    must("count-instrument cc --level=" + level + " -- gcc -O1 wide.c && ./a.out");
    const Counts counts(nlohmann::json::parse(read("counts.json")));
    EXPECT_EQ(counts.kernel("inner")["by_rep.read"], 4 * 2) << level;
    EXPECT_EQ(counts.kernel("outer")["by_rep.read"], 4 * 200003 + 4 * 2) << level;
  }
}

TEST_F(Limits, AddressSanitizerStillFindsTheProgramsOwnFault) {
  must("count-instrument cc -- gcc -O1 -fopenmp -fsanitize=address main.c");
  ASSERT_THAT(run("./a.out 1000 0"), ExitsWith(0));
  EXPECT_EQ(Counts(nlohmann::json::parse(read("counts.json"))).kernel("scatter")["by_rep.written"], 4000);
  EXPECT_THAT(run("./a.out 1000 1").err, testing::HasSubstr("heap-buffer-overflow"));
  EXPECT_THAT(run("ASAN_OPTIONS=detect_stack_use_after_return=1 ./a.out 1000 0").err,
              testing::HasSubstr("keeps local variables off the stack"));
}

}  // namespace
}  // namespace opcount::test
