#include "counters/wrapper_bank.h"

#include <algorithm>
#include <filesystem>

#include "counters/process.h"
#include "memory/accesses.h"
#include "opcount/trace_abi.h"
#include "output/destination.h"
#include "trace/hooks.h"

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
  Unit& unit = process().wrapper_unit();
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

[[gnu::noinline]] unsigned learn(const WrapperBank::Key& key) {
  Entry entry;
  Thread& thread = entry.thread();
  WrapperBank& own = thread.wrappers;
  const unsigned position = own.known[key] = position_of(key);
  grown_at(own.counters, position);
  thread.banks.front().counters = own.counters.data();
  thread.banks.front().size = own.counters.size();
  if (key.bytes != 0) thread.learn_site(process().wrapper_unit(), position, own.cursors.emplace_back());
  return position;
}

/// Counts one step for `key`, and returns its position.
unsigned count(const WrapperBank::Key& key) {
  unsigned position = none;
  if (this_thread)
    if (const auto found = this_thread->wrappers.known.find(key); found != this_thread->wrappers.known.end())
      position = found->second;
  if (position == none) position = learn(key);
  ++this_thread->wrappers.counters[position];
  return position;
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
  trace::wrapper_operation(count({code, file, line, quantity, 0}), quantity, kinds, operands);
}

void __opcount_access(__opcount_unit* code, const char* file, unsigned line, unsigned type, unsigned op,
                      Address at, Address size) {
  if (runtime_depth > 0) return;
  const unsigned position = count({code, file, line, operation(Type{type}, Op{op}), size});
  if (process().footprints) record_access(process().wrapper_unit(), position, {at, at + size});
  trace::wrapper_access(position, at, size);
}
