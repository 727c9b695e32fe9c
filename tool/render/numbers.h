// Counts as text. Whole numbers are exact at any size, and nothing else ever looks like one.
#pragma once
#include <string>

#include "profile/profile.h"

namespace opcount {

constexpr double giga = 1e9;

/// 0 if the divisor is.
double ratio(auto dividend, auto divisor) {
  return divisor == 0 ? 0 : static_cast<double>(dividend) / static_cast<double>(divisor);
}

/// The larger of its shares of the flops and of the bytes.
double share_of_work(const Work& part, const Work& whole);

/// Digits alone where the division is exact. Otherwise `decimals` places, or more where it takes more to tell
/// the result from a whole number, or to give one below 1 that many significant digits. Empty if the divisor
/// is zero.
std::string quotient(WideCount dividend, WideCount divisor, int decimals);

/// As `quotient`, for people to read: "1,234.33".
std::string grouped(WideCount dividend, WideCount divisor = 1);

/// "1 rep", "2,000 reps".
std::string counted(WideCount count, const std::string& noun);

/// "12.5%". Empty if the whole is zero.
std::string percent(WideCount part, WideCount whole);

/// As `percent`, but always with one decimal, for figures that need not be exact.
std::string rounded_percent(WideCount part, WideCount whole);

/// "0.0123", "1.50" or "1,234", for what was measured.
std::string three_digits(double value);

/// "+12.5%" or "-0.003%": a change never looks like none. `before` must not be zero.
std::string relative_change(long double before, long double after);

/// Its reps. A kernel without any has its counts shown whole, rather than not at all.
Count divisor_of(const KernelCounts& kernel);

}  // namespace opcount
