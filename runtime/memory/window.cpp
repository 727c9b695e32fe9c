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
/// About as many as stay in the second cache beside the data.
constexpr std::size_t cached_marks = 1 << 17;
/// A probe tests only the first granule of an access of up to 64 bytes.
constexpr std::size_t overhang = 64;
/// The stack, the heap and the mapped blocks lie further apart than this.
constexpr Address same_region = Address{1} << 34;

Range joined(Range a, Range b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }

}  // namespace

Range Window::range() const {
  const auto base = reinterpret_cast<Address>(shared.__base);
  return {base, base + (granules() << shift_)};
}

bool Window::take(Range run, Touches& touches, const Piece& like) {
  const Range own = range();
  if (own.begin <= run.begin && run.end <= own.end && std::countr_zero(run.begin | run.end) >= int(shift_)) {
    const std::size_t first = (run.begin - own.begin) >> shift_, count = (run.end - run.begin) >> shift_;
    if (bits_.empty())
      std::fill_n(&marks_[first], count, 1);
    else
      for (std::size_t at = first; at < first + count; ++at) bits_[at / 64] |= Word{1} << at % 64;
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
  const bool grows = granules() != 0 && shift == shift_ && marks_of(both) <= budget + 2 * granules();
  // Each look that ends without growth waits longer, so that two distant arrays cannot keep it moving.
  next_look_ = grows ? misses_ + misses_between_looks : 2 * misses_;
  if (!grows && marks_of(missed) + granules() > budget) return;

  Range wanted = grows ? both : missed;
  const Address margin = std::max<Address>((wanted.end - wanted.begin) / 8, longest_run),
                word_span = Address{64} << shift;
  wanted = {(wanted.begin - std::min(margin, wanted.begin)) & -word_span,
            (wanted.end + margin + word_span - 1) & -word_span};
  // A flag for less than four bytes would take more than a quarter of the data's size.
  const bool is_too_fine = shift < 2 && marks_of(wanted) > shared_bytes;
  const bool is_packed =
      may_be_packed && (is_too_fine || (grows ? !bits_.empty() : marks_of(missed) > cached_marks));
  if ((is_too_fine && !is_packed) || !make_room(marks_of(wanted) / (is_packed ? 8 : 1))) {
    next_look_ = 2 * misses_;
    return;
  }
  if (!grows || is_packed == bits_.empty()) {
    copy_to(touches, like);
    cover({}, 0, false);
  }
  cover(wanted, shift, is_packed);
}

bool Window::make_room(std::size_t bytes) {
  const auto fits = [&] {
    std::size_t others = 0;
    for (const Window* other : siblings_) others += other == this ? 0 : other->bytes();
    return others <= shared_bytes + bytes;
  };
  if (fits()) return true;
  for (Window* other : Siblings(siblings_))
    if (!other->is_in_use) other->cover({}, 0, false);
  return fits();
}

/// Keeps the marks, which must lie in `range` and be of the same kind. An empty range gives the window up.
void Window::cover(Range range, unsigned shift, bool is_packed) {
  const std::size_t wanted = (range.end - range.begin) >> shift, size = wanted == 0 ? 0 : wanted + overhang;
  std::vector<std::uint8_t> marks(is_packed ? 0 : size);
  std::vector<Word> bits(is_packed ? size / 64 : 0);
  if (wanted != 0 && granules() != 0) {
    const std::size_t offset = (this->range().begin - range.begin) >> shift;
    is_packed ? (void)std::ranges::copy(bits_, &bits[offset / 64])
              : (void)std::ranges::copy(marks_, &marks[offset]);
  }
  if (granules() == 0 && wanted != 0) siblings_.push_back(this);
  if (wanted == 0) std::erase(siblings_, this);
  marks_ = std::move(marks);
  bits_ = std::move(bits);
  shift_ = shift;
  shared = {shared.__next,
            reinterpret_cast<__opcount_spot>(range.begin),  // NOLINT(performance-no-int-to-ptr)
            reinterpret_cast<__opcount_flag*>(marks_.data()),
            {},
            {},
            reinterpret_cast<__opcount_bits*>(bits_.data()),
            shared.__site};
  (is_packed ? shared.__packed_granules : shared.__granules)[shift] = wanted;
}

std::size_t Window::copy_to(Touches& touches, const Piece& like) const {
  if (!bits_.empty()) return copy_bits(0, bits_, touches, like);
  const std::size_t size = marks_.size();
  const auto find = [&](int mark, std::size_t from) -> std::size_t {
    const void* found = from < size ? std::memchr(&marks_[from], mark, size - from) : nullptr;
    return found ? static_cast<const std::uint8_t*>(found) - marks_.data() : size;
  };
  const Address base = range().begin;
  std::size_t marked = 0, runs_left = 32 + size / 4096;
  for (std::size_t begin = find(1, 0), end = 0; begin < size; begin = find(1, end)) {
    if (runs_left-- == 0) {
      std::vector<Word> bits(size / 64 - begin / 64);
      begin &= -std::size_t{64};
      for (std::size_t word = 0; word < bits.size(); ++word)
        bits[word] = packed(&marks_[begin + 64 * word], 0);
      return marked + copy_bits(begin, bits, touches, like);
    }
    end = find(0, begin);
    touches.add({base + (begin << shift_), (end - begin) << shift_, 0, 1, like.line, like.mode});
    marked += end - begin;
  }
  return marked;
}

std::size_t Window::copy_bits(std::size_t first, std::span<const Word> bits, Touches& touches,
                              const Piece& like) const {
  std::size_t marked = 0;
  for (const Word word : bits) marked += std::popcount(word);
  if (marked != 0)
    touches.scattered(like.line).add_bits(range().begin + (first << shift_), bits, shift_, like.mode);
  return marked;
}

void Window::drain(Touches& touches, const Piece& like) {
  missed_ = {};
  missed_alignment_ = misses_ = next_look_ = 0;
  is_in_use = false;
  if (granules() == 0) return;
  if (free_marks + marks_for_a_miss * copy_to(touches, like) < bytes()) return cover({}, 0, false);
  std::ranges::fill(marks_, 0);
  std::ranges::fill(bits_, 0);
}

}  // namespace opcount::runtime
