#include "render/badges.h"

#include "profile/selection.h"
#include "render/numbers.h"

namespace opcount {

Badges& Badges::operator|=(Badges other) {
  return *this = {is_modelled || other.is_modelled, is_partly_uncounted || other.is_partly_uncounted};
}

std::string Badges::text() const {
  if (is_partly_uncounted) return is_modelled ? " (modelled, partly uncounted)" : " (partly uncounted)";
  return is_modelled ? " (modelled)" : "";
}

SourceBadges::SourceBadges(const Profile& profile) {
  for (const Modelled& calls : profile.modelled) lines_[calls].is_modelled = true;
  for (const Uncounted& gap : profile.uncounted) lines_[gap].is_partly_uncounted = true;
  if (lines_.empty()) return;
  const FunctionsByLine owners(profile);
  for (const auto& [place, badges] : lines_) functions_[owners.at(place.file, place.line)] |= badges;
}

Badges SourceBadges::of_line(const Place& line) const {
  const auto found = lines_.find(line);
  return found == lines_.end() ? Badges{} : found->second;
}

Badges SourceBadges::of_function(const FunctionCounts& function) const {
  const auto found = functions_.find(&function);
  return found == functions_.end() ? Badges{} : found->second;
}

std::string described(const Modelled& calls) {
  return calls.name + ": " + counted(calls.calls, "call") + " with " + counted(calls.flops, "flop") + ", " +
         counted(calls.bytes_loaded, "byte") + " loaded and " + grouped(calls.bytes_stored) + " stored";
}

std::string described(const Uncounted& gap) {
  return gap.reason + (gap.hits == 0 ? "" : " (" + counted(gap.hits, "time") + ")");
}

}  // namespace opcount
