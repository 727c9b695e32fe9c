#include "shadow/shadow.h"

#include <cstring>

namespace opcount::runtime {
namespace {

constexpr Word eight_flags = 0x0101010101010101;

/// By shift: each bit of a byte, once for every byte that its flag stands for.
constexpr auto widened = [] {
  std::array<std::array<std::uint32_t, 256>, 3> table{};
  for (unsigned shift = 0; shift < table.size(); ++shift)
    for (unsigned bits = 0; bits < 256; ++bits)
      for (unsigned bit = 0; bit < 8; ++bit)
        if (bits >> bit & 1) table[shift][bits] |= bits_between(bit << shift, (bit + 1) << shift);
  return table;
}();

/// Turns 64 flags into `1 << shift` words, with a bit for each byte.
void pack(const std::array<Word, 8>& flags, unsigned shift, Word* words) {
  static_assert(std::endian::native == std::endian::little);
  if (shift == 3) {
    for (const Word each : flags) *words++ = each * 0xFF;
    return;
  }
  std::fill_n(words, 1 << shift, 0);
  for (unsigned at = 0; at < flags.size(); ++at) {
    const unsigned bit = at * 8 << shift;
    words[bit / 64] |= Word{widened[shift][flags[at] * 0x0102040810204080 >> 56]} << bit % 64;
  }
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

__opcount_slot* Shadow::aim(Footprint* bytes, Footprint* lines) {
  bytes_ = bytes;
  lines_ = lines;
  if (!bytes) return nullptr;
  if (!slots_) slots_ = std::make_unique<__opcount_slot[]>(__opcount_shadow_slots);
  return slots_.get();
}

inline __opcount_flag* Shadow::flags_for(const Plane& plane, Range bytes) {
  // Two pages that take turns in one slot would otherwise be scanned at each access.
  constexpr unsigned conflicts_per_eviction = 7;
  const Address span = Address{__opcount_slot_flags} << plane.shift, keyed = bytes.begin + plane.key,
                offset = keyed & (span - 1), size = bytes.end - bytes.begin;
  if (plane.key == 0 || ((offset | size) & ((1U << plane.shift) - 1)) != 0 || offset + size > span)
    return nullptr;
  __opcount_slot& slot = slots_[(keyed >> plane.shift) / __opcount_slot_flags % __opcount_shadow_slots];
  if (slot.__first != keyed - offset) {
    Flags* buffer = nullptr;
    if (slot.__first == 0) {
      if (used_ == buffers_.size()) buffers_.push_back(std::make_unique<Flags>());
      buffer = buffers_[used_++].get();
    } else {
      if (++conflicts_ % conflicts_per_eviction != 0) return nullptr;
      scan(*(buffer = reinterpret_cast<Flags*>(slot.__flags)));
    }
    buffer->plane = &plane;
    buffer->slot = &slot;
    slot = {keyed - offset, buffer->flags.data()};
  }
  return slot.__flags + (offset >> plane.shift);
}

__opcount_flag* Shadow::miss(const Plane& plane, Range access) {
  if (!bytes_) return unused_flags();
  if (__opcount_flag* flags = flags_for(plane, access)) return flags;
  add_directly(plane, access);
  return unused_flags();
}

void Shadow::add_directly(const Plane& plane, Range bytes) {
  bytes_->add(bytes, plane.mode);
  if (plane.line != no_line) lines_->add(bytes, plane.mode, plane.line);
}

void Shadow::add_range(const Plane& plane, Range bytes) {
  // Longer ones take less time as whole words.
  constexpr Address most_flags = 128;
  const Address count = (bytes.end - bytes.begin) >> plane.shift;
  if (__opcount_flag* flags = count <= most_flags ? flags_for(plane, bytes) : nullptr)
    __opcount_set_flags(flags, count);
  else
    add_directly(plane, bytes);
}

void Shadow::add_each(const Plane& plane, StridedInterval elements) {
  auto [at, size, stride, count] = elements;
  if (stride <= size) return add_range(plane, {at, at + stride * (count - 1) + size});
  __opcount_slot* const slots = slots_.get();
  const Address key = plane.key;
  const unsigned shift = plane.shift;
  for (; count != 0; --count, at += stride)
    if (key == 0 || !try_to_flag(slots, key, shift, {at, at + size})) add_range(plane, {at, at + size});
}

void Shadow::add(const Plane& plane, StridedInterval elements) {
  constexpr std::uint64_t fewest_to_wait = 8;
  constexpr std::size_t most_waiting = 8;
  if (!bytes_) return;
  if (elements.stride <= elements.size || elements.count < fewest_to_wait) return add_each(plane, elements);
  for (Waiting& each : waiting_)
    if (each.plane == &plane && join(each.elements, elements)) return;
  if (waiting_.size() < most_waiting) return waiting_.push_back({&plane, elements});
  const Waiting oldest = std::exchange(waiting_[++conflicts_ % most_waiting], {&plane, elements});
  add_each(*oldest.plane, oldest.elements);
}

// A frozen thread's probes may still be setting flags.
[[gnu::no_sanitize_thread]] void Shadow::scan(Flags& buffer) {
  const Plane& plane = *buffer.plane;
  const Address first = buffer.slot->__first - plane.key;
  const unsigned words_of_line = 1 << plane.shift;
  PageView::Scratch scratch;
  PageView found{0, 0, scratch.data()};
  Word* next = scratch.data();
  Word place = bits_between(0, words_of_line) << first % PageView::bytes / 64;
  for (__opcount_flag* line = buffer.flags.begin(); line != buffer.flags.end();
       line += 64, place <<= words_of_line) {
    std::array<Word, 8> flags;
    std::memcpy(flags.data(), line, 64);
    Word any = 0, all = all_bits;
    for (const Word each : flags) any |= each, all &= each;
    if (any == 0) continue;
    std::memset(line, 0, 64);
    (all == eight_flags ? found.full : found.stored) |= place;
    if (all != eight_flags) pack(flags, plane.shift, std::exchange(next, next + words_of_line));
  }
  bytes_->add(first & -PageView::bytes, found, plane.mode);
  if (plane.line != no_line) lines_->add(first & -PageView::bytes, found, plane.mode, plane.line);
  buffer.slot->__first = 0;
}

void Shadow::flush_all() {
  for (const Waiting& each : waiting_) add_each(*each.plane, each.elements);
  waiting_.clear();
  for (const auto& buffer : std::span(buffers_).first(std::exchange(used_, 0))) scan(*buffer);
}

}  // namespace opcount::runtime
