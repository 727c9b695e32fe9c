#include "html/kernel_details.h"

#include <algorithm>

#include "html/charts.h"
#include "html/kernel_table.h"
#include "html/lists.h"
#include "render/numbers.h"

namespace opcount {
namespace {

using document::Table;

std::string figures(const ListedKernel& listed) {
  const KernelCounts& kernel = *listed.counts;
  const Count reps = divisor_of(kernel);
  std::string rows;
  const auto add_text = [&](const char* name, const std::string& text) {
    rows += element("tr", element("th", name, {{"scope", "row"}}) + element("td", html_text(text)));
  };
  const auto add = [&](const char* name, WideCount total) {
    if (total != 0) add_text(name, grouped(total, reps));
  };
  const auto add_time = [&](const char* name, double seconds) {
    if (seconds != 0) add_text(name, as_duration(seconds / static_cast<double>(reps)));
  };
  add_time("native time", listed.speed.seconds);
  add("launches", kernel.launches);
  add("iterations", kernel.iterations);
  add("flops", kernel.flops);
  add("bytes loaded", kernel.bytes_loaded);
  add("bytes stored", kernel.bytes_stored);
  add("barriers", kernel.barriers);
  add("accesses that stride past a line", kernel.strided_accesses);
  add("footprint by launch, in bytes moved", kernel.by_launch.moved());
  add("bytes touched", kernel.by_rep.touched);
  add("cache lines touched", kernel.by_rep.cache_lines);
  if (kernel.by_rep.cache_lines != 0)
    add_text("share of their bytes used",
             percent(kernel.by_rep.touched, WideCount{kernel.by_rep.cache_lines} * cache_line_bytes));
  add_time("time with counters", ratio(kernel.nanoseconds, giga));
  return card(kernel.reps == 0   ? "Its counts, with no rep to divide by"
              : kernel.reps == 1 ? "Its only rep"
                                 : "The mean of its " + counted(kernel.reps, "rep"),
              rows.empty() ? "" : element("table", rows));
}

std::string sizes(const KernelCounts& kernel) {
  if (kernel.sizes.size() < 2) return "";
  Table table{{{"reps"}, {"iterations"}, {"flops"}, {"bytes"}}};
  WideCount listed = 0;
  for (const RepSize& size : kernel.sizes) {
    table.rows.push_back(
        {grouped(size.reps), grouped(size.iterations), grouped(size.flops), grouped(size.bytes_accessed())});
    listed += size.reps;
  }
  return card("Reps by size",
              html_table("Reps by size", table) +
                  (listed < kernel.reps ? note("and " + counted(kernel.reps - listed, "other rep")) : ""));
}

std::string extent(unsigned x, unsigned y, unsigned z) {
  return grouped(x) + (y == 1 && z == 1 ? "" : "&times;" + grouped(y)) +
         (z == 1 ? "" : "&times;" + grouped(z));
}

std::string gpu_launches(const KernelCounts& kernel) {
  Table table{{{"launches"}, {"grid"}, {"block"}, {"dynamic shared bytes"}}};
  for (const GpuLaunches& each : kernel.gpu_launches)
    table.rows.push_back({grouped(each.count), extent(each.grid_x, each.grid_y, each.grid_z),
                          extent(each.block_x, each.block_y, each.block_z), grouped(each.dynamic_shared)});
  return card("GPU launches", html_table("GPU launches", table));
}

std::string details_of(const Profile& profile, const ListedKernel& listed,
                       const std::vector<Finding>& findings, const SourceLinks& link) {
  const KernelCounts& kernel = *listed.counts;
  const Count reps = divisor_of(kernel);
  const std::string title = std::to_string(listed.number) + " " + html_text(kernel.name) + " " +
                            element("small", (kernel.file.empty() ? "" : link(kernel)) + badges_of(listed));
  return element("h3", title) + html_list(kernel.notes) +
         cards(card("Advice", advice_list(findings, kernel, link)) + figures(listed) +
               demand_chart(listed.speed, reps) + gpu_launches(kernel) + sizes(kernel) +
               card("Uncounted", uncounted_table(kernel.uncounted, link)) +
               card("Modelled by formulas, all reps together", modelled_table(kernel.modelled, link)) +
               array_chart(kernel, link) + operation_chart(kernel.ops, reps) + thread_chart(kernel) +
               share_chart(profile, &kernel));
}

}  // namespace

std::string kernel_details(const Profile& profile, const std::vector<ListedKernel>& kernels,
                           const std::vector<Finding>& findings, const SourceLinks& link) {
  const auto first = std::ranges::max_element(
      kernels, {}, [](const ListedKernel& kernel) { return std::pair(!kernel.is_outer, kernel.share); });
  std::string html;
  for (const ListedKernel& kernel : kernels) {
    Attributes attributes{{"id", "kernel-" + std::to_string(kernel.number)}};
    if (&kernel != &*first) attributes.emplace_back("hidden", "");
    html += element("article", details_of(profile, kernel, findings, link), attributes) + "\n";
  }
  return html.empty() ? "" : html + note("Pick another kernel in the table or a chart. Bars are per rep.");
}

}  // namespace opcount
