#include "render/spread.h"

#include <algorithm>
#include <functional>

#include "render/numbers.h"

namespace opcount {
namespace {

using document::Column;
using document::Table;

template <class Part>
class Spread {
 public:
  Spread(const std::vector<Part>& parts, std::vector<std::string> labels, const std::string& noun)
      : parts_(parts),
        labels_(std::move(labels)),
        table_{{{"over " + counted(parts.size(), noun), Column::Kind::Name},
                {"minimum"},
                {"mean"},
                {"maximum"},
                {"maximum in", Column::Kind::Path}}} {
    add("flops", &Work::flops);
    add("bytes loaded", &Work::bytes_loaded);
    add("bytes stored", &Work::bytes_stored);
  }

  void add(const std::string& name, const auto& figure) {
    WideCount sum = 0;
    for (const Part& part : parts_) sum += std::invoke(figure, part);
    const Count least = std::invoke(figure, *std::ranges::min_element(parts_, {}, figure));
    const auto largest = std::ranges::max_element(parts_, {}, figure);
    const Count most = std::invoke(figure, *largest);
    table_.rows.push_back({name, grouped(least), grouped(sum, parts_.size()), grouped(most),
                           least == most ? "all" : labels_[largest - parts_.begin()]});
  }

  const Table& table() const { return table_; }

 private:
  const std::vector<Part>& parts_;
  std::vector<std::string> labels_;
  Table table_;
};

/// `parts` has an entry for each of the shares, in their order.
template <class Part>
Spread<Part> over_shares(const std::vector<Part>& parts, const std::vector<Share>& shares) {
  std::vector<std::string> labels(shares.size());
  std::ranges::transform(shares, labels.begin(), label_of);
  const bool ranked = std::ranges::all_of(shares, [](const Share& share) { return share.rank.has_value(); });
  return {parts, std::move(labels), ranked ? "rank" : "run"};
}

}  // namespace

std::string label_of(const Share& share) {
  return share.rank ? "rank " + std::to_string(*share.rank) : share.name;
}

Table spread_of_totals(const Profile& profile) { return over_shares(profile.shares, profile.shares).table(); }

Table spread_of_kernel(const Profile& profile, const std::string& kernel) {
  std::vector<KernelShare> parts;
  for (const Share& share : profile.shares) {
    const auto found = std::ranges::find(share.kernels, kernel, &KernelShare::name);
    parts.push_back(found == share.kernels.end() ? KernelShare{} : *found);
  }
  Spread<KernelShare> spread = over_shares(parts, profile.shares);
  if (profile.has_memory()) {
    spread.add("bytes touched", [](const KernelShare& part) { return part.by_rep.touched; });
  }
  spread.add("reps", &KernelShare::reps);
  return spread.table();
}

Table spread_over_threads(const KernelCounts& kernel) {
  std::vector<std::string> labels(kernel.threads.size());
  std::ranges::transform(kernel.threads, labels.begin(),
                         [](const ThreadWork& work) { return "thread " + std::to_string(work.thread); });
  return Spread<ThreadWork>(kernel.threads, std::move(labels), "thread").table();
}

}  // namespace opcount
