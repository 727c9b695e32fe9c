#include "memory/page.h"

#include <algorithm>
#include <bit>

namespace opcount::runtime {
namespace {

using Bits = std::array<Word, Page::words_at(0)>;
constexpr Word all_ones = ~Word{0};

constexpr Bits no_bits{};
constinit Bits all_bits = [] {
  Bits bits;
  bits.fill(all_ones);
  return bits;
}();

/// Calls `visit(word, mask)` for the words that hold the bits from `begin` up to `end`.
template <class Visit>
void for_each_word(Address begin, Address end, Visit visit) {
  const Address first = begin / 64, last = (end - 1) / 64;
  const Word head = all_ones << (begin % 64), tail = all_ones >> (63 - (end - 1) % 64);
  if (first == last) return visit(first, head & tail);
  visit(first, head);
  for (Address word = first + 1; word < last; ++word) visit(word, all_ones);
  visit(last, tail);
}

template <class Visit>
void for_each_mode(AccessMode mode, Visit visit) {
  for (auto rest = static_cast<unsigned>(mode); rest != 0; rest &= rest - 1) visit(std::countr_zero(rest));
}

Word with_each_bit_twice(std::uint32_t half) {
  Word bits = half;
  bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
  bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
  bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
  bits = (bits | bits << 2) & 0x3333333333333333;
  return ((bits | bits << 1) & 0x5555555555555555) * 3;
}

void copy_finer(const Word* from, unsigned shift, Word* to, unsigned finer_shift) {
  std::copy_n(from, Page::words_at(shift), to);
  for (; shift > finer_shift; --shift) {
    for (std::size_t word = Page::words_at(shift); word-- > 0;) {
      to[2 * word + 1] = with_each_bit_twice(to[word] >> 32);
      to[2 * word] = with_each_bit_twice(to[word]);
    }
  }
}

/// The bytes at `offsets` whose granules are set in the words that `word_at` gives.
template <class WordAt>
std::uint64_t count_bytes(Range offsets, unsigned shift, WordAt word_at) {
  const Address first = offsets.begin >> shift, last = (offsets.end - 1) >> shift;
  std::uint64_t granules = 0;
  for_each_word(first, last + 1,
                [&](Address word, Word mask) { granules += std::popcount(word_at(word) & mask); });
  const auto bit = [&](Address granule) { return word_at(granule / 64) >> granule % 64 & 1; };
  return (granules << shift) - bit(first) * (offsets.begin - (first << shift)) -
         bit(last) * (((last + 1) << shift) - offsets.end);
}

}  // namespace

void Page::Release::operator()(Word* bits) const {
  if (bits != all_bits.data()) delete[] bits;
}

Range Page::offsets_of(Range limits) const {
  return {std::max(limits.begin, start_) - start_, std::min(limits.end, start_ + bytes) - start_};
}

void Page::refine(unsigned shift) {
  if (shift >= shift_) return;
  for (Bitmap& bitmap : bitmaps_) {
    if (!bitmap || bitmap.get() == all_bits.data()) continue;
    Bitmap finer(new Word[words_at(shift)]);
    copy_finer(bitmap.get(), shift_, finer.get(), shift);
    bitmap = std::move(finer);
  }
  shift_ = shift;
}

void Page::add(Range limits, AccessMode mode) {
  const Range offsets = offsets_of(limits);
  refine(std::countr_zero(offsets.begin | offsets.end));
  for_each_mode(mode, [&](unsigned index) {
    Bitmap& bitmap = bitmaps_[index];
    if (bitmap.get() == all_bits.data()) return;
    if (offsets.end - offsets.begin == bytes) return bitmap.reset(all_bits.data());
    if (!bitmap) bitmap.reset(new Word[words_at(shift_)]{});
    for_each_word(offsets.begin >> shift_, offsets.end >> shift_,
                  [bits = bitmap.get()](Address word, Word mask) { bits[word] |= mask; });
  });
}

void Page::merge(Bitmap& into, const Word* from, unsigned shift) {
  if (!from || into.get() == all_bits.data()) return;
  if (from == all_bits.data()) return into.reset(all_bits.data());
  refine(shift);
  Bits finer;
  if (shift > shift_) {
    copy_finer(from, shift, finer.data(), shift_);
    from = finer.data();
  }
  const std::size_t words = words_at(shift_);
  if (!into) {
    const bool is_full = std::equal(from, from + words, all_bits.data());
    into.reset(is_full ? all_bits.data() : new Word[words]);
    if (!is_full) std::copy_n(from, words, into.get());
    return;
  }
  Word* const bits = into.get();
  Word common = all_ones;
  for (std::size_t word = 0; word < words; ++word) common &= bits[word] |= from[word];
  if (common == all_ones) into.reset(all_bits.data());
}

void Page::add(const Word* bits, unsigned shift, AccessMode mode) {
  for_each_mode(mode, [&](unsigned index) { merge(bitmaps_[index], bits, shift); });
}

void Page::add(const Page& other) {
  for (unsigned index = 0; index < modes; ++index)
    merge(bitmaps_[index], other.bitmaps_[index].get(), other.shift_);
}

void Page::add_within(const Page& other, Range limits) {
  const Range offsets = offsets_of(limits);
  for (unsigned index = 0; index < modes; ++index) {
    if (!other.bitmaps_[index]) continue;
    Bits whole, kept{};
    copy_finer(other.bitmaps_[index].get(), other.shift_, whole.data(), 0);
    for_each_word(offsets.begin, offsets.end,
                  [&](Address word, Word mask) { kept[word] = whole[word] & mask; });
    merge(bitmaps_[index], kept.data(), 0);
  }
}

bool Page::operator==(const Page& other) const {
  const auto are_equal = [&](const Bitmap& a, const Bitmap& b) {
    return a == b || (a && b && std::equal(a.get(), a.get() + words_at(shift_), b.get()));
  };
  return start_ == other.start_ && shift_ == other.shift_ &&
         std::ranges::equal(bitmaps_, other.bitmaps_, are_equal);
}

FootprintSize Page::size_within(Range limits) const {
  const Range offsets = offsets_of(limits);
  const Address length = offsets.end - offsets.begin;
  const auto bits_of = [&](unsigned index) {
    return bitmaps_[index] ? bitmaps_[index].get() : no_bits.data();
  };
  const Word *const read = bits_of(0), *const written = bits_of(1), *const atomic = bits_of(2);
  const auto count = [&](const Word* bits) -> std::uint64_t {
    if (bits == no_bits.data()) return 0;
    if (bits == all_bits.data()) return length;
    return count_bytes(offsets, shift_, [&](Address word) { return bits[word]; });
  };
  FootprintSize size{count(read), count(written), count(atomic), 0};
  size.touched = std::max({size.read, size.written, size.atomic});
  if (size.touched != size.read + size.written + size.atomic && size.touched != length)
    size.touched =
        count_bytes(offsets, shift_, [&](Address word) { return read[word] | written[word] | atomic[word]; });
  return size;
}

}  // namespace opcount::runtime
