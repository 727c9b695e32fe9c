// What counting costs: each kernel's time at each level, and under gcov and cachegrind, as a ratio to its
// plain build. Peak memory comes from GNU time, because a child started from here would inherit this
// process's peak.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <nlohmann/json.hpp>
#include <regex>

#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

namespace fs = std::filesystem;

struct Setting {
  std::string cxx, flags;
  bool is_shared = false;  ///< The kernel is in a shared library.
};

struct Options {
  std::vector<Setting> settings = {{"g++", "-O2"},
                                   {"g++", "-O3 -march=native"},
                                   {"clang++-22", "-O2"},
                                   {"clang++-22", "-O3 -march=native"},
                                   {"g++", "-O2", true}};
  bool with_cachegrind = true;
  double scale = 1;
  int runs = 5;
  std::vector<std::string> samples;
};

enum Build { Plain, Gcov, Ops, Memory };
constexpr std::array builds = {Plain, Gcov, Ops, Memory};
constexpr std::array build_names = {"plain", "gcov", "ops", "memory"};
constexpr double mebibyte = 1 << 20;

struct Measurement {
  std::string sample;
  std::array<double, builds.size()> seconds{};
  double cachegrind = 0;  ///< As a ratio; 0 if it was not run.
  double extra_bytes = 0;
  double touched_bytes = 0;

  double ratio(Build build) const { return seconds[build] / seconds[Plain]; }
};

std::map<std::string, fs::path> find_samples() {
  std::map<std::string, fs::path> samples;
  for (const char* folder : {"samples", "tests/benchmark/kernels"})
    for (const fs::path& source : fs::directory_iterator(fs::path(OPCOUNT_SOURCE_DIR) / folder))
      if (source.extension() == ".c" || source.extension() == ".cpp") samples[source.stem()] = source;
  return samples;
}

std::string compiler_for(const fs::path& source, const std::string& cxx) {
  if (source.extension() != ".c") return cxx;
  for (const auto& [cxx_name, c_name] : {std::pair{"clang++", "clang"}, {"g++", "gcc"}, {"c++", "cc"}}) {
    if (const std::size_t at = cxx.rfind(cxx_name); at != std::string::npos) {
      return std::string(cxx).replace(at, std::string_view(cxx_name).size(), c_name);
    }
  }
  throw std::runtime_error("cannot tell which C compiler goes with " + cxx);
}

void compile(const Workspace& workspace, const fs::path& source, Build build, const Setting& setting) {
  const std::string name = build_names[build], compiler = shell_word(compiler_for(source, setting.cxx));
  // Results are bit for bit only without contraction.
  std::string flags = setting.flags + " -ffp-contract=off";
  if (source.stem() == "openmp") flags += " -fopenmp";
  if (setting.is_shared) flags += " -fPIC";
  std::string inputs = shell_word(source);
  if (build == Gcov) inputs += " --coverage";
  if (build == Ops || build == Memory) {
    const fs::path folder = name + "-source";
    workspace.must("count-instrument --level=" + name + " " + inputs + " -o " + shell_word(folder) + " -- " +
                   flags);
    inputs = "$(count-instrument config --cflags) " + shell_word(folder / source.filename()) +
             " $(count-instrument config --libs)";
  }
  const std::string library = shell_word(workspace.path(name + ".so"));
  if (setting.is_shared) workspace.must(compiler + " -shared " + flags + " " + inputs + " -o " + library);
  workspace.must(compiler + " " + flags + " " + (setting.is_shared ? library : inputs) + " -o " + name);
}

// A sample prints its size, so its defaults need not be repeated here.
std::string scaled_arguments(const Workspace& workspace, double scale) {
  const std::string output = workspace.must("./plain");
  std::smatch size;
  if (!std::regex_search(output, size, std::regex(R"(elements=(\d+) reps=(\d+))"))) {
    throw std::runtime_error("no elements and reps in: " + output);
  }
  const auto whole = [](double amount) { return std::to_string(std::max(1L, std::lround(amount))); };
  return whole(std::stod(size[1]) * scale) + " " + whole(std::stod(size[2]) / scale);
}

double seconds_of(const Workspace& workspace, const std::string& command, const std::string& plain_output) {
  const std::string output =
      workspace.must("LC_ALL=C TIMEFORMAT=%R; { time " + command + " 2>&3; } 3>&2 2>seconds");
  if (output != plain_output) {
    throw std::runtime_error(command + " printed\n" + output + "but the plain build printed\n" +
                             plain_output);
  }
  return std::stod(workspace.read("seconds"));
}

double peak_bytes_of(const Workspace& workspace, const std::string& command) {
  workspace.must("env time --format=%M --output=kibibytes " + command);
  return 1024 * std::stod(workspace.read("kibibytes"));
}

double touched_per_rep(const std::string& counts_json) {
  const nlohmann::json kernel = nlohmann::json::parse(counts_json).at("kernels").at(0);
  return kernel.at("by_rep").at("touched").get<double>() / kernel.at("reps").get<double>();
}

