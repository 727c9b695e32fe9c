#include "gpu/readings.h"

#include <algorithm>
#include <cstring>

#include "gpu/launch.h"
#include "process/process.h"

namespace opcount::runtime {
namespace {

using Counters = std::vector<std::uint64_t>;

constexpr const char* shared_counts =
    "GPU kernels ran together, on several streams, in a graph or from device code: each has the counts of "
    "its own lines, and some of their callees' counts are only in the totals and the kernels around the "
    "launch";
constexpr const char* shared_bytes =
    "GPU kernels ran together, in a graph or from device code: their bytes count only for the kernels around "
    "the launch, by rep";
constexpr const char* repeated_bytes =
    "a GPU kernel ran several times in one graph or launch, and those runs have one footprint between them";
constexpr const char* missing_bytes =
    "the footprint is too small: the GPU had too little free memory for the flags of a launch";

bool is_zero(std::span<const std::uint64_t> words) {
  return std::ranges::all_of(words, [](std::uint64_t word) { return word == 0; });
}

/// Adds them to the calling thread's bank.
void add_counters(__opcount_gpu_unit& unit, const Counters& steps) {
  Entry entry;
  const Bank& bank = entry.thread().banks.of(unit_of(&unit.__unit));
  for (std::size_t counter = 0; counter < steps.size(); ++counter)
    static_cast<std::uint64_t*>(bank.counters)[counter] += steps[counter];
  std::memset(__opcount_dirty, 1, sizeof __opcount_dirty);
}

/// One kernel of a reading.
struct Launches {
  __opcount_gpu_unit* unit;
  unsigned kernel;
  const Readings::OfKernel* records;
  Counters own = {};  ///< The steps of its own lines.
  std::uint64_t threads = 0;
};

/// Each thread calls the kernel's function once.
void take_own_steps(Launches& launches, Counters& all) {
  const Entry entry;
  const Table& table = unit_of(&launches.unit->__unit).table();
  const unsigned function = table.places[table.kernels[launches.kernel].place].function;
  launches.own.resize(all.size());
  const auto take = [&](unsigned counter, unsigned place) {
    if (counter == none || table.places[place].function != function) return false;
    launches.own[counter] += std::exchange(all[counter], 0);
    return true;
  };
  for (const Table::Gap& gap : table.gaps) take(gap.counter, gap.place);
  for (const Table::Row& row : table.rows)
    if (take(row.counter, row.place) && row.quantity == Quantity::Calls)
      launches.threads += launches.own[row.counter];
}

void add_note(const char* text) {
  Entry entry;
  for (const Frame& frame : entry.thread().scopes())
    if (frame.rep) frame.rep->kernel.notes.insert(text);
}

/// The GPU keeps one footprint for all lines, so it goes to the line of the innermost kernel.
void add_the_rest(Readings& readings) {
  for (auto& [unit, reading] : readings.units) add_counters(*unit, reading.counters);
  if (readings.bytes_are_missing) add_note(missing_bytes);
  Entry entry;
  if (const Rep* rep = entry.thread().rep())
    entry.thread().add_bytes(readings.bytes,
                             process().has_lines ? planes().id_of(rep->kernel.line) : no_line);
}

/// Runs `inside` within the last of the launches, and tells it how many there are.
template <class Inside>
void add_launches(const Launches& launches, Inside inside) {
  std::uint64_t count = 0, threads_of_shapes = 0;
  for (const auto& [shape, times] : launches.records->launches)
    count += times, threads_of_shapes += times * shape.threads();
  // A record has only the shape of the latest launch before it was read.
  const bool knows_shapes = threads_of_shapes == launches.threads;
  std::uint64_t left = count;
  for (const auto& [shape, times] : launches.records->launches) {
    for (std::uint64_t again = 0; again < times; ++again) {
      const bool is_last = --left == 0;
      GpuLaunch launch;
      launch.name(&launches.unit->__unit, launches.kernel, knows_shapes || is_last ? shape : GpuShape{});
      launch.add_threads(knows_shapes ? shape.threads()
                                      : launches.threads / count + (is_last ? launches.threads % count : 0));
      if (is_last) inside(count);
      launch.took(launches.records->elapsed / count);
    }
  }
}

}  // namespace

void Readings::add(__opcount_gpu_unit* unit, std::span<const std::uint64_t> words) {
  if (is_zero(words)) return;
  OfUnit& reading = units[unit];
  const std::size_t counters = unit->__unit.__counters;
  reading.counters.assign(words.begin(), words.begin() + counters);
  for (unsigned kernel = 0; kernel < unit->__kernels; ++kernel) {
    __opcount_gpu_record record;
    std::memcpy(&record, &words[counters + kernel * sizeof record / sizeof words[0]], sizeof record);
    const unsigned* const shape = record.__shape;
    if (record.__launches != 0)
      reading.kernels[kernel]
          .launches[{{shape[0], shape[1], shape[2]}, {shape[3], shape[4], shape[5]}, shape[6]}] =
          record.__launches;
  }
}

void Readings::add(const Readings& more) {
  threads += more.threads;
  for (const auto& [unit, other] : more.units) {
    OfUnit& own = units[unit];
    own.counters.resize(other.counters.size());
    std::ranges::transform(own.counters, other.counters, own.counters.begin(), std::plus());
    for (const auto& [kernel, records] : other.kernels) {
      own.kernels[kernel].elapsed += records.elapsed;
      for (const auto& [shape, times] : records.launches) own.kernels[kernel].launches[shape] += times;
    }
  }
}

std::size_t Readings::kernels() const {
  std::size_t count = 0;
  for (const auto& [unit, reading] : units) count += reading.kernels.size();
  return count;
}

void Readings::took(std::chrono::nanoseconds time) {
  if (kernels() != 1) return;
  for (auto& [unit, reading] : units)
    for (auto& [kernel, records] : reading.kernels) records.elapsed = time;
}

void add_readings(Readings readings) {
  if (readings.empty()) return;
  std::vector<Launches> kernels;
  for (auto& [unit, reading] : readings.units)
    for (const auto& [kernel, records] : reading.kernels)
      take_own_steps(kernels.emplace_back(unit, kernel, &records), reading.counters);
  if (kernels.empty()) {
    GpuLaunch launch;
    launch.add_threads(readings.threads);
    return add_the_rest(readings);
  }
  const bool has_bytes = !readings.bytes.empty();
  const bool has_other_steps =
      std::ranges::any_of(readings.units, [](const auto& each) { return !is_zero(each.second.counters); });
  for (Launches& launches : kernels) {
    add_launches(launches, [&](std::uint64_t count) {
      add_counters(*launches.unit, launches.own);
      if (kernels.size() == 1) {
        if (count > 1 && has_bytes) add_note(repeated_bytes);
        return add_the_rest(readings);
      }
      if (has_other_steps) add_note(shared_counts);
      if (has_bytes) add_note(shared_bytes);
    });
  }
  if (kernels.size() > 1) add_the_rest(readings);
}

void add_warning(const std::string& text) {
  const Entry entry;
  process().warnings.insert(text);
}

}  // namespace opcount::runtime
