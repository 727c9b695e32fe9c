#include "html/charts.h"

#include <algorithm>

#include "llvm/Support/FormatVariadic.h"
#include "profile/fields.h"
#include "render/numbers.h"
#include "render/spread.h"

namespace opcount {
namespace {

struct Bar {
  std::string label_html;
  std::vector<WideCount> parts;  ///< One for each series.

  WideCount length() const {
    WideCount sum = 0;
    for (const WideCount part : parts) sum += part;
    return sum;
  }
};

/// The longest bars, in their given order if all of them fit.
std::string chart(const std::string& title, const std::vector<std::string>& series, std::vector<Bar> bars,
                  Count divisor, const std::string& note = "") {
  constexpr std::size_t most_bars = 32;
  if (bars.empty()) return "";
  const std::size_t left_out = bars.size() - std::min(bars.size(), most_bars);
  if (left_out != 0) {
    std::ranges::sort(
        bars, {}, [](const Bar& bar) { return std::pair(~bar.length(), std::string_view(bar.label_html)); });
    bars.resize(most_bars);
  }
  const auto longest =
      static_cast<double>(std::max<WideCount>(std::ranges::max_element(bars, {}, &Bar::length)->length(), 1));
  const auto colour = [](std::size_t i) { return "s" + std::to_string(i + 1); };
  std::string rows, legend;
  for (const Bar& bar : bars) {
    std::string spans;
    for (std::size_t i = 0; i < series.size(); ++i) {
      if (bar.parts[i] == 0) continue;
      spans += element(
          "span", "",
          {{"class", colour(i)},
           {"title", grouped(bar.parts[i], divisor) + " " + series[i]},
           {"style", llvm::formatv("width:{0:f1}%", 100 * static_cast<double>(bar.parts[i]) / longest)}});
    }
    rows += element("tr", element("th", bar.label_html, {{"scope", "row"}}) +
                              element("td", spans, {{"class", "bar"}}) +
                              element("td", grouped(bar.length(), divisor)));
  }
  for (std::size_t i = 0; i < series.size() && series.size() > 1; ++i) {
    if (std::ranges::any_of(bars, [&](const Bar& bar) { return bar.parts[i] != 0; }))
      legend += element("span", "", {{"class", "key " + colour(i)}}) + series[i] + " ";
  }
  legend += note + (left_out == 0 ? "" : " And " + grouped(left_out) + " smaller.");
  return element("figure", element("figcaption", html_text(title)) +
                               element("table", rows, {{"class", "bars"}}) +
                               element("p", legend, {{"class", "note"}}));
}

/// By flops, or by bytes where there are none.
std::string balance(const std::string& over, const std::vector<std::pair<std::string, Work>>& parts,
                    Count divisor) {
  if (parts.size() < 2) return "";
  const bool has_flops = std::ranges::any_of(parts, [](const auto& part) { return part.second.flops != 0; });
  std::vector<Bar> bars;
  WideCount sum = 0, most = 0;
  for (const auto& [name, work] : parts) {
    const WideCount amount = has_flops ? work.flops : work.bytes_accessed();
    bars.push_back({html_text(name), {amount}});
    sum += amount;
    most = std::max(most, amount);
  }
  if (sum == 0) return "";
  return chart((has_flops ? "Flops by " : "Bytes by ") + over, {has_flops ? "flops" : "bytes"},
               std::move(bars), divisor,
               most * parts.size() == sum
                   ? "All do the same."
                   : "The busiest does " + percent(most * parts.size() - sum, sum) + " more than the mean.");
}

}  // namespace

std::string operation_chart(const OpCounts& ops, Count reps) {
  const std::vector<std::string> series{"floating point", "loads and stores", "integer", "pointer"};
  OpCounts sorted = ops;
  std::ranges::sort(sorted, {},
                    [](const OpCount& entry) { return std::tuple(~entry.count, entry.type, entry.op); });
  std::vector<Bar> bars;
  for (const auto& [type, op, count] : sorted) {
    const bool is_access = op == "load" || op == "store" || op == "atomic";
    Bar& bar = bars.emplace_back(Bar{html_text(type + " " + op), std::vector<WideCount>(series.size())});
    bar.parts[is_access ? 1 : type.starts_with("int") ? 2 : type == "ptr" ? 3 : 0] = count;
  }
  return chart("Operation mix", series, std::move(bars), reps);
}

std::string array_chart(const KernelCounts& kernel, const SourceLinks& link) {
  std::vector<Bar> bars;
  for (const ArrayFootprint& array : kernel.arrays) {
    const std::string name = array.name.empty() ? std::string(spelling(array.kind)) : array.name;
    bars.push_back({html_text(name) + (array.file.empty() ? "" : " " + link(array)),
                    {array.by_rep.read, array.by_rep.written, array.by_rep.atomic}});
  }
  return chart("Bytes by array", {"read", "written", "atomic"}, std::move(bars), divisor_of(kernel));
}

std::string thread_chart(const KernelCounts& kernel) {
  std::vector<std::pair<std::string, Work>> parts;
  parts.reserve(kernel.threads.size());
  for (const ThreadWork& work : kernel.threads)
    parts.emplace_back("thread " + std::to_string(work.thread), static_cast<const Work&>(work));
  return balance("thread", parts, divisor_of(kernel));
}

std::string share_chart(const Profile& profile, const KernelCounts* kernel) {
  std::vector<std::pair<std::string, Work>> parts;
  for (const Share& share : profile.shares) {
    Work work = kernel ? Work{} : static_cast<const Work&>(share);
    for (const KernelShare& part : share.kernels)
      if (kernel && part.name == kernel->name) work = static_cast<const Work&>(part);
    parts.emplace_back(label_of(share), work);
  }
  const bool is_ranked = !profile.shares.empty() && profile.shares.front().rank;
  return balance((is_ranked ? "rank" : "run") + std::string(kernel ? ", all reps together" : ""), parts, 1);
}

}  // namespace opcount
