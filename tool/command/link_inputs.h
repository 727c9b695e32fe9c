// Which of the objects and archives on a link line hold code that was not instrumented.
#pragma once
#include <string>
#include <vector>

namespace opcount {

/// An archive is named once, with the first such member. The system's own libraries are left out.
std::vector<std::string> uninstrumented_among(const std::vector<std::string>& inputs);

}  // namespace opcount
