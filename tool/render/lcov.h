// An lcov tracefile, for genhtml and coverage viewers. Each source file has one record:
//
//   SF:PATH
//   FN:LINE,NAME    FNDA:CALLS,NAME    FNF:FUNCTIONS    FNH:FUNCTIONS_CALLED
//   DA:LINE,HITS    LF:LINES           LH:LINES_HIT
//   end_of_record
#pragma once
#include <ostream>

#include "render/listing.h"

namespace opcount {

void write_lcov(const Profile& profile, const PathMap& moved, std::ostream& out);

}  // namespace opcount
