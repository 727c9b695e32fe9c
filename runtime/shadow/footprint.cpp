#include "shadow/footprint.h"

namespace opcount::runtime {
namespace {

/// The cache lines that hold any of a word's granules, which have `1 << shift` bytes.
unsigned lines_in(Word granules, unsigned shift) {
  // The top bit of each line's granules.
  constexpr std::array<Word, 4> tops = {0x8000000000000000, 0x8000000080000000, 0x8000800080008000,
                                        0x8080808080808080};
  const Word top = tops[shift];
  return std::popcount((((granules & ~top) + ~top) | granules) & top);
}

unsigned lines_in(const PageView& page) {
  unsigned lines = 0;
  for (const Word word : std::span(page.words, std::popcount(page.stored)))
    lines += lines_in(word, page.shift);
  return lines;
}

}  // namespace

template <class Bytes>
void Region::Plane::add(unsigned page, const Bytes& bytes, Arena& arena) {
  const Word bit = Word{1} << page;
  if ((full & bit) != 0 || bytes.empty()) return;
  if (!pages) pages = static_cast<Page*>(arena.take(64 * sizeof(Page)));
  if ((partial & bit) == 0) pages[page].clear();
  partial |= bit;
  pages[page].add(bytes, arena);
  if (pages[page].size() == PageView::bytes) fill(bit);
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

inline void Region::add(Plane& plane, Range bytes, Arena& arena) const {
  const auto [covered, reached] = pages_of(bytes);
  plane.fill(covered);
  for_each_bit(reached & ~plane.full,
               [&](unsigned page) { plane.add(page, offsets_in(page, bytes), arena); });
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

inline FootprintSize Region::size_in_page(unsigned page, Range offsets) const {
  std::array<PageView, modes> views = {planes_[0].view(page), planes_[1].view(page), planes_[2].view(page)};
  const unsigned shift = std::min({views[0].shift, views[1].shift, views[2].shift,
                                   static_cast<unsigned>(std::countr_zero(offsets.begin | offsets.end))});
  const Granules granules(offsets, shift);
  std::array<PageView::Scratch, modes> scratch;
  std::array<const Word*, modes> next{};
  for (unsigned mode = 0; mode < modes; ++mode) {
    views[mode] = views[mode].refined(shift, scratch[mode]);
    next[mode] = views[mode].words + views[mode].rank_of(granules.first_word());
  }
  FootprintSize size;
  for (Word left = (views[0].stored | views[1].stored | views[2].stored) & granules.words(); left != 0;
       left &= left - 1) {
    const Word wanted = granules.in_word(std::countr_zero(left));
    const auto take = [&](unsigned mode, std::uint64_t& count) {
      if ((views[mode].stored & left & -left) == 0) return Word{0};
      const Word word = *next[mode]++ & wanted;
      count += std::popcount(word);
      return word;
    };
    const Word touched = take(0, size.read) | take(1, size.written) | take(2, size.atomic);
    size.touched += std::popcount(touched);
    size.cache_lines += lines_in(touched, shift);
  }
  return {size.read << shift, size.written << shift, size.atomic << shift, size.touched << shift,
          size.cache_lines};
}

FootprintSize Region::size_within(Range limits) const {
  if (!limits.contains(extent())) return measure(limits);
  if (!size_) size_ = measure(range());
  return *size_;
}

FootprintSize Region::measure(Range limits) const {
  const auto [covered, reached] = pages_of(limits);
  if ((pages() & reached) == 0) return {};
  if (covered == 0 && std::has_single_bit(reached))
    return size_in_page(std::countr_zero(reached), offsets_in(std::countr_zero(reached), limits));
  const auto& [read, written, atomic] = planes_;
  const Word full = read.full | written.full | atomic.full,
             partial = read.partial | written.partial | atomic.partial;
  // Only where a page is cut, or is partly in two planes, must its bytes be looked at.
  const Word mixed = (read.partial & (written.partial | atomic.partial)) | (written.partial & atomic.partial),
             plain = covered & ~(mixed & ~full);
  FootprintSize size{.touched = std::popcount(full & plain) * PageView::bytes};
  size.cache_lines = size.touched / line_bytes;
  const auto size_of = [&](const Plane& plane) {
    std::uint64_t bytes = std::popcount(plane.full & plain) * PageView::bytes;
    for_each_bit(plane.partial & plain, [&](unsigned page) {
      bytes += plane.pages[page].size();
      if (full >> page & 1) return;
      size.touched += plane.pages[page].size();
      size.cache_lines += lines_in(plane.pages[page].view());
    });
    return bytes;
  };
  size.read = size_of(read), size.written = size_of(written), size.atomic = size_of(atomic);
  for_each_bit((full | partial) & reached & ~plain,
               [&](unsigned page) { size += size_in_page(page, offsets_in(page, limits)); });
  return size;
}

void Footprint::add(Range range, AccessMode mode, LineId line) {
  for (Address start = range.begin & -Region::bytes; start < range.end; start += Region::bytes) {
    Region& region = region_at(start, line);
    region.pages_ |= region.pages_of(range.within(region.range())).second;
    for_each_bit(static_cast<unsigned>(mode), [&](unsigned plane) {
      region.add(region.planes_[plane], range.within(region.range()), arena_);
    });
  }
}

void Footprint::add(Address page, const PageView& bytes, AccessMode mode, LineId line) {
  Region& region = region_at(page & -Region::bytes, line);
  const unsigned index = page % Region::bytes / PageView::bytes;
  region.pages_ |= Word{1} << index;
  for_each_bit(static_cast<unsigned>(mode),
               [&](unsigned plane) { region.planes_[plane].add(index, bytes, arena_); });
}

void Footprint::add(const Region& from, Range limits, LineId line) {
  const Word pages = from.pages() & from.pages_of(limits).second;
  if (pages == 0) return;
  Region& region = region_at(from.start_, line);
  region.pages_ |= pages;
  for (unsigned plane = 0; plane < Region::modes; ++plane)
    if (const Region::Plane& more = from.planes_[plane]; (more.full | more.partial) != 0)
      region.add(region.planes_[plane], more, limits, arena_);
}

void Footprint::take(Footprint& other, Range except) {
  const auto is_cut = [&](const Region& region) { return region.range().overlaps(except); };
  if (empty() && std::ranges::none_of(other.regions_, is_cut)) return std::swap(*this, other);
  for (const Region& region : other.regions_)
    for (const Range side : {Range{0, except.begin}, Range{except.end, ~Address{0}}})
      if (side.overlaps(region.range())) add(region, side.within(region.range()), region.line());
  other.clear();
}

void Footprint::move_away(Range range) {
  constexpr Address far = Address{1} << 62;
  Footprint moved;
  for (Region region : regions_) {
    const Range part = range.within(region.range());
    region.start_ += far;
    if (!part.empty()) moved.add(region, {part.begin + far, part.end + far}, region.line());
  }
  if (moved.empty()) return;
  moved.take(*this, range);
  std::swap(*this, moved);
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
  regions_[slot - 1].size_.reset();
  return regions_[slot - 1];
}

}  // namespace opcount::runtime
