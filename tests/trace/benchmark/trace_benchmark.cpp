// Traces beside cachegrind, at one cache geometry: the misses that each predicts, and the speed of each.
// Prints Markdown tables. Times are user + system, since a busy machine moves those the least.
#include <cstdio>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

using Json = nlohmann::json;

constexpr int runs = 3;
constexpr const char* simulate =
    "count-instrument trace counts.trace --json --cache=32K:8:64 --cache=1M:16:64";
constexpr const char* cachegrind =
    "valgrind -q --tool=cachegrind --cache-sim=yes --I1=32768,8,64 --D1=32768,8,64 --LL=1048576,16,64 "
    "--cachegrind-out-file=cachegrind.out ./plain";

struct Sample {
  std::string file, kernel, function;
  long elements, reps;
};

struct Cost {
  double seconds = 1e9, mebibytes = 0;
};

struct Figures {
  double accesses = 0, first_misses = 0, last_misses = 0;
};

class Bench : Workspace {
 public:
  explicit Bench(const Sample& sample) : sample_(sample) {
    const std::string source = shell_word(OPCOUNT_SOURCE_DIR "/samples/" + sample.file);
    const std::string compiler = sample.file.ends_with(".c") ? "gcc -O2 " : "g++ -O2 ";
    // Out of line, the kernel is a function that cachegrind can name.
    must(compiler + "-fno-inline " + source + " -o plain");
    must("count-instrument --level=trace " + source + " -o out && " + compiler +
         "$(count-instrument config --cflags) out/" + sample.file +
         " $(count-instrument config --libs) -o traced");
  }

  void measure(std::string& misses, std::string& speeds, std::string& sizes) const {
    Cost recording, simulating, grinding;
    for (int run = 0; run < runs; ++run) {
      improve(grinding, cachegrind + arguments(1));
      improve(recording, "./traced" + arguments(1));
      improve(simulating, simulate);
    }
    const Figures ours = simulated(), theirs = ground(sample_.function);
    const auto rate = [](double accesses, Cost cost) { return accesses / cost.seconds / 1e6; };
    const double their_rate = rate(ground("").accesses, grinding);
    const double bytes = std::filesystem::file_size(path("counts.trace"));
    Cost long_recording, long_simulating;
    improve(long_recording, "./traced" + arguments(10));
    improve(long_simulating, simulate);

    const auto excess = [](double a, double b) { return 100 * (a / b - 1); };
    add_row(misses, "%.0f | %.0f | %+.2f%% | %.0f | %.0f | %+.2f%%", ours.first_misses, theirs.first_misses,
            excess(ours.first_misses, theirs.first_misses), ours.last_misses, theirs.last_misses,
            excess(ours.last_misses, theirs.last_misses));
    add_row(speeds, "%.0f M | %.0f M/s | %.2f x | %.2f x", ours.accesses / 1e6, their_rate,
            rate(ours.accesses, recording) / their_rate, rate(ours.accesses, simulating) / their_rate);
    add_row(sizes, "%.4f | %.1f MiB | %.1f MiB | %.1f MiB | %.1f MiB", bytes / ours.accesses,
            recording.mebibytes, long_recording.mebibytes, simulating.mebibytes, long_simulating.mebibytes);
  }

 private:
  std::string arguments(int length) const {
    return " " + std::to_string(sample_.elements) + " " + std::to_string(sample_.reps * length);
  }

  void improve(Cost& best, const std::string& command) const {
    must("env time --format='%U %S %M' --output=cost " + command + " >output");
    double user = 0, system = 0, kibibytes = 0;
    std::istringstream(read("cost")) >> user >> system >> kibibytes;
    best = {std::min(best.seconds, user + system), kibibytes / 1024};
  }

  Figures simulated() const {
    const Json levels = Json::parse(read("output")).at("kernels").at(0).at("cache");
    return {levels[0]["accesses"], levels[0]["misses"], levels[1]["misses"]};
  }

  /// Of the functions whose names begin so. A line is: number Ir I1mr ILmr Dr D1mr DLmr Dw D1mw DLmw.
  Figures ground(const std::string& function) const {
    Figures sum;
    std::istringstream lines(read("cachegrind.out"));
    bool is_wanted = false;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("fn=")) is_wanted = line.starts_with("fn=" + function);
      std::array<double, 10> counts{};
      std::istringstream numbers(line);
      for (double& count : counts) numbers >> count;
      if (!is_wanted) continue;
      sum.accesses += counts[4] + counts[7];
      sum.first_misses += counts[5] + counts[8];
      sum.last_misses += counts[6] + counts[9];
    }
    return sum;
  }

  template <class... Numbers>
  void add_row(std::string& table, const char* format, Numbers... numbers) const {
    char cells[200];
    std::snprintf(cells, sizeof cells, format, numbers...);
    table += "| " + sample_.kernel + " | " + cells + " |\n";
  }

  const Sample& sample_;
};

}  // namespace
}  // namespace opcount::test

int main() try {
  using namespace opcount::test;
  std::string misses =
      "| sample | L1 misses | cachegrind | difference | L2 misses | cachegrind | difference "
      "|\n|---|--:|--:|--:|--:|--:|--:|\n";
  std::string speeds = "| sample | accesses | cachegrind | recording | simulating |\n|---|--:|--:|--:|--:|\n";
  std::string sizes =
      "| sample | bytes an access | recording | 10 x as long | simulating | 10 x as long "
      "|\n|---|--:|--:|--:|--:|--:|\n";
  for (const Sample& sample : {Sample{"triad.cpp", "triad", "triad", 1000000, 30},
                               {"jacobi.cpp", "jacobi", "relax", 1000000, 20},
                               {"spmv.c", "spmv", "spmv", 500000, 5},
                               {"transpose.cpp", "transpose", "transpose", 1000000, 30}}) {
    std::fprintf(stderr, "measuring %s\n", sample.file.c_str());
    Bench(sample).measure(misses, speeds, sizes);
  }
  std::printf("%s\n%s\n%s", misses.c_str(), speeds.c_str(), sizes.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "trace_benchmark: %s\n", error.what());
  return 1;
}
