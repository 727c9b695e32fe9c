// What counting costs: each program's time at each level, and under gcov and cachegrind, as a ratio to its
// plain build. Peak memory comes from GNU time, because a child started from here would inherit this
// process's peak.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <regex>

#include "tests/benchmark/side_by_side.h"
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
  int runs = 3;
  std::vector<std::string> samples;
};

enum Build { Plain, Ops, Bytes, Memory, Gcov };
constexpr std::array builds = {Plain, Ops, Bytes, Memory, Gcov};
constexpr std::array build_names = {"plain", "ops", "bytes", "memory", "gcov"};
constexpr double mebibyte = 1 << 20;

struct Measurement {
  std::string sample;
  double plain_seconds = 0;
  std::array<double, builds.size()> ratios{};  ///< The plain build's against itself shows the noise.
  double cachegrind = 0;                       ///< 0 if it was not run.
  double extra_bytes = 0;
  double touched_bytes = 0;
};

using Samples = std::map<std::string, fs::path>;

Samples samples_in(std::initializer_list<const char*> folders) {
  Samples samples;
  for (const char* folder : folders)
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
  // Results are bit for bit only without contraction. A loop that happens to straddle two cache lines can
  // take twice as long, in any of the builds.
  std::string flags = setting.flags + " -ffp-contract=off -falign-loops=64";
  if (source.stem() == "openmp") flags += " -fopenmp";
  if (setting.is_shared) flags += " -fPIC";
  std::string inputs = shell_word(source);
  if (build == Gcov) inputs += " --coverage";
  if (build != Plain && build != Gcov) {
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

double peak_bytes_of(const Workspace& workspace, const std::string& command) {
  workspace.must("env time --format=%M --output=kibibytes " + command);
  return 1024 * std::stod(workspace.read("kibibytes"));
}

double touched_per_rep(const std::string& counts_json) {
  const nlohmann::json kernel = nlohmann::json::parse(counts_json).at("kernels").at(0);
  return kernel.at("by_rep").at("touched").get<double>() / kernel.at("reps").get<double>();
}

/// On a tenth of the reps, less the start-up that one rep shows, since it is so slow.
double cachegrind_ratio(const Workspace& workspace, const std::string& arguments) {
  const std::string elements = arguments.substr(0, arguments.find(' '));
  const long reps = std::stol(arguments.substr(elements.size())), few = std::max(2L, reps / 10);
  const auto times = [&](long count) {
    return side_by_side("./plain " + arguments,
                        "valgrind -q --tool=cachegrind --cache-sim=yes --log-file=log ./plain " + elements +
                            " " + std::to_string(count),
                        1, workspace.path());
  };
  return (times(few).ratio() - times(1).ratio()) / (few - 1) * reps;
}

Measurement measure(const fs::path& source, const Setting& setting, const Options& options) {
  const Workspace workspace;
  for (const Build build : builds) compile(workspace, source, build, setting);
  const std::string arguments = scaled_arguments(workspace, options.scale);
  const auto command = [&](Build build) { return std::string("./") + build_names[build] + " " + arguments; };
  const std::string plain_output = workspace.must(command(Plain));

  Measurement measurement{source.stem()};
  for (const Build build : builds) {
    if (const std::string output = workspace.must(command(build)); output != plain_output)
      throw std::runtime_error(command(build) + " printed\n" + output + "but the plain build printed\n" +
                               plain_output);
    const PairOfTimes times = side_by_side(command(Plain), command(build), options.runs, workspace.path());
    measurement.ratios[build] = times.ratio();
    measurement.plain_seconds = times.first;
  }
  // Valgrind does not know all of a recent processor's instructions.
  if (options.with_cachegrind && setting.flags.find("-march") == std::string::npos)
    measurement.cachegrind = cachegrind_ratio(workspace, arguments);
  const double plain_bytes = peak_bytes_of(workspace, command(Plain));
  measurement.extra_bytes = peak_bytes_of(workspace, command(Memory)) - plain_bytes;
  measurement.touched_bytes = touched_per_rep(workspace.read("counts.json"));
  return measurement;
}

double geometric_mean(const std::vector<Measurement>& measurements, Build build) {
  double logarithms = 0;
  for (const Measurement& measurement : measurements) logarithms += std::log(measurement.ratios[build]);
  return std::exp(logarithms / measurements.size());
}

void print_table(const std::vector<Measurement>& rows, const Setting& setting, const Options& options) {
  std::printf("`%s %s`%s, scale %g\n\n", setting.cxx.c_str(), setting.flags.c_str(),
              setting.is_shared ? " in a shared library" : "", options.scale);
  std::puts(
      "| program | plain, s | plain again | `ops` | `bytes` | `memory` | gcov | cachegrind | extra MiB | MiB "
      "touched |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
  for (const Measurement& row : rows) {
    std::printf("| %s | %.3f |", row.sample.c_str(), row.plain_seconds);
    for (const double ratio : row.ratios) std::printf(" %.2f |", ratio);
    std::printf(" %s | %.1f | %.1f |\n",
                row.cachegrind == 0 ? "" : std::to_string(std::lround(row.cachegrind)).c_str(),
                row.extra_bytes / mebibyte, row.touched_bytes / mebibyte);
  }
  std::printf("| geometric mean | |");
  for (const Build build : builds) std::printf(" %.2f |", geometric_mean(rows, build));
  std::puts(" | | |\n");
  std::fflush(stdout);
}

int run(int argc, char** argv) {
  const Samples kernels = samples_in({"samples", "tests/benchmark/kernels"}),
                shapes = samples_in({"tests/benchmark/shapes"});
  Samples samples = kernels;
  samples.insert(shapes.begin(), shapes.end());
  std::vector<std::string> pair;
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
  app.add_option("--pair", pair, "Only time two commands, such as two builds of an application")->expected(2);
  app.add_option("SAMPLE", options.samples, "Only these samples")->check(CLI::IsMember(samples));
  CLI11_PARSE(app, argc, argv);

  if (!pair.empty()) {
    const PairOfTimes times = side_by_side(pair[0], pair[1], options.runs, fs::current_path());
    std::printf("%.3f s and %.3f s: %.2f x\n", times.first, times.second, times.ratio());
    return 0;
  }
  if (app.count("--cxx") + app.count("--flags") + app.count("--shared") > 0) options.settings = {chosen};

  for (const Setting& setting : options.settings) {
    for (const Samples* group : {&kernels, &shapes}) {
      std::vector<Measurement> measurements;
      for (const auto& [name, source] : *group)
        if (options.samples.empty() || std::ranges::count(options.samples, name) != 0)
          measurements.push_back(measure(source, setting, options));
      if (!measurements.empty()) print_table(measurements, setting, options);
    }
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
