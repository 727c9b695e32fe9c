#include "shadow/page.h"

#include <algorithm>

namespace opcount::runtime {

void Arena::next_block() {
  constexpr std::size_t block_bytes = 16 << 10;
  if (used_ == blocks_.size()) blocks_.push_back(std::make_unique_for_overwrite<std::byte[]>(block_bytes));
  free_ = blocks_[used_++].get();
  left_ = block_bytes;
}

PageView PageView::slice(Range offsets, Scratch& scratch) const {
  const unsigned first = offsets.begin / 64, last = (offsets.end - 1) / 64;
  const Word whole = bits_between((offsets.begin + 63) / 64, offsets.end / 64),
             reached = bits_between(first, last + 1);
  const PageView part{full & whole, ((stored & ~full) | (full & ~whole)) & reached, scratch.data()};
  Word* next = scratch.data();
  for_each_bit(part.stored, [&](unsigned index) {
    *next++ = word(index) & (index == first ? all_bits << offsets.begin % 64 : all_bits) &
              (index == last ? all_bits >> -offsets.end % 64 : all_bits);
  });
  return part;
}

PageView PageView::united(const PageView& other, Scratch& scratch) const {
  PageView both{full | other.full, stored, scratch.data()};
  if (stored == other.stored) {
    std::transform(words, words + std::popcount(stored), other.words, scratch.data(), std::bit_or());
    return both;
  }
  both.stored = (stored | other.stored) & ~both.full;
  Word* next = scratch.data();
  for_each_bit(both.stored, [&](unsigned index) { *next++ = word(index) | other.word(index); });
  return both;
}

std::uint64_t PageView::size() const {
  std::uint64_t size = 64 * std::popcount(full);
  if ((stored & full) != 0)
    for_each_bit(stored & ~full, [&](unsigned index) { size += std::popcount(word(index)); });
  else
    for (int at = std::popcount(stored); at-- > 0;) size += std::popcount(words[at]);
  return size;
}

void Page::store_too(Word more, Arena& arena) {
  const unsigned had = std::popcount(stored_), has = had + std::popcount(more);
  const Word only = had == 1 ? only_ : 0;
  const Word* from = (had > 1 ? many_ : &only) + had;
  if (has > std::bit_ceil(had)) many_ = static_cast<Word*>(arena.take(std::bit_ceil(has) * sizeof(Word)));
  stored_ |= more;
  // From the last, as the words may move up within their own room.
  Word* to = words() + has;
  for (Word left = stored_; left != 0 && to != from;) {
    const Word highest = std::bit_floor(left);
    *--to = (more & highest) != 0 ? 0 : *--from;
    left ^= highest;
  }
}

void Page::add(const PageView& other, Arena& arena) {
  full_ |= other.full;
  if ((other.stored & ~full_) == 0) return;
  const unsigned count = std::popcount(other.stored);
  if (stored_ == 0) {
    stored_ = other.stored;
    if (count > 1) many_ = static_cast<Word*>(arena.take(std::bit_ceil(count) * sizeof(Word)));
    std::copy_n(other.words, count, words());
    return;
  }
  if (const Word more = other.stored & ~stored_) store_too(more, arena);
  Word* const own = words();
  const Word* next = other.words;
  if (stored_ == other.stored)
    std::transform(own, own + count, next, own, std::bit_or());
  else
    for_each_bit(other.stored,
                 [&](unsigned index) { own[std::popcount(stored_ & ((Word{1} << index) - 1))] |= *next++; });
}

}  // namespace opcount::runtime
