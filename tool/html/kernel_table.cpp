#include "html/kernel_table.h"

#include <algorithm>
#include <cmath>

#include "html/charts.h"
#include "html/markup.h"
#include "llvm/ADT/StringExtras.h"
#include "render/numbers.h"

namespace opcount {
namespace {

std::string name_cell(const ListedKernel& kernel, bool has_rows_inside, bool is_nested) {
  // A long name wraps after its scope, or before its line number.
  const std::string name = llvm::join(llvm::split(html_text(kernel.counts->name), ':'), ":<wbr>");
  const std::string fold =
      has_rows_inside
          ? element("button", "",
                    {{"class", "fold"}, {"aria-expanded", "true"}, {"aria-label", "Kernels inside"}})
          : element("span", "", {{"class", "leaf"}});
  return element(
      "data",
      element("span", std::to_string(kernel.number), {{"class", "number"}}) + (is_nested ? fold : "") +
          element("span", element("button", name, {{"class", "name"}, {"title", kernel.counts->name}}) +
                              badges_of(kernel)),
      {{"class", "kernel"},
       {"value", kernel.counts->name},
       {"data-parent", std::to_string(kernel.parent)},
       {"style", "--depth:" + std::to_string(kernel.depth)}});
}

std::string share_cell(double share, const std::string& title) {
  if (share == 0) return "";
  return sorted_as(share, html_text(as_percent(share)),
                   {{"class", "share"},
                    {"title", title},
                    {"style", "--share:" + rounded(100 * std::min(share, 1.0)) + "%"}});
}

/// The columns after the name. One in which no kernel has anything is left out.
std::vector<std::pair<document::Column, std::string>> cells_of(const ListedKernel& kernel,
                                                               const Profile& profile) {
  const KernelCounts& counts = *kernel.counts;
  const Speed& speed = kernel.speed;
  const Demand &level = speed.slowest_level(), *const bound = speed.bound();
  const bool is_timed = profile.native_nanoseconds != 0;
  const std::string doubt = kernel.is_whole() ? "" : "?", bytes = "Of the bytes from " + level.name;
  const auto figure = [&](double value, const std::string& text, const std::string& title) {
    return value == 0 ? ""
                      : sorted_as(value, text + doubt,
                                  {{"class", kernel.is_whole() ? "" : "partial"}, {"title", title}});
  };
  const auto rate = [&](const Demand& demand, const std::string& title) {
    const double value = ratio(demand.amount / giga, speed.seconds);
    return figure(value, three_digits(value), title);
  };
  return {
      {{"time"}, is_timed ? share_cell(kernel.share, as_duration(speed.seconds)) : ""},
      {{"flops"},
       is_timed ? "" : share_cell(ratio(counts.flops, profile.totals.flops), grouped(counts.flops))},
      {{"bytes"},
       is_timed ? ""
                : share_cell(ratio(counts.bytes_accessed(), profile.totals.bytes_accessed()),
                             grouped(counts.bytes_accessed()))},
      {{"reps"}, is_timed && profile.level != Profile::Level::Time ? "" : grouped(counts.reps)},
      {{"GFLOP/s"}, rate(speed.flops, "Mostly " + speed.flops.name)},
      {{"GB/s"}, rate(level, bytes)},
      {{"flops/byte"}, figure(kernel.intensity(), three_digits(kernel.intensity()), bytes)},
      {text_column("bound by"),
       bound ? chip(kernel.is_whole() ? colour_of(bound->name) : "s0", bound->name + doubt) : ""},
      {{"of roof"},
       figure(kernel.share_of_roof(), grouped(std::lround(100 * kernel.share_of_roof())) + "%", "")},
  };
}

std::string explanation(const Profile& profile, const std::vector<ListedKernel>& kernels, bool is_nested) {
  const auto any = [&](auto&& has) { return std::ranges::any_of(kernels, has); };
  std::string text = "Shares are of the whole run, and include the kernels inside.";
  if (!is_nested && !profile.tree && kernels.size() > 1)
    text += " This file does not say which those are, so its rows may overlap.";
  if (profile.native_nanoseconds == 0)
    text += " It has no native time; <code>profile</code> measures that of a processor's kernels.";
  if (any([](const ListedKernel& kernel) { return kernel.speed.is_simulated; }))
    text += " GB/s and flops/byte are of the cache or memory whose bytes take longest.";
  if (any([](const ListedKernel& kernel) { return !kernel.speed.is_simulated && kernel.intensity() != 0; })) {
    text += profile.has_memory() ? " With no simulated caches, flops/byte is over the footprint by launch."
                                 : " With no footprints, flops/byte is over all bytes loaded and stored.";
  }
  if (any([](const ListedKernel& kernel) { return !kernel.is_whole(); }))
    text += " A figure with ? is of the counted part alone.";
  return note(text);
}

}  // namespace

std::string badges_of(const ListedKernel& kernel) {
  const KernelCounts& counts = *kernel.counts;
  std::string html;
  const auto add = [&](const char* text, const std::string& title) {
    html += " " + element("mark", text, {{"class", "plain"}, {"title", title}});
  };
  if (!counts.gpu_launches.empty()) add("GPU", "A __global__ function");
  if (counts.parents.size() > 1)
    add("shared", "Its figures are of all its reps, in " + llvm::join(counts.parents, ", "));
  return html + html_badges(Badges::of(counts));
}

std::string kernel_table(const Profile& profile, const std::vector<ListedKernel>& kernels) {
  const bool is_nested = std::ranges::any_of(kernels, &ListedKernel::parent);
  document::Table table{{text_column("kernel")}};
  std::vector<std::vector<std::pair<document::Column, std::string>>> cells;
  for (const ListedKernel& kernel : kernels) {
    const bool has_rows_inside =
        kernel.number < kernels.size() && kernels[kernel.number].parent == kernel.number;
    table.rows.push_back({name_cell(kernel, has_rows_inside, is_nested)});
    cells.push_back(cells_of(kernel, profile));
  }
  for (std::size_t column = 0; column < cells.front().size(); ++column) {
    if (std::ranges::all_of(cells, [&](const auto& row) { return row[column].second.empty(); })) continue;
    table.columns.push_back(cells.front()[column].first);
    for (std::size_t row = 0; row < cells.size(); ++row) table.rows[row].push_back(cells[row][column].second);
  }
  const char* const nesting =
      R"(<label><input id="nested" type="checkbox" autocomplete="off" checked> Sort kernels within their parents</label>)";
  return element("div",
                 html_table("Kernels", table) + (is_nested ? note(nesting) : "") +
                     explanation(profile, kernels, is_nested),
                 {{"id", "kernel-table"}});
}

}  // namespace opcount
