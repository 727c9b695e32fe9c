#include "shadow/runs.h"

namespace opcount::runtime {
namespace {

/// `trips (trips - 1) / 2`, modulo 2^64: how many strides all the trips together lie behind the last.
std::uint64_t strides_behind(std::uint64_t trips) {
  return trips % 2 == 0 ? trips / 2 * (trips - 1) : trips * (trips / 2);
}

/// Solves `stride * strides == distance`, modulo 2^64. The factors of two in `strides` cost as many of the
/// stride's high bits, which a run that fits in memory does not need.
std::int64_t stride_from(std::uint64_t distance, std::uint64_t strides) {
  const int twos = std::countr_zero(strides);
  const std::uint64_t odd = strides >> twos;
  std::uint64_t inverse = odd;
  for (int exact_bits = 3; exact_bits < 64; exact_bits *= 2) inverse *= 2 - odd * inverse;
  return static_cast<std::int64_t>(distance * inverse) >> twos;
}

}  // namespace

void add_run(Shadow& shadow, const __opcount_unit& code, const __opcount_run& run, unsigned place) {
  const Plane& plane = plane_of(code, run.__probe);
  const std::uint64_t last = run.__last, size = run.__size, trips = run.__trips;
  auto stride = static_cast<std::int64_t>(run.__stride);
  const auto add = [&](Address end, std::uint64_t count) {
    const StridedInterval all = StridedInterval::ending_at(end, size, stride, count);
    if (all.stride > size && count > 1) return shadow.add(plane, all);
    const Range row{all.first, all.first + all.stride * (count - 1) + size};
    shadow.rows_at(place).is_resting() ? shadow.add(plane, row) : shadow.add_row(place, plane, row);
  };
  if (run.__sum == __opcount_counter{} || trips == 1) return add(last, trips);

  const std::uint64_t behind = trips * last - run.__sum;
  // The sum of so few cannot have overflowed.
  constexpr std::uint64_t few_trips = 1 << 14;
  if (stride == 0)
    stride = trips < few_trips
                 ? static_cast<std::int64_t>(behind) / static_cast<std::int64_t>(strides_behind(trips))
                 : stride_from(behind, strides_behind(trips));
  // A 32-bit index that wrapped has put the trips before that 2^32 strides ahead.
  const std::uint64_t shortfall = stride * strides_behind(trips) - behind;
  const std::uint64_t early = shortfall == 0 ? 0
                                             : stride_from(shortfall, stride << 32) &
                                                   (all_bits >> 32 >> std::countr_zero<Word>(stride));
  add(last, trips - early);
  if (early != 0) add(last + ((std::uint64_t{1} << 32) - (trips - early)) * stride, early);
}

}  // namespace opcount::runtime
