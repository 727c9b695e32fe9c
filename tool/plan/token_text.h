// Tokens -> text for a person to read.
#pragma once
#include <string>

#include "plan/source.h"

namespace opcount {

/// With macros expanded and the usual spacing. A long text is cut, and then ends in "...".
std::string token_text(const Source& source, TokenRange range, std::size_t longest = 400);

}  // namespace opcount
