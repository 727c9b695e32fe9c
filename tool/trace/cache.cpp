#include "trace/cache.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "support/error.h"
#include "trace/notation.h"

namespace opcount::trace {

Geometry parse_geometry(const std::string& text) {
  constexpr std::uint64_t most_lines = 1 << 26, longest_line = 1 << 30;
  const auto refusal = [&](const std::string& why) { return InputError("--cache=" + text + ": " + why); };
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(text).split(parts, ':');
  const auto part = [&](std::size_t at) { return parts.size() == 3 ? parse_size(parts[at]).value_or(0) : 0; };
  const Geometry cache{part(0), part(1), part(2)};
  if (cache.size == 0 || cache.ways == 0 || cache.line == 0)
    throw refusal("give SIZE:WAYS:LINE, all positive, such as 32K:8:64");
  if (!std::has_single_bit(cache.line) || cache.line > longest_line)
    throw refusal("the line size must be a power of two, at most 1G");
  if (cache.size % cache.line != 0 || cache.size / cache.line % cache.ways != 0)
    throw refusal("the size must be a multiple of WAYS x LINE");
  if (cache.size / cache.line > most_lines)
    throw refusal("a cache may have at most " + std::to_string(most_lines) + " lines");
  return cache;
}

namespace {

constexpr std::uint64_t no_line = ~std::uint64_t{0};

/// Where a line's set is. Small, so that a loop can keep a copy in registers.
struct Sets {
  std::uint64_t* lines;  ///< Each set's, the most recent first.
  std::uint64_t count, ways;

  std::uint64_t* of(std::uint64_t line) const {
    return lines + ((count & (count - 1)) == 0 ? line & (count - 1) : line % count) * ways;
  }
};

/// Makes `line` the first of the set, and says whether it was there. A constant `ways` unrolls the loop.
[[gnu::always_inline]] inline bool move_to_front(std::uint64_t* set, std::uint64_t ways, std::uint64_t line) {
  std::uint64_t carried = line;
#pragma GCC unroll 16
  for (std::uint64_t way = 0; way < ways; ++way) {
    std::swap(carried, set[way]);
    if (carried == line) return true;
  }
  return false;
}

}  // namespace

class Level {
 public:
  explicit Level(Geometry cache)
      : line_bits(std::countr_zero(cache.line)),
        ways_(cache.ways),
        lines_(cache.size / cache.line, no_line),
        set_count_(lines_.size() / ways_) {}

  Sets sets() { return {lines_.data(), set_count_, ways_}; }

  /// Either way, `line` is then its set's most recent.
  [[gnu::always_inline]] bool hits(std::uint64_t* set, std::uint64_t line) {
    if (*set == no_line) [[unlikely]]
      note_used(set);
    return ways_ == 8    ? move_to_front(set, 8, line)
           : ways_ == 16 ? move_to_front(set, 16, line)
                         : move_to_front(set, ways_, line);
  }

  void empty() {
    for (std::uint64_t* set : used_sets_) std::fill_n(set, ways_, no_line);
    used_sets_.clear();
  }

  const unsigned line_bits;

 private:
  [[gnu::noinline]] void note_used(std::uint64_t* set) { used_sets_.push_back(set); }

  const std::uint64_t ways_;
  std::vector<std::uint64_t> lines_;
  const std::uint64_t set_count_;
  std::vector<std::uint64_t*> used_sets_;
};

CachePool::CachePool(std::vector<Geometry> levels) : levels(std::move(levels)) {}
CachePool::~CachePool() = default;

Caches::Caches(const Archive& archive, CachePool& pool, bool itemised)
    : counts(pool.levels.size()), archive_(archive), pool_(pool), width_(itemised ? 1 + counts.size() : 0) {}
Caches::~Caches() = default;

void Caches::take(Events events) {
  by_site_.resize(archive_.sites.size() * width_ + 1 + counts.size());
  by_array_.resize(archive_.arrays.size() * width_ + 1 + counts.size());
  if (levels_.empty()) {
    if (pool_.idle_.empty()) pool_.idle_.emplace_back(pool_.levels.begin(), pool_.levels.end());
    levels_ = std::move(pool_.idle_.back());
    pool_.idle_.pop_back();
  }
  simulate(events);
  if (!events.back().is_own(Event::Kind::EndRep)) return;
  for (Level& level : levels_) level.empty();
  pool_.idle_.push_back(std::exchange(levels_, {}));
}

void Caches::simulate(Events events) {
  const Sets sets = levels_.front().sets();
  const unsigned bits = levels_.front().line_bits;
  const std::size_t width = width_;
  std::uint64_t *const by_site = by_site_.data(), *const by_array = by_array_.data();
  std::uint64_t accesses = 0;
  for (const Event& event : events) {
    if (!event.is_access()) continue;
    const std::uint64_t line = event.value >> bits, last = (event.value + event.size - 1) >> bits;
    std::uint64_t lookups = event.times();
    if (std::uint64_t* const set = sets.of(line); *set != line) look_up(set, line, event);
    if (last > line) [[unlikely]] {
      for (std::uint64_t next = line; next++ != last;) look_up(sets.of(next), next, event);
      lookups *= last - line + 1;
    }
    accesses += lookups;
    by_site[event.what * width] += lookups;
    by_array[event.array * width] += lookups;
  }
  counts.front().accesses += accesses;
}

[[gnu::noinline]] void Caches::look_up(std::uint64_t* set, std::uint64_t line, const Event& event) {
  if (!levels_.front().hits(set, line)) missed(0, line, event);
}

void Caches::missed(std::size_t level, std::uint64_t line, const Event& event) {
  std::uint64_t *const by_site = &by_site_[event.what * width_ + 1], *const by_array =
                                                                         &by_array_[event.array * width_ + 1];
  for (Level* cache = &levels_[level];;) {
    ++counts[level].misses;
    ++by_site[level];
    ++by_array[level];
    if (cache == &levels_.back()) return;
    const unsigned bits = cache++->line_bits;
    ++level;
    line = line << bits >> cache->line_bits;
    // A level with shorter lines is asked for several. The last of them goes round this loop.
    for (std::uint64_t parts = std::uint64_t{1} << bits >> cache->line_bits;; --parts, ++line) {
      ++counts[level].accesses;
      const bool is_hit = cache->hits(cache->sets().of(line), line);
      if (parts <= 1 && is_hit) return;
      if (parts <= 1) break;
      if (!is_hit) missed(level, line, event);
    }
  }
}

std::span<const std::uint64_t> Caches::row(const std::vector<std::uint64_t>& table, unsigned index) const {
  if ((index + 1) * width_ > table.size() || table[index * width_] == 0) return {};
  return {&table[index * width_], width_};
}

}  // namespace opcount::trace
