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

class Level {
 public:
  explicit Level(Geometry cache)
      : line_bits(std::countr_zero(cache.line)),
        ways_(cache.ways),
        sets_(cache.size / cache.line / cache.ways),
        lines_(sets_ * ways_, no_line) {}

  /// Either way, `line` is then its set's most recent.
  bool hits(std::uint64_t line) {
    const std::uint64_t index = (sets_ & (sets_ - 1)) == 0 ? line & (sets_ - 1) : line % sets_;
    std::uint64_t* const set = &lines_[index * ways_];
    return *set == line || promote(set, line);
  }

  void empty() {
    for (std::uint64_t* set : used_sets_) std::fill_n(set, ways_, no_line);
    used_sets_.clear();
  }

  const unsigned line_bits;

 private:
  static constexpr std::uint64_t no_line = ~std::uint64_t{0};

  bool promote(std::uint64_t* set, std::uint64_t line) {
    if (*set == no_line) [[unlikely]]
      used_sets_.push_back(set);
    std::uint64_t carried = line;
    for (const std::uint64_t* const end = set + ways_; set != end; ++set) {
      std::swap(carried, *set);
      if (carried == line) return true;
    }
    return false;
  }

  const std::uint64_t ways_, sets_;
  std::vector<std::uint64_t> lines_;  ///< Each set's, the most recent first.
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
  Level& first = levels_.front();
  const unsigned bits = first.line_bits;
  const std::size_t width = width_;
  std::uint64_t *const by_site = by_site_.data(), *const by_array = by_array_.data();
  std::uint64_t accesses = 0;
  for (const Event& event : events) {
    if (!event.is_access()) continue;
    std::uint64_t line = event.value >> bits;
    const std::uint64_t last = line + ((event.value - (line << bits) + event.size - 1) >> bits);
    const std::uint64_t lookups = (last - line + 1) * event.times();
    accesses += lookups;
    by_site[event.what * width] += lookups;
    by_array[event.array * width] += lookups;
    do {
      if (!first.hits(line)) missed(0, line, event);
    } while (line++ != last);
  }
  counts.front().accesses += accesses;
}

void Caches::missed(std::size_t level, std::uint64_t line, const Event& event) {
  ++counts[level].misses;
  ++by_site_[event.what * width_ + 1 + level];
  ++by_array_[event.array * width_ + 1 + level];
  if (level + 1 == levels_.size()) return;
  Level& next = levels_[level + 1];
  const unsigned bits = levels_[level].line_bits;
  const std::uint64_t first = line << bits >> next.line_bits;
  const std::uint64_t parts = bits > next.line_bits ? std::uint64_t{1} << (bits - next.line_bits) : 1;
  counts[level + 1].accesses += parts;
  for (std::uint64_t part = 0; part < parts; ++part)
    if (!next.hits(first + part)) missed(level + 1, first + part, event);
}

std::span<const std::uint64_t> Caches::row(const std::vector<std::uint64_t>& table, unsigned index) const {
  if ((index + 1) * width_ > table.size() || table[index * width_] == 0) return {};
  return {&table[index * width_], width_};
}

}  // namespace opcount::trace
