#include "memory/footprint.h"

#include <algorithm>
#include <utility>

namespace opcount::runtime {

void Footprint::add(Range range, AccessMode mode) {
  if (range.begin >= range.end) return;
  for (Address start = range.begin & -Page::bytes; start < range.end; start += Page::bytes)
    page_at(start).add(range, mode);
}

void Footprint::add_strided(Address first, Address stride, std::uint64_t count, Address size,
                            AccessMode mode) {
  if (count == 0) return;
  const Address last = first + stride * (count - 1);
  if (stride <= size) return add({first, last + size}, mode);
  for (Address at = first; at <= last; at += stride) add({at, at + size}, mode);
}

void Footprint::add_bits(Address first, std::span<const Word> bits, unsigned shift, AccessMode mode) {
  const std::size_t words = Page::words_at(shift), granule = first % Page::bytes >> shift;
  const unsigned offset = granule % 64;
  std::array<Word, Page::words_at(0)> aligned;
  Word carried = 0;
  std::size_t word = granule / 64;
  for (Address start = first & -Page::bytes; !bits.empty() || carried != 0; start += Page::bytes, word = 0) {
    std::fill_n(aligned.begin(), words, 0);
    const std::size_t taken = std::min(bits.size(), words - word);
    Word any = 0;
    for (const Word each : bits.first(taken)) {
      any |= aligned[word++] = each << offset | carried;
      carried = each >> 1 >> (63 - offset);
    }
    bits = bits.subspan(taken);
    if (word < words) any |= aligned[word] = std::exchange(carried, 0);
    if (any != 0) page_at(start).add(aligned.data(), shift, mode);
  }
}

void Footprint::add_within(const Page& page, Range limits) {
  if (std::max(limits.begin, page.range().begin) < std::min(limits.end, page.range().end))
    page_at(page.range().begin).add_within(page, limits);
}

void Footprint::clear() {
  // Newest first, so that no page is looked for across a slot that has been emptied.
  for (; !pages_.empty(); pages_.pop_back()) slots_[slot_of(pages_.back().range().begin)] = 0;
}

FootprintSize Footprint::size() const {
  FootprintSize size;
  for (const Page& page : pages_) size += page.size();
  return size;
}

inline std::size_t Footprint::slot_of(Address start) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = (start / Page::bytes * 0x9E3779B97F4A7C15ULL >> 32) & mask;
  while (slots_[slot] != 0 && pages_[slots_[slot] - 1].range().begin != start) slot = (slot + 1) & mask;
  return slot;
}

Page& Footprint::find_page(Address start) {
  if (4 * pages_.size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), 0);
    for (std::size_t at = 0; at < pages_.size(); ++at) slots_[slot_of(pages_[at].range().begin)] = at + 1;
  }
  std::uint32_t& slot = slots_[slot_of(start)];
  if (slot == 0) {
    pages_.emplace_back(start);
    slot = pages_.size();
  }
  return pages_[latest_ = slot - 1];
}

}  // namespace opcount::runtime
