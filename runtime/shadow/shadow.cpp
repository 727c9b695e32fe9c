#include "shadow/shadow.h"

#include <cstring>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace opcount::runtime {
namespace {

/// So many depths have offsets of their own, which are so far apart.
constexpr std::size_t depths = 16, slots_per_depth = 37;

/// A bit for each of 64 flags.
Word bits_of(const __opcount_flag* flags) {
  Word bits = 0;
#ifdef __SSE2__
  for (unsigned at = 0; at < 64; at += 16) {
    const __m128i some = _mm_loadu_si128(reinterpret_cast<const __m128i*>(flags + at));
    bits |= Word{static_cast<unsigned>(_mm_movemask_epi8(_mm_slli_epi16(some, 7)))} << at;
  }
#else
  static_assert(std::endian::native == std::endian::little);
  for (unsigned at = 0; at < 64; at += 8) {
    Word some = 0;
    std::memcpy(&some, flags + at, sizeof some);
    bits |= some * 0x0102040810204080 >> 56 << at;
  }
#endif
  return bits;
}

/// Makes `columns` hold `next` too, if that lies inside them or right beside them.
bool join(StridedInterval& columns, const StridedInterval& next) {
  const Range row{columns.first, columns.first + columns.size}, more{next.first, next.first + next.size};
  if (columns.stride != next.stride || columns.count != next.count || more.begin > row.end ||
      row.begin > more.end)
    return false;
  columns.first = std::min(row.begin, more.begin);
  columns.size = std::max(row.end, more.end) - columns.first;
  return true;
}

}  // namespace

__opcount_flag* unused_flags() {
  // Each thread would fight the others for one shared line.
  [[gnu::tls_model("initial-exec")]] static thread_local __opcount_flag flags[__opcount_most_flags];
  return flags;
}

__opcount_slot* Shadow::aim(Footprint* bytes, Footprint* lines, std::size_t depth) {
  target_ = {bytes, lines};
  depth_ = depth;
  if (!bytes) return nullptr;
  if (!table_) table_ = std::make_unique<__opcount_slot[]>(__opcount_shadow_slots + depths * slots_per_depth);
  return slots_ = &table_[depth % depths * slots_per_depth];
}

/// Null if the slot is to keep what it has. To scan it costs far more than to add one access directly, so a
/// newcomer must ask twice, and two that take turns in a slot must not evict each other at each access.
inline Shadow::Flags* Shadow::buffer_for(__opcount_slot& slot, Address first) {
  constexpr unsigned least_stay = 16;
  ++misses_;
  if (slot.__first != 0) {
    Flags& occupant = *reinterpret_cast<Flags*>(flag_in(slot, slot.__first, Planes::with_key(slot.__first).shift));
    Address& refused = refused_[first * 0x9E3779B97F4A7C15 >> 58];
    if (std::exchange(refused, first) != first || misses_ - occupant.installed_at < least_stay) return nullptr;
    if (occupant.target.bytes == target_.bytes) return scan(occupant), &occupant;
    while (used_ != 0) scan(*buffers_[--used_]);
  }
  if (used_ == buffers_.size()) buffers_.push_back(std::make_unique<Flags>());
  return buffers_[used_++].get();
}

inline __opcount_flag* Shadow::flags_for(const Plane& plane, Range bytes) {
  const Address span = Address{__opcount_slot_flags} << plane.shift, keyed = bytes.begin + plane.key,
                offset = keyed & (span - 1), size = bytes.end - bytes.begin;
  if (plane.key == 0 || ((offset | size) & ((1U << plane.shift) - 1)) != 0 || offset + size > span)
    return nullptr;
  __opcount_slot& slot = slots_[(keyed >> plane.shift) / __opcount_slot_flags % __opcount_shadow_slots];
  if (slot.__first != keyed - offset) {
    Flags* const buffer = buffer_for(slot, keyed - offset);
    if (!buffer) return nullptr;
    buffer->plane = &plane;
    buffer->slot = &slot;
    buffer->target = target_;
    buffer->installed_at = misses_;
    slot = {keyed - offset, reinterpret_cast<Address>(buffer->flags.data()) - ((keyed - offset) >> plane.shift)};
  }
  return flag_in(slot, keyed, plane.shift);
}

