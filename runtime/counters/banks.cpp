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

/// False if the counters need none, as many chunks share a slot and most units never run.
[[gnu::noinline]] bool Banks::make_room(unsigned unit, std::size_t first, std::size_t end, Steps& steps) {
  Bank& bank = banks_[unit];
  if (!has_steps(bank, first, end)) return false;
  bank.unit->table();
  grown_at(grown_at(steps, unit), end - 1);
  grown_at(bank.seen, end - 1);
  return true;
}

[[gnu::no_sanitize_thread]] void Banks::take_chunk(unsigned unit, std::size_t first, Steps& steps,
                                                   Work& work) {
  if (unit >= banks_.size() || first >= banks_[unit].size) return;
  Bank& bank = banks_[unit];
  const std::size_t end = std::min(first + chunk, bank.size);
  if ((unit >= steps.size() || steps[unit].size() < end || bank.seen.size() < end) &&
      !make_room(unit, first, end, steps))
    return;
  const auto* const counters = static_cast<const volatile Counter*>(bank.counters);
  std::uint64_t *const seen = bank.seen.data(), *const sums = steps[unit].data();
#pragma GCC unroll 8
  for (std::size_t counter = first; counter < end; ++counter) {
    const std::uint64_t taken = counters[counter] - seen[counter];
    if (taken == 0) [[likely]]
      continue;
    seen[counter] += taken;
    sums[counter] += taken;
    work.add(bank.unit->work_with_callees(counter), taken);
  }
}

[[gnu::noinline]] void Banks::take_unit(unsigned unit, Steps& steps, Work& work) {
  for (std::size_t first = 0; first < banks_[unit].size; first += chunk) {
    // The table of the wrappers grows.
    std::optional<Lock> lock;
    if (unit == 0 && !has_steps(banks_[0], first, std::min(first + chunk, banks_[0].size))) continue;
    if (unit == 0) lock.emplace();
    take_chunk(unit, first, steps, work);
  }
}

Work Banks::take_steps(Steps& steps) {
  Work work;
  if (Freeze::is_by_this_thread()) [[unlikely]] {
    for (unsigned unit = 0; unit < banks_.size(); ++unit) take_unit(unit, steps, work);
    return work;
  }
  if (!dirty_) return work;
  // The wrappers flag no slot.
  if (of_wrappers().size != 0) take_unit(0, steps, work);

  using Flags = std::array<std::uint64_t, 4>;
  for (std::size_t block = 0; block < __opcount_slots; block += sizeof(Flags)) {
    Flags words;
    std::memcpy(&words, dirty_ + block, sizeof words);
    if ((words[0] | words[1] | words[2] | words[3]) == 0) continue;
    std::memset(dirty_ + block, 0, sizeof words);
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (std::uint64_t flags = words[word]; flags != 0; flags &= flags - 1) {
        const std::size_t slot = block + word * sizeof flags + std::countr_zero(flags) / 8;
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
