// Users' names and paths, made safe to show.
#pragma once
#include <string>
#include <string_view>

namespace opcount {

/// `text` with each control character, invisible character and byte that is not UTF-8 spelt out, as in
/// `\x1b`, so that it cannot steer a terminal or break a row.
std::string printable(std::string_view text);

}  // namespace opcount
