#include "plan/variants.h"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace opcount {
namespace {

using Keys = std::vector<unsigned>;
/// One list of keys for each visit.
using Column = std::vector<Keys>;

// The compiler looks a key up by recursion, whose depth it limits.
constexpr std::size_t most_keys = 200;

std::optional<Column> column_of(const std::vector<Visit>& visits, const Selector::Look& look) {
  Column column;
  for (const Visit& visit : visits) {
    Keys& keys = column.emplace_back();
    if (const auto found = visit.features.find(look.feature); found != visit.features.end())
      for (const TypeKey& key : found->second) keys.push_back(look.in_detail ? key.detail : key.rough);
    if (std::ranges::count(keys, none) != 0 || (!look.feature.is_pack && keys.size() != 1))
      return std::nullopt;
  }
  return column;
}

Column joined(Column column, const Column& more) {
  for (std::size_t visit = 0; visit < column.size(); ++visit)
    column[visit].insert(column[visit].end(), more[visit].begin(), more[visit].end());
  return column;
}

/// How many visits of each class have each key.
using Groups = std::map<unsigned, std::map<unsigned, std::uint64_t>>;

Groups groups_of(const Column& column, const std::vector<unsigned>& classes) {
  Groups groups;
  for (std::size_t visit = 0; visit < column.size(); ++visit)
    ++groups[key_of_list(column[visit])][classes[visit]];
  return groups;
}

std::uint64_t confused_pairs(const Groups& groups) {
  std::uint64_t pairs = 0;
  for (const auto& [key, sizes] : groups) {
    std::uint64_t before = 0;
    for (const auto& [visit_class, size] : sizes) {
      pairs += before * size;
      before += size;
    }
  }
  return pairs;
}

}  // namespace

unsigned key_of_list(std::span<const unsigned> keys) {
  unsigned key = mix_keys(0, 0);
  for (const unsigned element : keys | std::views::reverse) key = mix_keys(element, key);
  return key;
}

Tally common_tally(const std::vector<Visit>& visits) {
  Tally common = visits.empty() ? Tally{} : visits.front().tally;
  for (const Visit& visit : visits) {
    for (auto& [item, amount] : common) {
      const auto found = visit.tally.find(item);
      amount = found == visit.tally.end() ? 0 : std::min(amount, found->second);
    }
  }
  std::erase_if(common, [](const auto& entry) { return entry.second == 0; });
  return common;
}

Tally without(Tally tally, const Tally& part) {
  for (const auto& [item, amount] : part)
    if ((tally[item] -= amount) == 0) tally.erase(item);
  return tally;
}

Selector select_by_features(const std::vector<Visit>& visits, const std::vector<unsigned>& classes) {
  std::set<Feature> features;
  for (const Visit& visit : visits)
    for (const auto& [feature, keys] : visit.features) features.insert(feature);
  std::vector<std::pair<Selector::Look, Column>> candidates, names;
  for (const Feature& feature : features)
    for (const bool in_detail : {false, true})
      if (auto column = column_of(visits, {feature, in_detail}))
        (feature.is_name ? names : candidates)
            .emplace_back(Selector::Look{feature, in_detail}, std::move(*column));

  Selector selector;
  Column chosen(visits.size());
  std::uint64_t confused = confused_pairs(groups_of(chosen, classes));
  while (confused > 0 && !(candidates.empty() && names.empty())) {
    if (candidates.empty()) candidates.swap(names);
    const auto cost = [&](const auto& candidate) {
      const auto& [look, column] = candidate;
      const Groups groups = groups_of(joined(chosen, column), classes);
      return std::tuple(confused_pairs(groups), groups.size(), look.in_detail, look.feature.kind,
                        look.feature.range.last - look.feature.range.first);
    };
    std::vector<decltype(cost(candidates.front()))> costs;
    costs.reserve(candidates.size());
    for (const auto& candidate : candidates) costs.push_back(cost(candidate));
    const auto best = std::ranges::min_element(costs);
    if (std::get<0>(*best) >= confused) {
      candidates.clear();
      continue;
    }
    confused = std::get<0>(*best);
    const auto& [look, column] = candidates[best - costs.begin()];
    selector.looks.push_back(look);
    chosen = joined(std::move(chosen), column);
  }
  for (const auto& [key, sizes] : groups_of(chosen, classes)) {
    if (sizes.size() == 1 && selector.classes.size() < most_keys)
      selector.classes[key] = sizes.begin()->first;
    else
      selector.is_partial = true;
  }
  return selector;
}

}  // namespace opcount
