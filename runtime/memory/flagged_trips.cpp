#include "memory/flagged_trips.h"

#include <bit>

#include "memory/packing.h"

namespace opcount::runtime {

bool FlaggedTrips::read(const __opcount_trip_flags* flags, unsigned trips, unsigned bit) {
  words_ = (trips + 63) / 64;
  for (unsigned word = 0; word < words_; ++word) bits_[word] = packed(flags + std::size_t{64} * word, bit);
  if (trips % 64 != 0) bits_[words_ - 1] &= (Word{1} << trips % 64) - 1;
  while (words_ > 0 && bits_[words_ - 1] == 0) --words_;
  if (words_ == 0) return false;

  first_ = find(true, 0);
  last_ = 64 * words_ - 1 - std::countl_zero(bits_[words_ - 1]);
  runs_ = 0;
  Word before = 0;
  for (const Word word : std::span(bits_).first(words_)) {
    runs_ += std::popcount(word & ~(word << 1 | before));
    before = word >> 63;
  }
  return true;
}

unsigned FlaggedTrips::find(bool wanted, unsigned from) const {
  for (; from < 64 * words_; from = (from | 63) + 1)
    if (const Word rest = (wanted ? bits_[from / 64] : ~bits_[from / 64]) >> from % 64)
      return from + std::countr_zero(rest);
  return 64 * words_;
}

template <class Visit>
void FlaggedTrips::for_each_run(Visit visit) const {
  for (unsigned begin = first_, end = 0; begin <= last_; begin = find(true, end)) {
    end = find(false, begin);
    visit(begin, end - begin);
  }
}

void FlaggedTrips::add_to(Site& site, Address at_first, Address at_last, Address size) const {
  // Few runs, as a boundary condition gives, stay pieces, whose measure is remembered.
  constexpr unsigned few_runs = 4;
  if (at_first == at_last) return site.add_strided(at_first, 0, 1, size);
  const std::ptrdiff_t stride = static_cast<std::ptrdiff_t>(at_last - at_first) / (last_ - first_);
  const Address start = at_first - stride * first_;
  if (runs_ <= few_runs)
    return for_each_run(
        [&](unsigned trip, unsigned count) { site.add_strided(start + stride * trip, stride, count, size); });

  Footprint& bytes = site.scattered();
  if (Address(stride) == size && std::has_single_bit(size) && size <= 1U << largest_shift &&
      start % size == 0)
    return bytes.add_bits(start, std::span(bits_).first(words_), std::countr_zero(size), site.mode());
  for_each_run([&](unsigned trip, unsigned count) {
    bytes.add_strided(start + stride * (stride < 0 ? trip + count - 1 : trip), std::abs(stride), count, size,
                      site.mode());
  });
}

}  // namespace opcount::runtime
