// A set of the bytes of one 4 KiB page: a bit for each, in 64 words. Words that are full or empty take no
// room, so both a range and a lone byte are small.
#pragma once
#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <vector>

#include "base/address.h"

namespace opcount::runtime {

using Word = std::uint64_t;
inline constexpr Word all_bits = ~Word{0};

/// From `begin` up to `end`, of which neither is above 64.
constexpr Word bits_between(unsigned begin, unsigned end) {
  return begin >= end ? 0 : all_bits >> (64 - (end - begin)) << begin;
}

template <class Visit>
void for_each_bit(Word bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<unsigned>(std::countr_zero(bits)));
}

/// Memory that is given back all at once, and kept for the next use.
class Arena {
 public:
  void* take(std::size_t bytes) {
    if (bytes > left_) next_block();
    return free_ + (left_ -= bytes);
  }
  void reset() { used_ = left_ = 0; }

 private:
  void next_block();

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::byte* free_ = nullptr;
  std::size_t used_ = 0, left_ = 0;
};

struct PageView {
  static constexpr Address bytes = 4096;
  using Scratch = std::array<Word, 64>;

  Word full = 0, stored = 0;    ///< A bit for each word. `full` overrules.
  const Word* words = nullptr;  ///< Those that are stored, packed.

  bool empty() const { return (full | stored) == 0; }
  Word word(unsigned index) const {
    if (full >> index & 1) return all_bits;
    return stored >> index & 1 ? words[std::popcount(stored & ((Word{1} << index) - 1))] : 0;
  }
  /// Its part between two offsets, which may keep words in `scratch`.
  PageView slice(Range offsets, Scratch& scratch) const;
  /// With the bytes of `other` too, likewise.
  PageView united(const PageView& other, Scratch& scratch) const;
  std::uint64_t size() const;
};

inline constexpr PageView full_page{all_bits};

/// Has no constructor, so that an array of them costs nothing until each is cleared.
class Page {
 public:
  void clear() { full_ = stored_ = 0; }
  void add(const PageView& other, Arena& arena);
  PageView view() const { return {full_, stored_, std::has_single_bit(stored_) ? &only_ : many_}; }

 private:
  Word* words() { return std::has_single_bit(stored_) ? &only_ : many_; }
  void store_too(Word more, Arena& arena);

  Word full_, stored_;
  union {
    Word only_;
    Word* many_;  ///< With room for the next power of two.
  };
};

}  // namespace opcount::runtime
