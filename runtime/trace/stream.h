// One thread's events, encoded into a chunk at a time.
#pragma once
#include <atomic>
#include <cstring>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "trace/file.h"

namespace opcount::trace {

/// Bytes with one owner. Named memory has its `begin` and `size`; the rest has neither.
struct Array {
  unsigned memory = ~0U;  ///< A definition.
  std::uint64_t begin = 0, size = 0;

  bool operator==(const Array&) const = default;
};

/// Addresses that are known to belong to one array.
struct Region {
  std::uint64_t begin = 0, size = 0;
  std::uint64_t layout = 0;  ///< The `layout_version` for which that holds.
  Array array;

  bool holds(std::uint64_t address, std::uint64_t current_layout) const {
    return address - begin < size && layout == current_layout;
  }
};

/// A site or a loop as one thread uses it. Its next value is predicted to be `last + stride`.
struct Slot {
  std::uint64_t last = 0, stride = 0;
  unsigned code = 0;
  std::uint8_t predicted[2] = {};   ///< `code` as it is written,
  std::uint8_t predicted_size = 0;  ///< or 0 if that is longer.
  std::uint64_t access_size = 0;
  Region region;

  unsigned number() const { return (code - static_cast<unsigned>(Code::FirstSlot)) / 2; }
};

/// Its thread writes to it without a lock. Another may do so while that one is idle, and `flush` at any time.
class Stream {
 public:
  Stream(File& file, unsigned thread) : file_(file), thread_(thread) {}

  /// Before the first event.
  void reserve();

  Slot& add_slot(unsigned definition);

  /// The common case of `put_value`, with no call in it. False if it put nothing.
  bool put_predicted(Slot& slot, std::uint64_t value) {
    std::uint8_t* const out = next_.load(std::memory_order_relaxed);
    if (value - slot.last != slot.stride || out >= full_ || slot.predicted_size == 0) return false;
    const unsigned size = slot.predicted_size;
    slot.last = value;
    std::memcpy(out, slot.predicted, sizeof slot.predicted);
    next_.store(out + size, std::memory_order_release);
    return true;
  }

  void put_value(Slot& slot, std::uint64_t value) {
    const std::uint64_t stride = value - slot.last;
    const bool as_predicted = stride == slot.stride;
    slot.last = value;
    slot.stride = stride;
    std::uint8_t* out = put_number(next_.load(std::memory_order_relaxed), slot.code + !as_predicted);
    publish(as_predicted ? out : put_number(out, zigzag(stride)));
  }

  template <class... Numbers>
  void put(Code code, Numbers... numbers) {
    std::uint8_t* out = put_number(next_.load(std::memory_order_relaxed), static_cast<unsigned>(code));
    ((out = put_number(out, numbers)), ...);
    publish(out);
  }

  /// Hands the file all that was put so far.
  void flush();

  /// Whether its thread's probes should put their events.
  std::atomic<bool> recording = false;

 private:
  void publish(std::uint8_t* out) {
    next_.store(out, std::memory_order_release);
    if (out >= full_) [[unlikely]]
      start_over();
  }
  void start_over();
  void hand_over();

  std::atomic<std::uint8_t*> next_ = nullptr;
  const std::uint8_t* full_ = nullptr;
  std::deque<Slot> slots_;

  File& file_;
  const unsigned thread_;
  std::mutex mutex_;  ///< Guards what follows.
  std::unique_ptr<std::uint8_t[]> buffer_;
  const std::uint8_t* handed_over_ = nullptr;
  Compressor compressor_;
};

}  // namespace opcount::trace
