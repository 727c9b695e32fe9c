// A flag for each granule of a stretch of memory, which a probe sets with one store. It serves gathers,
// scatters and conditional accesses, and is granted only where it saves more calls than its scan costs.
#pragma once
#include <vector>

#include "memory/touches.h"
#include "opcount/abi.h"

namespace opcount::runtime {

class Window {
 public:
  /// One thread's windows, which share a limit on their memory.
  using Siblings = std::vector<Window*>;

  explicit Window(Siblings& siblings) : siblings_(siblings) {}
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  static constexpr Address longest_run = 256;

  /// Takes a short run if it lies inside. Otherwise the miss may move the window, whose marks then go to
  /// `touches`, with the line and mode of `like`.
  bool take(Range run, Touches& touches, const Piece& like);

  /// Adds the marked bytes to `touches`, and returns how many granules they are.
  std::size_t copy_to(Touches& touches, const Piece& like) const;
  /// As `copy_to`, and starts afresh. A window that was hardly used is given up.
  void drain(Touches& touches, const Piece& like);

  __opcount_window shared{};   ///< What the probes see.
  bool may_be_packed = false;  ///< Its probe can set bits.
  bool is_in_use = false;      ///< A cursor may point to it.

 private:
  Range range() const;
  std::size_t copy_bits(std::size_t first, std::span<const Word> bits, Touches& touches,
                        const Piece& like) const;
  void reconsider(Touches& touches, const Piece& like);
  std::size_t granules() const { return shared.__granules[shift_] + shared.__packed_granules[shift_]; }
  std::size_t bytes() const { return marks_.size() + sizeof(Word) * bits_.size(); }
  bool make_room(std::size_t bytes);
  void cover(Range range, unsigned shift, bool is_packed);

  Siblings& siblings_;
  std::vector<std::uint8_t> marks_;
  /// Instead of the marks, where accesses jump so far that those would miss the cache.
  std::vector<Word> bits_;
  unsigned shift_ = 0;

  Range missed_;                  ///< Spans the misses since the last look at them,
  Address missed_alignment_ = 0;  ///< and has the low bits of all their ends.
  std::uint64_t misses_ = 0, next_look_ = 0;
};

}  // namespace opcount::runtime
