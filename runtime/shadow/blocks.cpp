#include "shadow/blocks.h"

namespace opcount::runtime {
namespace {

// An entry is larger than a list's node, so past this many blocks the small ones have no owner.
constexpr std::size_t most_small_blocks = 65536;
constexpr Address small_block_bytes = 96;

struct Names : std::set<std::string> {};

}  // namespace

Blocks::ByAddress::const_iterator Blocks::first_ending_after(Address address) const {
  const auto next = blocks_.upper_bound(address);
  return next != blocks_.begin() && std::prev(next)->second.range.end > address ? std::prev(next) : next;
}

void Blocks::add(const Block& block) {
  const auto [begin, end] = block.range;
  if (begin == end) return;
  change();
  layout_changed();
  const auto displaced = overlapping(block.range);
  std::optional<Block> rest;
  if (!displaced.empty() && released_.contains(displaced.back().first)) rest = displaced.back().second;
  released_.erase(released_.lower_bound(begin), released_.lower_bound(end));
  auto next = blocks_.erase(displaced.begin(), displaced.end());
  // An allocator cuts new blocks from the start of a freed one, whose end an open rep may have touched.
  if (rest && rest->range.end >= end + small_block_bytes) {
    next = blocks_.emplace_hint(next, end, Block{{end, rest->range.end}, rest->owner});
    released_.insert(end);
  }
  if (end - begin >= small_block_bytes || blocks_.size() < most_small_blocks)
    blocks_.emplace_hint(next, begin, block);
}

void Blocks::remove(Address begin) {
  if (blocks_.erase(begin) != 0) change();
}

void Blocks::release(Address begin) {
  if (!blocks_.contains(begin)) return;
  released_.insert(begin);
  has_released_ = true;
}

void Blocks::remove_released() {
  for (const Address begin : released_) remove(begin);
  released_.clear();
  has_released_ = false;
}

const Block* Blocks::live_at(Address begin) const {
  const auto found = blocks_.find(begin);
  return found == blocks_.end() || released_.contains(begin) ? nullptr : &found->second;
}

void Blocks::rename(Address begin, const std::string& name) {
  blocks_.at(begin).owner.name = &*immortal<Names>().insert(name).first;
  change();
}

Block Blocks::around(Address address) const {
  const auto next = first_ending_after(address);
  if (next != blocks_.end() && next->first <= address) return next->second;
  return {{next == blocks_.begin() ? 0 : std::prev(next)->second.range.end,
           next == blocks_.end() ? ~Address{0} : next->first},
          {}};
}

}  // namespace opcount::runtime
