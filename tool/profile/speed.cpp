#include "profile/speed.h"

#include <algorithm>
#include <map>
#include <set>

#include "table/quantity.h"

namespace opcount {
namespace {

/// Whether it is a `__global__` function, or ran one.
bool runs_on_gpu(const KernelCounts& kernel, const Profile& profile) {
  std::set<std::string_view> found;
  std::size_t known = 0;
  do {
    known = found.size();
    for (const KernelCounts& each : profile.kernels)
      if (!each.gpu_launches.empty() || found.contains(each.name)) {
        found.insert(each.name);
        found.insert(each.parents.begin(), each.parents.end());
      }
  } while (known != found.size());
  return found.contains(kernel.name);
}

/// A GPU's for a GPU kernel. Otherwise those of the fewest threads that are as many as the kernel's.
const Roofs* roofs_of(const KernelCounts& kernel, const Profile& profile) {
  const bool is_on_gpu = runs_on_gpu(kernel, profile);
  const auto misfit = [&](const Roofs& roofs) {
    const auto spare = static_cast<long>(roofs.threads) - std::ssize(kernel.threads);
    return std::pair(spare < 0, std::abs(spare));
  };
  const Roofs* best = nullptr;
  for (const Roofs& roofs : profile.roofs)
    if (roofs.gpu == is_on_gpu && !roofs.bandwidths.empty() && (!best || misfit(roofs) < misfit(*best)))
      best = &roofs;
  return best;
}

double seconds_at(double amount, Count per_second) {
  return per_second == 0 ? 0 : amount / static_cast<double>(per_second);
}

std::uint64_t flops_in_one(const OpCount& entry) {
  const auto* const type = std::ranges::find(type_names, entry.type);
  const auto* const op = std::ranges::find(op_names, entry.op);
  return flops_in(
      operation(static_cast<Type>(type - type_names.begin()), static_cast<Op>(op - op_names.begin())));
}

/// Each type's flops take their time at its own roof. One with no roof takes the highest.
Demand flops_of(const KernelCounts& kernel, const Roofs* roofs) {
  std::map<std::string, double> by_type;
  for (const OpCount& entry : kernel.ops)
    if (const std::uint64_t each = flops_in_one(entry))
      by_type[entry.type] += static_cast<double>(entry.count * each);
  if (by_type.empty()) return {};
  const auto most = std::ranges::max_element(by_type, {}, [](const auto& entry) { return entry.second; });
  Demand demand{most->first, static_cast<double>(kernel.flops)};
  if (!roofs || roofs->flops.empty()) return demand;
  for (const auto& [type, flops] : by_type) {
    auto roof = std::ranges::find(roofs->flops, type, &FlopRoof::type);
    if (roof == roofs->flops.end())
      roof = std::ranges::max_element(roofs->flops, {}, &FlopRoof::flops_per_second);
    demand.seconds += seconds_at(flops, roof->flops_per_second);
  }
  return demand;
}

WideCount bytes_without_traffic(const KernelCounts& kernel) {
  for (const Footprint& footprint : {kernel.by_launch, kernel.by_rep})
    if (footprint.moved() != 0)
      return std::max(footprint.moved(), WideCount{footprint.cache_lines} * cache_line_bytes);
  return kernel.bytes_accessed();
}

}  // namespace

const Demand& Speed::slowest_level() const {
  // The optimiser keeps some of the source's accesses in registers, so the first cache's demand is only an
  // upper limit. It counts where the next levels have next to nothing to do, and the clock does not refute
  // it.
  constexpr double idle = 0.1;
  if (bytes.size() == 1) return bytes.front();
  const Demand &first = bytes.front(),
               &beyond = *std::ranges::max_element(bytes.begin() + 1, bytes.end(), {}, &Demand::seconds);
  return beyond.seconds < idle * first.seconds && first.seconds <= seconds ? first : beyond;
}

const Demand* Speed::bound() const {
  const Demand& longest = flops.seconds > slowest_level().seconds ? flops : slowest_level();
  return longest.seconds > 0 ? &longest : nullptr;
}

Speed speed_of(const KernelCounts& kernel, const Profile& profile) {
  Speed speed;
  speed.roofs = roofs_of(kernel, profile);
  speed.seconds = static_cast<double>(kernel.native_nanoseconds) / 1e9;
  speed.flops = flops_of(kernel, speed.roofs);
  const auto add = [&](const BandwidthRoof& roof, WideCount bytes) {
    const auto amount = static_cast<double>(bytes);
    speed.bytes.push_back({roof.name, amount, seconds_at(amount, roof.bytes_per_second)});
  };
  speed.is_simulated =
      speed.roofs && !kernel.traffic.empty() && speed.roofs->bandwidths.size() == kernel.traffic.size() + 1;
  if (!speed.is_simulated) {
    add(speed.roofs ? speed.roofs->bandwidths.back() : BandwidthRoof{"memory"},
        bytes_without_traffic(kernel));
    return speed;
  }
  add(speed.roofs->bandwidths.front(), kernel.bytes_accessed());
  for (std::size_t level = 0; level < kernel.traffic.size(); ++level)
    add(speed.roofs->bandwidths[level + 1], WideCount{kernel.traffic[level].bytes} * kernel.reps);
  return speed;
}

}  // namespace opcount
