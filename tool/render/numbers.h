// Counts as text. Whole numbers are exact at any size, and nothing else ever looks like one.
#pragma once
#include <string>

#include "profile/profile.h"

namespace opcount {

/// Digits alone where the division is exact. Otherwise `decimals` places, or more where it takes more to tell
/// the result from a whole number, or to give one below 1 that many significant digits. Empty if the divisor
/// is zero.
std::string quotient(WideCount dividend, WideCount divisor, int decimals);

/// As `quotient`, for people to read: "1,234.33".
std::string grouped(WideCount dividend, WideCount divisor = 1);

}  // namespace opcount
