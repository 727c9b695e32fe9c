#include "shadow/measurer.h"

#include <algorithm>

namespace opcount::runtime {
namespace {

/// Whether only the allocator's header and padding can lie between the two, as with the rows of a matrix.
bool continues(const Block& block, const Block& next) {
  constexpr Address smallest_chunk = 24;
  return block.owner == next.owner && block.owner.kind == Owner::Kind::Heap &&
         next.range.begin - block.range.end < smallest_chunk &&
         next.range.end - next.range.begin >= smallest_chunk;
}

/// Neighbouring local arrays may share a cache line, which only the first of them must count.
class SharedLines {
 public:
  /// Takes the parts of a region in their order.
  FootprintSize new_in(const Region& region, Range array, FootprintSize size) {
    const auto has_line = [&](Address line) {
      return region.size_within(array.within({line, line + line_bytes})).touched != 0;
    };
    const Address first = array.begin & -line_bytes, last = array.end & -line_bytes;
    if (size.touched == 0) return size;
    if (region_ == &region && line_ == first && has_line(first)) --size.cache_lines;
    if (last != array.end && has_line(last)) region_ = &region, line_ = last;
    return size;
  }

 private:
  const Region* region_ = nullptr;
  Address line_ = 0;
};

}  // namespace

void put_in_order(LocalArrays& arrays) {
  std::ranges::sort(arrays, {}, [](const LocalArray& array) { return array.block.range.begin; });
  const auto overlap = [](const LocalArray& a, const LocalArray& b) {
    return a.block.range.overlaps(b.block.range);
  };
  arrays.erase(std::unique(arrays.begin(), arrays.end(), overlap), arrays.end());
}

[[gnu::noinline]] void Measurer::renew_stacks() {
  const Lock lock;
  stacks_ = stacks().all();
  version_of_stacks_ = Stacks::version;
}

inline std::span<const std::shared_ptr<const Stack>> Measurer::stacks_in(Range range) {
  if (version_of_stacks_ != Stacks::version.load(std::memory_order_relaxed)) renew_stacks();
  if (stacks_.empty() || range.end <= stacks_.front()->range.begin) return {};
  const auto first =
      std::ranges::partition_point(stacks_, [&](const auto& each) { return each->range.end <= range.begin; });
  return {first, std::find_if(first, stacks_.end(),
                              [&](const auto& each) { return each->range.begin >= range.end; })};
}

LocalArrays& Measurer::arrays_near(const Footprint& bytes, Nesting rep, const Stack& own) {
  arrays_.clear();
  for (const Region& region : bytes.regions()) {
    for (const auto& stack : stacks_in(region.range())) {
      const std::size_t first = arrays_.size();
      stack->find_arrays(region.extent(), rep, arrays_);
      if (stack.get() == &own) continue;
      // The other thread may have left the rep, and put a new array where its scratch memory was.
      const auto is_untouched = [&](const LocalArray& array) {
        return region.size_within(array.block.range.within(region.range())).touched == 0;
      };
      arrays_.erase(std::remove_if(arrays_.begin() + first, arrays_.end(), is_untouched), arrays_.end());
    }
  }
  put_in_order(arrays_);
  return arrays_;
}

/// Calls `visit(region, limits, array)` for the parts that count; `array` is null outside the stacks.
template <class Visit>
void Measurer::for_each_part(const Footprint& bytes, const LocalArrays& arrays, Visit visit) {
  for (const Region& region : bytes.regions()) {
    const Range whole = region.extent();
    const auto visit_outside_stacks = [&](Range rest) {
      if (rest.empty()) return;
      for (const auto& stack : stacks_in(rest)) {
        if (rest.begin < stack->range.begin) visit(region, Range{rest.begin, stack->range.begin}, nullptr);
        rest.begin = std::max(rest.begin, stack->range.end);
      }
      if (!rest.empty()) visit(region, rest, nullptr);
    };
    Address reached = whole.begin;
    for (const LocalArray& array : arrays) {
      const Range part = array.block.range.within(whole);
      if (part.empty()) continue;
      visit_outside_stacks({std::exchange(reached, part.end), part.begin});
      visit(region, part, &array);
    }
    visit_outside_stacks({reached, whole.end});
  }
}

void Measurer::add(const Footprint& bytes, const LocalArrays& arrays, Footprint& sum) {
  for_each_part(bytes, arrays, [&](const Region& region, Range limits, const LocalArray*) {
    sum.add(region, limits, region.line());
  });
}

FootprintSize Measurer::size_of(const Footprint& bytes, const LocalArrays& arrays, Nesting rep) {
  FootprintSize sum;
  SharedLines shared;
  for_each_part(bytes, arrays, [&](const Region& region, Range limits, const LocalArray* array) {
    if (!array)
      sum += region.size_within(limits);
    else if (array->precedes(rep))
      sum += shared.new_in(region, limits, region.size_within(limits));
  });
  return sum;
}

void Measurer::add_by_line(const Footprint& lines, const LocalArrays& arrays, SizeByLine& sizes) {
  SharedLines shared;
  for_each_part(lines, arrays, [&](const Region& region, Range limits, const LocalArray* array) {
    const FootprintSize size = region.size_within(limits);
    sizes[region.line()] += array ? shared.new_in(region, limits, size) : size;
  });
}

FootprintSize Measurer::add_by_owner(const Footprint& bytes, const LocalArrays& arrays, SizeByOwner& sizes) {
  if (const std::uint64_t version = blocks().version(); version != version_of_blocks_) {
    owners_ = {};
    version_of_blocks_ = version;
  }
  FootprintSize sum;
  SharedLines shared;
  for_each_part(bytes, arrays, [&](const Region& region, Range limits, const LocalArray* array) {
    const FootprintSize size =
        array ? region.size_within(limits) : attribute(region, limits, region.range(), sizes);
    if (array && size.touched != 0) sizes[array->block.owner] += size;
    sum += array ? shared.new_in(region, limits, size) : size;
  });
  return sum;
}

const Measurer::Owners& Measurer::owners_in(Range range, unsigned touched_pages) {
  // A short rep touches few of a region's pages, and must not pay for the blocks of them all.
  constexpr std::size_t most_in_a_region = 32, most_for_a_page = 64;
  const bool is_region = range.end - range.begin == Region::bytes;
  const auto [entry, is_new] = owners_.try_emplace(range.begin + is_region);
  Owners& owners = entry->second;
  if (!is_new) return owners;
  const Lock lock;
  std::size_t seen = 0;
  for (const auto& [begin, block] : blocks().overlapping(range)) {
    if (is_region && (++seen > most_for_a_page * touched_pages || owners.blocks.size() > most_in_a_region))
      return owners = {{}, true};
    if (!owners.blocks.empty() && continues(owners.blocks.back(), block))
      owners.blocks.back().range.end = block.range.end;
    else
      owners.blocks.push_back(block);
  }
  return owners;
}

/// `around` is the region, or the one of its pages that holds `limits`.
FootprintSize Measurer::attribute(const Region& region, Range limits, Range around, SizeByOwner& sizes) {
  const Owners& owners = owners_in(around, std::popcount(region.pages()));
  FootprintSize whole;
  if (owners.are_too_many) {
    for_each_bit(region.pages(), [&](unsigned index) {
      const Address first = around.begin + index * PageView::bytes;
      const Range page{first, first + PageView::bytes};
      if (page.overlaps(limits)) whole += attribute(region, limits.within(page), page, sizes);
    });
    return whole;
  }
  FootprintSize unowned = whole = region.size_within(limits);
  for (const Block& block : owners.blocks) {
    const Range part = block.range.within(limits);
    if (unowned.touched == 0) break;
    if (part.empty()) continue;
    const FootprintSize size = part == limits ? whole : region.size_within(part);
    if (size.touched != 0) sizes[block.owner] += size;
    unowned -= size;
  }
  if (unowned.touched != 0) sizes[Owner{}] += unowned;
  return whole;
}

}  // namespace opcount::runtime
