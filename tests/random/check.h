// Runs one random program, plain and instrumented, and holds both against the prediction.
#pragma once
#include <vector>

#include "tests/random/program.h"

namespace opcount::test {

struct Settings {
  Language language;
  std::string compiler;
  std::string optimisation;
  std::string level;
  std::string wrap;
  bool sweeps = true;

  std::string file_name() const { return language == Language::C ? "program.c" : "program.cpp"; }
  std::string describe() const;
};

/// Seeds 1 to 8 cover every value of each setting.
Settings settings_for(std::uint64_t seed);

/// One message for each difference, naming the seed and its settings. A failed command is one too.
std::vector<std::string> check_seed(std::uint64_t seed);

}  // namespace opcount::test
