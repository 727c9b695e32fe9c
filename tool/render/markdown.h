// The report as GitHub-flavoured Markdown. Nothing is shortened to fit a width.
#pragma once
#include <ostream>

#include "render/report.h"

namespace opcount {

void render_markdown(const Profile& profile, std::ostream& out, const ReportOptions& options = {});

}  // namespace opcount
