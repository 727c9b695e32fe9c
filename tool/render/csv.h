// The report as CSV: a header row, then a row a kernel, under the RAJA Performance Suite's column names.
#pragma once
#include <ostream>
#include <string>
#include <vector>

#include "render/badges.h"

namespace opcount {

/// A name as a cell, quoted if need be, which a spreadsheet will not take for a formula.
std::string text_cell(std::string_view raw);

/// A cell is empty where its figure is unknown: where the level did not measure it, or there are no reps.
void render_csv(const Profile& profile, std::ostream& out);

/// What a reader of the CSV must be told some other way, because the table has no place for it.
std::vector<std::string> csv_caveats(const Profile& profile);

/// The last columns of a table in which some kernel has a badge.
inline constexpr std::string_view badge_titles = ",Modelled,Uncounted";
std::string badge_cells(Badges badges);

}  // namespace opcount
