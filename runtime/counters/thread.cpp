#include "counters/thread.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "counters/process.h"
#include "kernels/closed_kernels.h"
#include "output/signals.h"
#include "trace/hooks.h"

__thread int __opcount_wanted;
__thread __opcount_flag __opcount_dirty[__opcount_slots];

namespace opcount::runtime {
namespace {

// The units give their counters a type of their own.
using Counter [[gnu::may_alias]] = std::uint64_t;

constexpr std::size_t chunk = __opcount_chunk;

// The owner may be counting. An aligned 64-bit word is read whole, and a step missed now is seen next time.
[[gnu::no_sanitize_thread]] std::uint32_t changes_in(const Counter* counters, const std::uint64_t* seen,
                                                     std::size_t size) {
  std::uint32_t changed = 0;
  for (std::size_t at = 0; at < size; ++at)
    if (counters[at] != seen[at]) changed |= 1U << at;
  return changed;
}

}  // namespace

Range stack_of(pthread_t thread) {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  std::size_t size = 0;
  if (pthread_getattr_np(thread, &attributes) != 0) return {};
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  Range stack{reinterpret_cast<Address>(lowest), reinterpret_cast<Address>(lowest) + size};
  // With no limit on its size, the main stack is reported to reach down to the heap, which grows into it.
  constexpr Address largest = Address{1} << 36;
  if (size > largest) stack.begin = stack.end - largest;
  // Above the main stack lie the arguments and the environment, in its last page or not as chance has it.
  constexpr Address largest_arguments = 16 << 20;
  const Address highest = getauxval(AT_EXECFN);
  if (pthread_equal(thread, pthread_self()) && gettid() == getpid() &&
      highest - stack.end < largest_arguments)
    stack.end = highest;
  return stack;
}

[[gnu::no_sanitize_thread]] std::uint64_t Bank::read(std::size_t counter) const {
  return counter < size ? static_cast<const volatile Counter*>(counters)[counter] : 0;
}

void Thread::locate() {
  if (!wanted_) {
    wanted_ = &__opcount_wanted;
    dirty_ = __opcount_dirty;
    if (stack.end == 0) stack = stack_of(pthread_self());
    publish_wanted_loops();
  }
  const auto& units = process().units;
  banks.resize(units.size());
  std::memset(dirty_, 1, __opcount_slots);
  for (; located_units_ < units.size(); ++located_units_) {
    const __opcount_unit* code = units[located_units_]->code();
    if (!code) continue;
    Bank& bank = banks[located_units_];
    void* counters = nullptr;
    code->__locate(&counters, &bank.cursors);
    bank.counters = counters;
    bank.size = code->__counters;
  }
}

std::uint64_t Thread::iterations_of(const Launch& launch) const {
  return launch.unit.index() < banks.size() ? banks[launch.unit.index()].read(launch.loop().iterations) : 0;
}

bool Thread::runs_on() const { return Process::frozen && this != this_thread; }

void Thread::push(Frame frame) {
  if (frame.rep) hand_over_counts();
  hand_over_bytes();
  if (frame.launch) frame.iterations_before = iterations_of(*frame.launch);
  frames_.push_back(std::move(frame));
  trace::entered_frame(*this);
  publish_wanted_loops();
}

void Thread::pop() {
  const Frame& frame = frames_.back();
  if (frame.rep) hand_over_counts();
  hand_over_bytes();
  if (frame.launch) frame.launch->iterations += iterations_of(*frame.launch) - frame.iterations_before;
  trace::leaving_frame(*this);
  frames_.pop_back();
  publish_wanted_loops();
}

void Thread::follow(const std::vector<Frame>& frames) {
  const auto shared = std::ranges::mismatch(frames_, frames, {}, &Frame::identity, &Frame::identity);
  const auto kept = static_cast<std::size_t>(shared.in1 - frames_.begin());
  while (frames_.size() > kept) pop();
  while (frames_.size() < frames.size()) push(frames[frames_.size()]);
  publish_wanted_loops();
}

std::vector<Frame> Thread::frames_of_team() const {
  return {frames_.begin(), frames_.begin() + std::min(team_depth, frames_.size())};
}

void Thread::publish_wanted_loops() {
  int wanted = __opcount_no_loops;
  for (const Frame& frame : frames_) {
    if (frame.rep) {
      wanted = __opcount_all_loops;
    } else if (frame.launch->role != LoopRole::Steps) {
      const bool watching = frame.launch->role == LoopRole::Repeat ||
                            (frame.launch->role == LoopRole::Undecided && !frame.launch->absorbed);
      wanted = watching ? __opcount_all_loops : __opcount_team_loops;
    }
  }
  if (wanted_ && !runs_on()) *wanted_ = wanted;
}

template <class Visit>
void Thread::for_each_change(unsigned unit, std::size_t first, Visit visit) {
  static constexpr std::uint64_t zeros[chunk] = {};
  if (unit >= banks.size() || first >= banks[unit].size) return;
  Bank& bank = banks[unit];
  if (!bank.seen.empty() && bank.seen.size() < bank.size) bank.seen.resize(bank.size);
  std::uint32_t changed =
      changes_in(static_cast<const Counter*>(bank.counters) + first,
                 bank.seen.empty() ? zeros : &bank.seen[first], std::min(chunk, bank.size - first));
  if (changed != 0 && bank.seen.empty()) bank.seen.resize(bank.size);
  for (; changed != 0; changed &= changed - 1) {
    const std::size_t counter = first + std::countr_zero(changed);
    const std::uint64_t steps = bank.read(counter) - bank.seen[counter];
    bank.seen[counter] += steps;
    visit(*process().units[unit], counter, steps);
  }
}

template <class Visit>
void Thread::for_each_change(Visit visit) {
  // The wrappers flag no slot, and a thread that was interrupted may not have flagged its own yet.
  const std::size_t scanned_whole = Process::frozen ? banks.size() : std::min<std::size_t>(banks.size(), 1);
  for (unsigned unit = 0; unit < scanned_whole; ++unit)
    for (std::size_t first = 0; first < banks[unit].size; first += chunk) for_each_change(unit, first, visit);
  if (Process::frozen || !dirty_) return;

  constexpr std::size_t word_bytes = sizeof(std::uint64_t), block_bytes = 8 * word_bytes;
  for (std::size_t block = 0; block < __opcount_slots; block += block_bytes) {
    std::uint64_t words[block_bytes / word_bytes], any = 0;
    std::memcpy(words, dirty_ + block, block_bytes);
    for (const std::uint64_t word : words) any |= word;
    if (any == 0) continue;
    std::memset(dirty_ + block, 0, block_bytes);
    for (std::size_t word = 0; word < std::size(words); ++word)
      for (std::uint64_t flags = words[word]; flags != 0; flags &= flags - 1)
        for (const auto& [unit, first] :
             process().chunks[block + word * word_bytes + std::countr_zero(flags) / 8])
          for_each_change(unit, first, visit);
  }
}

void Thread::hand_over_counts() {
  short_reps.settle();
  Work work;
  for_each_change([&](Unit& unit, std::size_t counter, std::uint64_t steps) {
    grown_at(unit.totals, counter) += steps;
    if (frames_.empty()) return credit_unannounced(unit, counter, steps, number);
    work.add(unit.work_of(counter), steps);
    for (const Frame& frame : frames_) {
      if (!frame.rep) continue;
      grown_at(grown_at(frame.rep->kernel.counters, unit.index()), counter) += steps;
      frame.rep->log.add(unit, counter, steps);
    }
  });
  if (work.flops + work.bytes_loaded + work.bytes_stored == 0) return;
  for (const Frame& frame : frames_)
    if (frame.rep) frame.rep->kernel.threads[number].add(work, 1);
}

void Thread::discard_counts() {
  for_each_change([](Unit&, std::size_t, std::uint64_t) {});
}

Site& Thread::learn_site(Unit& unit, unsigned site, __opcount_cursor& cursor) {
  const Table::Site& entry = unit.table().sites[site];
  const LineId line = process().id_of(unit.line_at(entry.place));
  has_sites_ = true;
  return *(grown_at(banks[unit.index()].sites, site) =
               std::make_unique<Site>(cursor, line, entry.mode, pending_, windows_));
}

bool Thread::is_scratch(Address address) const {
  const auto holds = [&](Range range) { return range.begin <= address && address < range.end; };
  if (short_reps.is_open() && std::ranges::any_of(short_reps.local_arrays(), holds, &Block::range))
    return false;
  return holds(stack) && std::ranges::none_of(frames_, [&](const Frame& frame) {
           return frame.rep && std::ranges::any_of(frame.rep->local_arrays, holds, &Block::range);
         });
}

Touches& Thread::close_sites() {
  const bool is_running = runs_on(), was_interrupted = Process::frozen && is_handling_signal();
  for (Site* site : open_sites_) is_running ? site->copy_out() : site->close(was_interrupted);
  if (!is_running) open_sites_.clear();
  return pending_;
}

void Thread::hand_over_bytes() {
  if (open_sites_.empty()) return;
  add_touches(close_sites(), frames_);
  pending_.clear();
}

void Thread::start_from_zero() {
  discard_counts();
  close_sites().clear();
  short_reps.forget();
  for (Frame& frame : frames_) {
    if (frame.rep) {
      frame.rep->touches.clear();
      continue;
    }
    frame.iterations_before = iterations_of(*frame.launch);
    frame.launch->iterations = 0;
    for (Launch::Share& share : frame.launch->shares) share.touches.clear();
  }
}

void Thread::zero_counters() {
  for (const Bank& bank : banks) std::fill_n(static_cast<Counter*>(bank.counters), bank.size, 0);
}

void Thread::forget(const Unit& unit) {
  if (unit.index() >= banks.size()) return;
  hand_over_counts();
  hand_over_bytes();
  Bank& bank = banks[unit.index()];
  for (const auto& site : bank.sites) std::erase(open_sites_, site.get());
  bank.size = 0;
  bank.seen = {};
}

}  // namespace opcount::runtime
