#include "trace/selection.h"

#include <algorithm>
#include <cstdlib>

namespace opcount::trace {
namespace {

bool parse_kernels(std::string_view text, Selection& selection) {
  while (!text.empty()) {
    const std::string_view glob = text.substr(0, text.find_first_of(",;"));
    if (!trimmed(glob).empty()) selection.kernels.emplace_back(trimmed(glob));
    text.remove_prefix(std::min(text.size(), glob.size() + 1));
  }
  return !selection.kernels.empty();
}

bool parse_range(std::string_view text, Selection& selection) {
  const std::optional<RepRange> reps = parse_reps(text);
  if (reps) selection.reps = *reps;
  return reps.has_value();
}

bool parse_limit(std::string_view text, Selection& selection) {
  const std::uint64_t size = parse_size(text).value_or(0);
  if (size != 0) selection.file_bytes = size;
  return size != 0;
}

struct Variable {
  const char* name;
  bool (*parse)(std::string_view, Selection&);
  const char* expected;
  bool leaves_reps_out;
};

constexpr Variable variables[] = {
    {"OPCOUNT_TRACE_KERNELS", parse_kernels, "a list of kernels, such as triad,ns::*", true},
    {"OPCOUNT_TRACE_REPS", parse_range, reps_notation, true},
    {"OPCOUNT_TRACE_SIZE", parse_limit, "a size, such as 200M", false},
};

}  // namespace

bool Selection::selects(const std::string& kernel) const {
  return kernels.empty() ||
         std::ranges::any_of(kernels, [&](const std::string& glob) { return matches_kernel(glob, kernel); });
}

Selection selection_from_environment(std::set<std::string>& warnings) {
  Selection selection;
  for (const Variable& variable : variables) {
    const char* raw = std::getenv(variable.name);
    const std::string value(trimmed(raw ? raw : ""));
    if (value.empty()) continue;
    const std::string setting = variable.name + ("=" + value);
    if (!variable.parse(value, selection))
      warnings.insert(setting + " is ignored: it must be " + variable.expected);
    else if (variable.leaves_reps_out)
      selection.settings.push_back(setting);
  }
  return selection;
}

}  // namespace opcount::trace
