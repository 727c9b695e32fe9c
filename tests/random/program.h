// Seed -> a random program, with the output and counts that the counting rules predict for it.
//
// Each construct is generated together with a closure that evaluates it (expression.h, statement.h) on a
// Machine (machine.h). Code whose evaluation is undefined is drawn again. Nothing is shared with the tool.
#pragma once
#include "tests/random/prediction.h"

namespace opcount::test {

enum class Language { C, Cxx };

struct Program {
  std::string source;
  Prediction prediction;
};

Program generate_program(std::uint64_t seed, Language language);

}  // namespace opcount::test
