// Profile -> what the report says, for the text and Markdown formats alike.
#pragma once
#include "profile/profile.h"
#include "render/document.h"

namespace opcount {

struct ReportOptions {
  /// The most rows in a ranking, or 0 for all. Kernels, warnings and what was uncounted are never cut.
  std::size_t top = 10;
};

document::Document compose_report(const Profile& profile, const ReportOptions& options);

}  // namespace opcount
