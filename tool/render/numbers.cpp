#include "render/numbers.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace opcount {
namespace {

std::string digits_of(WideCount number) {
  const char last = static_cast<char>('0' + number % 10);
  return (number < 10 ? "" : digits_of(number / 10)) + last;
}

/// ".25" for a fraction strictly between 0 and 1, rounded to no fewer than `decimals` places.
std::string decimals_of(long double fraction, int decimals) {
  fraction = std::min(fraction, std::nextafter(1.0L, 0.0L));
  for (;; ++decimals) {
    std::ostringstream out;
    out << std::fixed << std::setprecision(decimals) << fraction;
    const std::string text = out.str();
    const std::size_t last = text.find_last_not_of('0');
    if (text[last] != '.') return text.substr(1, last);
  }
}

}  // namespace

double share_of_work(const Work& part, const Work& whole) {
  return std::max(ratio(part.flops, whole.flops), ratio(part.bytes_accessed(), whole.bytes_accessed()));
}

std::string quotient(WideCount dividend, WideCount divisor, int decimals) {
  if (divisor == 0) return "";
  if (dividend % divisor == 0) return digits_of(dividend / divisor);
  const long double fraction = static_cast<long double>(dividend % divisor) / divisor;
  if (dividend < divisor) decimals += static_cast<int>(-std::log10(fraction));
  return digits_of(dividend / divisor) + decimals_of(fraction, decimals);
}

std::string grouped(WideCount dividend, WideCount divisor) {
  std::string text = quotient(dividend, divisor, dividend < divisor ? 3 : 2);
  for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string counted(WideCount count, const std::string& noun) {
  return grouped(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string percent(WideCount part, WideCount whole) {
  return whole == 0 ? "" : quotient(100 * part, whole, 1) + "%";
}

std::string rounded_percent(WideCount part, WideCount whole) {
  if (whole == 0) return "";
  const WideCount tenths = (1000 * part + whole / 2) / whole;
  return digits_of(tenths / 10) + "." + digits_of(tenths % 10) + "%";
}

std::string three_digits(double value) {
  if (value >= 100) return grouped(static_cast<WideCount>(std::round(value)));
  std::ostringstream out;
  out << std::fixed << std::setprecision(value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0)
      << value;
  return out.str();
}

std::string relative_change(long double before, long double after) {
  const long double change = 100 * (after - before) / before;
  std::ostringstream out;
  out << std::showpos << std::setprecision(1) << (std::abs(change) < 0.1L ? std::defaultfloat : std::fixed)
      << change << '%';
  return out.str();
}

Count divisor_of(const KernelCounts& kernel) { return std::max<Count>(kernel.reps, 1); }

}  // namespace opcount
