// Work that the source could do without.
#pragma once
#include <cstdint>
#include <string>

#include "plan/source.h"

namespace opcount {

struct Advice {
  unsigned token = none;  ///< In the expression that does the needless work.
  std::string kind, text;
  unsigned loop = none;                     ///< The first token of a loop before which it is needed once.
  std::uint64_t operations = 0, bytes = 0;  ///< Of each evaluation.
};

}  // namespace opcount
