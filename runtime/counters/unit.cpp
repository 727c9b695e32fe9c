#include "counters/unit.h"

#include <algorithm>
#include <ranges>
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
  if (is_operation(quantity)) operations += amount;
  if (quantity == Quantity::BytesLoaded) bytes_loaded += amount;
  if (quantity == Quantity::BytesStored) bytes_stored += amount;
}

Unit::Unit(const __opcount_unit* code, unsigned index) : code_(code), index_(index), is_parsed_(!code) {}

void Unit::unload() {
  if (!is_parsed_) saved_text_ = joined(code_->__table);
  code_ = nullptr;
}

Table& Unit::parse_table() {
  const Lock lock;
  if (is_parsed_) return table_;
  table_ = table_from_text(code_ ? joined(code_->__table) : std::exchange(saved_text_, {}));
  loops = std::vector<LoopRecord>(table_.loops.size());
  kernels = std::vector<std::atomic<Kernel*>>(table_.kernels.size());
  if (code_) work_.resize(code_->__counters), work_with_callees_.resize(code_->__counters);
  for (const Table::Row& row : table_.rows) weigh(row);
  for (const Table::Link& link : table_.links | std::views::reverse) follow(link);
  is_parsed_ = true;
  return table_;
}

Line Unit::line_at(unsigned place) {
  const Table::Place& at = table().places[place];
  return {table().files[at.file].path, at.line};
}

void Unit::add_row(const Table::Row& row) {
  table().rows.push_back(row);
  weigh(row);
}

void Unit::weigh(const Table::Row& row) {
  grown_at(work_, row.counter).add(row.quantity, row.amount);
  grown_at(work_with_callees_, row.counter).add(row.quantity, row.amount);
}

void Unit::follow(const Table::Link& link) {
  std::vector<Callee> reached = grown_at(callees_, link.to);
  reached.push_back({link.to, 1});
  std::vector<Callee>& all = grown_at(callees_, link.from);
  for (const auto [counter, times] : reached) {
    const auto known = std::ranges::find(all, counter, &Callee::counter);
    (known != all.end() ? *known : all.emplace_back(Callee{counter, 0})).times += times * link.times;
    grown_at(work_with_callees_, link.from).add(grown_at(work_, counter), times * link.times);
  }
}

Unit& Units::add(const __opcount_unit* code) {
  Unit& unit = *all.emplace_back(std::make_unique<Unit>(code, all.size()));
  for (unsigned first = 0; code && first < code->__counters; first += __opcount_chunk) {
    auto& list = chunks[(code->__first_slot + first / __opcount_chunk) % __opcount_slots];
    list = new Chunk{unit.index(), first, list};
  }
  count = all.size();
  return unit;
}

}  // namespace opcount::runtime
