// Set-associative caches: LRU, write-allocate, and empty at the start of a rep. A level sees the misses of
// the one before it.
#pragma once
#include <memory>
#include <string>

#include "trace/archive.h"
#include "trace/event.h"

namespace opcount::trace {

struct Geometry {
  std::uint64_t size = 32768, ways = 8, line = 64;
};

/// "32K:8:64". Throws InputError.
Geometry parse_geometry(const std::string& text);

struct LevelCounts {
  std::uint64_t accesses = 0, misses = 0;
};

class Level;

/// Lends caches to reps, since a large one costs more to make than a small rep to replay.
class CachePool {
 public:
  explicit CachePool(std::vector<Geometry> levels);
  ~CachePool();

  const std::vector<Geometry> levels;

 private:
  friend class Caches;
  std::vector<std::vector<Level>> idle_;
};

class Caches : public Analysis {
 public:
  /// Unless `itemised`, `of_site` and `of_array` mean nothing.
  Caches(const Archive& archive, CachePool& pool, bool itemised);
  ~Caches() override;

  void take(Events events) override;

  /// Accesses, then the misses at each level. Empty if there were none.
  std::span<const std::uint64_t> of_site(unsigned site) const { return row(by_site_, site); }
  std::span<const std::uint64_t> of_array(unsigned array) const { return row(by_array_, array); }

  /// An access counts once for each line that it touches.
  std::vector<LevelCounts> counts;

 private:
  void simulate(Events events);
  void look_up(std::uint64_t* set, std::uint64_t line, const Event& event);
  void missed(std::size_t level, std::uint64_t line, const Event& event);
  std::span<const std::uint64_t> row(const std::vector<std::uint64_t>& table, unsigned index) const;

  const Archive& archive_;
  CachePool& pool_;
  const std::size_t width_;  ///< Of a row; 0 makes all rows one.
  std::vector<Level> levels_;
  std::vector<std::uint64_t> by_site_, by_array_;
};

}  // namespace opcount::trace
