#include "memory/samples.h"

#include <algorithm>
#include <utility>

#include "memory/accesses.h"

namespace opcount::runtime {
namespace {

/// The samples of one access lie `spacing` apart, with those of the innermost loop next to each other.
Lattice lattice_of(const Samples::Access* first, std::size_t spacing,
                   std::span<const __opcount_level> levels) {
  Lattice lattice = first->inner == 0 ? Lattice{first->at, first->size}
                                      : this_thread->samples.inner_nests[first->inner - 1];
  for (std::size_t level = levels.size(); level-- > 0; spacing *= levels[level].__sampled)
    if (levels[level].__trips > 1)
      lattice.axes[lattice.rank++] = {first[spacing].at - first->at, levels[level].__trips};
  return lattice;
}

/// A third sample is of the loop's last trip. If one 32-bit index wraps anywhere in the nest, some corner is
/// not where the first two trips of each loop predict it.
bool holds_at_corners(const Samples::Access* first, std::size_t spacing,
                      std::span<const __opcount_level> levels, std::size_t corners) {
  for (std::size_t corner = 0; corner < corners; ++corner) {
    Address predicted = first->at;
    for (std::size_t level = levels.size(), step = 1; level-- > 0; step *= levels[level].__sampled) {
      const std::size_t sample = corner / step % levels[level].__sampled;
      if (sample != 0)
        predicted += (first[step * spacing].at - first->at) * (sample == 1 ? 1 : levels[level].__trips - 1);
    }
    if (predicted != first[corner * spacing].at) return false;
  }
  return true;
}

/// An argument that is passed by reference may lie elsewhere on the stack in each trip, and has no footprint.
bool counts(const Samples::Access& access) { return !this_thread->is_scratch(access.at); }

template <class Record>
void with_site_of(const Samples::Access& access, Record record) {
  if (counts(access)) with_site(unit_of(access.code), access.site, record);
}

std::size_t corners_of(std::span<const __opcount_level> levels) {
  std::size_t corners = 1;
  for (const __opcount_level& level : levels) corners *= level.__sampled;
  return corners;
}

bool add_nest(std::span<const Samples::Access> accesses, std::span<const __opcount_level> levels,
              bool may_wrap) {
  const std::size_t corners = corners_of(levels);
  const std::span firsts = accesses.first(accesses.size() / corners);
  const auto wraps = [&](const Samples::Access& first) {
    return counts(first) && !holds_at_corners(&first, firsts.size(), levels, corners);
  };
  if (may_wrap && std::ranges::any_of(firsts, wraps)) return false;
  for (const Samples::Access& first : firsts)
    with_site_of(first, [&](Site& site) { add_lattice(lattice_of(&first, firsts.size(), levels), site); });
  return true;
}

}  // namespace
}  // namespace opcount::runtime

using namespace opcount::runtime;

void __opcount_add_sample(__opcount_unit* code, unsigned site, Address at, Address size) {
  if (!is_recording()) return;
  Samples& samples = this_thread->samples;
  if (samples.are_of_every_trip && !samples.start_of_inner)
    return record_access(unit_of(code), site, {at, at + size});
  samples.accesses.push_back({code, site, at, size});
}

int __opcount_end_samples(const __opcount_level* levels, unsigned depth, int may_wrap) {
  if (!is_recording()) return 0;
  Samples& samples = this_thread->samples;
  samples.are_of_every_trip =
      !samples.accesses.empty() && !add_nest(samples.accesses, {levels, depth}, may_wrap);
  samples.accesses.clear();
  samples.inner_nests.clear();
  return samples.are_of_every_trip;
}

void __opcount_begin_inner_samples() {
  if (is_recording()) this_thread->samples.start_of_inner = this_thread->samples.accesses.size();
}

void __opcount_end_inner_samples(const __opcount_level* levels, unsigned depth) {
  if (!is_recording()) return;
  Samples& samples = this_thread->samples;
  const std::size_t start = std::exchange(samples.start_of_inner, std::nullopt).value_or(0);
  const std::span inner = std::span(samples.accesses).subspan(start);
  if (inner.empty()) return;
  if (samples.are_of_every_trip) {
    add_nest(inner, {levels, depth}, /*may_wrap=*/false);
    return samples.accesses.clear();
  }
  const std::span firsts = inner.first(inner.size() / corners_of({levels, depth}));
  for (Samples::Access& first : firsts) {
    samples.inner_nests.push_back(lattice_of(&first, firsts.size(), {levels, depth}));
    first.inner = samples.inner_nests.size();
  }
  samples.accesses.resize(start + firsts.size());
}

unsigned __opcount_next_flagged(const __opcount_trip_flags* flags, unsigned trips, unsigned bit,
                                unsigned previous) {
  constexpr unsigned no_trip = __opcount_strip_trips;
  if (!is_recording()) return no_trip;
  Samples& samples = this_thread->samples;
  FlaggedTrips& flagged = samples.flagged;
  if (previous == no_trip) return flagged.read(flags, trips, bit) ? flagged.first() : no_trip;
  if (previous != flagged.last()) return flagged.last();

  const std::span<const Samples::Access> all = samples.accesses;
  const std::size_t each = flagged.first() == flagged.last() ? all.size() : all.size() / 2;
  for (std::size_t index = 0; index < each; ++index)
    with_site_of(all[index], [&](Site& site) {
      flagged.add_to(site, all[index].at, all.last(each)[index].at, all[index].size);
    });
  samples.accesses.clear();
  return no_trip;
}
