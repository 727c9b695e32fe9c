// Matchers for the outcome of a command. A failure shows all that the command printed.
#pragma once
#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace opcount::test {

inline void PrintTo(const Outcome& outcome, std::ostream* out) {
  *out << "status " << outcome.status << "\n" << outcome.out << outcome.err;
}

MATCHER_P(ExitsWith, status, "") { return arg.status == status; }

/// Bad input: status 2, and a message that holds `cause`.
MATCHER_P(IsRefusedWith, cause, "") { return arg.status == 2 && arg.err.find(cause) != std::string::npos; }

}  // namespace opcount::test