/// On a tenth of the reps, less the start-up that one rep shows, since it is so slow.
double cachegrind_ratio(const Workspace& workspace, const std::string& arguments, double plain_seconds) {
  const std::string elements = arguments.substr(0, arguments.find(' '));
  const long reps = std::stol(arguments.substr(elements.size())), few = std::max(2L, reps / 10);
  const auto seconds = [&](long count) {
    const std::string command = "./plain " + elements + " " + std::to_string(count);
    return seconds_of(workspace, "valgrind -q --tool=cachegrind --cache-sim=yes " + command,
                      workspace.must(command));
  };
  return (seconds(few) - seconds(1)) / (few - 1) * reps / plain_seconds;
}

Measurement measure(const fs::path& source, const Setting& setting, const Options& options) {
  const Workspace workspace;
  for (const Build build : builds) compile(workspace, source, build, setting);
  const std::string arguments = scaled_arguments(workspace, options.scale);
  const auto command = [&](Build build) { return std::string("./") + build_names[build] + " " + arguments; };
  const std::string plain_output = workspace.must(command(Plain));

  Measurement measurement{source.stem()};
  measurement.seconds.fill(std::numeric_limits<double>::infinity());
  // Interleaving spreads a slow spell of the machine over all builds; the minimum then discards it.
  for (int run = 0; run < options.runs; ++run) {
    for (const Build build : builds) {
      double& best = measurement.seconds[build];
      best = std::min(best, seconds_of(workspace, command(build), plain_output));
    }
  }
  // Valgrind does not know all of a recent processor's instructions.
  if (options.with_cachegrind && setting.flags.find("-march") == std::string::npos)
    measurement.cachegrind = cachegrind_ratio(workspace, arguments, measurement.seconds[Plain]);
  const double plain_bytes = peak_bytes_of(workspace, command(Plain));
  measurement.extra_bytes = peak_bytes_of(workspace, command(Memory)) - plain_bytes;
  measurement.touched_bytes = touched_per_rep(workspace.read("counts.json"));
  return measurement;
}

double geometric_mean(const std::vector<Measurement>& measurements, Build build) {
  double logarithms = 0;
  for (const Measurement& measurement : measurements) logarithms += std::log(measurement.ratio(build));
  return std::exp(logarithms / measurements.size());
}

void print_table(const std::vector<Measurement>& rows, const Setting& setting, const Options& options) {
  std::printf("`%s %s`%s, scale %g, best of %d runs\n\n", setting.cxx.c_str(), setting.flags.c_str(),
              setting.is_shared ? " in a shared library" : "", options.scale, options.runs);
  std::puts("| kernel | plain, s | `ops` | `memory` | gcov | cachegrind | extra MiB | MiB touched |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|--:|");
  for (const Measurement& row : rows) {
    std::printf("| %s | %.3f | %.2f | %.2f | %.2f | %s | %.1f | %.1f |\n", row.sample.c_str(),
                row.seconds[Plain], row.ratio(Ops), row.ratio(Memory), row.ratio(Gcov),
                row.cachegrind == 0 ? "" : std::to_string(std::lround(row.cachegrind)).c_str(),
                row.extra_bytes / mebibyte, row.touched_bytes / mebibyte);
  }
  std::printf("| geometric mean | | %.2f | %.2f | %.2f | | | |\n\n", geometric_mean(rows, Ops),
              geometric_mean(rows, Memory), geometric_mean(rows, Gcov));
  std::fflush(stdout);
}

int run(int argc, char** argv) {
  const std::map<std::string, fs::path> samples = find_samples();
  Options options;
  Setting chosen{"g++", "-O2"};
  CLI::App app(
      "Prints Markdown tables of what counting costs: for five settings, or for the one that is given.");
  app.option_defaults()->always_capture_default();
  app.add_option("--cxx", chosen.cxx, "The C++ compiler; the C compiler follows from it");
  app.add_option("--flags", chosen.flags, "Compiler flags, as in --flags='-O2 -g'");
  app.add_flag("--shared", chosen.is_shared, "Build each kernel into a shared library");
  app.add_flag("!--no-cachegrind", options.with_cachegrind, "Leave cachegrind out");
  app.add_option("--scale", options.scale, "Multiplies elements and divides reps")
      ->check(CLI::PositiveNumber);
  app.add_option("--runs", options.runs, "Timed runs of each build")->check(CLI::PositiveNumber);
  app.add_option("SAMPLE", options.samples, "Only these samples")->check(CLI::IsMember(samples));
  CLI11_PARSE(app, argc, argv);

  if (app.count("--cxx") + app.count("--flags") + app.count("--shared") > 0) options.settings = {chosen};

  for (const Setting& setting : options.settings) {
    std::vector<Measurement> measurements;
    for (const auto& [name, source] : samples)
      if (options.samples.empty() || std::ranges::count(options.samples, name) != 0)
        measurements.push_back(measure(source, setting, options));
    print_table(measurements, setting, options);
  }
  return 0;
}

}  // namespace
}  // namespace opcount::test

int main(int argc, char** argv) {
  try {
    return opcount::test::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "overhead: %s\n", error.what());
    return 1;
  }
}
