// What a trace hears of the threads and their scopes. Without one, none of this takes the lock.
#pragma once
#include <atomic>
#include <cstdint>

#include "base/lock.h"
#include "opcount/abi.h"
#include "table/quantity.h"

namespace opcount::runtime {

class Launch;
class ScopeTree;

class Observer {
 public:
  virtual ~Observer() = default;

  // These come with the lock.
  /// After a frame is pushed, and before one is popped.
  virtual void entered_frame(const ScopeTree&) = 0;
  virtual void leaving_frame(const ScopeTree&) = 0;
  virtual void became_steps(const Launch&) = 0;
  /// Around code whose operations count nothing.
  virtual void paused(const ScopeTree&) = 0;
  virtual void resumed(const ScopeTree&) = 0;
  virtual void thread_ended(const ScopeTree&) = 0;
  virtual void forked(const ScopeTree* survivor) = 0;

  /// Without the lock: what a wrapper type did, by its position in the wrappers' unit. There are three
  /// operands.
  virtual void wrapper_accessed(unsigned position, std::uint64_t at, std::uint64_t size) = 0;
  virtual void wrapper_operated(unsigned position, Quantity, unsigned kinds,
                                const __opcount_u64* operands) = 0;
};

inline constinit std::atomic<Observer*> observer = nullptr;

template <class Event, class Subject>
void tell_observer(Event event, const Subject& subject) {
  if (Observer* const listening = observer.load(std::memory_order_acquire)) [[unlikely]] {
    const Lock lock;
    (listening->*event)(subject);
  }
}

}  // namespace opcount::runtime
