#include "render/op_table.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "opcount/vocabulary.h"
#include "render/numbers.h"

namespace opcount {
namespace {

#define OPCOUNT_NAME(identifier, name) name,
constexpr std::string_view known_types[] = {__OPCOUNT_TYPES(OPCOUNT_NAME)};
constexpr std::string_view known_operations[] = {__OPCOUNT_OPS(OPCOUNT_NAME)};
#undef OPCOUNT_NAME

std::vector<std::string> names_in(const OpCounts& ops, std::string OpCount::* name,
                                  std::span<const std::string_view> known) {
  std::set<std::string> distinct;
  for (const OpCount& entry : ops) distinct.insert(entry.*name);
  std::vector<std::string> names(distinct.begin(), distinct.end());
  std::ranges::sort(names, {},
                    [&](std::string_view each) { return std::pair(std::ranges::find(known, each), each); });
  return names;
}

}  // namespace

std::vector<std::string> types_in(const OpCounts& ops) { return names_in(ops, &OpCount::type, known_types); }

std::vector<std::string> operations_in(const OpCounts& ops) {
  return names_in(ops, &OpCount::op, known_operations);
}

std::vector<std::string> operations_between(std::string_view first, std::string_view last) {
  return {std::ranges::find(known_operations, first), std::ranges::find(known_operations, last) + 1};
}

Count count_of(const OpCounts& ops, std::string_view type, std::string_view op) {
  const auto found =
      std::ranges::find_if(ops, [&](const OpCount& entry) { return entry.type == type && entry.op == op; });
  return found == ops.end() ? 0 : found->count;
}

std::string spelt_out(const OpCounts& ops) {
  const std::vector<std::string> operations = operations_in(ops);
  std::string text;
  for (const std::string& type : types_in(ops)) {
    text += (text.empty() ? "" : "; ") + type;
    const char* separator = ": ";
    for (const std::string& op : operations)
      if (const Count count = count_of(ops, type, op))
        text += std::exchange(separator, ", ") + grouped(count) + " " + op;
  }
  return text;
}

std::vector<std::string> all_types() { return {std::begin(known_types), std::end(known_types)}; }

std::vector<std::string> all_operations() {
  return {std::begin(known_operations), std::end(known_operations)};
}

}  // namespace opcount
