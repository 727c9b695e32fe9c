// The error that a user can mend: bad usage or bad input.
#pragma once
#include <stdexcept>

namespace opcount {

/// Its message names the cause. The command line prints it and exits with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace opcount
