// The runs to fit: their sizes, their counts, and whether they belong together.
#pragma once
#include <string_view>

#include "fit/notation.h"
#include "profile/profile.h"

namespace opcount::fit {

inline constexpr std::size_t most_sizes = 5, most_runs = 1000;

/// As written, in their order.
using Sizes = std::vector<std::pair<std::string, std::uint64_t>>;

/// From "N=8,M=2". These and the functions below throw InputError.
Sizes parse_sizes(std::string_view text);
std::uint64_t parse_value(std::string_view text);

struct Run {
  Sizes sizes;
  std::string label;  ///< For messages.
  Profile profile;
};

/// Keeps only what a fit needs of the file.
Run read_run(Sizes sizes, const std::string& path, const std::string& label);
/// From "N=8,M=2:counts.json".
Run read_run(std::string_view argument);

/// Runs of one program at distinct sizes.
struct Series {
  Names names;  ///< Of the sizes that vary.
  Sizes fixed;  ///< Those that do not.
  std::vector<Point> points;
  std::vector<const Profile*> profiles;  ///< One for each point.

  /// Refuses sizes that are missing or unknown, and another value of a fixed one.
  Point point_of(const Sizes& sizes) const;
};

/// Points into `runs`. With `edited`, their sources may differ.
Series series_of(const std::vector<Run>& runs, bool edited);

}  // namespace opcount::fit
