#include "gpu/readings.h"

#include <algorithm>
#include <cstring>

#include "gpu/launch.h"
#include "process/process.h"

namespace opcount::runtime {
namespace {

constexpr const char* shared_readings =
    "GPU kernels ran together, in a graph or from device code: each has the counts of its own lines, and "
    "their callees' counts and their bytes count only for the kernels around the launch, by rep";
constexpr const char* repeated_readings =
    "a GPU kernel ran several times in one graph or launch, and those runs have one footprint between them";
constexpr const char* missing_bytes =
    "the footprint is too small: a GPU launch touched more memory than cudaMalloc and its kin had handed out";

/// Moves the counters for which `is_wanted` holds into the calling thread's bank.
template <class Test>
void move_counters(Readings::OfUnit& reading, Test is_wanted) {
  Entry entry;
  const Bank& bank = entry.thread().banks.of(unit_of(&reading.unit->__unit));
  for (std::size_t counter = 0; counter < reading.counters.size(); ++counter)
    if (is_wanted(counter))
      static_cast<std::uint64_t*>(bank.counters)[counter] += std::exchange(reading.counters[counter], 0);
  std::memset(__opcount_dirty, 1, sizeof __opcount_dirty);
}

std::vector<Table::Row> own_rows(const Readings::OfUnit& reading, unsigned kernel) {
  const Entry entry;
  const Table& table = unit_of(&reading.unit->__unit).table();
  const unsigned function = table.places[table.kernels[kernel].place].function;
  std::vector<Table::Row> rows;
  std::ranges::copy_if(table.rows, std::back_inserter(rows),
                       [&](const Table::Row& row) { return table.places[row.place].function == function; });
  return rows;
}

void move_own_counters(Readings::OfUnit& reading, unsigned kernel) {
  std::vector<bool> is_own(reading.counters.size());
  for (const Table::Row& row : own_rows(reading, kernel)) is_own[row.counter] = true;
  move_counters(reading, [&](std::size_t counter) { return is_own[counter]; });
}

/// Each thread calls the kernel's function once.
std::uint64_t threads_of(const Readings::OfUnit& reading, unsigned kernel, const GpuShape& latest) {
  for (const Table::Row& row : own_rows(reading, kernel))
    if (row.quantity == Quantity::Calls) return reading.counters[row.counter];
  return latest.threads() * reading.kernels[kernel].__launches;
}

void add_note(const char* text) {
  Entry entry;
  for (const Frame& frame : entry.thread().scopes())
    if (frame.rep) frame.rep->kernel.notes.insert(text);
}

/// The GPU keeps one footprint for all lines, so it goes to the line of the innermost kernel.
void add_the_rest(Readings& readings) {
  for (Readings::OfUnit& reading : readings.units) move_counters(reading, [](std::size_t) { return true; });
  if (readings.bytes_are_missing) add_note(missing_bytes);
  Entry entry;
  if (const Rep* rep = entry.thread().rep())
    entry.thread().add_bytes(readings.bytes,
                             process().has_lines ? planes().id_of(rep->kernel.line) : no_line);
}

/// Runs `inside` within the last of the kernel's launches.
template <class Inside>
void add_launches(Readings::OfUnit& reading, unsigned kernel, Inside inside) {
  const __opcount_gpu_record& record = reading.kernels[kernel];
  const unsigned* const shape = record.__shape;
  const GpuShape latest{{shape[0], shape[1], shape[2]}, {shape[3], shape[4], shape[5]}, shape[6]};
  const std::uint64_t threads = threads_of(reading, kernel, latest);
  const bool are_alike = latest.threads() * record.__launches == threads;
  for (std::uint64_t left = record.__launches; left > 0; --left) {
    GpuLaunch launch;
    launch.name(&reading.unit->__unit, kernel, are_alike || left == 1 ? latest : GpuShape{});
    launch.add_threads(threads / record.__launches + (left == 1 ? threads % record.__launches : 0));
    if (left == 1) inside(launch);
  }
}

}  // namespace

void add_readings(Readings readings, std::uint64_t threads) {
  std::vector<std::pair<Readings::OfUnit*, unsigned>> kernels;
  for (Readings::OfUnit& reading : readings.units)
    for (unsigned kernel = 0; kernel < reading.kernels.size(); ++kernel)
      if (reading.kernels[kernel].__launches != 0) kernels.emplace_back(&reading, kernel);

  if (kernels.empty()) {
    GpuLaunch launch;
    launch.add_threads(threads);
    return add_the_rest(readings);
  }
  for (const auto& [reading, kernel] : kernels) {
    add_launches(*reading, kernel, [&](GpuLaunch& launch) {
      if (kernels.size() > 1) {
        add_note(shared_readings);
        return move_own_counters(*reading, kernel);
      }
      if (reading->kernels[kernel].__launches > 1) add_note(repeated_readings);
      add_the_rest(readings);
      launch.took(readings.elapsed);
    });
  }
  if (kernels.size() > 1) add_the_rest(readings);
}

void add_warning(const std::string& text) {
  const Entry entry;
  process().warnings.insert(text);
}

}  // namespace opcount::runtime
