#include "fit/runs.h"

#include <cmath>
#include <filesystem>

#include "compare/formula.h"
#include "fit/evidence.h"
#include "llvm/ADT/StringExtras.h"
#include "profile/combine.h"
#include "profile/read.h"
#include "render/numbers.h"
#include "render/suite_columns.h"
#include "support/error.h"
#include "support/printable.h"

namespace opcount::fit {
namespace {

using llvm::StringRef;

[[noreturn]] void refuse(const std::string& message) { throw InputError(printable(message)); }

std::optional<std::uint64_t> value_in(const Sizes& sizes, const std::string& name) {
  const auto found = std::ranges::find(sizes, name, &Sizes::value_type::first);
  return found == sizes.end() ? std::nullopt : std::optional(found->second);
}

/// Folders may differ from run to run.
std::string file_name(const std::string& path) { return std::filesystem::path(path).filename(); }

/// The digests of a run's sources, by their names.
std::map<std::string, std::set<std::string>> sources_of(const Profile& profile) {
  std::map<std::string, std::set<std::string>> sources;
  for (const FileCounts& file : profile.files) sources[file_name(file.path)].insert(file.digest.value_or(""));
  return sources;
}

void require_one_program(const Run& one, const Run& other, bool edited) {
  const std::string different = one.label + " and " + other.label + " are runs of different programs: ";
  const std::string remedy = ". If the sources differ only in their sizes, add --edited";
  bool shares_kernel = false;
  for (const KernelCounts& kernel : one.profile.kernels) {
    const KernelCounts* same = kernel_named(other.profile, kernel.name);
    shares_kernel |= same != nullptr;
    if (same && !edited && file_name(same->file) != file_name(kernel.file))
      refuse(different + "the kernel " + kernel.name + " is in " + file_name(kernel.file) + " and in " +
             file_name(same->file) + remedy);
  }
  if (!shares_kernel) refuse(different + "they have no kernel in common");
  if (edited) return;
  const auto sources = sources_of(one.profile);
  bool shares_source = sources.empty();
  for (const auto& [name, digests] : sources_of(other.profile)) {
    const auto same = sources.find(name);
    if (same == sources.end()) continue;
    shares_source = true;
    // Files of one name may lie in several folders, and a run need not reach them all.
    if (std::ranges::find_first_of(digests, same->second) == digests.end() && !digests.contains("") &&
        !same->second.contains(""))
      refuse(different + name + " changed between them" + remedy);
  }
  if (!shares_source) refuse(different + "they have no source in common" + remedy);
}

void require_same_counts(const Run& one, const Run& other, const std::string& sizes) {
  const std::string both =
      one.label + " and " + other.label + " are both for " + sizes + ", but have different counts: ";
  const std::string remedy = ". Is a size missing, or does the count depend on the data?";
  if (one.profile.kernels.size() != other.profile.kernels.size()) refuse(both + "other kernels ran" + remedy);
  for (const KernelCounts& kernel : one.profile.kernels) {
    const KernelCounts* same = kernel_named(other.profile, kernel.name);
    if (!same) refuse(both + "only the first ran " + kernel.name + remedy);
    std::vector<SuiteColumn> columns = standing_columns();
    llvm::append_range(columns, extra_columns());
    for (const SuiteColumn& column : columns) {
      if (column.is_footprint && !(one.profile.has_memory() && other.profile.has_memory())) continue;
      if (column.total(kernel) * divisor_of(*same) != column.total(*same) * divisor_of(kernel))
        refuse(both + kernel.name + "'s " + column.name + "/rep is " +
               grouped(column.total(kernel), divisor_of(kernel)) + " and " +
               grouped(column.total(*same), divisor_of(*same)) + remedy);
    }
  }
}

void require_enough(const Series& series) {
  const std::size_t needed = std::max<std::size_t>(series.names.size(), 1) + 2;
  if (series.points.size() < needed)
    refuse("too few runs: there " + std::string(series.points.size() == 1 ? "is " : "are ") +
           counted(series.points.size(), "run") + " of distinct sizes, and a formula needs at least " +
           std::to_string(needed) + ", since the largest is kept back to test it");
  if (series.names.size() > most_sizes)
    refuse(std::to_string(series.names.size()) + " sizes vary, and a formula can have at most " +
           std::to_string(most_sizes));
  if (!Evidence(series.points).sizes_vary_freely())
    refuse("the sizes " + llvm::join(series.names, ", ") +
           " change together, so no formula can tell them apart. " +
           "Add runs in which one changes alone, or name only one");
}

}  // namespace

std::uint64_t parse_value(std::string_view text) {
  constexpr Real largest = 1e15L;
  Real value = 0;
  try {
    value = evaluate(text, {});
  } catch (const InputError&) {
    refuse("\"" + std::string(text) + "\" is no number");
  }
  if (value < 1 || value > largest || value != std::floor(value))
    refuse("a size is a whole number from 1 to 10^15, not " + std::string(text));
  return static_cast<std::uint64_t>(value);
}

Sizes parse_sizes(std::string_view text) {
  Sizes sizes;
  for (const StringRef part : llvm::split(text, ',')) {
    const std::string name = part.split('=').first.trim().str();
    if (!is_name(name) || part.split('=').second.trim().empty())
      refuse("\"" + part.str() + "\" is no size; write NAME=VALUE, as in N=8,M=2");
    if (value_in(sizes, name)) refuse(std::string(text) + " gives " + name + " twice");
    sizes.emplace_back(name, parse_value(part.split('=').second));
  }
  return sizes;
}

Run read_run(Sizes sizes, const std::string& path, const std::string& label) {
  Profile all = read_profile(path);
  require_counts(all, label);
  if (!all.complete) refuse(label + " is incomplete: a signal ended the run");
  Run run{std::move(sizes), label, {}};
  run.profile.level = all.level;
  run.profile.warnings = std::move(all.warnings);
  for (const FileCounts& file : all.files) run.profile.files.push_back({file.path, file.digest, {}, {}});
  run.profile.kernels = std::move(all.kernels);
  for (KernelCounts& kernel : run.profile.kernels) kernel.lines = {}, kernel.arrays = {};
  if (run.profile.kernels.empty()) {
    run.profile.kernels.push_back(whole_run_as_kernel(all));
    run.profile.warnings.emplace_back(
        "no kernel ran, so the formulas are for the whole run, which has no footprint");
  }
  return run;
}

Run read_run(std::string_view argument) {
  const auto [sizes, path] = StringRef(argument).split(':');
  if (!sizes.contains('='))
    refuse(std::string(argument) + " has no size; write it as N=8:" + std::string(argument));
  if (path.empty())
    refuse(std::string(argument) + " names no file; write it as " + sizes.str() + ":counts.json");
  return read_run(parse_sizes(sizes), path.str(), path.str());
}

Point Series::point_of(const Sizes& sizes) const {
  for (const auto& [name, value] : sizes) {
    const std::optional<std::uint64_t> always = value_in(fixed, name);
    if (!always && !llvm::is_contained(names, name)) refuse("the runs have no size " + name);
    if (always && always != value)
      refuse(name + " is " + std::to_string(*always) + " in every run, so nothing is known of other values");
  }
  Point point;
  for (const std::string& name : names) {
    if (!value_in(sizes, name)) refuse("the size " + name + " is missing");
    point.push_back(*value_in(sizes, name));
  }
  return point;
}

Series series_of(const std::vector<Run>& runs, bool edited) {
  for (const Run& run : runs) {
    for (const auto& [with, without] : {std::pair(&runs.front(), &run), std::pair(&run, &runs.front())})
      for (const auto& [name, value] : with->sizes)
        if (!value_in(without->sizes, name))
          refuse("the size " + name + " is missing for " + without->label + ", though " + with->label +
                 " has it");
    require_one_program(runs.front(), run, edited);
  }
  Series series;
  for (const auto& [name, value] : runs.front().sizes) {
    if (std::ranges::all_of(runs, [&](const Run& run) { return value_in(run.sizes, name) == value; }))
      series.fixed.emplace_back(name, value);
    else
      series.names.push_back(name);
  }
  std::map<Point, const Run*> by_point;
  for (const Run& run : runs) {
    const auto [first, is_new] = by_point.try_emplace(series.point_of(run.sizes), &run);
    if (is_new) continue;
    const auto names = llvm::make_first_range(run.sizes);
    const auto values = llvm::make_second_range(run.sizes);
    require_same_counts(*first->second, run,
                        spelt({values.begin(), values.end()}, {names.begin(), names.end()}));
  }
  for (const auto& [point, run] : by_point) {
    series.points.push_back(point);
    series.profiles.push_back(&run->profile);
  }
  require_enough(series);
  return series;
}

}  // namespace opcount::fit
