#include "shadow/planes.h"

namespace opcount::runtime {

Planes::Planes() {
  // In the order of __OPCOUNT_PLANE.
  for (const AccessMode mode : {AccessMode::Read, AccessMode::Write, AccessMode::Update, AccessMode::Atomic})
    for (unsigned shift = 0; shift <= PageView::largest_shift; ++shift) of(no_line, mode, shift);
}

LineId Planes::id_of(const Line& line) {
  const auto [entry, is_new] = line_ids_.try_emplace(line, lines_.size());
  if (is_new) lines_.push_back(&entry->first);
  return entry->second;
}

const Plane& Planes::of(LineId line, AccessMode mode, unsigned shift) {
  const auto [entry, is_new] = planes_.try_emplace({line, mode, shift}, Plane{line, mode, shift});
  if (const Address number = planes_.size(); is_new && number < by_number_.size()) {
    entry->second.key = __OPCOUNT_KEY(number, shift);
    by_number_[number] = &entry->second;
  }
  return entry->second;
}

[[gnu::noinline, gnu::no_sanitize_thread]] const Plane& learn_plane(const __opcount_unit& code,
                                                                    unsigned probe) {
  const Lock lock;
  Unit& unit = unit_of(&code);
  const Table::Site& site = unit.table().sites[probe % code.__sites];
  const LineId line = site.place == none ? no_line : planes().id_of(unit.line_at(site.place));
  const Plane& plane = planes().of(line, site.mode, probe / code.__sites);
  // Probes read it with no lock. They miss while they see 0.
  std::atomic_thread_fence(std::memory_order_release);
  *static_cast<volatile Address*>(&code.__keys[probe]) = plane.key;
  return plane;
}

}  // namespace opcount::runtime
