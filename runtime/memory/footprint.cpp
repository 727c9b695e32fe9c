#include "memory/footprint.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace opcount::runtime {
namespace {

using Bits = Footprint::Bits;
using Word = std::uint64_t;
constexpr Address page_bytes = Footprint::page_bytes;
constexpr Word all_ones = ~Word{0};

constexpr Bits no_bits{};
constinit Bits all_bits = [] {
  Bits bits;
  bits.fill(all_ones);
  return bits;
}();

void release(Bits*& bits, Bits* replacement) {
  if (bits != &all_bits) delete bits;
  bits = replacement;
}

const Bits& or_empty(const Bits* bits) { return bits ? *bits : no_bits; }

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

/// The offsets of `limits` in the page, which must overlap them.
Range offsets_in(Address start, Range limits) {
  return {std::max(limits.begin, start) - start, std::min(limits.end, start + page_bytes) - start};
}

inline void set_bits(Footprint::Page& page, Range offsets, AccessMode mode) {
  for (auto rest = static_cast<unsigned>(mode); rest != 0; rest &= rest - 1) {
    Bits*& bits = page.bits[std::countr_zero(rest)];
    if (bits == &all_bits) continue;
    if (offsets.end - offsets.begin == page_bytes) {
      release(bits, &all_bits);
      continue;
    }
    if (!bits) bits = new Bits{};
    for_each_word(offsets.begin, offsets.end, [&set = *bits](Address word, Word mask) { set[word] |= mask; });
  }
}

/// Turns flags for granules of `1 << shift` bytes into bits for bytes.
template <unsigned shift>
void pack(const std::uint8_t* marks, std::span<Word> words) {
  constexpr unsigned granule = 1 << shift;
  for (Word& word : words) {
    for (unsigned part = 0; part < 8 / granule; ++part, marks += 8) {
      Word flags = 0;
      std::memcpy(&flags, marks, 8);
      // Each step halves the distance between neighbours.
      if (shift == 0) flags = flags * 0x0102040810204080 >> 56;
      if (shift == 1 || shift == 2) {
        flags =
            (flags | flags >> (8 - granule)) & 0x00FF00FF00FF00FF & 0x0001000100010001 * (1 | 1 << granule);
        flags = (flags | flags >> (16 - 2 * granule)) & 0x0000000100000001 * ((Word{1} << 4 * granule) - 1);
        flags = (flags | flags >> (32 - 4 * granule)) & ((Word{1} << 8 * granule % 64) - 1);
      }
      word |= flags * ((1U << granule) - 1) << 8 * granule * part;
    }
  }
}

std::uint64_t count_bits(const Bits* bits) {
  if (!bits) return 0;
  if (bits == &all_bits) return page_bytes;
  std::uint64_t count = 0;
  for (const Word word : *bits) count += std::popcount(word);
  return count;
}

}  // namespace

FootprintSize Footprint::Page::size() const {
  FootprintSize size{count_bits(bits[0]), count_bits(bits[1]), count_bits(bits[2]), 0};
  size.touched = std::max({size.read, size.written, size.atomic});
  const bool one_mode = size.touched == size.read + size.written + size.atomic;
  if (one_mode || size.touched == page_bytes) return size;
  size.touched = 0;
  const Bits &read = or_empty(bits[0]), &written = or_empty(bits[1]), &atomic = or_empty(bits[2]);
  for (std::size_t word = 0; word < read.size(); ++word)
    size.touched += std::popcount(read[word] | written[word] | atomic[word]);
  return size;
}

FootprintSize Footprint::Page::size_within(Range limits) const {
  const Range offsets = offsets_in(start, limits);
  if (offsets.end - offsets.begin == page_bytes) return size();
  FootprintSize size;
  const Bits &read = or_empty(bits[0]), &written = or_empty(bits[1]), &atomic = or_empty(bits[2]);
  for_each_word(offsets.begin, offsets.end, [&](Address word, Word mask) {
    size.read += std::popcount(read[word] & mask);
    size.written += std::popcount(written[word] & mask);
    size.atomic += std::popcount(atomic[word] & mask);
    size.touched += std::popcount((read[word] | written[word] | atomic[word]) & mask);
  });
  return size;
}

