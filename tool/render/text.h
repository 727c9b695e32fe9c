// A document for a terminal of 110 columns.
#pragma once
#include <ostream>

#include "render/report.h"

namespace opcount {

void write_text(const document::Document& document, std::ostream& out);

inline void render_text(const Profile& profile, std::ostream& out) {
  write_text(compose_report(profile, {}), out);
}

}  // namespace opcount
