// Telling whether a source is still the one that was counted.
#pragma once
#include <string>
#include <string_view>

namespace opcount {

/// Sixteen hexadecimal digits. A byte order mark and the kind of line end make no difference.
std::string source_digest(std::string_view text);

}  // namespace opcount
