#include "render/findings.h"

#include <algorithm>
#include <map>

#include "llvm/ADT/StringExtras.h"
#include "render/numbers.h"

namespace opcount {
namespace {

std::string_view unit_of(std::string_view kind) {
  if (kind.ends_with("_load")) return "load";
  if (kind.ends_with("_store")) return "store";
  if (kind.ends_with("_division")) return "division";
  if (kind == "fp64_in_fp32") return "fp64 operation";
  return kind == "unused_value" ? "flop" : "operation";
}

std::string gain_of(const Saving& saving, const Work& whole, Count reps) {
  const std::string where = saving.kernel.empty() ? " in the run." : " in each rep of " + saving.kernel + ".";
  if (saving.kind == "stride")
    return (saving.stride ? "It strides " + counted(*saving.stride, "byte") + ", " : "It does so ") +
           grouped(saving.operations, reps) + " times" + where;
  std::vector<std::string> parts;
  const auto add = [&](Count count, std::string_view unit, WideCount all) {
    if (count == 0) return;
    parts.push_back(grouped(count, reps) + " " + std::string(unit) + (count == reps ? "" : "s") +
                    (all < count ? "" : " (" + percent(count, all) + " of all)"));
  };
  add(saving.operations, unit_of(saving.kind), unit_of(saving.kind) == "flop" ? whole.flops : 0);
  add(saving.bytes, "byte", whole.bytes_accessed());
  return "Saves " + llvm::join(parts, " and ") + where;
}

double share_of(const Saving& saving, const Counts& whole) {
  const std::string_view unit = unit_of(saving.kind);
  const bool is_arithmetic = unit != "load" && unit != "store" && saving.kind != "stride";
  const double of_operations =
      ratio(saving.operations,
            is_arithmetic && whole.flops >= saving.operations ? whole.flops : whole.operations());
  return std::min(1.0, std::max(ratio(saving.bytes, whole.bytes_accessed()), of_operations));
}

}  // namespace

std::vector<Finding> findings_of(const Profile& profile, bool all) {
  constexpr double least_share = 0.01;
  std::map<std::string_view, const KernelCounts*> kernels;
  for (const KernelCounts& kernel : profile.kernels) kernels[kernel.name] = &kernel;
  std::map<std::tuple<Place, std::string_view, std::string_view>, Finding> best_of;
  for (const Saving& saving : profile.advice) {
    const KernelCounts* kernel = kernels[saving.kernel];
    const Counts& whole = kernel ? *kernel : profile.totals;
    const double share = share_of(saving, whole);
    Finding& best = best_of[{saving, saving.kind, saving.text}];
    if (!best.saving || share > best.share)
      best = {&saving, gain_of(saving, whole, kernel ? divisor_of(*kernel) : 1), kernel, share};
  }
  std::vector<Finding> findings;
  for (auto& [key, finding] : best_of)
    if (all || finding.share >= least_share) findings.push_back(std::move(finding));
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    const bool is_stride = finding.saving->kind == "stride";
    return std::tuple(!is_stride, is_stride ? ~finding.saving->bytes : 0, ~finding.saving->operations,
                      ~finding.saving->bytes, finding.saving);
  });
  return findings;
}

}  // namespace opcount
