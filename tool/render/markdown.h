// A document as GitHub-flavoured Markdown. Nothing is shortened to fit a width.
#pragma once
#include <ostream>

#include "render/document.h"

namespace opcount {

void write_markdown(const document::Document& document, std::ostream& out);

}  // namespace opcount
