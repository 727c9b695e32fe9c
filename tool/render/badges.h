// Badges: the words "modelled" and "partly uncounted", which follow a name whose figures are not plain
// counts.
#pragma once
#include <map>
#include <string>

#include "profile/profile.h"

namespace opcount {

struct Badges {
  bool is_modelled = false, is_partly_uncounted = false;

  /// Of a kernel, or of a whole profile.
  static Badges of(const auto& subject) { return {!subject.modelled.empty(), !subject.uncounted.empty()}; }

  Badges& operator|=(Badges other);
  /// " (modelled, partly uncounted)", one of the two, or "".
  std::string text() const;
};

inline std::string name_with_badges(const KernelCounts& kernel) {
  return kernel.name + Badges::of(kernel).text();
}

/// Of the lines and functions that hold a modelled call or uncounted code themselves.
class SourceBadges {
 public:
  explicit SourceBadges(const Profile& profile);

  Badges of_line(const Place& line) const;
  Badges of_function(const FunctionCounts& function) const;

 private:
  std::map<Place, Badges> lines_;
  std::map<const FunctionCounts*, Badges> functions_;
};

/// "cblas_dgemm: 2 calls, 4,000 flops, ..."
std::string described(const Modelled& calls);
/// "inline assembly (3 times)"
std::string described(const Uncounted& gap);

}  // namespace opcount
