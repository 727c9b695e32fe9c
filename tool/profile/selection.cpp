#include "profile/selection.h"

#include <algorithm>
#include <tuple>

#include "plan/options.h"
#include "support/error.h"
#include "support/printable.h"

namespace opcount {
namespace {

struct Globs {
  std::string option;
  const std::vector<std::string>& patterns;
  bool (*matches)(const std::string& pattern, const std::string& name) = matches_glob;

  bool keeps(const std::string& name) const {
    return patterns.empty() || std::ranges::any_of(patterns, [&](auto& each) { return matches(each, name); });
  }

  template <class Entry>
  void require_matches(const std::vector<Entry>& entries, std::string Entry::* name) const {
    for (const std::string& pattern : patterns) {
      if (std::ranges::none_of(entries, [&](const Entry& each) { return matches(pattern, each.*name); }))
        throw InputError(option + "=" + printable(pattern) + " matches nothing that ran");
    }
  }
};

/// A path may be given from any of its folders on.
bool matches_path(const std::string& pattern, const std::string& path) {
  return matches_glob(pattern, path) || matches_glob("*/" + pattern, path);
}

}  // namespace

WideCount measure(Measure by, const Counts& counts, Count hits) {
  switch (by) {
    case Measure::Operations: return counts.operations();
    case Measure::Flops: return counts.flops;
    case Measure::Bytes: return counts.bytes_accessed();
    case Measure::Hits: break;
  }
  return hits;
}

void sort_kernels(Profile& profile, Measure by) {
  std::ranges::sort(profile.kernels, {}, [&](const KernelCounts& kernel) {
    return std::pair(~measure(by, kernel, kernel.reps), std::string_view(kernel.name));
  });
}

void narrow(Profile& profile, const Selection& selection) {
  if (selection.is_empty()) return;
  const Globs kernels{"--kernel", selection.kernels}, functions{"--function", selection.functions},
      files{"--file", selection.files, matches_path};
  kernels.require_matches(profile.kernels, &KernelCounts::name);
  functions.require_matches(profile.functions, &FunctionCounts::name);
  files.require_matches(profile.files, &FileCounts::path);

  const FunctionsByLine owners(profile);
  const auto is_in_function = [&](const std::string& file, unsigned line) {
    const FunctionCounts* owner = owners.at(file, line);
    return selection.functions.empty() || (owner && functions.keeps(owner->name));
  };
  const auto is_elsewhere = [&](const Place& place) {
    return !files.keeps(place.file) || !is_in_function(place.file, place.line);
  };
  std::erase_if(profile.files, [&](const FileCounts& file) { return !files.keeps(file.path); });
  for (FileCounts& file : profile.files)
    std::erase_if(file.lines, [&](const LineCounts& line) { return !is_in_function(file.path, line.line); });
  std::erase_if(profile.advice,
                [&](const Saving& each) { return is_elsewhere(each) || !kernels.keeps(each.kernel); });
  std::erase_if(profile.allocations.places, is_elsewhere);
  std::erase_if(profile.kernels, [&](const KernelCounts& each) { return !kernels.keeps(each.name); });
  std::erase_if(profile.functions, [&](const FunctionCounts& each) {
    return !files.keeps(each.file) || !functions.keeps(each.name);
  });
}

FunctionsByLine::FunctionsByLine(const Profile& profile) {
  for (const FunctionCounts& function : profile.functions) entries_.push_back({&function, -1});
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    const FunctionCounts& function = *entry.function;
    return std::tuple(std::string_view(function.file), function.line, ~function.last_line.value_or(0),
                      &function);
  });
  for (std::ptrdiff_t i = 0; i < std::ssize(entries_); ++i)
    entries_[i].outer = holder(i - 1, entries_[i].function->file, entries_[i].function->line);
}

std::ptrdiff_t FunctionsByLine::holder(std::ptrdiff_t from, std::string_view file, unsigned line) const {
  for (; from >= 0 && entries_[from].function->file == file; from = entries_[from].outer) {
    if (line <= entries_[from].function->last_line.value_or(line)) return from;
  }
  return -1;
}

const FunctionCounts* FunctionsByLine::at(std::string_view file, unsigned line) const {
  const auto after = std::ranges::upper_bound(entries_, std::pair(file, line), {}, [](const Entry& entry) {
    return std::pair(std::string_view(entry.function->file), entry.function->line);
  });
  const std::ptrdiff_t found = holder(after - entries_.begin() - 1, file, line);
  return found < 0 ? nullptr : entries_[found].function;
}

}  // namespace opcount
