#include "memory/window.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "memory/packing.h"

namespace opcount::runtime {
namespace {

constexpr std::uint64_t misses_between_looks = 8;
/// About as many as are scanned in the time of one call from a probe.
constexpr std::uint64_t marks_for_a_miss = 128;
constexpr std::size_t free_marks = 1024, shared_bytes = 4 << 20;
/// A probe tests only the first granule of an access of up to 64 bytes.
constexpr std::size_t overhang = 64;
/// The stack, the heap and the mapped blocks lie further apart than this.
constexpr Address same_region = Address{1} << 34;

Range joined(Range a, Range b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }

}  // namespace

Range Window::range() const {
  const auto base = reinterpret_cast<Address>(shared.__base);
  return {base, base + (shared.__granules[shift_] << shift_)};
}

bool Window::take(Range run, Touches& touches, const Piece& like) {
  const Range own = range();
  if (own.begin <= run.begin && run.end <= own.end && std::countr_zero(run.begin | run.end) >= int(shift_)) {
    std::fill_n(&marks_[(run.begin - own.begin) >> shift_], (run.end - run.begin) >> shift_, 1);
    return true;
  }
  if (missed_.end == 0) missed_ = run;
  if (run.begin - missed_.begin + same_region < 2 * same_region) missed_ = joined(missed_, run);
  missed_alignment_ |= run.begin | run.end;
  if (++misses_ >= std::max(next_look_, misses_between_looks)) reconsider(touches, like);
  return false;
}

void Window::reconsider(Touches& touches, const Piece& like) {
  const unsigned shift = std::countr_zero(std::exchange(missed_alignment_, 0) | 8);
  const Range missed = std::exchange(missed_, {}), both = joined(missed, range());
  const std::uint64_t budget = free_marks + marks_for_a_miss * misses_;
  const auto marks_of = [&](Range range) { return (range.end - range.begin) >> shift; };
  const bool grows = !marks_.empty() && shift == shift_ && marks_of(both) <= budget + 2 * marks_.size();
  // Each look that ends without growth waits longer, so that two distant arrays cannot keep it moving.
  next_look_ = grows ? misses_ + misses_between_looks : 2 * misses_;
  if (!grows && marks_of(missed) + marks_.size() > budget) return;

  Range wanted = grows ? both : missed;
  const Address margin = std::max<Address>((wanted.end - wanted.begin) / 8, longest_run);
  wanted = {(wanted.begin - std::min(margin, wanted.begin)) & -Address{64},
            (wanted.end + margin) & -Address{64}};
  // Finer granules than four bytes would take more than a quarter of the data's size.
  if ((shift < 2 && marks_of(wanted) > shared_bytes) || !make_room(marks_of(wanted))) {
    next_look_ = 2 * misses_;
    return;
  }
  if (!grows) {
    copy_to(touches, like);
    cover({}, 0);
  }
  cover(wanted, shift);
}

bool Window::make_room(std::size_t marks) {
  const auto fits = [&] {
    std::size_t others = 0;
    for (const Window* other : siblings_) others += other == this ? 0 : other->marks_.size();
    return others <= shared_bytes + marks;
  };
  if (fits()) return true;
  for (Window* other : Siblings(siblings_))
    if (!other->is_in_use) other->cover({}, 0);
  return fits();
}

/// Keeps the marks, which must lie in `range`. An empty range gives the window up.
void Window::cover(Range range, unsigned shift) {
  const std::size_t granules = (range.end - range.begin) >> shift;
  std::vector<std::uint8_t> marks(granules == 0 ? 0 : (granules + overhang + 63) / 64 * 64);
  if (!marks.empty() && !marks_.empty())
    std::copy_n(marks_.begin(), shared.__granules[shift] + overhang,
                &marks[(this->range().begin - range.begin) >> shift]);
  if (marks_.empty() && !marks.empty()) siblings_.push_back(this);
  if (marks.empty()) std::erase(siblings_, this);
  marks_ = std::move(marks);
  shift_ = shift;
  shared = {shared.__next,
            reinterpret_cast<__opcount_spot>(range.begin),  // NOLINT(performance-no-int-to-ptr)
            reinterpret_cast<__opcount_flag*>(marks_.data()),
            {},
            shared.__site};
  shared.__granules[shift] = granules;
}

std::size_t Window::copy_to(Touches& touches, const Piece& like) const {
  const std::size_t size = marks_.size();
  const auto find = [&](int mark, std::size_t from) -> std::size_t {
    const void* found = from < size ? std::memchr(&marks_[from], mark, size - from) : nullptr;
    return found ? static_cast<const std::uint8_t*>(found) - marks_.data() : size;
  };
  const Address base = range().begin;
  std::size_t marked = 0, runs_left = 32 + size / 4096;
  for (std::size_t begin = find(1, 0), end = 0; begin < size; begin = find(1, end)) {
    if (runs_left-- == 0) return marked + copy_as_bits(begin & -std::size_t{64}, touches, like);
    end = find(0, begin);
    touches.add({base + (begin << shift_), (end - begin) << shift_, 0, 1, like.line, like.mode});
    marked += end - begin;
  }
  return marked;
}

std::size_t Window::copy_as_bits(std::size_t first, Touches& touches, const Piece& like) const {
  std::vector<Word> bits((marks_.size() - first) / 64);
  std::size_t marked = 0;
  for (std::size_t word = 0; word < bits.size(); ++word)
    marked += std::popcount(bits[word] = packed(&marks_[first + 64 * word], 0));
  touches.scattered(like.line).add_bits(range().begin + (first << shift_), bits, shift_, like.mode);
  return marked;
}

void Window::drain(Touches& touches, const Piece& like) {
  missed_ = {};
  missed_alignment_ = misses_ = next_look_ = 0;
  is_in_use = false;
  if (marks_.empty()) return;
  if (free_marks + marks_for_a_miss * copy_to(touches, like) < marks_.size())
    cover({}, 0);
  else
    std::ranges::fill(marks_, 0);
}

}  // namespace opcount::runtime
