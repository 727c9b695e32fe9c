#include "gpu/device.h"

#include <algorithm>
#include <cstring>

#include "process/process.h"

namespace opcount::runtime {
namespace {

constexpr int not_ready = 600;
constexpr unsigned portable_and_mapped = 3;
constexpr std::size_t least_trays = 8, most_trays = 1024, tray_budget = 32 << 20;

/// Each thread has a stream of its own under the name cudaStreamPerThread.
std::pair<void*, std::thread::id> identity_of(void* stream) {
  return {stream, stream == reinterpret_cast<void*>(2) ? std::this_thread::get_id() : std::thread::id()};
}

}  // namespace

void Device::load(const cuda_api& api, const void* kernel) {
  if (!loaded_.insert(kernel).second) return;
  // If this fails, so does the launch.
  alignas(std::size_t) std::array<std::byte, 1024> attributes{};
  api.attributes_of(attributes.data(), kernel);
}

void Device::meet(const cuda_api& api, __opcount_gpu_unit& unit, const cuda_api& own, void* stream) {
  Variables found{&own};
  check(own.address_of(&found.bank, unit.__bank));
  if (ScopeTree::has_footprints) check(own.address_of(&found.footprint, unit.__footprint));
  std::vector<char> taken(unit.__branches);
  if (!taken.empty()) {
    void* flags = nullptr;
    check(own.address_of(&flags, unit.__taken));
    copy_to_host(api, taken.data(), flags, taken.size(), stream);
    check(api.synchronize(stream));
  }
  for (unsigned branch = 0; branch < taken.size(); ++branch)
    if (taken[branch]) __opcount_took_branch(&unit.__unit, branch);
  variables_[&unit] = found;
  is_stale_ = true;
}

/// Allocating, or loading a kernel, may wait for the whole device. So it is all done before a launch.
void Device::lay_out(const cuda_api& api, void* stream) {
  std::vector<__opcount_gpu_bank_place> banks;
  banks.reserve(variables_.size());
  std::size_t words = 0;
  for (const auto& [unit, variables] : variables_)
    banks.push_back({static_cast<__opcount_u64*>(variables.bank), unit->__words, unit->__stripes,
                     std::exchange(words, words + unit->__words)});
  if (banks_) check(api.release(std::exchange(banks_, nullptr)));
  check(api.allocate(&banks_, banks.size() * sizeof banks[0]));
  copy_to_device(api, banks_, banks.data(), banks.size() * sizeof banks[0], stream);
  check(api.synchronize(stream));
  const auto& [first, variables] = *variables_.begin();
  load(*variables.api, first->__take_sums);

  const std::size_t tray_bytes = words * sizeof(std::uint64_t);
  idle_trays_.resize(std::clamp(tray_budget / tray_bytes, least_trays, most_trays));
  if (all_sums_) check(api.release_on_host(std::exchange(all_sums_, nullptr)));
  check(api.allocate_on_host(&all_sums_, idle_trays_.size() * tray_bytes, portable_and_mapped));
  std::memset(all_sums_, 0, idle_trays_.size() * tray_bytes);
  auto* next = static_cast<std::uint64_t*>(all_sums_);
  for (Tray& tray : idle_trays_) tray.sums = std::exchange(next, next + words);
  is_stale_ = false;
}

void Device::publish_flags(const cuda_api& api, void* stream) {
  void* const address = flags_.address();
  for (const auto& [unit, variables] : variables_)
    if (variables.footprint)
      copy_to_device(api, variables.footprint, static_cast<const void*>(&address), sizeof address, stream);
  check(api.synchronize(stream));
}

bool Device::release_flags(const cuda_api& api, void* stream) {
  if (!flags_.address()) return false;
  flags_.release(api);
  publish_flags(api, stream);
  return true;
}

void Device::begin_launch(const cuda_api& api, const GpuUnits& units, std::size_t known_bytes, void* stream) {
  for (const auto& [unit, own] : units)
    if (!variables_.contains(unit)) meet(api, *unit, *own, stream);
  const bool has_new_units = is_stale_;
  if (is_stale_) lay_out(api, stream);
  if (ScopeTree::has_footprints && (flags_.make_room(api, known_bytes, stream) || has_new_units))
    publish_flags(api, stream);
  Tray& tray = idle_trays_.front();
  for (void** const event : {&tray.begun, &tray.ended, &tray.filled})
    if (!*event) check(api.create_event(event));
  check(api.record(tray.begun, stream));
}

void Device::end_launch(const cuda_api& api, void* stream, std::uint64_t threads) {
  Tray& tray = idle_trays_.front();
  check(api.record(tray.ended, stream));
  const auto& [unit, variables] = *variables_.begin();
  std::array arguments = {static_cast<void*>(&banks_), static_cast<void*>(&tray.sums)};
  check(variables.api->launch(unit->__take_sums, {8, static_cast<unsigned>(variables_.size()), 1},
                              {128, 1, 1}, arguments.data(), 0, stream));
  check(api.record(tray.filled, stream));
  tray.stream = identity_of(stream);
  tray.threads = threads;
  tray.may_overlap = false;
  for (Tray& earlier : flights_)
    if (earlier.stream != tray.stream) earlier.may_overlap = tray.may_overlap = true;
  flights_.splice(flights_.end(), idle_trays_, idle_trays_.begin());
}

Readings Device::read(const cuda_api& api, Tray& tray) {
  float milliseconds = 0;
  check(api.time_between(&milliseconds, tray.begun, tray.ended));
  Readings readings;
  readings.threads = tray.threads;
  std::uint64_t* sums = tray.sums;
  for (const auto& [unit, variables] : variables_) {
    const std::span words(std::exchange(sums, sums + unit->__words), unit->__words);
    readings.add(unit, words);
    std::ranges::fill(words, 0);
  }
  readings.took(std::chrono::nanoseconds(static_cast<std::int64_t>(milliseconds * 1e6)));
  return readings;
}

std::vector<Readings> Device::take_finished(const cuda_api& api) {
  std::vector<Readings> all;
  std::set<std::pair<void*, std::thread::id>> busy_streams;
  for (auto next = flights_.begin(); next != flights_.end();) {
    const auto tray = next++;
    const int status = busy_streams.contains(tray->stream) ? not_ready : api.query(tray->filled);
    if (status == not_ready) {
      busy_streams.insert(tray->stream);
      continue;
    }
    check(status);
    tray->may_overlap ? overlapping_.add(read(api, *tray)) : all.push_back(read(api, *tray));
    idle_trays_.splice(idle_trays_.begin(), flights_, tray);
  }
  if (!overlapping_.empty() && std::ranges::none_of(flights_, &Tray::may_overlap))
    all.push_back(std::exchange(overlapping_, {}));
  return all;
}

Readings Device::take_latest(const cuda_api& api, void* stream) {
  check(api.synchronize(stream));
  Readings readings = read(api, flights_.back());
  idle_trays_.splice(idle_trays_.begin(), flights_);
  const auto& [unit, variables] = *variables_.begin();
  if (ScopeTree::has_footprints) flags_.take(*variables.api, *unit, stream, readings);
  return readings;
}

}  // namespace opcount::runtime
