#include "render/tips.h"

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
  std::vector<std::string> parts;
  const auto add = [&](Count count, std::string_view unit, WideCount all) {
    if (count == 0) return;
    parts.push_back(grouped(count, reps) + " " + std::string(unit) + (count == reps ? "" : "s") +
                    (all < count ? "" : " (" + percent(count, all) + " of all)"));
  };
  add(saving.operations, unit_of(saving.kind), unit_of(saving.kind) == "flop" ? whole.flops : 0);
  add(saving.bytes, "byte", whole.bytes_accessed());
  return "Saves " + llvm::join(parts, " and ") +
         (saving.kernel.empty() ? " in the run." : " in each rep of " + saving.kernel + ".");
}

}  // namespace

std::vector<Tip> tips_of(const Profile& profile) {
  std::map<std::string_view, const KernelCounts*> kernels;
  for (const KernelCounts& kernel : profile.kernels) kernels[kernel.name] = &kernel;
  std::vector<Tip> tips;
  for (const Saving& saving : profile.advice) {
    const KernelCounts* kernel = kernels[saving.kernel];
    tips.push_back({&saving, kernel ? gain_of(saving, *kernel, divisor_of(*kernel))
                                    : gain_of(saving, profile.totals, 1)});
  }
  std::ranges::sort(tips, {}, [](const Tip& tip) {
    return std::tuple(~tip.saving->operations, ~tip.saving->bytes, tip.saving);
  });
  return tips;
}

}  // namespace opcount
