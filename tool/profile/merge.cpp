#include "profile/merge.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include "profile/fields.h"
#include "profile/read.h"
#include "profile/sum.h"
#include "profile/value_error.h"
#include "support/error.h"

namespace opcount {
namespace {

using std::filesystem::path;

Share share_of(const Profile& run, const path& input) {
  Share share{static_cast<const Work&>(run.totals), input.string(), run.rank, run.complete, {}};
  share.kernels.reserve(run.kernels.size());
  for (const KernelCounts& kernel : run.kernels) {
    share.kernels.push_back({static_cast<const Work&>(kernel), kernel.name, kernel.reps, kernel.by_rep});
  }
  return share;
}

/// Means cannot be added, and a file need not have the totals.
void add_traffic_totals(Profile& run) {
  for (KernelCounts& kernel : run.kernels)
    for (Traffic& level : kernel.traffic)
      if (level.total_bytes == 0) level.total_bytes = llvm::SaturatingMultiply(level.bytes, kernel.reps);
}

auto order_of(const Share& share) {
  return std::tie(share.rank, share.name, share.flops, share.bytes_loaded, share.bytes_stored);
}

void add_warning(Profile& sum, const std::string& warning) {
  const auto position = std::ranges::lower_bound(sum.warnings, warning);
  if (position == sum.warnings.end() || *position != warning) sum.warnings.insert(position, warning);
}

// `merge *.json` can pick up an earlier sum beside its inputs. That is only a warning, because two runs of
// one program rightly have the same name and figures.
void warn_of_repeated_shares(Profile& sum) {
  std::size_t repeats = 0;
  std::string example;
  for (std::size_t i = 1; i < sum.shares.size(); ++i) {
    if (order_of(sum.shares[i - 1]) == order_of(sum.shares[i]) && repeats++ == 0)
      example = sum.shares[i].name;
  }
  if (repeats == 0) return;
  add_warning(sum, "the share " + example +
                       " occurs more than once with the same figures: if a merged file was merged "
                       "with its own inputs, they are counted twice");
}

}  // namespace

// Compares files, not names, so that a link or another spelling is caught too.
void check_distinct(const std::vector<path>& inputs, const path& output) {
  std::map<llvm::sys::fs::UniqueID, const path*> seen;
  llvm::sys::fs::UniqueID id;
  for (const path& input : inputs) {
    if (const std::error_code failure = llvm::sys::fs::getUniqueID(input.string(), id)) {
      throw InputError("cannot read " + input.string() + ": " + failure.message());
    }
    if (const auto [earlier, is_new] = seen.emplace(id, &input); !is_new) {
      const path& first = *earlier->second;
      throw InputError(input.string() + " is named twice" +
                       (first == input ? "" : " (also as " + first.string() + ")") +
                       ", and would be counted twice");
    }
  }
  if (!llvm::sys::fs::getUniqueID(output.string(), id) && seen.contains(id)) {
    throw InputError("the output " + output.string() + " would overwrite the input " + seen[id]->string());
  }
}

Profile merge_profiles(const std::vector<path>& inputs) {
  Profile sum;
  bool all_are_timed = true;
  for (const path& input : inputs) {
    Profile part = read_profile(input);
    if (&input == &inputs.front()) sum.level = part.level;
    if (std::min(part.level, Profile::Level::Memory) != std::min(sum.level, Profile::Level::Memory)) {
      throw InputError("cannot merge " + inputs.front().string() + ", of level " +
                       std::string(spelling(sum.level)) + ", with " + input.string() + ", of level " +
                       std::string(spelling(part.level)) +
                       ": the figures that only one has would pass for those of both");
    }
    all_are_timed &= part.native_nanoseconds != 0;
    add_traffic_totals(part);
    try {
      add_profile(sum, part);
    } catch (const ValueError& error) {
      throw InputError("cannot add " + input.string() + ": " + error.message());
    }
    if (part.shares.empty()) sum.shares.push_back(share_of(part, input));
    std::ranges::move(part.shares, std::back_inserter(sum.shares));
  }
  if (!all_are_timed) sum.native_nanoseconds = sum.native_kernel_nanoseconds = 0;
  std::ranges::sort(sum.shares, {}, order_of);
  warn_of_repeated_shares(sum);
  for (const FileCounts& file : sum.files) {
    if (file.digest == mixed_digest)
      add_warning(sum, file.path + " was counted in more than one version, so its lines may not agree");
  }
  return sum;
}

}  // namespace opcount
