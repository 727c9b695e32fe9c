#include "gpu/device.h"

#include <algorithm>
#include <cstring>

#include "process/process.h"

namespace opcount::runtime {
namespace {

constexpr int to_device = 1, to_host = 2, out_of_memory = 2;

using Bitmaps =
    std::array<std::array<Word, (std::size_t{1} << __opcount_gpu_chunk_shift) / 64>, Region::modes>;

void check(int error) {
  if (error != 0) throw CudaError{error};
}

void read(const cuda_api& api, void* to, const void* from, std::size_t size, void* stream) {
  check(api.copy(to, from, size, to_host, stream));
  check(api.synchronize(stream));
}

template <class Words>
bool is_zero(const Words& words) {
  return std::ranges::all_of(words, [](auto word) { return word == 0; });
}

void add_chunk(Address start, const Bitmaps& bitmaps, Footprint& bytes) {
  for (unsigned mode = 0; mode < Region::modes; ++mode)
    for (std::size_t first = 0; first < bitmaps[mode].size(); first += 64)
      if (const std::span words(&bitmaps[mode][first], 64); !is_zero(words))
        bytes.add(start + first * 64, {all_bits, words.data(), 0}, static_cast<AccessMode>(1U << mode));
}

}  // namespace

void Device::prepare(const cuda_api& api, const GpuUnits& units, std::size_t chunks, void* stream) {
  bool has_changed = chunks > wanted_slots_;
  if (has_changed) grow(api, chunks + chunks / 4, stream);
  for (const auto& [unit, own] : units) {
    if (variables_.contains(unit)) continue;
    meet(api, *unit, *own, stream);
    has_changed = true;
  }
  if (!has_changed) return;
  for (const auto& [unit, variables] : variables_)
    if (variables.footprint)
      check(api.copy(variables.footprint, &footprint_, sizeof footprint_, to_device, stream));
  check(api.synchronize(stream));
}

void Device::meet(const cuda_api& api, __opcount_gpu_unit& unit, const cuda_api& own, void* stream) {
  Variables found;
  check(own.address_of(&found.bank, unit.__bank));
  if (ScopeTree::has_footprints) check(own.address_of(&found.footprint, unit.__footprint));
  std::vector<char> taken(unit.__branches);
  if (!taken.empty()) {
    void* flags = nullptr;
    check(own.address_of(&flags, unit.__taken));
    read(api, taken.data(), flags, taken.size(), stream);
  }
  for (unsigned branch = 0; branch < taken.size(); ++branch)
    if (taken[branch]) __opcount_took_branch(&unit.__unit, branch);
  variables_[&unit] = found;
}

void Device::grow(const cuda_api& api, std::size_t slots, void* stream) {
  wanted_slots_ = slots;
  if (void* const old = std::exchange(footprint_, {}).__bitmaps) check(api.release(old));
  const auto bytes = [&] { return slots * sizeof(Bitmaps) + (slots + 1) * sizeof(__opcount_u64); };
  void* block = nullptr;
  int error = 0;
  while ((error = api.allocate(&block, bytes())) == out_of_memory && slots > 0) slots /= 2;
  check(error);
  footprint_ = {reinterpret_cast<__opcount_u64*>(static_cast<Bitmaps*>(block) + slots),
                static_cast<unsigned*>(block), slots};
  check(api.fill(block, 0, bytes(), stream));
}

void Device::drain(const cuda_api& api, void* stream, Readings& readings) {
  for (const auto& [unit, variables] : variables_) {
    const std::size_t counters = unit->__unit.__counters;
    const std::size_t record_bytes = unit->__kernels * sizeof(__opcount_gpu_record);
    std::vector<std::uint64_t> words(counters + record_bytes / sizeof(std::uint64_t));
    if (words.empty()) continue;
    read(api, words.data(), variables.bank, words.size() * sizeof(std::uint64_t), stream);
    if (is_zero(words)) continue;
    check(api.fill(variables.bank, 0, words.size() * sizeof(std::uint64_t), stream));
    std::vector<__opcount_gpu_record> kernels(unit->__kernels);
    if (record_bytes != 0) std::memcpy(kernels.data(), words.data() + counters, record_bytes);
    words.resize(counters);
    readings.units.push_back({unit, std::move(words), std::move(kernels)});
  }
  if (footprint_.__keys) drain_footprint(api, stream, readings);
  check(api.synchronize(stream));
}

void Device::drain_footprint(const cuda_api& api, void* stream, Readings& readings) {
  std::vector<__opcount_u64> keys(footprint_.__slots + 1);
  const std::size_t key_bytes = keys.size() * sizeof(__opcount_u64);
  read(api, keys.data(), footprint_.__keys, key_bytes, stream);
  if (is_zero(keys)) return;
  readings.bytes_are_missing |= keys.back() != 0;
  const auto copy = std::make_unique<Bitmaps>();
  for (std::size_t slot = 0; slot < footprint_.__slots; ++slot) {
    if (keys[slot] == 0) continue;
    Bitmaps* const bitmaps = reinterpret_cast<Bitmaps*>(footprint_.__bitmaps) + slot;
    read(api, copy.get(), bitmaps, sizeof(Bitmaps), stream);
    check(api.fill(bitmaps, 0, sizeof(Bitmaps), stream));
    add_chunk((keys[slot] - 1) << __opcount_gpu_chunk_shift, *copy, readings.bytes);
  }
  check(api.fill(footprint_.__keys, 0, key_bytes, stream));
}

}  // namespace opcount::runtime
