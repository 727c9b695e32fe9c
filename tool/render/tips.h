// A profile's advice, with each gain put into words.
#pragma once
#include <string>
#include <vector>

#include "profile/profile.h"

namespace opcount {

struct Tip {
  const Saving* saving;  ///< In the profile.
  std::string gain;  ///< A sentence: "Saves 1,000 loads and 8,000 bytes (25% of its bytes) a rep of triad."
};

/// The largest gain first.
std::vector<Tip> tips_of(const Profile& profile);

}  // namespace opcount
