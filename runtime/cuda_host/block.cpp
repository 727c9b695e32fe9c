#include "cuda_host/block.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <span>
#include <utility>

#include "gpu/readings.h"
#include "opcount/trace_abi.h"
#include "output/lifecycle.h"
#include "trace/hooks.h"

extern "C" {
[[gnu::visibility("default"),
  gnu::tls_model("initial-exec")]] __thread opcount::runtime::Index3 __opcount_cuda_thread_index;
}

namespace opcount::runtime {
namespace {

// A frame may take 512 KiB on a GPU, and must not reach over the guard into the next thread's stack.
constexpr Address stack_bytes = 256 << 10, guard_bytes = 320 << 10, slot_bytes = stack_bytes + guard_bytes;
// The tops of the stacks would otherwise all fall into the same few sets of the cache.
constexpr Address stagger_bytes = 5 * 64, stagger_period = 16 << 10;

constexpr std::uint64_t polls_between_looks = 1 << 16;

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadBlock* starting = nullptr;

std::chrono::nanoseconds processor_time() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

std::chrono::duration<double> patience() {
  const char* given = std::getenv("OPCOUNT_CUDA_PATIENCE");
  const double seconds = given ? std::strtod(given, nullptr) : 0;
  return std::chrono::duration<double>(seconds > 0 ? seconds : 5);
}

std::string name_of(Place place) {
  return place.__file ? std::string(place.__file) + ":" + std::to_string(place.__line) : "a kernel";
}

template <class Visit>
void for_each_lane(unsigned mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

}  // namespace

void fail_at(Place place, const std::string& reason) {
  constexpr int status = 70;  // EX_SOFTWARE
  std::fflush(nullptr);
  dprintf(STDERR_FILENO, "opcount: %s: %s\n", name_of(place).c_str(), reason.c_str());
  add_warning("it was --cuda=host, and no signal, that ended the run at " + name_of(place));
  write_final_counts(/*complete=*/false);
  _exit(status);
}

bool ThreadBlock::prepare(Index3 size, Body body, const void* closure, const char* kernel) {
  body_ = body;
  closure_ = closure;
  kernel_ = kernel;
  is_traced_ = trace::is_on();
  threads_.clear();
  for (unsigned z = 0; z < size.z; ++z)
    for (unsigned y = 0; y < size.y; ++y)
      for (unsigned x = 0; x < size.x; ++x) threads_.push_back({.index = {x, y, z}});
  return reserve_stacks();
}

bool ThreadBlock::prepare(const ThreadBlock& other, bool borrows_stacks) {
  body_ = other.body_;
  closure_ = other.closure_;
  kernel_ = other.kernel_;
  is_traced_ = other.is_traced_;
  threads_ = other.threads_;
  owns_stacks_ = !borrows_stacks;
  if (borrows_stacks) stacks_ = other.stacks_, writable_stacks_ = other.writable_stacks_;
  return reserve_stacks();
}

bool ThreadBlock::reserve_stacks() {
  // An idle fiber may remember the variables of the thread that last ran it.
  fibers_ = 0;
  idle_.clear();
  const Address wanted = threads_.size() * slot_bytes;
  if (stacks_.end - stacks_.begin >= wanted) return true;

  void* const start = mmap(nullptr, wanted, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return false;
  if (stacks_.begin != 0) {
    __opcount_trace_gpu_memory(__opcount_global_memory, stacks_.begin, stacks_.end - stacks_.begin);
    munmap(reinterpret_cast<void*>(stacks_.begin), stacks_.end - stacks_.begin);
  }
  stacks_ = {reinterpret_cast<Address>(start), reinterpret_cast<Address>(start) + wanted};
  __opcount_trace_gpu_memory(__opcount_local_memory, stacks_.begin, wanted);
  writable_stacks_ = 0;
  return true;
}

bool ThreadBlock::run(std::uint64_t number) {
  number_ = number;
  started_ = 0;
  live_ = threads_.size();
  for (unsigned first = 0; first < live_; first += lanes)
    warps_[first / lanes] = {live_ - first >= lanes ? ~0U : (1U << (live_ - first)) - 1};
  switch_away(launcher_);
  return live_ == 0;
}

Address ThreadBlock::top_of_stack(unsigned fiber) const {
  return stacks_.begin + (fiber + 1) * slot_bytes - fiber * stagger_bytes % stagger_period;
}

/// A fiber's context is the lowest address that it uses.
template <class Visit>
void ThreadBlock::for_each_waiting_stack(Visit visit) const {
  for (unsigned at = ready_begin_; at != ready_end_; ++at) {
    const Context context = threads_[ready_[at % most_threads]].context;
    const auto lowest = reinterpret_cast<Address>(context);
    visit(static_cast<char*>(context), top_of_stack((lowest - stacks_.begin) / slot_bytes) - lowest);
  }
}

void ThreadBlock::put_stacks_aside() {
  stacks_aside_.clear();
  for_each_waiting_stack(
      [&](const char* used, Address size) { stacks_aside_.insert(stacks_aside_.end(), used, used + size); });
}

bool ThreadBlock::resume() {
  const char* saved = stacks_aside_.data();
  for_each_waiting_stack(
      [&](char* used, Address size) { std::memcpy(used, std::exchange(saved, saved + size), size); });
  waits_for_grid_ = false;
  switch_away(launcher_);
  return live_ == 0;
}

ThreadBlock::Context ThreadBlock::idle_fiber() {
  if (!idle_.empty()) {
    const Context fiber = idle_.back();
    idle_.pop_back();
    return fiber;
  }
  const Address bottom = stacks_.begin + fibers_ * slot_bytes + guard_bytes;
  if (fibers_ == writable_stacks_ &&
      mprotect(reinterpret_cast<void*>(bottom), stack_bytes, PROT_READ | PROT_WRITE) != 0)
    fail_at(place(), "there is no memory for the stack of a CUDA thread");
  const Address top = top_of_stack(fibers_++);
  writable_stacks_ = std::max(writable_stacks_, fibers_);
  starting = this;
  return make_fiber(reinterpret_cast<void*>(top), fiber_main);
}

void ThreadBlock::fiber_main() { starting->serve_threads(); }

void ThreadBlock::serve_threads() {
  for (;;) {
    while (started_ < threads_.size()) {
      become(started_++, /*resumes=*/false);
      body_(closure_);
      end_thread();
    }
    switch_away(idle_.emplace_back());
  }
}

inline void ThreadBlock::become(unsigned thread, bool resumes) {
  running_ = thread;
  __opcount_cuda_thread_index = threads_[thread].index;
  if (is_traced_) __opcount_trace_gpu_thread(number_, thread, resumes);
}

[[gnu::always_inline]] inline std::uint64_t ThreadBlock::switch_away(Context& own) {
  if (started_ < threads_.size()) return switch_fiber(&own, idle_fiber(), 0);
  if (live_ == 0 || (waits_for_grid_ && arrived_ == 0)) return switch_fiber(&own, launcher_, 0);
  if (ready_begin_ == ready_end_) answer_active_masks();
  if (ready_begin_ == ready_end_) report_deadlock("no thread can go on");
  become(ready_[ready_begin_++ % most_threads], /*resumes=*/true);
  // A block's stacks do not fit in the first cache.
  if (ready_begin_ != ready_end_) {
    const auto* const later = static_cast<const char*>(threads_[ready_[ready_begin_ % most_threads]].context);
    __builtin_prefetch(later), __builtin_prefetch(later + 64);
  }
  const Member& next = threads_[running_];
  return &next.context == &own ? next.result : switch_fiber(&own, next.context, next.result);
}

[[gnu::always_inline]] inline std::uint64_t ThreadBlock::wait() {
  return switch_away(threads_[running_].context);
}

/// A thread that has ended is no longer waited for.
void ThreadBlock::end_thread() {
  idle_polls_ = 0;
  const unsigned index = running_ / lanes;
  Warp& warp = warps_[index];
  warp.live &= ~(1U << running_ % lanes);
  for_each_lane(warp.waiting, [&](unsigned lane) {
    if (warp.waiting >> lane & 1) complete(index, lane);
  });
  if (--live_ == arrived_ && arrived_ > 0) open_barrier();
}

void ThreadBlock::open_barrier() {
  for (const unsigned thread : std::span(at_barrier_).first(arrived_)) {
    threads_[thread].result = votes_;
    make_ready(thread);
  }
  arrived_ = votes_ = 0;
}

std::uint64_t ThreadBlock::barrier(bool predicate) {
  votes_ += predicate;
  at_barrier_[arrived_++] = running_;
  if (arrived_ == live_) open_barrier();
  return wait();
}

void ThreadBlock::grid_barrier() {
  // Once the barrier opens, the block stops.
  waits_for_grid_ = true;
  barrier(false);
}

void ThreadBlock::as_warp(void (*work)(void* const*), void* own) {
  warps_[running_ / lanes].work = work;
  collective(__opcount_cuda_joint, ~0U, reinterpret_cast<Address>(own), 0);
}

/// Ends the call that `lane` waits in, if all of its partners have come.
void ThreadBlock::complete(unsigned index, unsigned lane) {
  Warp& warp = warps_[index];
  Member* const members = &threads_[std::size_t{index} * lanes];
  const unsigned group = members[lane].mask & warp.live;
  if ((warp.waiting & group) != group) return;
  unsigned ballot = 0;
  bool agree = true;
  for_each_lane(group, [&](unsigned other) {
    agree &= (members[other].mask & warp.live) == group && members[other].kind == members[lane].kind;
    ballot |= unsigned{members[other].value != 0} << other;
  });
  if (!agree) return;
  if (members[lane].kind == __opcount_cuda_joint) {
    if (group != ~0U) fail_at(members[lane].place, "this call needs all 32 lanes of a warp");
    std::array<void*, lanes> pointers{};
    for (unsigned each = 0; each < lanes; ++each)
      pointers[each] = reinterpret_cast<void*>(members[each].value);
    warp.work(pointers.data());
  }
  for_each_lane(group, [&](unsigned own) {
    Member& member = members[own];
    member.result = member.kind == __opcount_cuda_ballot ? ballot : 0;
    if (member.kind == __opcount_cuda_shuffle && (group >> member.source & 1))
      member.result = members[member.source].value;
    if (member.kind == __opcount_cuda_match)
      for_each_lane(group, [&](unsigned other) {
        member.result |= unsigned{members[other].value == member.value} << other;
      });
    make_ready(index * lanes + own);
  });
  warp.waiting &= ~group;
}

std::uint64_t ThreadBlock::collective(__opcount_cuda_collective kind, unsigned mask, std::uint64_t value,
                                      unsigned source) {
  Member& self = threads_[running_];
  self.mask = mask, self.source = source % lanes, self.kind = kind, self.value = value, self.result = 0;
  const unsigned lane = running_ % lanes;
  Warp& warp = warps_[running_ / lanes];
  if (kind == __opcount_cuda_active) {
    warp.asking |= 1U << lane;
    ++asking_;
  } else {
    if ((mask >> lane & 1) == 0)
      fail_at(self.place,
              "lane " + std::to_string(lane) + " makes a warp call with a mask that leaves it out");
    warp.waiting |= 1U << lane;
    if ((mask & warp.live & ~warp.waiting) == 0) complete(running_ / lanes, lane);
  }
  return wait();
}

/// Lanes are active together if, having run as far as they can, they ask on the same line.
void ThreadBlock::answer_active_masks() {
  for (unsigned index = 0; asking_ > 0; ++index) {
    Member* const members = &threads_[std::size_t{index} * lanes];
    const unsigned asking = std::exchange(warps_[index].asking, 0);
    for_each_lane(asking, [&](unsigned own) {
      for_each_lane(asking, [&](unsigned other) {
        members[own].result |= unsigned{members[other].place.__line == members[own].place.__line} << other;
      });
      make_ready(index * lanes + own);
      --asking_;
    });
  }
}

void ThreadBlock::yield(bool has_written) {
  idle_polls_ = has_written ? 0 : idle_polls_ + 1;
  if (idle_polls_ > 0 && idle_polls_ % polls_between_looks == 0) check_patience();
  if (asking_ > 0 && started_ == threads_.size()) answer_active_masks();
  make_ready(running_);
  wait();
}

[[gnu::noinline]] void ThreadBlock::check_patience() {
  if (idle_polls_ == polls_between_looks) idle_since_ = processor_time();
  if (processor_time() - idle_since_ > patience())
    report_deadlock(
        "its threads keep polling memory that none of them changes. Blocks run one after the other, so none "
        "can wait for a later block or for the host");
}

void ThreadBlock::report_deadlock(const char* cause) const {
  Place last = place();
  std::map<std::string, unsigned> waits;
  for (unsigned thread = 0; thread < threads_.size(); ++thread) {
    if ((warps_[thread / lanes].live >> thread % lanes & 1) == 0) continue;
    last = threads_[thread].place;
    ++waits[name_of(last)];
  }
  std::string text = "deadlock in block " + std::to_string(number_) + " of kernel " + kernel_ + ": " + cause;
  for (const auto& [where, count] : waits)
    text += "\n  " + std::to_string(count) + (count == 1 ? " thread waits at " : " threads wait at ") + where;
  fail_at(last, text);
}

}  // namespace opcount::runtime
