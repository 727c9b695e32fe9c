#include "base/lock.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <mutex>
#include <thread>

#include "base/old_glibc.h"

namespace opcount::runtime {

constinit thread_local int runtime_depth = 0;
constinit thread_local int postponed_signal = 0;
constinit thread_local PostponedWork after_leaving = nullptr;

namespace {

constinit std::mutex mutex;
[[gnu::tls_model("initial-exec")]] constinit thread_local int open_locks = 0;
[[gnu::tls_model("initial-exec")]] constinit thread_local bool is_freezing = false;

void let_others_run() {
  mutex.unlock();
  std::this_thread::yield();
  mutex.lock();
}

}  // namespace

void raise_postponed_signal() { raise(std::exchange(postponed_signal, 0)); }

void leave_with_work() {
  const int saved_errno = errno;
  if (postponed_signal != 0) raise_postponed_signal();
  if (const auto work = std::exchange(after_leaving, nullptr)) work();
  errno = saved_errno;
}

Lock::Lock() : saved_errno_(errno) {
  ++runtime_depth;
  hold();
}

Lock::~Lock() {
  release();
  errno = saved_errno_;
  leave_runtime();
}

void Lock::hold() {
  if (open_locks++ == 0) mutex.lock();
}

void Lock::release() {
  if (--open_locks == 0) mutex.unlock();
}

Freeze::Freeze(const std::function<bool()>& others_are_busy) {
  while (is_on()) let_others_run();
  is_on_ = true;
  if (!is_single_threaded()) {
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
  }
  while (others_are_busy()) let_others_run();
  is_freezing = true;
}

Freeze::~Freeze() {
  is_freezing = false;
  is_on_ = false;
}

bool Freeze::is_by_this_thread() { return is_freezing; }

void Busy::wait_for_thaw() {
  while (open_locks == 0 && Freeze::is_on()) {
    flag_.store(false, std::memory_order_release);
    while (Freeze::is_on()) std::this_thread::yield();
    announce();
  }
}

}  // namespace opcount::runtime
