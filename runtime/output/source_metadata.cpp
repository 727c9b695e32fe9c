#include "output/source_metadata.h"

namespace opcount::runtime {
namespace {

std::uint64_t sum_of(const Counters& counters, const std::vector<unsigned>& chosen) {
  std::uint64_t sum = 0;
  for (const unsigned counter : chosen) sum += value_at(counters, counter);
  return sum;
}

void add_digests(const Table& table, Snapshot& snapshot) {
  for (const Table::File& file : table.files) {
    if (file.digest.empty()) continue;
    std::string& digest = snapshot.digests.try_emplace(file.path, file.digest).first->second;
    if (digest == file.digest) continue;
    digest = "mixed";
    snapshot.warnings.insert(file.path + " changed between the instrumenting of two units; rebuild them all");
  }
}

/// Where statements begin that never ran, and how far each function reaches.
void add_extents(const Table& table, Snapshot& snapshot) {
  std::vector<bool> has_statement(table.places.size());
  for (const Table::Row& row : table.rows)
    if (row.quantity == Quantity::Hits) has_statement[row.place] = true;
  std::vector<unsigned> last_lines(table.functions.size());
  for (std::size_t index = 0; index < table.places.size(); ++index) {
    const Table::Place& place = table.places[index];
    const std::string& path = table.files[place.file].path;
    if (has_statement[index] && !snapshot.lines.contains({path, place.line}))
      snapshot.unreached[path].insert(place.line);
    if (place.function != none && table.places[table.functions[place.function].place].file == place.file)
      last_lines[place.function] = std::max(last_lines[place.function], place.line);
  }
  for (std::size_t index = 0; index < last_lines.size(); ++index) {
    const Table::Place& start = table.places[table.functions[index].place];
    unsigned& last =
        snapshot.last_lines[{{table.files[start.file].path, start.line}, table.functions[index].name}];
    last = std::max(last, last_lines[index]);
  }
}

void add_expansions(Unit& unit, Snapshot& snapshot) {
  const Table& table = unit.table();
  std::map<Line, unsigned> next_index;
  for (const Table::Expansion& expansion : table.expansions) {
    const Line line{table.files[expansion.file].path, expansion.line};
    if (!snapshot.lines.contains(line)) continue;
    for (const Table::Statement& statement : expansion.statements) {
      Counts& counts = snapshot.statements[line][{next_index[line]++, statement.depth, statement.text}];
      if (const std::uint64_t hits = sum_of(unit.totals, statement.entries)) counts[Quantity::Hits] += hits;
      for (const Table::Row& row : statement.rows)
        if (const std::uint64_t count = value_at(unit.totals, row.counter) * row.amount)
          counts[row.quantity] += count;
    }
  }
}

void add_advice(const std::string& kernel, const Table& table, const Counters& counters, Snapshot& snapshot) {
  for (const Table::Advice& advice : table.advice) {
    const std::uint64_t done = sum_of(counters, advice.counters), needed = sum_of(counters, advice.needed);
    if (done <= needed) continue;
    const Line line{table.files[advice.file].path, advice.line};
    Snapshot::Gain& gain = snapshot.advice[{kernel, line, advice.kind, advice.text}];
    gain.operations += (done - needed) * advice.operations;
    gain.bytes += (done - needed) * advice.bytes;
  }
}

bool is_access(Op op) { return op == Op::Load || op == Op::Store || op == Op::Atomic; }

/// Whether all but a hundredth of its floating accesses are narrower than fp64.
bool has_narrow_data(const Counts& counts) {
  std::uint64_t narrow = 0, wide = 0;
  for (const auto& [quantity, count] : counts)
    if (is_operation(quantity) && is_floating(type_of(quantity)) && is_access(op_of(quantity)))
      (type_of(quantity) < Type::Fp64 ? narrow : wide) += count;
  return narrow != 0 && wide <= narrow / 100;
}

void add_wide_arithmetic(const std::string& kernel, Unit& unit, const Counters& counters,
                         Snapshot& snapshot) {
  for (const Table::Row& row : unit.table().rows) {
    if (!is_operation(row.quantity) || type_of(row.quantity) != Type::Fp64) continue;
    const Op op = op_of(row.quantity);
    const std::uint64_t count = value_at(counters, row.counter) * row.amount;
    if (count == 0 || (op > Op::Neg && op < Op::Abs)) continue;
    snapshot
        .advice[{kernel, unit.line_at(row.place), "fp64_in_fp32",
                 "fp64 arithmetic in a kernel whose data is fp32; look for a literal such as 0.5 for 0.5f, a "
                 "double variable, or sqrt for sqrtf"}]
        .operations += count;
  }
}

}  // namespace

void add_source_metadata(Snapshot& snapshot) {
  for (const auto& unit : units().all) {
    if (unit->totals.empty()) continue;
    add_digests(unit->table(), snapshot);
    add_extents(unit->table(), snapshot);
    add_expansions(*unit, snapshot);
    // Where there are kernels, the rest is setting up, and advice on it would only distract.
    if (snapshot.kernels.empty()) add_advice("", unit->table(), unit->totals, snapshot);
  }
  for (const auto& [name, kernel] : snapshot.kernels) {
    const bool is_narrow = has_narrow_data(kernel.counts);
    for (std::size_t index = 0; index < kernel.figures->counters.size(); ++index) {
      const Counters& counters = kernel.figures->counters[index];
      if (counters.empty()) continue;
      add_advice(name, units().all[index]->table(), counters, snapshot);
      if (is_narrow) add_wide_arithmetic(name, *units().all[index], counters, snapshot);
    }
  }
}

}  // namespace opcount::runtime
