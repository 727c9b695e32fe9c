// A listing as text: a column for hits, one for each type's operations, two for bytes, and then the source.
#pragma once
#include <optional>
#include <ostream>

#include "render/listing.h"

namespace opcount {

struct AnnotateOptions {
  std::optional<unsigned> context;  ///< How many lines to show around those that ran; by default all.
  bool each_operation = false;      ///< Spells out every operation below its line.
};

/// The files that `names` mean, by path or by the end of a path; all files if there is no name. Throws
/// InputError for a name that means none.
std::vector<const FileCounts*> files_named(const Profile& profile, const std::vector<std::string>& names,
                                           const PathMap& moved);

void write_annotated(const std::string& path, const Listing& listing, const AnnotateOptions& options,
                     std::ostream& out);

}  // namespace opcount
