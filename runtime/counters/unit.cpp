#include "counters/unit.h"

#include <utility>

namespace opcount::runtime {
namespace {

std::string joined(const char* const* pieces) {
  std::string text;
  for (; *pieces; ++pieces) text += *pieces;
  return text;
}

}  // namespace

void Work::add(Quantity quantity, std::uint64_t amount) {
  flops += flops_in(quantity) * amount;
  if (quantity == Quantity::BytesLoaded) bytes_loaded += amount;
  if (quantity == Quantity::BytesStored) bytes_stored += amount;
}

void Work::add(const Work& each, std::uint64_t times) {
  flops += each.flops * times;
  bytes_loaded += each.bytes_loaded * times;
  bytes_stored += each.bytes_stored * times;
}

Unit::Unit(const __opcount_unit* code, unsigned index) : code_(code), index_(index) {
  if (!code) table_.emplace();
}

void Unit::unload() {
  if (!table_) saved_text_ = joined(code_->__table);
  code_ = nullptr;
}

Table& Unit::parse_table() {
  Table& table =
      table_.emplace(table_from_text(code_ ? joined(code_->__table) : std::exchange(saved_text_, {})));
  loops.resize(table.loops.size());
  for (const Table::Row& row : table.rows) weigh(row);
  return table;
}

Line Unit::line_at(unsigned place) {
  const Table::Place& at = table().places[place];
  return {table().files[at.file].path, at.line};
}

void Unit::add_row(const Table::Row& row) {
  table().rows.push_back(row);
  weigh(row);
}

void Unit::weigh(const Table::Row& row) { grown_at(work_, row.counter).add(row.quantity, row.amount); }

}  // namespace opcount::runtime
