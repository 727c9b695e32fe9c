#include "gpu/flags.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace opcount::runtime {
namespace {

constexpr std::size_t flag_slot_bytes = __opcount_gpu_chunk_flags + sizeof(__opcount_u64) +
                                        sizeof(__opcount_gpu_chunk) +
                                        __opcount_gpu_groups * sizeof(__opcount_gpu_group);
constexpr std::size_t spare_slots = 512, most_slots = (1 << __opcount_gpu_slot_bits) - 1;

/// What a chunk's key says.
struct ChunkPlace {
  explicit ChunkPlace(__opcount_u64 key)
      : shift(key & 7),
        mode(static_cast<AccessMode>(key >> 3 & 7)),
        first_group((key >> 6) * __opcount_gpu_groups) {}
  Address start_of(unsigned group) const {
    return (first_group + group) * __opcount_gpu_group_flags << shift;
  }

  unsigned shift;
  AccessMode mode;
  Address first_group;
};

void add_full_groups(const __opcount_gpu_chunk& chunk, Footprint& bytes) {
  const ChunkPlace place(chunk.__key);
  const auto is_full = [&](unsigned group) {
    return group < __opcount_gpu_groups && (chunk.__full[group / 64] >> group % 64 & 1);
  };
  for (unsigned first = 0, end = 0; first < __opcount_gpu_groups; first = ++end) {
    while (is_full(end)) ++end;
    if (end > first) bytes.add(Range{place.start_of(first), place.start_of(end)}, place.mode);
  }
}

void add_group(const __opcount_gpu_group& group, const ChunkPlace& place, Footprint& bytes) {
  const Address start = place.start_of(group.__group), offset = start % PageView::bytes;
  std::array<Word, __opcount_gpu_group_flags / 64> words{};
  PageView view{0, words.data(), place.shift};
  for (unsigned at = 0, stored = 0; at < words.size(); ++at) {
    if (group.__bits[at] == 0) continue;
    words[stored++] = group.__bits[at];
    view.stored |= Word{1} << ((offset >> place.shift) / 64 + at);
  }
  bytes.add(start - offset, view, place.mode);
}

}  // namespace

bool Flags::make_room(const cuda_api& api, std::size_t known_bytes, void* stream) {
  std::size_t free = 0, total = 0;
  check(api.memory_info(&free, &total));
  free = std::min(free + slots_ * flag_slot_bytes, total);
  // A flag for each byte is enough for 2-byte elements that are all read and written.
  const std::size_t needed = std::max(total - free, known_bytes) / __opcount_gpu_chunk_flags + spare_slots;
  const std::size_t slots =
      std::min({std::max(needed, least_slots_), free / 2 / flag_slot_bytes, most_slots});
  if (slots <= slots_ + slots_ / 4) return false;

  release(api);
  void* block = nullptr;
  const std::size_t flag_bytes = (slots + 1) * __opcount_gpu_chunk_flags;
  const std::size_t size =
      sizeof(__opcount_gpu_footprint) + __opcount_gpu_chunk_flags + slots * flag_slot_bytes;
  if (api.allocate(&block, size) != 0) return true;
  slots_ = slots;
  address_ = static_cast<__opcount_gpu_footprint*>(block);
  auto* const keys =
      reinterpret_cast<__opcount_u64*>(reinterpret_cast<std::byte*>(address_ + 1) + flag_bytes);
  chunks_ = reinterpret_cast<__opcount_gpu_chunk*>(keys + slots);
  groups_ = reinterpret_cast<__opcount_gpu_group*>(chunks_ + slots);
  const __opcount_gpu_pool pool = {slots, keys, chunks_, groups_};
  check(api.fill(block, 0, reinterpret_cast<Address>(chunks_) - reinterpret_cast<Address>(block), stream));
  copy_to_device(api, &address_->__pool, &pool, sizeof pool, stream);
  check(api.synchronize(stream));
  return true;
}

void Flags::release(const cuda_api& api) {
  slots_ = 0;
  if (address_) check(api.release(std::exchange(address_, nullptr)));
}

void Flags::take(const cuda_api& api, const __opcount_gpu_unit& unit, void* stream, Readings& readings) {
  readings.bytes_are_missing |= !address_;
  if (!address_) return;
  std::array<void*, 1> arguments = {static_cast<void*>(&address_)};
  check(api.launch(unit.__take_flags, {512, 1, 1}, {128, 1, 1}, arguments.data(), 0, stream));
  __opcount_gpu_tally tally{};
  copy_to_host(api, &tally, &address_->__tally, sizeof tally, stream);
  check(api.synchronize(stream));
  if (tally.__chunks == 0) return;

  std::vector<__opcount_gpu_chunk> chunks(tally.__chunks);
  std::vector<__opcount_gpu_group> groups(tally.__groups);
  copy_to_host(api, chunks.data(), chunks_, chunks.size() * sizeof chunks[0], stream);
  copy_to_host(api, groups.data(), groups_, groups.size() * sizeof groups[0], stream);
  check(api.fill(&address_->__tally, 0, sizeof tally, stream));
  // Chunks that found no room are in no list, so the kernel has left their entries.
  if (tally.__has_overflowed) check(api.fill(&address_->__cache, 0, sizeof address_->__cache, stream));
  check(api.synchronize(stream));
  for (const __opcount_gpu_chunk& chunk : chunks) add_full_groups(chunk, readings.bytes);
  for (const __opcount_gpu_group& group : groups)
    add_group(group, ChunkPlace(chunks[group.__chunk].__key), readings.bytes);
  readings.bytes_are_missing |= tally.__has_overflowed != 0;
  if (tally.__has_overflowed) least_slots_ = 2 * slots_;
}

}  // namespace opcount::runtime
