#include "shadow/page.h"

#include <algorithm>
#include <utility>

namespace opcount::runtime {
namespace {

/// Each of the low 32 bits twice.
Word doubled(Word bits) {
  bits &= 0xFFFFFFFF;
  bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
  bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
  bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
  bits = (bits | bits << 2) & 0x3333333333333333;
  return ((bits | bits << 1) & 0x5555555555555555) * 3;
}

}  // namespace

void Arena::next_block() {
  constexpr std::size_t block_bytes = 16 << 10;
  if (used_ == blocks_.size()) blocks_.push_back(std::make_unique_for_overwrite<std::byte[]>(block_bytes));
  free_ = blocks_[used_++].get();
  left_ = block_bytes;
}

PageView PageView::split(unsigned finer, Scratch& scratch) const {
  const unsigned steps = shift - finer, bits_of_part = 64 >> steps;
  PageView fine{0, scratch.data(), finer};
  Word* next = scratch.data();
  const Word* coarse = words;
  for_each_bit(stored, [&](unsigned index) {
    for (Word left = *coarse++; left != 0;) {
      const unsigned part = std::countr_zero(left) >> (6 - steps);
      const Word mask = bits_between(0, bits_of_part) << part * bits_of_part;
      Word word = (left & mask) >> part * bits_of_part;
      for (unsigned step = 0; step < steps; ++step) word = doubled(word);
      left &= ~mask;
      *next++ = word;
      fine.stored |= Word{1} << ((index << steps) + part);
    }
  });
  return fine;
}

PageView PageView::of(Range offsets, Scratch& scratch) {
  const unsigned shift = std::countr_zero(offsets.begin | offsets.end | 1U << largest_shift);
  const Granules granules(offsets, shift);
  const unsigned words = 64 >> shift;
  const Word stored =
      offsets.end - offsets.begin >= words * sizeof(Word) ? bits_between(0, words) : granules.words();
  Word* next = scratch.data();
  if (stored != granules.words()) std::fill_n(std::exchange(next, next + granules.first_word()), words, 0);
  granules.for_each_word([&](unsigned, Word bits) { *next++ = bits; });
  return {stored, scratch.data(), shift};
}

PageView PageView::slice(Range offsets, Scratch& scratch) const {
  if (words == full_page.words) return of(offsets, scratch);
  const PageView all = refined(std::countr_zero(offsets.begin | offsets.end), scratch);
  const Granules granules(offsets, all.shift);
  PageView part{0, scratch.data(), all.shift};
  const Word* from = all.words + all.rank_of(granules.first_word());
  Word* next = scratch.data();
  for_each_bit(all.stored & granules.words(), [&](unsigned index) {
    const Word word = *next = *from++ & granules.in_word(index);
    next += word != 0;
    part.stored |= Word{word != 0} << index;
  });
  return part;
}

PageView PageView::united(const PageView& other, Scratch& scratch) const {
  Scratch split_words;
  const PageView one = refined(other.shift, split_words), two = other.refined(shift, split_words);
  const Word *first = one.words, *second = two.words;
  Word* next = scratch.data();
  for_each_bit(one.stored | two.stored, [&](unsigned index) {
    *next++ = (one.stored >> index & 1 ? *first++ : 0) | (two.stored >> index & 1 ? *second++ : 0);
  });
  return {one.stored | two.stored, scratch.data(), one.shift};
}

void Page::assign(const PageView& bytes, Arena& arena) {
  // With half its words it is likely to get the others, which are then added in place.
  const unsigned all = 64 >> bytes.shift;
  stored_ = 2U * std::popcount(bytes.stored) >= all ? bits_between(0, all) : bytes.stored;
  shift_ = bytes.shift;
  if (const unsigned count = std::popcount(stored_); count > std::max<unsigned>(room_, 1)) {
    room_ = std::bit_ceil(count);
    many_ = static_cast<Word*>(arena.take(room_ * sizeof(Word)));
  }
  Word* own = room_ == 0 ? &only_ : many_;
  const Word* next = bytes.words;
  unsigned granules = 0;
  for (Word left = stored_; left != 0; left &= left - 1)
    granules += std::popcount(*own++ = (left & -left & bytes.stored) != 0 ? *next++ : 0);
  size_ = granules << bytes.shift;
}

void Page::add(Range offsets, Arena& arena) {
  const Granules added(offsets, shift_);
  if ((offsets.begin | offsets.end) % (1U << shift_) != 0 || (added.words() & ~stored_) != 0) {
    PageView::Scratch scratch;
    return add(PageView::of(offsets, scratch), arena);
  }
  Word* word = (room_ == 0 ? &only_ : many_) + view().rank_of(added.first_word());
  unsigned granules = 0;
  added.for_each_word([&](unsigned, Word bits) {
    granules += std::popcount(bits & ~*word);
    *word++ |= bits;
  });
  size_ += granules << shift_;
}

void Page::add(const PageView& other, Arena& arena) {
  if (stored_ == 0) return assign(other, arena);
  PageView::Scratch scratch;
  if (other.shift != shift_ || (other.stored & ~stored_) != 0)
    return assign(view().united(other, scratch), arena);
  Word* const own = room_ == 0 ? &only_ : many_;
  const Word *next = other.words, stored = stored_;
  unsigned granules = 0;
  for (Word left = other.stored; left != 0; left &= left - 1, ++next) {
    Word& word = own[std::popcount(stored & ((left & -left) - 1))];
    granules += std::popcount(*next & ~word);
    word |= *next;
  }
  size_ += granules << shift_;
}

}  // namespace opcount::runtime
