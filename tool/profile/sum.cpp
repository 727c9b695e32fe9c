#include "profile/sum.h"

#include <algorithm>
#include <iterator>

#include "profile/fields.h"
#include "profile/value_error.h"

namespace opcount {
namespace {

// The members that tell an entry from the others in its list, in the order that sorts the list.
auto identity(const std::string& text) { return std::tie(text); }
auto identity(const unsigned& line) { return std::tie(line); }
auto identity(const Place& place) { return std::tie(place.file, place.line); }
auto identity(const OpCount& entry) { return std::tie(entry.type, entry.op); }
auto identity(const FileCounts& file) { return std::tie(file.path); }
auto identity(const LineCounts& line) { return std::tie(line.line); }
auto identity(const StatementCounts& entry) { return std::tie(entry.index, entry.depth, entry.text); }
auto identity(const Saving& entry) {
  return std::tie(entry.kernel, entry.file, entry.line, entry.kind, entry.text, entry.stride);
}
auto identity(const FunctionCounts& entry) { return std::tie(entry.file, entry.line, entry.name); }
auto identity(const KernelCounts& kernel) { return std::tie(kernel.name); }
auto identity(const ArrayFootprint& entry) {
  return std::tie(entry.file, entry.line, entry.name, entry.kind);
}
auto identity(const GpuLaunches& each) {
  return std::tie(each.grid_x, each.grid_y, each.grid_z, each.block_x, each.block_y, each.block_z,
                  each.dynamic_shared);
}
auto identity(const TreeNode& node) { return std::tie(node.file, node.line, node.kind, node.name); }
auto identity(const Traffic& traffic) { return std::tie(traffic.level); }
auto identity(const Roofs& roofs) { return std::tie(roofs.gpu, roofs.machine, roofs.threads); }
auto identity(const RepSize& size) {
  return std::tuple(~size.iterations, ~size.flops, ~size.bytes_loaded, ~size.bytes_stored);
}
auto identity(const ThreadWork& work) { return std::tie(work.thread); }
auto identity(const Modelled& entry) { return std::tie(entry.file, entry.line, entry.name); }
auto identity(const Uncounted& entry) { return std::tie(entry.file, entry.line, entry.reason); }

template <ProfileRecord Record>
void add(Record& sum, const Record& part);
void add(FileCounts& sum, const FileCounts& part);
void add(FunctionCounts& sum, const FunctionCounts& part);
void add(KernelCounts& sum, const KernelCounts& part);
void add(Saving& sum, const Saving& part);

void add(Count& sum, Count part) {
  if (__builtin_add_overflow(sum, part, &sum)) throw ValueError{"overflows a 64-bit count"};
}

// Names, kinds, lines and thread numbers are labels: equal in both, unless the sum is a new entry.
void add(std::string& sum, const std::string& part) { sum = part; }
void add(ArrayFootprint::Kind& sum, ArrayFootprint::Kind part) { sum = part; }
void add(TreeNode::Kind& sum, TreeNode::Kind part) { sum = part; }
void add(Roofs& sum, const Roofs& part) { sum = part; }
void add(unsigned& sum, unsigned part) { sum = part; }

void add(bool& complete, bool part) { complete = complete && part; }
void add(Profile::Level& sum, Profile::Level part) { sum = std::min(sum, part); }
void add(LoopCounts::Role& sum, LoopCounts::Role part) { sum = std::max(sum, part); }

void add(std::optional<std::string>& digest, const std::optional<std::string>& part) {
  if (part) digest = !digest || digest == part ? *part : std::string(mixed_digest);
}

// Ranks and shares describe one run, and have no sum.
void add(std::optional<unsigned>&, const std::optional<unsigned>&) {}
void add(std::vector<Share>&, const std::vector<Share>&) {}

void add(std::optional<TreeNode>& sum, const std::optional<TreeNode>& part) {
  if (part) add(sum ? *sum : sum.emplace(), *part);
}

void add(RepSize& sum, const RepSize& part) {
  Count reps = sum.reps;
  add(reps, part.reps);
  (sum = part).reps = reps;
}

void add(OpCount& sum, const OpCount& part) {
  sum.type = part.type;
  sum.op = part.op;
  under_key(part.type, [&] { under_key(part.op, [&] { add(sum.count, part.count); }); });
}

template <class Entry>
void add(std::vector<Entry>& sums, const std::vector<Entry>& parts) {
  const auto before = [](const Entry& a, const Entry& b) { return identity(a) < identity(b); };
  std::vector<std::reference_wrapper<const Entry>> sorted(parts.begin(), parts.end());
  std::sort(sorted.begin(), sorted.end(), before);

  // New entries gather at the end, in order, and are moved into place all at once.
  const std::size_t known = sums.size();
  try {
    for (const Entry& part : sorted) {
      const auto found = std::lower_bound(sums.begin(), sums.begin() + known, part, before);
      if (found != sums.begin() + known && !before(part, *found)) {
        add(*found, part);
      } else {
        if (sums.size() == known || before(sums.back(), part)) sums.emplace_back();
        add(sums.back(), part);
      }
    }
  } catch (ValueError& error) {
    if constexpr (ProfileRecord<Entry>) error.path.insert(0, "[]");
    throw;
  }
  if (known == 0 || known == sums.size()) return;
  std::vector<Entry> merged;
  merged.reserve(sums.size());
  const auto first = std::make_move_iterator(sums.begin());
  std::merge(first, first + known, first + known, first + sums.size(), std::back_inserter(merged), before);
  sums = std::move(merged);
}

template <ProfileRecord Record>
void add(Record& sum, const Record& part) {
  for_each_field<Record>(
      [&](const auto& field) { under_key(field.key, [&] { add(sum.*field.member, part.*field.member); }); });
}

void add(FileCounts& sum, const FileCounts& part) {
  add<FileCounts>(sum, part);
  std::erase_if(sum.unreached, [&](unsigned line) {
    const auto counted = std::ranges::lower_bound(sum.lines, line, {}, &LineCounts::line);
    return counted != sum.lines.end() && counted->line == line;
  });
}

void add(FunctionCounts& sum, const FunctionCounts& part) {
  add<FunctionCounts>(sum, part);
  sum.last_line = std::max(sum.last_line, part.last_line);
}

void add(Saving& sum, const Saving& part) {
  add<Saving>(sum, part);
  sum.stride = part.stride;
}

/// A figure that only some of the runs have would pass for that of all.
void keep_what_all_measured(KernelCounts& sum, const KernelCounts& before, const KernelCounts& part) {
  if (before.native_nanoseconds == 0 || part.native_nanoseconds == 0) sum.native_nanoseconds = 0;
  if (before.traffic.size() != part.traffic.size()) sum.traffic.clear();
  if (before.sizes.empty() || part.sizes.empty()) sum.sizes.clear();
}

// One name may be marked in several places. Keeping the least makes the order of the parts immaterial.
void add(KernelCounts& sum, const KernelCounts& part) {
  Place place = static_cast<const Place&>(sum);
  if (place.file.empty() || (!part.file.empty() && part < place)) place = static_cast<const Place&>(part);
  const KernelCounts before = sum;
  add<KernelCounts>(sum, part);
  if (before.reps != 0 && part.reps != 0) keep_what_all_measured(sum, before, part);
  if (sum.sizes.size() > most_rep_sizes) sum.sizes.resize(most_rep_sizes);
  for (Traffic& level : sum.traffic)
    if (level.total_bytes != 0) level.bytes = level.total_bytes / std::max<Count>(sum.reps, 1);
  static_cast<Place&>(sum) = std::move(place);
}

}  // namespace

void add_profile(Profile& sum, const Profile& part) {
  add(sum, part);
  // The work of a run that has no tree is the root's own.
  if (!sum.tree) return;
  Work& self = sum.tree->self = sum.tree->total = static_cast<const Work&>(sum.totals);
  for (const TreeNode& child : sum.tree->children)
    for (Count Work::* const figure : {&Work::flops, &Work::bytes_loaded, &Work::bytes_stored})
      if (__builtin_sub_overflow(self.*figure, child.total.*figure, &(self.*figure)))
        throw ValueError{"has more work than the totals", ".tree"};
}

}  // namespace opcount
