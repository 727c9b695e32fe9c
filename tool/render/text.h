// A document for a terminal of 110 columns.
#pragma once
#include <ostream>

#include "render/document.h"

namespace opcount {

void write_text(const document::Document& document, std::ostream& out);

}  // namespace opcount