void Footprint::add(Range range, AccessMode mode) {
  if (range.begin >= range.end) return;
  for (Address start = range.begin & -page_bytes; start < range.end; start += page_bytes)
    set_bits(page_at(start), offsets_in(start, range), mode);
}

void Footprint::add_strided(Address first, Address stride, std::uint64_t count, Address size,
                            AccessMode mode) {
  if (count == 0) return;
  const Address last = first + stride * (count - 1);
  if (stride <= size) return add({first, last + size}, mode);
  for (Address at = first; at <= last; at += stride) add({at, at + size}, mode);
}

std::size_t Footprint::add_marks(Address first, std::span<const std::uint8_t> marks, unsigned shift,
                                 AccessMode mode) {
  constexpr std::array packers = {pack<0>, pack<1>, pack<2>, pack<3>};
  const std::size_t marks_in_word = 64 >> shift;
  std::uint64_t bytes = 0;
  while (marks.size() >= marks_in_word) {
    const std::size_t word = first % page_bytes / 64,
                      words = std::min(Bits().size() - word, marks.size() / marks_in_word);
    Bits bits{};
    packers[shift](marks.data(), std::span(bits).subspan(word, words));
    if (const std::uint64_t count = count_bits(&bits); count != 0) {
      Page page{first & -page_bytes};
      for (unsigned each = 0; each < modes; ++each)
        if (static_cast<unsigned>(mode) >> each & 1)
          page.bits[each] = count == page_bytes ? &all_bits : &bits;
      add(page);
      bytes += count;
    }
    first += 64 * words;
    marks = marks.subspan(words * marks_in_word);
  }
  return bytes >> shift;
}

void Footprint::add(const Page& page) {
  Page& own = page_at(page.start);
  for (unsigned mode = 0; mode < modes; ++mode) {
    Bits* const from = page.bits[mode];
    Bits*& into = own.bits[mode];
    if (!from || into == &all_bits) continue;
    if (from == &all_bits) {
      release(into, &all_bits);
    } else if (!into) {
      into = new Bits(*from);
    } else {
      Word common = all_ones;
      for (std::size_t word = 0; word < from->size(); ++word) common &= (*into)[word] |= (*from)[word];
      if (common == all_ones) release(into, &all_bits);
    }
  }
}

void Footprint::add_within(const Page& page, Range limits) {
  if (limits.end <= page.start || limits.begin >= page.range().end || limits.begin >= limits.end) return;
  const Range offsets = offsets_in(page.start, limits);
  std::array<Bits, modes> kept{};
  Page masked{page.start};
  for (unsigned mode = 0; mode < modes; ++mode) {
    if (!page.bits[mode]) continue;
    masked.bits[mode] = &kept[mode];
    for_each_word(offsets.begin, offsets.end,
                  [&](Address word, Word mask) { kept[mode][word] = (*page.bits[mode])[word] & mask; });
  }
  add(masked);
}

void Footprint::clear() {
  // Newest first, so that no page is looked for across a slot that has been emptied.
  for (; !pages_.empty(); pages_.pop_back()) {
    slots_[slot_of(pages_.back().start)] = 0;
    for (Bits*& bits : pages_.back().bits) release(bits, nullptr);
  }
}

FootprintSize Footprint::size() const {
  FootprintSize size;
  for (const Page& page : pages_) size += page.size();
  return size;
}

inline std::size_t Footprint::slot_of(Address start) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = (start / page_bytes * 0x9E3779B97F4A7C15ULL >> 32) & mask;
  while (slots_[slot] != 0 && pages_[slots_[slot] - 1].start != start) slot = (slot + 1) & mask;
  return slot;
}

inline Footprint::Page& Footprint::page_at(Address start) {
  if (latest_ < pages_.size() && pages_[latest_].start == start) return pages_[latest_];
  const std::uint32_t found = pages_.empty() ? 0 : slots_[slot_of(start)];
  return found != 0 ? pages_[latest_ = found - 1] : insert_page(start);
}

Footprint::Page& Footprint::insert_page(Address start) {
  if (4 * pages_.size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), 0);
    for (std::size_t at = 0; at < pages_.size(); ++at) slots_[slot_of(pages_[at].start)] = at + 1;
  }
  latest_ = pages_.size();
  slots_[slot_of(start)] = latest_ + 1;
  return pages_.emplace_back(Page{start});
}

}  // namespace opcount::runtime
