// A fault in one value of a profile, which learns the value's path as the stack unwinds.
#pragma once
#include <string>
#include <string_view>

#include "support/printable.h"

namespace opcount {

struct ValueError {
  std::string fault;      ///< Completes a sentence whose subject is the value.
  std::string path = "";  ///< As jq spells it: `.kernels[0].reps`.

  std::string message() const { return printable(path + " " + fault); }
};

/// Runs `work`, which handles the value under `key`.
void under_key(std::string_view key, const auto& work) {
  try {
    work();
  } catch (ValueError& error) {
    error.path.insert(0, "." + std::string(key));
    throw;
  }
}

}  // namespace opcount
