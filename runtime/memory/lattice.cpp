#include "memory/lattice.h"

#include <algorithm>

namespace opcount::runtime {
namespace {

using Axis = Lattice::Axis;

/// Every stride must be positive.
void add_rows(Address first, Address length, std::span<const Axis> axes, Site& site) {
  if (axes.empty()) return site.add_strided(first, 0, 1, length);
  if (axes.size() == 1) return site.add_strided(first, axes[0].stride, axes[0].count, length);
  for (std::uint64_t index = 0; index < axes.back().count; ++index)
    add_rows(first + index * axes.back().stride, length, axes.first(axes.size() - 1), site);
}

}  // namespace

void add_lattice(Lattice lattice, Site& site) {
  const std::span axes = std::span(lattice.axes).first(lattice.rank);
  for (Axis& axis : axes) {
    if (static_cast<std::ptrdiff_t>(axis.stride) >= 0) continue;
    lattice.first += axis.stride * (axis.count - 1);
    axis.stride = -axis.stride;
  }
  if (axes.size() > 1) std::ranges::sort(axes, {}, &Axis::stride);
  std::size_t kept = 0;
  for (const Axis axis : axes) {
    Axis* const inner = kept == 0 ? nullptr : &axes[kept - 1];
    if (!inner && axis.stride <= lattice.size)
      lattice.size += axis.stride * (axis.count - 1);
    else if (inner && axis.stride % inner->stride == 0 && axis.stride / inner->stride <= inner->count)
      inner->count += axis.stride / inner->stride * (axis.count - 1);
    else
      axes[kept++] = axis;
  }
  if (kept > 1) std::swap(axes[0], *std::ranges::max_element(axes.first(kept), {}, &Axis::count));
  add_rows(lattice.first, lattice.size, axes.first(kept), site);
}

}  // namespace opcount::runtime
