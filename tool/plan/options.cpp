#include "plan/options.h"

#include <fnmatch.h>

#include <algorithm>

namespace opcount {

bool matches_glob(const std::string& glob, const std::string& text) {
  return glob == text || fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

bool Options::instruments(const std::vector<std::string>& paths, bool is_system) const {
  // A relative pattern, such as `third_party/*`, may start at any folder.
  const auto matches = [&](const std::string& glob) {
    return std::ranges::any_of(paths, [&](const std::string& path) {
      return matches_glob(glob, path) || matches_glob("*/" + glob, path);
    });
  };
  if (matches("opcount/cuda/*")) return false;
  return (!is_system || std::ranges::any_of(includes, matches)) && std::ranges::none_of(excludes, matches);
}

}  // namespace opcount
