#include "shadow/footprint.h"

namespace opcount::runtime {

void Region::Plane::add(unsigned page, const PageView& bytes, Arena& arena) {
  const Word bit = Word{1} << page;
  if ((full & bit) != 0 || bytes.empty()) return;
  if (bytes.full == all_bits) return fill(bit);
  if (!pages) pages = static_cast<Page*>(arena.take(64 * sizeof(Page)));
  if ((partial & bit) == 0) pages[page].clear();
  partial |= bit;
  pages[page].add(bytes, arena);
  if (pages[page].view().full == all_bits) fill(bit);
}

Word Region::pages() const {
  Word any = 0;
  for (const Plane& plane : planes_) any |= plane.full | plane.partial;
  return any;
}

std::pair<Word, Word> Region::pages_of(Range limits) const {
  constexpr Address size = PageView::bytes;
  const Address begin = limits.begin - start_, end = limits.end - start_;
  return {bits_between((begin + size - 1) / size, end / size),
          bits_between(begin / size, (end + size - 1) / size)};
}

Range Region::offsets_in(unsigned page, Range limits) const {
  const Address first = start_ + page * PageView::bytes;
  const Range part = limits.within({first, first + PageView::bytes});
  return {part.begin - first, part.end - first};
}

void Region::add(Plane& plane, const Plane& from, Range limits, Arena& arena) const {
  const auto [covered, reached] = pages_of(limits);
  plane.fill(from.full & covered);
  for_each_bit((from.full | from.partial) & reached & ~plane.full, [&](unsigned page) {
    PageView::Scratch scratch;
    const PageView all = from.view(page);
    plane.add(page, covered >> page & 1 ? all : all.slice(offsets_in(page, limits), scratch), arena);
  });
}

FootprintSize Region::size_within(Range limits) const {
  const auto [covered, reached] = pages_of(limits);
  Word in_part = pages() & reached & ~covered, full = 0;
  for (const Plane& plane : planes_) in_part |= plane.partial & reached, full |= plane.full;
  const auto size_of = [&](Word pages) {
    return std::popcount(pages & covered & ~in_part) * PageView::bytes;
  };
  std::array<std::uint64_t, modes> sizes;
  for (unsigned mode = 0; mode < modes; ++mode) sizes[mode] = size_of(planes_[mode].full);
  std::uint64_t touched = size_of(full);

  for_each_bit(in_part, [&](unsigned page) {
    std::array<PageView::Scratch, modes> slices, unions;
    PageView all;
    std::uint64_t size_of_all = 0;
    for (unsigned mode = 0; mode < modes; ++mode) {
      PageView bytes = planes_[mode].view(page);
      if (!bytes.empty() && (covered >> page & 1) == 0)
        bytes = bytes.slice(offsets_in(page, limits), slices[mode]);
      if (bytes.empty()) continue;
      const std::uint64_t size = bytes.size();
      const bool is_first = all.empty();
      sizes[mode] += size;
      all = is_first ? bytes : all.united(bytes, unions[mode]);
      size_of_all = is_first ? size : all.size();
    }
    touched += size_of_all;
  });
  return {sizes[0], sizes[1], sizes[2], touched};
}

void Footprint::add(Range range, AccessMode mode, LineId line) {
  for (Address start = range.begin & -Region::bytes; start < range.end; start += Region::bytes) {
    Region& region = region_at(start, line);
    for_each_bit(static_cast<unsigned>(mode), [&](unsigned plane) {
      region.add(region.planes_[plane], {all_bits}, range.within(region.range()), arena_);
    });
  }
}

void Footprint::add(Address page, const PageView& bytes, AccessMode mode, LineId line) {
  Region& region = region_at(page & -Region::bytes, line);
  for_each_bit(static_cast<unsigned>(mode), [&](unsigned plane) {
    region.planes_[plane].add(page % Region::bytes / PageView::bytes, bytes, arena_);
  });
}

void Footprint::add(const Region& from, Range limits, LineId line) {
  if ((from.pages() & from.pages_of(limits).second) == 0) return;
  Region& region = region_at(from.start_, line);
  for (unsigned plane = 0; plane < Region::modes; ++plane)
    region.add(region.planes_[plane], from.planes_[plane], limits, arena_);
}

void Footprint::clear() {
  // Newest first, so that no region is looked for across a slot that has been emptied.
  for (; !regions_.empty(); regions_.pop_back()) slot_of(regions_.back().start_, regions_.back().line_) = 0;
  arena_.reset();
}

inline std::uint32_t& Footprint::slot_of(Address start, LineId line) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = ((start / Region::bytes + Address{line} * 1000003) * 0x9E3779B97F4A7C15ULL >> 32) & mask;
  for (; slots_[slot] != 0; slot = (slot + 1) & mask)
    if (const Region& region = regions_[slots_[slot] - 1]; region.start_ == start && region.line_ == line)
      break;
  return slots_[slot];
}

Region& Footprint::region_at(Address start, LineId line) {
  if (4 * regions_.size() >= slots_.size()) [[unlikely]] {
    slots_.assign(std::max<std::size_t>(32, 2 * slots_.size()), 0);
    for (std::size_t at = 0; at < regions_.size(); ++at)
      slot_of(regions_[at].start_, regions_[at].line_) = at + 1;
  }
  std::uint32_t& slot = slot_of(start, line);
  if (slot == 0) {
    regions_.emplace_back(start, line);
    slot = regions_.size();
  }
  return regions_[slot - 1];
}

}  // namespace opcount::runtime
