#include "process/wrapper_bank.h"

#include <algorithm>
#include <filesystem>

#include "base/destination.h"
#include "opcount/trace_abi.h"
#include "process/process.h"
#include "scopes/observer.h"

namespace opcount::runtime {
namespace {

/// The file that the compiler called `spelling`, as the instrumented units name it.
std::string path_of(const __opcount_unit* code, const char* spelling) {
  if (code && code->__state) {
    for (const Table::File& file : unit_of(code).table().files)
      if (std::filesystem::path(file.spelling).lexically_normal() ==
          std::filesystem::path(spelling).lexically_normal())
        return file.path;
  }
  std::error_code missing;
  const std::filesystem::path path = std::filesystem::canonical(starting_folder() / spelling, missing);
  return missing ? spelling : path.string();
}

/// Adds a counter, and a site of the same number, for `key`.
unsigned position_of(const WrapperBank::Key& key) {
  static auto& positions = *new std::unordered_map<WrapperBank::Key, unsigned, WrapperBank::Hash>;
  static auto& files = *new std::map<std::pair<const __opcount_unit*, const char*>, unsigned>;
  Unit& unit = units().of_wrappers();
  Table& table = unit.table();
  const auto [entry, is_new] = positions.try_emplace(key, table.places.size());
  const unsigned position = entry->second;
  if (!is_new) return position;

  const auto [file, is_new_file] = files.try_emplace({key.unit, key.file}, table.files.size());
  if (is_new_file) table.files.push_back({path_of(key.unit, key.file), key.file});
  table.places.push_back({file->second, key.line, none});
  const bool stores = op_of(key.quantity) == Op::Store;
  table.sites.push_back({position, stores ? AccessMode::Write : AccessMode::Read});
  unit.add_row({position, position, key.quantity, 1});
  if (key.bytes != 0)
    unit.add_row({position, position, stores ? Quantity::BytesStored : Quantity::BytesLoaded, key.bytes});
  return position;
}

[[gnu::noinline]] WrapperBank::Known learn(const WrapperBank::Key& key) {
  Entry entry;
  WrapperBank& own = entry.thread().wrappers;
  Unit& unit = units().of_wrappers();
  WrapperBank::Known known{position_of(key), nullptr};
  grown_at(own.counters, known.position);
  own_tree->banks.of_wrappers().counters = own.counters.data();
  own_tree->banks.of_wrappers().size = own.counters.size();
  if (key.bytes != 0) {
    const LineId line = process().has_lines ? planes().id_of(unit.line_at(known.position)) : no_line;
    known.plane =
        &planes().of(line, unit.table().sites[known.position].mode, std::countr_zero(key.bytes | 8));
  }
  return own.known[key] = known;
}

/// Counts one step for `key`.
WrapperBank::Known count(const WrapperBank::Key& key) {
  WrapperBank& own = met_thread().wrappers;
  const auto found = own.known.find(key);
  const WrapperBank::Known known = found != own.known.end() ? found->second : learn(key);
  ++own.counters[known.position];
  return known;
}

}  // namespace
}  // namespace opcount::runtime

using namespace opcount;
using namespace opcount::runtime;

void __opcount_operate(__opcount_unit* code, const char* file, unsigned line, unsigned type, unsigned op) {
  if (runtime_depth == 0) count({code, file, line, operation(Type{type}, Op{op}), 0});
}

void __opcount_operate_on(__opcount_unit* code, const char* file, unsigned line, unsigned type, unsigned op,
                          unsigned kinds, const __opcount_u64* operands) {
  if (runtime_depth > 0) return;
  const Quantity quantity = operation(Type{type}, Op{op});
  const unsigned position = count({code, file, line, quantity, 0}).position;
  if (Observer* const listening = observer) listening->wrapper_operated(position, quantity, kinds, operands);
}

void __opcount_access(__opcount_unit* code, const char* file, unsigned line, unsigned type, unsigned op,
                      Address at, Address size) {
  if (runtime_depth > 0) return;
  const auto [position, plane] = count({code, file, line, operation(Type{type}, Op{op}), size});
  if (__opcount_shadow) {
    const Busy busy(own_tree->busy);
    own_tree->shadow.add(*plane, Range{at, at + size});
  }
  if (Observer* const listening = observer) listening->wrapper_accessed(position, at, size);
}
