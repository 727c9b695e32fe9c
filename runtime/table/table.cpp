#include "table/table.h"

#include <nlohmann/json.hpp>

namespace opcount {

using nlohmann::json;

// Entries are arrays, not objects, since a large unit has tens of thousands. A field added later goes at
// the end, and keeps its default when an older unit lacks it.
#define OPCOUNT_AS_ARRAY(Entry, ...)                                       \
  static void to_json(json& out, const Entry& entry) {                     \
    const auto& [__VA_ARGS__] = entry;                                     \
    out = json::array({__VA_ARGS__});                                      \
  }                                                                        \
  static void from_json(const json& in, Entry& entry) {                    \
    auto& [__VA_ARGS__] = entry;                                           \
    [&, next = in.begin()](auto&... fields) mutable {                      \
      ((next != in.end() ? void((next++)->get_to(fields)) : void()), ...); \
    }(__VA_ARGS__);                                                        \
  }

OPCOUNT_AS_ARRAY(Table::File, path, spelling, digest)
OPCOUNT_AS_ARRAY(Table::Place, file, line, function)
OPCOUNT_AS_ARRAY(Table::Named, name, place)
OPCOUNT_AS_ARRAY(Table::Row, counter, place, quantity, amount)
OPCOUNT_AS_ARRAY(Table::Link, from, to, times)
OPCOUNT_AS_ARRAY(Table::Gap, counter, place, reason, unless_symbol, header, if_branch, unless_branch, note)
OPCOUNT_AS_ARRAY(Table::Loop, place, role, entries, trips, iterations, team_runs, resweeps)
OPCOUNT_AS_ARRAY(Table::Kernel, name, place, shared, first_counter, end_counter, launches, callee_counters)
OPCOUNT_AS_ARRAY(Table::TreeNode, place, is_loop, is_leaf)
OPCOUNT_AS_ARRAY(Table::Stride, file, line, access, variable, remedy, counters, loop_entries, times, waste,
                 bytes, measured)
OPCOUNT_AS_ARRAY(Table::AccessorCall, file, line, counters, bytes)
OPCOUNT_AS_ARRAY(Table::Site, place, mode)
OPCOUNT_AS_ARRAY(Table::Model, name, place, returns_void, widths, first_counter, end_counter, loop, sites)
OPCOUNT_AS_ARRAY(Table::Statement, text, depth, entries, rows)
OPCOUNT_AS_ARRAY(Table::Expansion, file, line, statements)
OPCOUNT_AS_ARRAY(Table::Advice, file, line, kind, text, counters, needed, operations, bytes)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Table, files, places, functions, arrays, rows, links, gaps,
                                                loops, kernels, sites, models, expansions, advice, tree_nodes,
                                                strides, accessor_calls, block_names)

std::string to_text(const Table& table) {
  return json(table).dump(-1, ' ', true, json::error_handler_t::replace);
}

Table table_from_text(std::string_view text) { return json::parse(text).get<Table>(); }

}  // namespace opcount
