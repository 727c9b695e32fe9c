#include "shadow/shadow.h"

#include <cstring>
#include <functional>
#include <numeric>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/private_heap.h"

namespace opcount::runtime {
namespace {

constexpr std::size_t words_in_slot = __opcount_slot_granules / 64;

/// A long scope's buffers have left the processor's cache. This takes in all of one that has bits.
void prefetch(const void* buffer) {
  for (const int offset : {0, 64, 127}) __builtin_prefetch(static_cast<const std::byte*>(buffer) + offset);
}

/// Of 64 flags.
bool are_clear(const __opcount_flag* flags) {
  using Pair [[gnu::vector_size(16), gnu::may_alias]] = Word;
  const Pair* const pairs = reinterpret_cast<const Pair*>(flags);
  const Pair any = pairs[0] | pairs[1] | pairs[2] | pairs[3];
  return (any[0] | any[1]) == 0;
}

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
  if (!table_) [[unlikely]] {
    // The rows too lie elsewhere at each depth. They are all clear whenever that changes.
    constexpr std::size_t slots = __opcount_slots_before_rows + depths * slots_per_depth +
                                  places * sizeof(__opcount_rows) / sizeof(__opcount_slot);
    static_assert(__opcount_slots_before_rows >= __opcount_shadow_slots_of_lines + depths * slots_per_depth);
    static_assert(slots * sizeof(__opcount_slot) > largest_pooled);
    table_ = std::make_unique_for_overwrite<__opcount_slot[]>(slots);
    challengers_ = std::make_unique_for_overwrite<std::uint16_t[]>(__opcount_shadow_slots_of_lines);
  }
  return slots_ = &table_[depth % depths * slots_per_depth];
}

/// Where in `used_` the slot's next buffer may go, if it can have one now. To drain one costs far more than
/// to add one access directly, so a newcomer must ask twice, and two that take turns in a slot must not evict
/// each other at each access.
[[gnu::noinline]] std::optional<unsigned> Shadow::contest(__opcount_slot& slot, Address first) {
  constexpr unsigned least_stay = 16, misses_between_evictions = 128;
  const auto hash = static_cast<std::uint16_t>(first * 0x9E3779B97F4A7C15 >> 48);
  if (std::exchange(challengers_[(&slot - table_.get()) % __opcount_shadow_slots_of_lines], hash) != hash)
    return std::nullopt;
  const bool is_taken = slot.__first != 0;
  if (!is_taken && used_.size() < most_buffers) return used_.size();
  // With no buffer left, the others give up theirs in turn, but seldom enough for a gather not to churn them.
  if (!is_taken && misses_ % misses_between_evictions != 0) return std::nullopt;
  Buffer& leaving =
      is_taken ? reinterpret_cast<Buffer*>(slot.__marks)[-1] : *used_[++evicted_ % most_buffers];
  if (misses_ - leaving.installed_at < least_stay) return std::nullopt;
  if (leaving.target.bytes == target_.bytes) return drain(leaving), leaving.position;
  while (!used_.empty()) drain_newest();
  return 0;
}

[[gnu::noinline]] void Shadow::make_buffer(Kind kind) {
  const std::size_t bytes = sizeof(Buffer) + (kind == Flags ? granules : (words_in_slot + 2) * sizeof(Word));
  clear_[kind].push_back(static_cast<Buffer*>(std::memset(arena_.take(bytes), 0, bytes)));
}

/// False if the marks can have no buffer now.
[[gnu::always_inline]] inline bool Shadow::install(Kind kind, const Plane& plane, __opcount_slot& slot,
                                                   Address first) {
  ++misses_;
  const std::optional<unsigned> position =
      slot.__first == 0 && used_.size() < freely_given ? used_.size() : contest(slot, first);
  if (!position) return false;
  if (clear_[kind].empty()) make_buffer(kind);
  Buffer* const buffer = clear_[kind].back();
  clear_[kind].pop_back();
  if (!clear_[kind].empty()) prefetch(clear_[kind].back());
  // A stream takes the neighbouring slots next.
  __builtin_prefetch(&slot + 4), __builtin_prefetch(&slot - 4);
  *buffer = {target_, &plane, &slot, *position, misses_, kind};
  position == used_.size() ? used_.push_back(buffer) : void(used_[*position] = buffer);
  slot = {first, reinterpret_cast<Address>(buffer + 1)};
  return true;
}

template <Shadow::Kind kind>
std::byte* Shadow::marks_for(const Plane& plane, Address granule) {
  const bool has_offset = kind == Flags && plane.line == no_line;
  const std::size_t offset = has_offset
                                 ? __OPCOUNT_PLANE_OFFSET(static_cast<unsigned>(plane.mode), plane.shift)
                             : kind == Bits ? offset_of_bits
                                            : 0;
  const Address first = (granule & -granules) + (has_offset ? 0 : plane.key);
  __opcount_slot& slot = kind == Flags && !has_offset
                             ? slots_[first / granules % __opcount_shadow_slots_of_lines]
                             : slot_of(slots_ + offset, first);
  if (plane.key == 0 || first == 0 || (slot.__first != first && !install(kind, plane, slot, first)))
    return nullptr;
  return reinterpret_cast<std::byte*>(slot.__marks);
}

__opcount_flag* Shadow::miss(const Plane& plane, Range access) {
  if (!target_.bytes) return unused_flags();
  const Address first = access.begin >> plane.shift, last = (access.end - 1) >> plane.shift;
  if (first << plane.shift != access.begin || (first ^ last) >= granules)
    return add(plane, access), unused_flags();
  if (std::byte* const flags = marks_for<Flags>(plane, first))
    return reinterpret_cast<__opcount_flag*>(flags + first % granules);
  target_.add(plane, access);
  return unused_flags();
}

void Shadow::add(const Plane& plane, Range bytes) {
  if (!target_.bytes) return;
  // Longer ones are likely to fill pages, which a footprint does at once.
  if ((bytes.end - bytes.begin) >> plane.shift > granules / 2 ||
      (bytes.begin | bytes.end) % (1U << plane.shift) != 0)
    return target_.add(plane, bytes);
  for (Address at = bytes.begin >> plane.shift, end = bytes.end >> plane.shift; at < end;) {
    const Address stop = std::min(end, (at | (granules - 1)) + 1);
    Word* const bits = reinterpret_cast<Word*>(marks_for<Bits>(plane, at));
    if (!bits) target_.add(plane, Range{at << plane.shift, stop << plane.shift});
    for (; bits && at < stop; at += 64)
      set_bits(bits, at % granules, bits_between(0, std::min<Address>(stop - at, 64)));
    at = stop;
  }
}

void Shadow::add_each(const Plane& plane, const StridedInterval& elements) {
  constexpr std::uint64_t long_column = 16;
  auto [at, size, stride, count] = elements;
  if (stride <= size) return add(plane, Range{at, at + stride * (count - 1) + size});
  const unsigned shift = plane.shift;
  const Address span = granules << shift;
  if (count >= long_column && stride >= span / 8 && plane.key != 0) {
    const StridedInterval rest = columns_.add(plane.key, elements);
    at = rest.first, count = rest.count;
  }
  const bool are_rows = (at | size | stride) % (1U << shift) == 0 && size >> shift <= 64;
  while (count != 0) {
    const Address offset = at & (span - 1);
    std::byte* const bits = are_rows && offset + size <= span ? marks_for<Bits>(plane, at >> shift) : nullptr;
    const std::uint64_t here =
        bits && stride < span
            ? std::min<std::uint64_t>(
                  count, static_cast<unsigned>(span - offset - size) / static_cast<unsigned>(stride) + 1)
            : 1;
    if (bits)
      set_rows(reinterpret_cast<Word*>(bits), offset >> shift, size >> shift, stride >> shift, here);
    else
      add(plane, Range{at, at + size});
    count -= here;
    at += here * stride;
  }
}

void Shadow::add(const Plane& plane, const StridedInterval& elements) {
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

[[gnu::no_sanitize_thread]] void Shadow::add_row(unsigned place, const Plane& plane, Range bytes) {
  if (!target_.bytes || plane.key == 0) return add(plane, bytes);
  __opcount_rows& seen = *__OPCOUNT_ROWS(slots_, place);
  if (rows_at(place).extend(seen, plane.key, bytes)) return;
  end_rows(place);
  rows_at(place).begin(seen, plane.key, bytes);
  open_places_[place % places / 64] |= Word{1} << place % 64;
}

[[gnu::no_sanitize_thread]] inline void Shadow::end_rows(unsigned place) {
  __opcount_rows& seen = *__OPCOUNT_ROWS(slots_, place);
  if (const Address key = seen.__key) add(Planes::with_key(key), rows_at(place).end(seen));
}

// A frozen thread's probes may still be marking.
[[gnu::no_sanitize_thread]] void Shadow::drain(Buffer& buffer) {
  const Plane& plane = *buffer.plane;
  const bool is_keyed = buffer.kind == Bits || plane.line != no_line;
  const Address first = (std::exchange(buffer.slot->__first, 0) - (is_keyed ? plane.key : 0)) << plane.shift;
  std::array<Word, words_in_slot> words;
  Word stored = 0, *next = words.data();
  const auto keep = [&](unsigned index, Word word) {
    *next = word;
    next += word != 0;
    stored |= Word{word != 0} << index;
  };
  if (buffer.kind == Bits) {
    Word* const bits = reinterpret_cast<Word*>(&buffer + 1);
    for (unsigned index = 0; index < words_in_slot; ++index) keep(index, std::exchange(bits[index], 0));
  } else {
    __opcount_flag* const flags = reinterpret_cast<__opcount_flag*>(&buffer + 1);
    for (unsigned index = 0; index < words_in_slot; ++index) {
      if (are_clear(flags + 64 * index)) continue;
      keep(index, bits_of(flags + 64 * index));
      std::memset(flags + 64 * index, 0, 64);
    }
  }
  clear_[buffer.kind].push_back(&buffer);
  const PageView found{stored << (first % PageView::bytes >> plane.shift) / 64, words.data(), plane.shift};
  buffer.target.add(plane, first & -PageView::bytes, found);
}

void Shadow::drain_newest() {
  if (constexpr std::size_t ahead = 4; used_.size() > ahead) prefetch(used_.end()[-1 - ahead]);
  drain(*used_.back());
  used_.pop_back();
}

void Shadow::add_rows_and_columns() {
  for (std::size_t word = 0; word < open_places_.size(); ++word)
    for_each_bit(std::exchange(open_places_[word], 0), [&](unsigned bit) { end_rows(64 * word + bit); });
  // Those with no gaps may fill the pages of the others.
  std::ranges::partition(waiting_,
                         [](const Waiting& each) { return each.elements.stride <= each.elements.size; });
  for (const Waiting& each : waiting_) add_each(*each.plane, each.elements);
  waiting_.clear();
}

inline void Shadow::add_waiting() {
  if (std::reduce(open_places_.begin(), open_places_.end(), Word{waiting_.size()}, std::bit_or()) != 0)
    add_rows_and_columns();
  columns_.forget();
}

void Shadow::suspend() { (depth_ + 1) % depths == 0 ? flush_all() : add_waiting(); }

void Shadow::flush() {
  add_waiting();
  while (!used_.empty() && used_.back()->target.bytes == target_.bytes) drain_newest();
}

void Shadow::flush_all() {
  add_waiting();
  while (!used_.empty()) drain_newest();
}

}  // namespace opcount::runtime
