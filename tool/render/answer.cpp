#include "render/answer.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "llvm/ADT/StringExtras.h"
#include "render/badges.h"
#include "render/call_tree.h"
#include "render/findings.h"
#include "render/kernel_tree.h"
#include "render/numbers.h"

namespace opcount {
namespace {

using namespace document;

constexpr std::size_t most_tree_rows = 24, most_findings = 5, most_gaps = 3;

std::string rate(double amount, double seconds) {
  return amount == 0 || seconds == 0 ? "-" : three_digits(amount / seconds / giga);
}

Row speed_row(const ListedKernel& kernel, const Profile& profile) {
  const Speed& speed = kernel.speed;
  const Demand &level = speed.slowest_level(), *const bound = speed.bound();
  return {
      std::string(2 * kernel.depth, ' ') + name_with_badges(*kernel.counts),
      speed.seconds == 0 ? "-"
                         : rounded_percent(kernel.counts->native_nanoseconds, profile.native_nanoseconds),
      rate(speed.flops.amount, speed.seconds),
      rate(level.amount, speed.seconds),
      level.name + (speed.is_simulated ? "" : "*"),
      kernel.intensity() == 0 ? "-" : three_digits(kernel.intensity()),
      bound ? bound->name : "-",
      kernel.share_of_roof() == 0 ? "-" : std::to_string(std::lround(100 * kernel.share_of_roof())) + "%"};
}

List speed_legend(const std::vector<ListedKernel>& kernels, const Profile& profile) {
  List legend{"", {"GB/s and flops/byte are of the bytes that come from the level under `from`."}};
  if (llvm::any_of(kernels, [](const ListedKernel& kernel) { return !kernel.speed.is_simulated; }))
    legend.items.emplace_back("* Its caches were not simulated: the bytes are those of its footprints.");
  if (llvm::any_of(kernels, [](const ListedKernel& kernel) { return kernel.share_of_roof() > 1; }))
    legend.items.emplace_back(
        "A kernel passes its roof if the optimiser removed some of its work, or a cache is larger than the "
        "system says.");
  for (const Roofs& roofs : profile.roofs) legend.items.push_back(described(roofs));
  return legend;
}

/// A load or a store that is saved would have hit the first cache, so it matters only where that is the
/// limit.
bool pays(const Finding& finding, const Profile& profile) {
  constexpr double least_share_of_run = 0.01;
  if (!finding.kernel || finding.saving->kind == "member_load" ||
      share_of_run(*finding.kernel, profile) * finding.share < least_share_of_run)
    return false;
  const Speed speed = speed_of(*finding.kernel, profile);
  const bool is_in_first_cache = speed.is_simulated && &speed.slowest_level() == &speed.bytes.front();
  if (finding.saving->kind == "stride") return !is_in_first_cache;
  return is_in_first_cache ||
         !(finding.saving->kind.ends_with("_load") || finding.saving->kind.ends_with("_store"));
}

List findings_that_pay(const Profile& profile, const ShortPaths& place) {
  std::vector<Finding> findings = findings_of(profile);
  std::erase_if(findings, [&](const Finding& finding) { return !pays(finding, profile); });
  std::ranges::sort(findings, {}, [&](const Finding& finding) {
    return std::tuple(finding.saving->kind != "stride",
                      -share_of_run(*finding.kernel, profile) * finding.share, finding.saving);
  });
  List list;
  std::set<Place> lines;
  for (const Finding& finding : findings)
    if (list.items.size() < most_findings && lines.insert(*finding.saving).second)
      list.items.push_back(place(*finding.saving) + ": " + finding.text());
  if (list.items.empty()) list.items.emplace_back("None is worth 1% of the run.");
  return list;
}

List caveats_of(const Profile& profile, const ShortPaths& place) {
  List list{"", profile.warnings};
  for (const KernelCounts& kernel : profile.kernels) {
    for (const std::string& note : kernel.notes) list.items.push_back(kernel.name + ": " + note);
    if (!kernel.modelled.empty())
      list.items.push_back(kernel.name + ": its library calls, such as " + kernel.modelled.front().name +
                           ", are counted by formula");
    std::vector<std::string> gaps;
    for (const Uncounted& gap : llvm::ArrayRef(kernel.uncounted).take_front(most_gaps))
      gaps.push_back(gap.reason + " at " + place(gap));
    if (kernel.uncounted.size() > most_gaps)
      gaps.push_back(grouped(kernel.uncounted.size() - most_gaps) + " more");
    if (!gaps.empty())
      list.items.push_back(kernel.name + ": its time includes uncounted work: " + llvm::join(gaps, "; "));
  }
  for (const Uncounted& gap : profile.uncounted)
    if (gap.hits == 0) list.items.push_back(place(gap) + " is not counted: " + gap.reason);
  return list;
}

}  // namespace

std::string described(const Roofs& roofs) {
  std::vector<std::string> flops, bytes;
  for (const FlopRoof& roof : roofs.flops) flops.push_back(roof.type + " " + rate(roof.flops_per_second, 1));
  for (const BandwidthRoof& roof : roofs.bandwidths)
    bytes.push_back(roof.name + " " + rate(roof.bytes_per_second, 1));
  return "Roofs of " + (roofs.gpu ? roofs.machine : counted(roofs.threads, "thread")) + ": " +
         llvm::join(flops, ", ") + " GFLOP/s; " + llvm::join(bytes, ", ") + " GB/s.";
}

Heading heading_of_times(const Profile& profile) {
  if (profile.native_nanoseconds == 0) return {"Kernels, with no native time"};
  return {"Kernels: " + rounded_percent(profile.native_kernel_nanoseconds, profile.native_nanoseconds) +
          " of " + three_digits(ratio(profile.native_nanoseconds, giga)) + " s" +
          (profile.shares.empty() ? "" : ", summed over " + grouped(profile.shares.size()) + " processes")};
}

Document compose_speeds(const Profile& profile) {
  const std::vector<ListedKernel> kernels = list_kernels(profile);
  if (kernels.empty()) return {};
  Table table{{{"kernel", Column::Kind::Name}}};
  for (const char* title : {"time", "GFLOP/s", "GB/s", "from", "flops/byte", "bound by", "of roof"})
    table.columns.push_back({title});
  for (const ListedKernel& kernel : kernels) table.rows.push_back(speed_row(kernel, profile));
  return {heading_of_times(profile), std::move(table), speed_legend(kernels, profile)};
}

Document compose_answer(const Profile& profile) {
  const ShortPaths place(profile);
  Document document = compose_speeds(profile);
  if (document.empty()) document.emplace_back(Paragraph{"No kernel ran."});
  if (Table tree = profile.tree ? tree_table(*profile.tree, place, most_tree_rows) : Table();
      !tree.rows.empty())
    document.insert(document.end(),
                    {Heading{"Functions and loops, as shares of the counted run"}, std::move(tree)});
  document.insert(document.end(), {Heading{"Findings"}, findings_that_pay(profile, place)});
  if (List caveats = caveats_of(profile, place); !caveats.items.empty())
    document.insert(document.end(), {Heading{"Caveats"}, std::move(caveats)});
  return document;
}

}  // namespace opcount
