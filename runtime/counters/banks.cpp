#include "counters/banks.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

__thread __opcount_chunk_flag __opcount_dirty[__opcount_slots];

namespace opcount::runtime {
namespace {

// The units give their counters a type of their own.
using Counter [[gnu::may_alias]] = std::uint64_t;

constexpr std::size_t chunk = __opcount_chunk;

/// A bit for each counter that has stepped. They are at most a chunk.
[[gnu::no_sanitize_thread]] std::uint64_t stepped_among(const Counter* counters, const std::uint64_t* seen,
                                                        std::size_t size) {
  std::uint64_t stepped = 0;
  for (std::size_t at = 0; at < size; ++at) stepped |= std::uint64_t{counters[at] != seen[at]} << at;
  return stepped;
}

bool has_steps(const Bank& bank, std::size_t first, std::size_t end) {
  for (std::size_t at = first; at < end; ++at)
    if (bank.read(at) != (at < bank.seen.size() ? bank.seen[at] : 0)) return true;
  return false;
}

}  // namespace

// The owner may be counting. An aligned 64-bit word is read whole, and a step missed now is seen next time.
[[gnu::no_sanitize_thread]] std::uint64_t Bank::read(std::size_t counter) const {
  return counter < size ? static_cast<const volatile Counter*>(counters)[counter] : 0;
}

void Banks::locate() {
  dirty_ = __opcount_dirty;
  std::memset(dirty_, 1, __opcount_slots);
  while (banks_.size() < units().all.size()) {
    Unit& unit = *units().all[banks_.size()];
    const __opcount_unit* code = unit.code();
    Bank& bank = banks_.emplace_back();
    bank.unit = &unit;
    if (!code) continue;
    code->__locate(&bank.counters, &bank.runs);
    bank.size = code->__counters;
  }
}

void Banks::take_chunk(unsigned unit, std::size_t first, Steps& steps, Work& work) {
  if (unit >= banks_.size() || first >= banks_[unit].size) return;
  Bank& bank = banks_[unit];
  const std::size_t end = std::min(first + chunk, bank.size);
  if (unit >= steps.size() || steps[unit].size() < end || bank.seen.size() < end) {
    // Many chunks share a slot, and most units never run.
    if (!has_steps(bank, first, end)) return;
    grown_at(grown_at(steps, unit), end - 1);
    grown_at(bank.seen, end - 1);
  }
  std::uint64_t stepped =
      stepped_among(static_cast<const Counter*>(bank.counters) + first, &bank.seen[first], end - first);
  std::optional<Lock> lock;
  if (stepped != 0 && unit == 0) lock.emplace();
  for (; stepped != 0; stepped &= stepped - 1) {
    const std::size_t counter = first + std::countr_zero(stepped);
    const std::uint64_t taken = bank.read(counter) - bank.seen[counter];
    bank.seen[counter] += taken;
    steps[unit][counter] += taken;
    work.add(bank.unit->work_of(counter), taken);
    for (const auto [callee, times] : bank.unit->callees_of(counter)) {
      grown_at(steps[unit], callee) += taken * times;
      work.add(bank.unit->work_of(callee), taken * times);
    }
  }
}

Work Banks::take_steps(Steps& steps) {
  Work work;
  // The wrappers, in the first unit, flag no slot.
  const bool looks_at_all = Freeze::is_by_this_thread();
  const std::size_t scanned_whole = looks_at_all ? banks_.size() : std::min<std::size_t>(banks_.size(), 1);
  for (unsigned unit = 0; unit < scanned_whole; ++unit)
    for (std::size_t first = 0; first < banks_[unit].size; first += chunk)
      take_chunk(unit, first, steps, work);
  if (looks_at_all || !dirty_) return work;

  constexpr std::size_t word_bytes = sizeof(std::uint64_t), block_bytes = 8 * word_bytes;
  for (std::size_t block = 0; block < __opcount_slots; block += block_bytes) {
    std::uint64_t words[block_bytes / word_bytes], any = 0;
    std::memcpy(words, dirty_ + block, block_bytes);
    for (const std::uint64_t word : words) any |= word;
    if (any == 0) continue;
    std::memset(dirty_ + block, 0, block_bytes);
    for (std::size_t word = 0; word < std::size(words); ++word) {
      for (std::uint64_t flags = words[word]; flags != 0; flags &= flags - 1) {
        const std::size_t slot = block + word * word_bytes + std::countr_zero(flags) / 8;
        for (const Chunk* each = Units::chunks[slot]; each; each = each->next)
          take_chunk(each->unit, each->first, steps, work);
      }
    }
  }
  return work;
}

void Banks::zero() {
  for (const Bank& bank : banks_) std::fill_n(static_cast<Counter*>(bank.counters), bank.size, 0);
}

void Banks::forget(const Unit& unit) {
  if (unit.index() < banks_.size()) banks_[unit.index()] = {};
}

}  // namespace opcount::runtime
