// The callgrind format, version 1, for KCachegrind and callgrind_annotate. It has no calls, so its
// costs are exclusive.
//
//   events: NAME...
//   fl=(ID) PATH         fn=(ID) NAME         LINE COUNT...
//   totals: COUNT...
#pragma once
#include <ostream>

#include "render/listing.h"

namespace opcount {

void write_callgrind(const Profile& profile, const PathMap& moved, std::ostream& out);

}  // namespace opcount
