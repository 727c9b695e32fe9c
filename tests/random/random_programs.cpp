// random_programs FIRST COUNT [--print]: checks a run of seeds, or shows their programs.
#include <CLI/CLI.hpp>
#include <iostream>
#include <sstream>

#include "tests/random/check.h"

namespace opcount::test {
namespace {

std::string describe(const Figures& figures) {
  std::string text;
  for (const auto& [key, count] : figures) text += " " + key + "=" + std::to_string(count);
  return text;
}

// Predictions go at the ends of lines and of the file, so that the text compiles with the same line numbers.
void print_program(std::uint64_t seed) {
  const Settings settings = settings_for(seed);
  const auto [source, prediction] = generate_program(seed, settings.language);
  std::istringstream lines(source);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const auto figures = prediction.lines.find(++number);
    std::cout << line << (figures == prediction.lines.end() ? "" : "  // expect:" + describe(figures->second))
              << '\n';
  }
  for (const auto& [name, figures] : prediction.kernels) {
    std::cout << "// expect-kernel " << name << ":" << describe(figures) << '\n';
  }
  std::cout << "// expect-total:" << describe(prediction.totals) << '\n'
            << "// seed " << seed << ": " << settings.file_name() << ", " << settings.describe() << '\n';
}

int check_seeds(std::uint64_t first, std::uint64_t count) {
  std::uint64_t failed = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const std::vector<std::string> mismatches = check_seed(seed);
    for (const std::string& mismatch : mismatches) std::cout << mismatch << '\n' << std::flush;
    failed += !mismatches.empty();
  }
  std::cout << count - failed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace opcount::test

int main(int argc, char** argv) {
  CLI::App app("Checks count-instrument on random programs, against their predicted output and counts.");
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  bool print = false;
  app.add_option("FIRST", first, "The first seed")->required();
  app.add_option("COUNT", count, "How many seeds")->required()->check(CLI::PositiveNumber);
  app.add_flag("--print", print, "Print each program with its predicted counts, and check nothing");
  CLI11_PARSE(app, argc, argv);
  if (!print) return opcount::test::check_seeds(first, count);
  for (std::uint64_t seed = first; seed < first + count; ++seed) opcount::test::print_program(seed);
}
