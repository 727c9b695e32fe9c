#include "trace/stream.h"

#include <cerrno>

namespace opcount::trace {

void Stream::reserve() {
  if (buffer_) return;
  buffer_ = std::make_unique_for_overwrite<std::uint8_t[]>(most_chunk_bytes);
  handed_over_ = next_ = buffer_.get();
  full_ = buffer_.get() + most_chunk_bytes - longest_event;
}

Slot& Stream::add_slot(unsigned definition) {
  const unsigned code = static_cast<unsigned>(Code::FirstSlot) + 2 * slots_.size();
  Slot& slot = slots_.emplace_back();
  slot.code = code;
  if (code < 1 << 7 * sizeof slot.predicted)
    slot.predicted_size = put_number(slot.predicted, code) - slot.predicted;
  put(Code::NewSlot, definition);
  return slot;
}

void Stream::hand_over() {
  const std::uint8_t* const end = next_.load(std::memory_order_acquire);
  if (end != handed_over_ && file_.takes_events())
    file_.add_events(compressor_.chunk(Chunk::Events, thread_, {handed_over_, end}));
  handed_over_ = end;
}

void Stream::flush() {
  const std::lock_guard lock(mutex_);
  hand_over();
}

void Stream::start_over() {
  const int program_errno = errno;
  const std::lock_guard lock(mutex_);
  hand_over();
  handed_over_ = next_ = buffer_.get();
  if (!file_.takes_events()) recording = false;
  errno = program_errno;
}

}  // namespace opcount::trace
