// A trace as pictures for the HTML page: each kernel's miss-ratio curve, and where in each array it was when.
#pragma once
#include <filesystem>
#include <string>

namespace opcount::trace {

/// A fragment with inline SVG, in the page's colours. Throws InputError.
std::string pictures_html(const std::filesystem::path& trace);

}  // namespace opcount::trace
