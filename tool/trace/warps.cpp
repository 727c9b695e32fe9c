#include "trace/warps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "llvm/ADT/Hashing.h"
#include "support/error.h"

namespace opcount::trace {
namespace {

using Kind = Event::Kind;

constexpr std::uint64_t banks = 32, bank_bytes = 4, widest_shared_access = 16;
constexpr std::size_t most_waiting_accesses = 1 << 24;

/// 63 bits, since the maps reserve the largest keys.
template <class... Numbers>
std::uint64_t key_of(Numbers... numbers) {
  return llvm::hash_combine(numbers...) >> 1;
}

std::uint64_t last_byte(const Event& access) { return access.value + access.size - 1; }

}  // namespace

void Warps::Lane::follow(const Event& event) {
  if (event.kind == Kind::BeginLoop) loops.push_back({event.what, path, 0});
  if (loops.empty() || loops.back().loop != event.what) return;
  OpenLoop& open = loops.back();
  path = event.kind == Kind::EndLoop ? open.outer_path : key_of(open.outer_path, open.loop, open.trips++);
  if (event.kind == Kind::EndLoop) loops.pop_back();
}

void Warps::take(Events events) {
  for (const Event& event : events) {
    if (event.is_access()) {
      if (lane_) access(event);
    } else if (event.is_own(Kind::Trip)) {
      switch_to(iterations_ / grouping.block, iterations_ % grouping.block, false);
      ++iterations_;
    } else if (event.kind == Kind::GpuThread) {
      if (in_launch_) switch_to(event.value, event.size, true);
    } else if (event.kind == Kind::Trip || event.kind == Kind::BeginLoop || event.kind == Kind::EndLoop) {
      if (lane_) lane_->follow(event);
    } else if (event.is_own(Kind::BeginLaunch) || event.is_own(Kind::EndLaunch)) {
      settle_requests();
      in_launch_ = event.kind == Kind::BeginLaunch;
      iterations_ = 0;
      lane_ = nullptr;
      sectors_ = decltype(sectors_)();
    }
  }
}

/// The threads of a block take turns, so their requests are whole only when the block ends.
void Warps::switch_to(std::uint64_t block, std::uint64_t lane, bool is_gpu_thread) {
  const bool is_new_block = !lane_ || block != block_;
  if (is_new_block || (!is_gpu_thread && lane % grouping.warp == 0)) settle_requests();
  if (is_new_block) {
    ++blocks;
    lanes_.clear();
  }
  block_ = block;
  lane_number_ = lane;
  lane_ = &lanes_[is_gpu_thread ? lane : 0];
  if (is_gpu_thread) return;
  lane_->loops.clear();
  lane_->path = 0;
}

void Warps::access(const Event& event) {
  if (archive_.arrays[event.array].is_private()) {
    private_accesses += event.times();
    return;
  }
  if (parts_.size() == most_waiting_accesses)
    throw InputError("--warp: one warp, or one block of CUDA threads, makes more than " +
                     std::to_string(most_waiting_accesses) + " accesses; trace a smaller problem");
  const unsigned visit = visits_[key_of(lane_number_, lane_->path, event.what)]++;
  const bool is_shared = archive_.arrays[event.array].space == Space::GpuShared;
  parts_.push_back(
      {key_of(lane_number_ / grouping.warp, lane_->path, event.what, visit, is_shared), lane_number_, event});
}

void Warps::settle_requests() {
  std::ranges::sort(parts_, {}, [](const Part& part) { return std::pair(part.request, part.access.value); });
  for (auto first = parts_.begin(); first != parts_.end();) {
    const auto end =
        std::find_if(first, parts_.end(), [&](const Part& part) { return part.request != first->request; });
    Requests& counts = by_site[first->access.what];
    if (archive_.arrays[first->access.array].space == Space::GpuShared)
      settle_shared({first, end}, counts);
    else
      settle_global({first, end}, counts);
    first = end;
  }
  parts_.clear();
  visits_.clear();
}

/// `request` is in order of address.
void Warps::settle_global(std::span<const Part> request, Requests& counts) {
  const unsigned times = request.front().access.times();
  counts.requests += times;
  std::uint64_t next_byte = 0, next_sector = 0;
  for (const Part& part : request) {
    const std::uint64_t first = std::max(next_byte, part.access.value), last = last_byte(part.access);
    if (first > last) continue;
    counts.bytes += (last - first + 1) * times;
    next_byte = last + 1;
    for (next_sector = std::max(next_sector, first / sector_bytes); next_sector <= last / sector_bytes;) {
      counts.sectors += times;
      use_sector(next_sector++);
    }
  }
}

void Warps::use_sector(std::uint64_t sector) {
  SectorUse& use = sectors_[sector];
  if (std::exchange(use.latest_block, blocks) == blocks) return;
  block_bytes += sector_bytes;
  const std::uint64_t chiplet = std::uint64_t{1} << (block_ % grouping.chiplets);
  if ((use.chiplets & chiplet) != 0) return;
  chiplet_bytes += sector_bytes;
  if (use.chiplets == 0) launch_bytes += sector_bytes;
  if (std::has_single_bit(use.chiplets)) multi_chiplet_bytes += sector_bytes;
  use.chiplets |= chiplet;
}

/// The banks serve one word each at a time, so wide accesses take a half or a quarter of a warp at once.
void Warps::settle_shared(std::span<Part> request, Requests& counts) const {
  const Event access = request.front().access;
  counts.shared_requests += access.times();
  const std::uint64_t lanes_at_once =
      banks * bank_bytes / std::bit_ceil(std::clamp(access.size, bank_bytes, widest_shared_access));
  const auto turn_of = [&](const Part& part) { return part.lane % grouping.warp / lanes_at_once; };
  std::ranges::sort(request, {},
                    [&](const Part& part) { return std::pair(turn_of(part), part.access.value); });
  for (auto part = request.begin(); part != request.end();) {
    std::array<std::uint64_t, banks> words_in{};
    std::uint64_t words = 0, word = 0;
    for (const std::uint64_t turn = turn_of(*part); part != request.end() && turn_of(*part) == turn; ++part)
      for (word = std::max(word, part->access.value / bank_bytes);
           word <= last_byte(part->access) / bank_bytes; ++words)
        ++words_in[word++ % banks];
    counts.bank_conflicts += (std::ranges::max(words_in) - (words + banks - 1) / banks) * access.times();
  }
}

Requests Warps::total() const {
  Requests sum;
  for (const auto& [site, each] : by_site) {
    sum.requests += each.requests;
    sum.sectors += each.sectors;
    sum.bytes += each.bytes;
    sum.shared_requests += each.shared_requests;
    sum.bank_conflicts += each.bank_conflicts;
  }
  return sum;
}

}  // namespace opcount::trace
