// The probes of --level=trace. Each puts one event on its thread's timeline, nearly always without a lock.
#include <algorithm>

#include "trace/hooks.h"
#include "trace/regions.h"

namespace opcount::trace {

using namespace runtime;

namespace {

[[gnu::noinline]] Timeline* meet_thread() {
  if (!is_on()) return nullptr;
  Entry entry;
  // Its stack may lie in what was unowned memory.
  layout_changed();
  return own_timeline = &recording().timeline_of(entry.thread());
}

/// Runs `put` if the thread is recording, and keeps signal handlers off the timeline meanwhile.
template <class Put>
[[gnu::always_inline]] inline void with_timeline(Put put) {
  if (runtime_depth > 0) return;
  Timeline* const timeline = own_timeline ? own_timeline : meet_thread();
  if (!timeline || !timeline->recording.load(std::memory_order_relaxed)) return;
  runtime_depth = 1;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  put(*timeline);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  runtime_depth = 0;
  if (postponed_signal != 0) [[unlikely]]
    raise_postponed_signal();
}

[[gnu::noinline]] Slot& new_slot(Timeline& timeline, __opcount_traced& traced, unsigned point) {
  const Entry entry;
  // An inline function can bring a thread here before the unit's constructor has run.
  __opcount_trace_unit(&traced);
  return *(grown_at(timeline.by_point, traced.__first + point) =
               &timeline.add_slot(recording().define_point(traced, point)));
}

Slot* known_slot(const Timeline& timeline, const __opcount_traced& traced, unsigned point) {
  const std::size_t position = traced.__first + point;
  return position < timeline.by_point.size() ? timeline.by_point[position] : nullptr;
}

Slot& slot_of(Timeline& timeline, __opcount_traced& traced, unsigned point) {
  Slot* const slot = known_slot(timeline, traced, point);
  return slot ? *slot : new_slot(timeline, traced, point);
}

const Region& region_of(Timeline& timeline, Address at) {
  auto& recent = timeline.recent_regions;
  const std::uint64_t layout = layout_version.load(std::memory_order_relaxed);
  const auto found = std::ranges::find_if(recent, [&](const Region& each) { return each.holds(at, layout); });
  if (found != recent.end()) return *found;
  return recent[timeline.regions_found++ % recent.size()] = region_around(at, Entry().thread());
}

/// Says which array the slot's accesses now fall in, and how large they are.
[[gnu::noinline]] void bind(Timeline& timeline, Slot& slot, Address at, Address size) {
  const Region& region = region_of(timeline, at);
  if (region.array != slot.region.array || size != slot.access_size)
    timeline.put(Code::Bind, slot.number(), region.array.memory, region.array.begin, region.array.size, size);
  slot.region = region;
  slot.access_size = size;
}

bool is_bound(const Slot& slot, Address at, Address size) {
  return size == slot.access_size && slot.region.holds(at, layout_version.load(std::memory_order_relaxed));
}

void put_access(Timeline& timeline, Slot& slot, Address at, Address size) {
  if (!is_bound(slot, at, size)) bind(timeline, slot, at, size);
  timeline.put_value(slot, at);
}

/// A trip has no `size`.
[[gnu::noinline]] void put_any(__opcount_traced* traced, unsigned point, std::uint64_t value, Address size) {
  with_timeline([&](Timeline& timeline) {
    Slot& slot = slot_of(timeline, *traced, point);
    size == 0 ? timeline.put_value(slot, value) : put_access(timeline, slot, value, size);
  });
}

/// Most values are as predicted. Their path makes no call but a last one, and so saves no registers.
[[gnu::always_inline]] inline void put_quickly(__opcount_traced* traced, unsigned point, std::uint64_t value,
                                               Address size) {
  Timeline* const timeline = own_timeline;
  if (!timeline) [[unlikely]]
    return put_any(traced, point, value, size);
  if (!timeline->recording.load(std::memory_order_relaxed) || runtime_depth > 0) return;
  runtime_depth = 1;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  Slot* const slot = known_slot(*timeline, *traced, point);
  const bool is_put =
      slot && (size == 0 || is_bound(*slot, value, size)) && timeline->put_predicted(*slot, value);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  runtime_depth = 0;
  if (!is_put) [[unlikely]]
    return put_any(traced, point, value, size);
  if (postponed_signal != 0) [[unlikely]]
    raise_postponed_signal();
}

}  // namespace

void wrapper_access(unsigned position, std::uint64_t at, std::uint64_t size) {
  with_timeline([&](Timeline& timeline) {
    Slot*& slot = grown_at(timeline.wrapper_slots, position);
    if (!slot) {
      const Entry entry;
      slot = &timeline.add_slot(recording().define_wrapper_site(position));
    }
    put_access(timeline, *slot, at, size);
  });
}

void wrapper_operation(unsigned position, Quantity quantity, unsigned kinds, const __opcount_u64* operands) {
  with_timeline([&](Timeline& timeline) {
    unsigned& known = grown_at(timeline.wrapper_operations, position);
    if (known == 0) {
      const Entry entry;
      known = 1 + recording().define_operation(position, quantity);
    }
    const auto packed = [&](unsigned at) { return packed_operand(operand_in(kinds, at), operands[at]); };
    timeline.put(Code::Operation, known - 1, kinds, packed(0), packed(1), packed(2));
  });
}

}  // namespace opcount::trace

using namespace opcount::trace;

void __opcount_trace_access(__opcount_traced* traced, unsigned point, Address at, Address size) {
  if (size != 0) put_quickly(traced, point, at, size);
}

void __opcount_trace_trip(__opcount_traced* traced, unsigned point, __opcount_u64 index) {
  put_quickly(traced, point, index, 0);
}

void __opcount_trace_begin_loop(__opcount_traced* traced, unsigned point) {
  with_timeline(
      [&](Timeline& timeline) { timeline.put(Code::BeginLoop, slot_of(timeline, *traced, point).number()); });
}

void __opcount_trace_end_loop(__opcount_traced* traced, unsigned point) {
  with_timeline(
      [&](Timeline& timeline) { timeline.put(Code::EndLoop, slot_of(timeline, *traced, point).number()); });
}

void __opcount_trace_gpu_thread(__opcount_u64 block, unsigned thread, int resumes) {
  with_timeline([&](Timeline& timeline) {
    timeline.put(Code::GpuThread, zigzag(block - std::exchange(timeline.gpu_block, block)),
                 zigzag(thread - std::exchange(timeline.gpu_thread, thread)), resumes != 0);
  });
}
