#include "trace/dependences.h"

#include <algorithm>

#include "llvm/ADT/DenseMap.h"

namespace opcount::trace {
namespace {

constexpr std::uint32_t no_read = ~0U;

/// Bytes that every access covers wholly or not at all.
struct Cell {
  Use written;
  std::uint32_t latest_read = no_read;  ///< Heads the list of reads since then.
  bool is_read = false, is_read_first = false;
};

struct Read {
  Use use;
  std::uint32_t previous;
};

template <class Visit>
void for_each_access(const Nest& nest, Visit visit) {
  for (std::uint32_t iteration = 0; iteration < nest.iterations(); ++iteration)
    for (const Event& event : nest.events_of(iteration))
      if (event.is_access()) visit(Use{&event, iteration});
}

}  // namespace

std::vector<Dependence> dependences_in(const Nest& nest, const Archive& archive) {
  std::vector<std::uint64_t> bits(archive.arrays.size());
  std::vector<bool> is_written(archive.arrays.size());
  for_each_access(nest, [&](Use use) {
    bits[use.access->array] |= use.access->value | use.access->size;
    if (use.access->writes()) is_written[use.access->array] = true;
  });
  llvm::DenseMap<std::uint64_t, Cell> cells;
  const auto for_each_cell = [&](Use use, auto visit) {
    const Event& access = *use.access;
    if (!is_written[access.array]) return;
    const std::uint64_t cell_bytes = bits[access.array] & -bits[access.array];
    // The map reserves the largest keys, which no address reaches.
    for (std::uint64_t at = 0; at < access.size; at += cell_bytes)
      visit(cells[(access.value + at) << 1 >> 1]);
  };

  for_each_access(nest, [&](Use use) {
    if (!archive.arrays[use.access->array].is_private()) return;
    for_each_cell(use, [&](Cell& cell) {
      const bool is_own = cell.written.access && cell.written.iteration == use.iteration;
      cell.is_read |= use.access->reads();
      cell.is_read_first |= use.access->reads() && !is_own;
      if (use.access->writes()) cell.written = use;
    });
  });
  for (auto& entry : cells) entry.second.written = {};

  std::vector<Dependence> found;
  std::vector<Read> reads;
  const auto add = [&](Use earlier, Use later) {
    const bool is_known = !found.empty() && found.back().earlier.iteration == earlier.iteration &&
                          found.back().later.iteration == later.iteration;
    if (earlier.access && earlier.iteration != later.iteration && !is_known)
      found.push_back({earlier, later});
  };
  for_each_access(nest, [&](Use use) {
    for_each_cell(use, [&](Cell& cell) {
      if (cell.is_read && !cell.is_read_first) return;
      add(cell.written, use);
      if (!use.access->writes()) {
        reads.push_back({use, cell.latest_read});
        cell.latest_read = reads.size() - 1;
        return;
      }
      for (; cell.latest_read != no_read; cell.latest_read = reads[cell.latest_read].previous)
        add(reads[cell.latest_read].use, use);
      cell.written = use;
    });
  });
  return found;
}

const Dependence* first_broken(std::span<const Dependence> dependences, const Order& order) {
  if (dependences.empty()) return nullptr;
  std::vector<std::uint32_t> turns(order.size());
  for (std::uint32_t turn = 0; turn < order.size(); ++turn) turns[order[turn]] = turn;
  const auto broken = std::ranges::find_if(dependences, [&](const Dependence& each) {
    return turns[each.earlier.iteration] > turns[each.later.iteration];
  });
  return broken == dependences.end() ? nullptr : &*broken;
}

}  // namespace opcount::trace
