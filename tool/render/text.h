// The report for a terminal of 110 columns.
#pragma once
#include <ostream>

#include "render/report.h"

namespace opcount {

void render_text(const Profile& profile, std::ostream& out, const ReportOptions& options = {});

}  // namespace opcount
