#include "output/events.h"

#include <algorithm>
#include <cerrno>
#include <functional>
#include <mutex>
#include <utility>

#include "counters/process.h"
#include "trace/hooks.h"

namespace opcount::runtime {

constinit thread_local bool has_events = false;

namespace {

struct Event {
  Logger::Events kind;
  std::function<void(Logger&)> tell;
};

struct Attached {
  std::shared_ptr<Logger> logger;
  const void* name;
};

/// The rows of a unit's table, by counter.
struct RowIndex {
  std::size_t rows_seen = 0;
  std::vector<std::vector<std::pair<Quantity, std::uint64_t>>> amounts;
};

struct Hub {
  std::recursive_mutex delivery;  ///< Taken before the process lock, never under it.
  std::vector<Attached> loggers;  ///< Changed under both locks.

  // Under the process lock.
  std::map<const Kernel*, std::string> kernel_names;
  std::vector<RowIndex> row_indexes;
  std::set<const Thread*> threads_aside;
};

Hub& hub() {
  static Hub& only = *new Hub;
  return only;
}

constinit thread_local std::vector<Event>* waiting = nullptr;
constinit thread_local int aside_depth = 0;

void raise_event(Logger::Events kind, std::function<void(Logger&)> tell) {
  if (!waiting) waiting = new std::vector<Event>;
  waiting->push_back({kind, std::move(tell)});
  has_events = true;
}

std::vector<Event> take_waiting() {
  has_events = false;
  const std::unique_ptr<std::vector<Event>> events(std::exchange(waiting, nullptr));
  return events ? std::move(*events) : std::vector<Event>();
}

void update_wanted() {
  unsigned wanted = 0;
  for (const Attached& each : hub().loggers) wanted |= each.logger->wanted;
  wanted_events = wanted;
  if (wanted & Logger::Kernels) __atomic_store_n(&__opcount_reps_are_watched, 1, __ATOMIC_RELAXED);
}

const std::string& name_of(const Kernel& kernel) {
  if (!hub().kernel_names.contains(&kernel))
    for (const auto& [name, each] : process().kernels) hub().kernel_names.try_emplace(&each, name);
  return hub().kernel_names[&kernel];
}

}  // namespace

void add_logger(std::shared_ptr<Logger> logger, const void* name) {
  const std::lock_guard lock(hub().delivery);
  const Entry entry;
  if (name && std::ranges::count(hub().loggers, name, &Attached::name) != 0) return;
  hub().loggers.push_back({std::move(logger), name});
  update_wanted();
}

bool remove_logger(const void* name) {
  const std::lock_guard lock(hub().delivery);
  const Entry entry;
  const bool was_attached =
      std::erase_if(hub().loggers, [&](const Attached& each) { return each.name == name; });
  update_wanted();
  return was_attached;
}

RepLog::RepLog(Kernel& kernel) : kernel_(kernel) {
  // Reading the clock would be much of a very short rep, so most of those are taken to last the mean.
  constexpr std::uint64_t sampled = 64, short_nanoseconds = 2000;
  if (is_wanted(Logger::Kernels) || kernel.reps < sampled || kernel.reps % sampled == 0 ||
      kernel.nanoseconds > kernel.reps * short_nanoseconds)
    start_ = std::chrono::steady_clock::now();
  if (!is_wanted(Logger::Kernels)) return;
  figures_ = std::make_unique<Figures>(Figures{name_of(kernel), kernel.line, 1});
  raise_event(Logger::Kernels, [name = figures_->kernel](Logger& logger) { logger.on_rep_begun(name); });
}

void RepLog::add_rows(Unit& unit, unsigned counter, std::uint64_t steps) {
  RowIndex& index = grown_at(hub().row_indexes, unit.index());
  for (const auto& rows = unit.table().rows; index.rows_seen < rows.size(); ++index.rows_seen) {
    const Table::Row& row = rows[index.rows_seen];
    grown_at(index.amounts, row.counter).emplace_back(row.quantity, row.amount);
  }
  for (const auto& [quantity, amount] : grown_at(index.amounts, counter))
    figures_->counts[quantity] += amount * steps;
}

void RepLog::add_launch(Unit& unit, unsigned place, std::uint64_t iterations, const FootprintSize& size) {
  if (!figures_) return;
  ++figures_->launches;
  figures_->iterations += iterations;
  figures_->by_launch += size;
  const Figures launch{figures_->kernel, unit.line_at(place), 0, 1, iterations, 0, {}, size};
  raise_event(Logger::Kernels, [launch](Logger& logger) { logger.on_launch_complete(launch); });
}

void RepLog::stop_clock() {
  const std::chrono::nanoseconds elapsed =
      start_ ? std::chrono::steady_clock::now() - *start_
             : std::chrono::nanoseconds(kernel_.nanoseconds / (std::max<std::uint64_t>(kernel_.reps, 2) - 1));
  kernel_.nanoseconds += elapsed.count();
  if (figures_) figures_->nanoseconds = elapsed.count();
}

void RepLog::complete(const FootprintSize& size) {
  if (!figures_) return;
  figures_->by_rep = size;
  raise_event(Logger::Kernels, [rep = std::move(*figures_)](Logger& logger) { logger.on_rep_complete(rep); });
}

void raise_allocation(const Owner& owner, const void* block, std::size_t size) {
  if (!is_wanted(Logger::Allocations)) return;
  const Line line = owner.unit ? owner.unit->line_at(owner.index) : Line{};
  raise_event(Logger::Allocations, [=](Logger& logger) { logger.on_allocation(line, block, size); });
}

void raise_unit_loaded() {
  if (is_wanted(Logger::Units)) raise_event(Logger::Units, [](Logger& logger) { logger.on_unit_loaded(); });
}

void raise_run_ended(const Snapshot& snapshot, bool complete) {
  take_waiting();
  for (const Attached& each : hub().loggers)
    if (each.logger->wanted & Logger::End) each.logger->on_run_ended(snapshot, complete);
}

void deliver_events() {
  const std::vector<Event> events = take_waiting();
  const Aside aside;
  const std::lock_guard lock(hub().delivery);
  for (const Event& event : events) {
    // A logger may add or remove loggers.
    for (const Attached& each : std::vector(hub().loggers)) {
      if ((each.logger->wanted & event.kind) &&
          std::ranges::count(hub().loggers, each.logger, &Attached::logger))
        event.tell(*each.logger);
    }
  }
}

void Aside::begin() {
  ++runtime_depth;
  if (aside_depth++ > 0 || !this_thread) return;
  Entry entry;
  // With its sites closed, each access asks the runtime, which then ignores it.
  entry.thread().hand_over_counts();
  this_thread->hand_over_bytes();
  trace::pause(*this_thread);
  hub().threads_aside.insert(this_thread);
}

void Aside::end() {
  if (--aside_depth == 0 && this_thread) {
    Entry entry;
    entry.thread().discard_counts();
    if (hub().threads_aside.erase(this_thread) != 0) trace::resume(*this_thread);
  }
  if (--runtime_depth == 0 && postponed_signal != 0) raise_postponed_signal();
}

void Aside::abandon() {
  while (aside_depth > 0 && runtime_depth == aside_depth) end();
}

void gather_counts() {
  Process& all = process();
  all.freeze();
  for (Thread& thread : all.threads)
    if (!hub().threads_aside.contains(&thread)) thread.hand_over_counts();
  all.thaw();
}

void reset_loggers_after_fork() {
  // Its holder does not exist here. A logger that forks never returns to unlock it in the usual case, exec.
  std::construct_at(&hub().delivery);
}

}  // namespace opcount::runtime
