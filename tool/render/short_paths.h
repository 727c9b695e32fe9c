// Source paths without the folder that they all share.
#pragma once
#include <string>

#include "profile/profile.h"

namespace opcount {

class ShortPaths {
 public:
  explicit ShortPaths(const Profile& profile);

  /// Ends in a slash. Empty if the sources share no folder but the root.
  const std::string& folder() const { return folder_; }

  /// "file:line", or as much of that as is known.
  std::string operator()(const Place& place) const;

 private:
  std::string folder_;
};

}  // namespace opcount
