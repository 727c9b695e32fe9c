// Sizes, reps and kernels as people write them, in the runtime's variables and the tool's options.
#pragma once
#include <fnmatch.h>

#include <cctype>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace opcount::trace {

inline std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos ? ""
                                         : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

/// "4096", "32K", "32 KiB", "1mb" or "2G"; every multiple is a power of 1,024.
inline std::optional<std::uint64_t> parse_size(std::string_view text) {
  std::string plain;
  for (const unsigned char c : text)
    if (!std::isspace(c)) plain += static_cast<char>(std::tolower(c));
  std::uint64_t size = 0;
  const auto [rest, failure] = std::from_chars(plain.data(), plain.data() + plain.size(), size);
  if (failure != std::errc()) return std::nullopt;
  const std::string_view unit = rest;
  if (unit.empty() || unit == "b") return size;
  const std::size_t power = std::string_view("kmgt").find(unit.front());
  const std::string_view ending = unit.substr(1);
  if (power == std::string_view::npos || !(ending.empty() || ending == "b" || ending == "ib") ||
      __builtin_mul_overflow(size, std::uint64_t{1} << (10 * (power + 1)), &size))
    return std::nullopt;
  return size;
}

/// The largest multiple that is exact: "32K".
inline std::string size_as_text(std::uint64_t size) {
  std::string unit;
  for (const char* next = "KMGT"; *next && size != 0 && size % 1024 == 0; size /= 1024) unit = *next++;
  return std::to_string(size) + unit;
}

struct RepRange {
  std::uint64_t first = 1, last = ~std::uint64_t{0};

  bool contains(std::uint64_t rep) const { return first <= rep && rep <= last; }
};

inline constexpr const char* reps_notation = "a rep or a range counted from 1, such as 2, 2-5 or 2-";

inline std::optional<RepRange> parse_reps(std::string_view text) {
  const auto parse = [](std::string_view digits, std::uint64_t& rep) {
    const auto [rest, failure] = std::from_chars(digits.begin(), digits.end(), rep);
    return failure == std::errc() && rest == digits.end() && rep > 0;
  };
  const std::size_t dash = text.find('-');
  const std::string_view end = trimmed(dash == std::string_view::npos ? text : text.substr(dash + 1));
  RepRange reps;
  if (!parse(trimmed(text.substr(0, dash)), reps.first) || (!end.empty() && !parse(end, reps.last)) ||
      reps.last < reps.first)
    return std::nullopt;
  return reps;
}

/// A name such as `operator[]` matches itself, though it is no such glob.
inline bool matches_kernel(const std::string& glob, const std::string& name) {
  return glob == name || fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

}  // namespace opcount::trace