__opcount_flag* Shadow::miss(const Plane& plane, Range access) {
  if (!target_.bytes) return unused_flags();
  if (__opcount_flag* flags = flags_for(plane, access)) return flags;
  target_.add(plane, access);
  return unused_flags();
}

void Shadow::add_range(const Plane& plane, Range bytes) {
  // Longer ones take less time as whole words.
  constexpr Address most_flags = 128;
  const Address count = (bytes.end - bytes.begin) >> plane.shift;
  if (__opcount_flag* flags = count <= most_flags ? flags_for(plane, bytes) : nullptr)
    set_flags(flags, count);
  else
    target_.add(plane, bytes);
}

template <unsigned Shift>
void Shadow::add_rows(const Plane& plane, StridedInterval elements) {
  auto [at, size, stride, count] = elements;
  constexpr Address span = Address{__opcount_slot_flags} << Shift;
  __opcount_slot* const slots = slots_;
  const Address key = plane.key;
  if (stride >= span / 4 && size == 1 << Shift) {
    for (; count != 0; --count, at += stride) {
      __opcount_flag* const flag = find(slots, key, Shift, at, 1 << Shift);
      flag ? set_flags(flag, 1) : add_range(plane, {at, at + size});
    }
    return;
  }
  while (count != 0) {
    __opcount_flag* const flags = stride % (1 << Shift) == 0 ? flags_for(plane, {at, at + size}) : nullptr;
    const std::uint64_t here = flags ? std::min(count, (span - at % span - size) / stride + 1) : 1;
    flags ? set_rows(flags, size >> Shift, stride >> Shift, here) : add_range(plane, {at, at + size});
    count -= here;
    at += here * stride;
  }
}

void Shadow::add_each(const Plane& plane, StridedInterval elements) {
  static constexpr std::array by_shift = {&Shadow::add_rows<0>, &Shadow::add_rows<1>, &Shadow::add_rows<2>, &Shadow::add_rows<3>};
  const auto [at, size, stride, count] = elements;
  if (stride <= size) return add_range(plane, {at, at + stride * (count - 1) + size});
  (this->*by_shift[plane.shift])(plane, elements);
}

void Shadow::add(const Plane& plane, StridedInterval elements) {
  constexpr std::uint64_t fewest_to_wait = 8;
  constexpr std::size_t most_waiting = 8;
  if (!target_.bytes) return;
  if (elements.stride <= elements.size || elements.count < fewest_to_wait) return add_each(plane, elements);
  for (Waiting& each : waiting_)
    if (each.plane == &plane && join(each.elements, elements)) return;
  if (waiting_.size() < most_waiting) return waiting_.push_back({&plane, elements});
  const Waiting oldest = std::exchange(waiting_[++replaced_ % most_waiting], {&plane, elements});
  add_each(*oldest.plane, oldest.elements);
}

// A frozen thread's probes may still be setting flags.
[[gnu::no_sanitize_thread]] void Shadow::scan(Flags& buffer) {
  const Plane& plane = *buffer.plane;
  const Address first = std::exchange(buffer.slot->__first, 0) - plane.key;
  std::array<Word, __opcount_slot_flags / 64> words;
  Word stored = 0, *next = words.data();
  for (unsigned line = 0; line < words.size(); ++line) {
    *next = bits_of(&buffer.flags[64 * line]);
    stored |= Word{*next != 0} << line;
    next += *next != 0;
  }
  for_each_bit(stored, [&](unsigned line) { std::memset(&buffer.flags[64 * line], 0, 64); });
  const PageView found{stored << (first % PageView::bytes >> plane.shift) / 64, words.data(), plane.shift};
  buffer.target.add(plane, first & -PageView::bytes, found);
}

void Shadow::add_waiting() {
  for (const Waiting& each : waiting_) add_each(*each.plane, each.elements);
  waiting_.clear();
}

void Shadow::suspend() { (depth_ + 1) % depths == 0 ? flush_all() : add_waiting(); }

void Shadow::flush() {
  add_waiting();
  while (used_ != 0 && buffers_[used_ - 1]->target.bytes == target_.bytes) scan(*buffers_[--used_]);
}

void Shadow::flush_all() {
  add_waiting();
  while (used_ != 0) scan(*buffers_[--used_]);
}

}  // namespace opcount::runtime
