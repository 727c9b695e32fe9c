// A set of the bytes of one 4 KiB page. A bit stands for a granule of up to eight bytes, the largest to which
// all that was added is aligned. Empty words need no room, so a lone byte is as small as a lone double.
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

/// Memory that is given back all at once, and of which some is kept for the next use.
class Arena {
 public:
  void* take(std::size_t bytes) {
    if (bytes > left_) next_block();
    return free_ + (left_ -= bytes);
  }
  void reset() {
    used_ = left_ = 0;
    if (constexpr std::size_t kept = 64; blocks_.size() > kept) blocks_.resize(kept);
  }

 private:
  void next_block();

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::byte* free_ = nullptr;
  std::size_t used_ = 0, left_ = 0;
};

/// Offsets in a page, as granules of `1 << shift` bytes.
class Granules {
 public:
  Granules(Range offsets, unsigned shift)
      : begin_(offsets.begin >> shift), last_((offsets.end >> shift) - 1) {}

  unsigned first_word() const { return begin_ / 64; }
  Word words() const { return all_bits << first_word() & all_bits >> (63 - last_ / 64); }
  Word in_word(unsigned index) const {
    return (index == begin_ / 64 ? all_bits << begin_ % 64 : all_bits) &
           (index == last_ / 64 ? all_bits >> (63 - last_ % 64) : all_bits);
  }
  /// With its index and its granules.
  template <class Visit>
  void for_each_word(Visit visit) const {
    Word bits = all_bits << begin_ % 64;
    for (unsigned index = first_word(); index < last_ / 64; ++index, bits = all_bits) visit(index, bits);
    visit(last_ / 64, bits & all_bits >> (63 - last_ % 64));
  }

 private:
  unsigned begin_, last_;
};

struct PageView {
  static constexpr Address bytes = 4096;
  static constexpr unsigned largest_shift = 3;
  using Scratch = std::array<Word, 64>;

  Word stored = 0;                 ///< A bit for each of its `64 >> shift` words.
  const Word* words = nullptr;     ///< Those that are stored, packed.
  unsigned shift = largest_shift;  ///< A granule has `1 << shift` bytes.

  bool empty() const { return stored == 0; }

  // These may keep their result's words in `scratch`.
  /// With granules no larger than `finer` says.
  PageView refined(unsigned finer, Scratch& scratch) const {
    return finer < shift && !empty() ? split(finer, scratch) : *this;
  }
  /// Its part between two offsets.
  PageView slice(Range offsets, Scratch& scratch) const;
  PageView united(const PageView& other, Scratch& scratch) const;
  /// All the bytes between two offsets. It is dense if they outnumber the bytes that this takes.
  static PageView of(Range offsets, Scratch& scratch);

  /// Of a word that is stored, its position.
  unsigned rank_of(unsigned index) const { return std::popcount(stored & ((Word{1} << index) - 1)); }

 private:
  PageView split(unsigned finer, Scratch& scratch) const;
};

inline constexpr std::array<Word, 8> full_words = {all_bits, all_bits, all_bits, all_bits,
                                                   all_bits, all_bits, all_bits, all_bits};
inline constexpr PageView full_page{0xFF, full_words.data()};

/// Has no constructor, so that an array of them costs nothing until each is cleared.
class Page {
 public:
  void clear() { stored_ = size_ = room_ = 0, shift_ = PageView::largest_shift; }
  void add(const PageView& other, Arena& arena);
  void add(Range offsets, Arena& arena);
  /// In bytes.
  unsigned size() const { return size_; }
  PageView view() const { return {stored_, room_ == 0 ? &only_ : many_, shift_}; }

 private:
  void assign(const PageView& bytes, Arena& arena);

  Word stored_;
  union {
    Word only_;
    Word* many_;
  };
  unsigned size_;
  std::uint16_t room_;  ///< Of `many_`; 0 while there is none.
  std::uint16_t shift_;
};

}  // namespace opcount::runtime
