// A table of the heaviest entries of a list.
#pragma once
#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

#include "render/document.h"

namespace opcount {

/// A row for each of the `top` heaviest, or for all if that is 0. Ties keep their order.
template <class Entry>
document::Table ranked_table(std::vector<document::Column> columns, const std::vector<Entry>& entries,
                             std::size_t top, const auto& weight_of, const auto& row_of) {
  std::vector<std::decay_t<decltype(std::invoke(weight_of, entries.front()))>> weights;
  weights.reserve(entries.size());
  for (const Entry& entry : entries) weights.push_back(std::invoke(weight_of, entry));
  std::vector<std::size_t> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  const std::size_t shown = top == 0 ? order.size() : std::min(top, order.size());
  std::partial_sort(order.begin(), order.begin() + shown, order.end(), [&](std::size_t a, std::size_t b) {
    return std::tie(weights[b], a) < std::tie(weights[a], b);
  });
  document::Table table{std::move(columns), {}, order.size() - shown};
  for (std::size_t i = 0; i < shown; ++i) table.rows.push_back(row_of(entries[order[i]]));
  return table;
}

}  // namespace opcount
