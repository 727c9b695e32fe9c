#include "trace/reuse.h"

#include <bit>

namespace opcount::trace {

void Reuse::take(Events events) {
  const unsigned bits = std::countr_zero(line_bytes);
  for (const Event& event : events) {
    if (!event.is_access()) continue;
    const std::uint64_t lines = (((event.value & (line_bytes - 1)) + event.size - 1) >> bits) + 1;
    // The map reserves the largest keys, which no address reaches.
    for (std::uint64_t at = 0; at < lines; ++at) touch(((event.value >> bits) + at) << 1 >> 1);
    accesses += lines * event.times();
    by_bit_width_[0] += lines * (event.times() - 1);
  }
  if (!events.back().is_own(Event::Kind::EndRep)) return;
  latest_ = decltype(latest_)();
  tree_ = std::vector<std::uint32_t>();
  now_ = 0;
}

void Reuse::touch(std::uint64_t line) {
  if (now_ + 1 >= tree_.size()) renumber();
  const auto [entry, is_new] = latest_.try_emplace(line);
  if (is_new) {
    ++first_touches;
  } else if (entry->second == now_) {
    ++by_bit_width_[0];
    return;
  } else {
    ++by_bit_width_[std::bit_width(latest_.size() - lines_up_to(entry->second))];
    add(entry->second, -1);
  }
  add(entry->second = ++now_, 1);
}

std::uint32_t Reuse::lines_up_to(std::uint32_t time) const {
  std::uint32_t lines = 0;
  for (; time != 0; time &= time - 1) lines += tree_[time];
  return lines;
}

void Reuse::add(std::uint32_t time, int change) {
  for (std::size_t node = time; node < tree_.size(); node += node & -node) tree_[node] += change;
}

/// Drops the times that are no line's latest, so that memory follows the footprint and not the trace's
/// length.
void Reuse::renumber() {
  for (auto& entry : latest_) entry.second = lines_up_to(entry.second);
  now_ = latest_.size();
  tree_.resize(4 * std::size_t{now_} + 256);
  for (std::size_t node = 1; node < tree_.size(); ++node)
    tree_[node] = std::min<std::size_t>(node, now_) - std::min<std::size_t>(node & (node - 1), now_);
}

std::vector<Reuse::Point> Reuse::curve() const {
  std::vector<Point> points;
  std::uint64_t misses = accesses;
  for (std::size_t width = 0; points.empty() || misses > first_touches; ++width)
    points.push_back({std::uint64_t{1} << width, by_bit_width_[width], misses -= by_bit_width_[width]});
  return points;
}

}  // namespace opcount::trace
