// What counting costs: each sample's time under gcov and at each level, as a ratio to its plain build.
// Peak memory comes from GNU time, because a child started from here would inherit this process's peak.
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

struct Options {
  std::string cxx = "g++";
  std::string flags = "-O3";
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
  double extra_bytes = 0;
  double touched_bytes = 0;

  double ratio(Build build) const { return seconds[build] / seconds[Plain]; }
};

std::map<std::string, fs::path> find_samples() {
  std::map<std::string, fs::path> samples;
  for (const fs::path& source : fs::directory_iterator(fs::path(OPCOUNT_SOURCE_DIR) / "samples")) {
    if (source.extension() == ".c" || source.extension() == ".cpp") samples[source.stem()] = source;
  }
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

void compile(const Workspace& workspace, const fs::path& source, Build build, const Options& options) {
  const std::string name = build_names[build];
  std::string inputs = shell_word(source);
  if (build == Gcov) inputs += " --coverage";
  if (build == Ops || build == Memory) {
    const fs::path folder = name + "-source";
    workspace.must("count-instrument --level=" + name + " " + inputs + " -o " + shell_word(folder) + " -- " +
                   options.flags);
    inputs = "$(count-instrument config --cflags) " + shell_word(folder / source.filename()) +
             " $(count-instrument config --libs)";
  }
  workspace.must(shell_word(compiler_for(source, options.cxx)) + " " + options.flags + " " + inputs + " -o " +
                 name);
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
                             plain_output +
                             "Results are only bit for bit with -ffp-contract=off and without fast-math.");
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

Measurement measure(const fs::path& source, const Options& options) {
  const Workspace workspace;
  for (const Build build : builds) compile(workspace, source, build, options);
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

void print_table(const std::vector<Measurement>& rows, const Options& options) {
  std::printf("`%s %s`, scale %g, best of %d runs\n\n", options.cxx.c_str(), options.flags.c_str(),
              options.scale, options.runs);
  std::puts("| sample | plain | gcov | `--level=ops` | `--level=memory` | extra memory | data touched |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|");
  for (const Measurement& row : rows) {
    std::printf("| %s | %.3f s | %.2f x | %.2f x | %.2f x | %.1f MiB | %.1f MiB |\n", row.sample.c_str(),
                row.seconds[Plain], row.ratio(Gcov), row.ratio(Ops), row.ratio(Memory),
                row.extra_bytes / mebibyte, row.touched_bytes / mebibyte);
  }
  std::printf("| geometric mean | | %.2f x | %.2f x | %.2f x | | |\n", geometric_mean(rows, Gcov),
              geometric_mean(rows, Ops), geometric_mean(rows, Memory));
}

int run(int argc, char** argv) {
  const std::map<std::string, fs::path> samples = find_samples();
  Options options;
  CLI::App app("Times the samples plain, under gcov and instrumented, and prints a Markdown table.");
  app.option_defaults()->always_capture_default();
  app.add_option("--cxx", options.cxx, "The C++ compiler; the C compiler follows from it");
  app.add_option("--flags", options.flags, "Compiler flags, as in --flags='-O2 -g'");
  app.add_option("--scale", options.scale, "Multiplies elements and divides reps")
      ->check(CLI::PositiveNumber);
  app.add_option("--runs", options.runs, "Timed runs of each build")->check(CLI::PositiveNumber);
  app.add_option("SAMPLE", options.samples, "Only these samples")->check(CLI::IsMember(samples));
  CLI11_PARSE(app, argc, argv);

  std::vector<Measurement> measurements;
  for (const auto& [name, source] : samples) {
    if (!options.samples.empty() && std::ranges::count(options.samples, name) == 0) continue;
    std::fprintf(stderr, "measuring %s\n", name.c_str());
    measurements.push_back(measure(source, options));
  }
  print_table(measurements, options);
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
