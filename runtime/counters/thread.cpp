#include "counters/thread.h"

#include <pthread.h>

#include <algorithm>

#include "counters/process.h"
#include "trace/hooks.h"

__thread int __opcount_wanted;

namespace opcount::runtime {
namespace {

// The units give their counters a type of their own.
using Counter [[gnu::may_alias]] = std::uint64_t;

constexpr std::size_t chunk = 64;
constexpr std::uint64_t zero_chunk[chunk] = {};

// The owner may be counting. An aligned 64-bit word is read whole, and a step missed now is seen next time.
[[gnu::no_sanitize_thread]] bool differ(const Counter* counters, const std::uint64_t* seen,
                                        std::size_t size) {
  std::uint64_t difference = 0;
  for (std::size_t at = 0; at < size; ++at) difference |= counters[at] ^ seen[at];
  return difference != 0;
}

[[gnu::no_sanitize_thread]] Range run_of(const __opcount_cursor& cursor) {
  return {cursor.__begin, cursor.__end};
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
  return stack;
}

[[gnu::no_sanitize_thread]] std::uint64_t Bank::read(std::size_t counter) const {
  return counter < size ? static_cast<const volatile Counter*>(counters)[counter] : 0;
}

void Thread::locate() {
  if (!wanted_) {
    wanted_ = &__opcount_wanted;
    if (stack.end == 0) stack = stack_of(pthread_self());
    publish_wanted_loops();
  }
  const auto& units = process().units;
  banks.resize(units.size());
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
void Thread::for_each_change(Visit visit) {
  for (std::size_t unit = 0; unit < banks.size(); ++unit) {
    Bank& bank = banks[unit];
    if (!bank.seen.empty()) bank.seen.resize(bank.size);
    for (std::size_t first = 0; first < bank.size; first += chunk) {
      const std::size_t size = std::min(chunk, bank.size - first);
      const std::uint64_t* seen = bank.seen.empty() ? zero_chunk : &bank.seen[first];
      if (!differ(static_cast<const Counter*>(bank.counters) + first, seen, size)) continue;
      bank.seen.resize(bank.size);
      for (std::size_t counter = first; counter < first + size; ++counter) {
        const std::uint64_t steps = bank.read(counter) - bank.seen[counter];
        if (steps == 0) continue;
        bank.seen[counter] += steps;
        visit(*process().units[unit], counter, steps);
      }
    }
  }
}

void Thread::hand_over_counts() {
  Work work;
  for_each_change([&](Unit& unit, std::size_t counter, std::uint64_t steps) {
    grown_at(unit.totals, counter) += steps;
    if (frames_.empty()) return;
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

Site& Thread::learn_site(Unit& unit, unsigned site, __opcount_cursor* cursor) {
  const Table::Site& entry = unit.table().sites[site];
  const LineId line = process().id_of(unit.line_at(entry.place));
  return grown_at(banks[unit.index()].sites, site) = {cursor, &pending_[line], line, entry.mode};
}

void Thread::close_sites(bool keep_bytes) {
  const bool is_running = runs_on();
  for (const auto& [unit, index] : open_sites_) {
    Site& site = banks[unit].sites[index];
    if (keep_bytes) site.pending->add(run_of(*site.cursor), site.mode);
    if (is_running) continue;
    *site.cursor = {};
    site.open = false;
  }
  for (const auto& [unit, index] : open_sites_) {
    const Site& site = banks[unit].sites[index];
    if (keep_bytes && !site.pending->empty()) hand_over(site.line, *site.pending);
    site.pending->clear();
  }
  if (!is_running) open_sites_.clear();
}

void Thread::hand_over_bytes() { close_sites(!frames_.empty()); }

void Thread::start_from_zero() {
  discard_counts();
  close_sites(false);
  for (Frame& frame : frames_) {
    if (frame.rep) {
      frame.rep->lines.clear();
      continue;
    }
    frame.iterations_before = iterations_of(*frame.launch);
    frame.launch->iterations = 0;
    for (Launch::Share& share : frame.launch->shares) share.footprint.clear();
  }
}

void Thread::zero_counters() {
  for (const Bank& bank : banks) std::fill_n(static_cast<Counter*>(bank.counters), bank.size, 0);
}

void Thread::forget(const Unit& unit) {
  if (unit.index() >= banks.size()) return;
  hand_over_counts();
  hand_over_bytes();
  std::erase_if(open_sites_, [&](const auto& site) { return site.first == unit.index(); });
  Bank& bank = banks[unit.index()];
  bank.size = 0;
  bank.seen = {};
}

void Thread::hand_over(LineId line, const Footprint& bytes) {
  const auto add_to = [&](const Rep& rep, Footprint& target) {
    for (const Footprint::Page& page : bytes.pages()) {
      const Range* around = process().stack_in(page.range());
      if (!around) {
        target.add(page);
        continue;
      }
      target.add_within(page, {page.start, around->begin});
      target.add_within(page, {around->end, page.range().end});
      for (const Block& array : rep.local_arrays) target.add_within(page, array.range);
    }
  };
  for (const Frame& frame : frames_) {
    if (frame.rep) {
      add_to(*frame.rep, frame.rep->lines[line]);
    } else if (frame.launch->role != LoopRole::Steps) {
      for (Launch::Share& share : frame.launch->shares) add_to(*share.rep, share.footprint);
    }
  }
}

}  // namespace opcount::runtime
