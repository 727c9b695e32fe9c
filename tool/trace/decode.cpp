#include "trace/decode.h"

#include <algorithm>
#include <array>
#include <utility>

namespace opcount::trace {
namespace {

using Kind = Event::Kind;

constexpr unsigned address_bits = 50;

class Decoder {
 public:
  Decoder(Archive& archive, std::uint64_t alignment, const std::function<void(std::span<Event>)>& take)
      : archive_(archive), alignment_(alignment), take_(take) {}

  void chunk(std::span<const std::uint8_t> bytes) {
    const std::uint8_t *next = bytes.data(), *const end = next + bytes.size();
    while (next < end) {
      next = values(next, end);
      if (used_ == batch_.size())
        flush();
      else if (next < end)
        other(next);
    }
    if (next != end) archive_.refuse("an event is cut short");
  }

  void finish() {
    while (!frames_.empty()) end_frame();
  }

 private:
  struct Slot {
    Event event;  ///< Without its value, since to read it whole just after a change would stall.
    std::uint64_t last = 0, stride = 0, shift = 0;
  };

  /// Nearly every event is a slot's next value. Stops before any other, or when the batch is full.
  const std::uint8_t* values(const std::uint8_t* next, const std::uint8_t* end) {
    Slot* const slots = slots_.data();
    const std::uint64_t codes = 2 * slots_.size();
    Event *out = batch_.data() + used_, *const full = batch_.data() + batch_.size();
    while (next < end && out != full) {
      const std::uint8_t* rest = next;
      const std::uint64_t code = take_number(rest) - static_cast<unsigned>(Code::FirstSlot);
      if (code >= codes) break;
      Slot& slot = slots[code / 2];
      if (code % 2 != 0) slot.stride = unzigzag(take_number(rest));
      const std::uint64_t value = slot.last += slot.stride;
      *out = slot.event;
      out->value = value;
      ++out;
      next = rest;
    }
    used_ = out - batch_.data();
    return next;
  }

  void other(const std::uint8_t*& next) {
    const std::uint64_t code = take_number(next);
    switch (Code(std::min<std::uint64_t>(code, static_cast<unsigned>(Code::FirstSlot)))) {
      case Code::NewSlot: return new_slot(take_number(next));
      case Code::Bind: return bind(next);
      case Code::BeginRep: return begin_frame(true, next);
      case Code::BeginLaunch: return begin_frame(false, next);
      case Code::End: time_ += take_number(next); return end_frame();
      case Code::BeginLoop: return put({.what = slot_of(next, false).event.what, .kind = Kind::BeginLoop});
      case Code::EndLoop: return put({.what = slot_of(next, false).event.what, .kind = Kind::EndLoop});
      case Code::GpuThread:
        gpu_block_ += unzigzag(take_number(next));
        gpu_thread_ += unzigzag(take_number(next));
        return put({gpu_block_, gpu_thread_, take_number(next), 0, 0, Kind::GpuThread});
      case Code::Operation: return operation(next);
      default: archive_.refuse("an event is of an unknown kind");
    }
  }

  void new_slot(std::uint64_t definition) {
    Event& event = slots_.emplace_back().event;
    const bool is_site = archive_.is_site(definition);
    event.what = archive_.resolve(definition, is_site ? Definition::Kind::Site : Definition::Kind::Loop);
    event.kind = is_site ? Kind(archive_.sites[event.what].detail) : Kind::Trip;
    event.size = 1;
  }

  Slot& slot_of(const std::uint8_t*& next, bool is_site) {
    const std::uint64_t number = take_number(next);
    if (number >= slots_.size() || slots_[number].event.is_access() != is_site)
      archive_.refuse("an event has no site or loop");
    return slots_[number];
  }

  void bind(const std::uint8_t*& next) {
    Slot& slot = slot_of(next, true);
    const unsigned memory = archive_.resolve(take_number(next), Definition::Kind::Memory);
    const std::uint64_t begin = take_number(next), size = take_number(next);
    slot.event.size = take_number(next);
    if (slot.event.size == 0 || slot.event.size >> address_bits != 0)
      archive_.refuse("an access has no size");
    slot.event.array = archive_.array_of(memory, begin, size, slot.event.what);
    // Blocks that move by different amounts could overlap, so each amount has an address space of its own.
    const std::uint64_t excess = begin % alignment_, shift = (excess << address_bits) - excess;
    slot.last += shift - std::exchange(slot.shift, shift);
    slot.event.base = begin + shift;
  }

  void operation(const std::uint8_t*& next) {
    const unsigned what = archive_.resolve(take_number(next), Definition::Kind::Operation);
    const auto kinds = static_cast<std::uint16_t>(take_number(next));
    const auto operand = [&](unsigned at) {
      return unpacked_operand(operand_in(kinds, at), take_number(next));
    };
    put({operand(0), operand(1), operand(2), what, kinds, Kind::Operation});
  }

  void begin_frame(bool is_rep, const std::uint8_t*& next) {
    Event event;
    event.what =
        archive_.resolve(take_number(next), is_rep ? Definition::Kind::Kernel : Definition::Kind::Loop);
    event.value = (is_rep ? rep_ : launch_) += unzigzag(take_number(next));
    event.base = take_number(next) != 0;
    event.size = time_ += take_number(next);
    event.kind = is_rep                                      ? Kind::BeginRep
                 : archive_.step_loops.contains(event.value) ? Kind::BeginSteps
                                                             : Kind::BeginLaunch;
    const auto is_same = [&](const Event& open) {
      return open.kind == event.kind && open.what == event.what;
    };
    if (is_rep && std::ranges::any_of(frames_, is_same)) archive_.refuse("a kernel begins inside itself");
    if (is_rep) flush();
    frames_.push_back(event);
    put(event);
  }

  void end_frame() {
    if (frames_.empty()) archive_.refuse("a rep ends that never began");
    Event event = frames_.back();
    frames_.pop_back();
    event.kind = Kind(static_cast<unsigned>(event.kind) + 1);
    event.size = time_;
    put(event);
    if (event.kind == Kind::EndRep) flush();
  }

  void put(const Event& event) {
    if (used_ == batch_.size()) flush();
    batch_[used_++] = event;
  }

  void flush() {
    if (used_ != 0) take_({batch_.data(), std::exchange(used_, 0)});
  }

  Archive& archive_;
  const std::uint64_t alignment_;
  const std::function<void(std::span<Event>)>& take_;
  std::vector<Slot> slots_;
  std::vector<Event> frames_;
  std::uint64_t time_ = 0, rep_ = 0, launch_ = 0, gpu_block_ = 0, gpu_thread_ = 0;
  std::array<Event, batch_events> batch_;
  std::size_t used_ = 0;
};

}  // namespace

void decode(Archive& archive, unsigned thread, std::uint64_t alignment,
            const std::function<void(std::span<Event>)>& take) {
  Decoder decoder(archive, alignment, take);
  for (const Archive::Extent chunk : archive.threads.at(thread)) {
    const std::span<const std::uint8_t> bytes = archive.unpack(chunk);
    if (bytes.empty()) break;
    decoder.chunk(bytes);
  }
  decoder.finish();
}

}  // namespace opcount::trace
