#include "output/json.h"

#include <nlohmann/json.hpp>

#include "output/tree_summary.h"
#include "trace/hooks.h"

namespace opcount::runtime {
namespace {

using Json = nlohmann::ordered_json;

// In the order of Quantity's and of Owner::Kind's values.
constexpr const char* quantity_keys[] = {"hits", "calls", "bytes_loaded", "bytes_stored", "barriers"};
constexpr const char* array_kinds[] = {"heap", "static", "local", "other"};

Json with_counts(Json entry, const Counts& counts) {
  Json ops = Json::object();
  std::uint64_t flops = 0;
  for (const auto& [quantity, count] : counts) {
    if (is_operation(quantity))
      ops[std::string(name_of(type_of(quantity)))][std::string(name_of(op_of(quantity)))] = count;
    else
      entry[quantity_keys[static_cast<unsigned>(quantity)]] = count;
    flops += flops_in(quantity) * count;
  }
  if (flops != 0) entry["flops"] = flops;
  if (!ops.empty()) entry["ops"] = std::move(ops);
  return entry;
}

Json at(const Line& line, Json entry = Json::object()) {
  entry["file"] = line.file;
  entry["line"] = line.number;
  return entry;
}

Json footprint(const FootprintSize& size) {
  return {{"read", size.read},
          {"written", size.written},
          {"atomic", size.atomic},
          {"touched", size.touched},
          {"cache_lines", size.cache_lines}};
}

Json with_work(Json entry, const auto& work) {
  entry.update(
      {{"flops", work.flops}, {"bytes_loaded", work.bytes_loaded}, {"bytes_stored", work.bytes_stored}});
  return entry;
}

Json tree(const TreeSummary& node) {
  Json entry = at(node.line, {{"kind", node.is_loop ? "loop" : "function"}, {"name", node.name}});
  entry["entries"] = node.entries;
  entry["self"] = with_work(Json::object(), node.self);
  entry["total"] = with_work(Json::object(), node.total);
  if (node.nanoseconds != 0) entry["nanoseconds"] = node.nanoseconds;
  Json& children = entry["children"] = Json::array();
  for (const TreeSummary& child : node.children) children.push_back(tree(child));
  return entry;
}

template <class Map, class Convert>
Json list_of(const Map& map, Convert convert) {
  Json list = Json::array();
  for (const auto& [key, value] : map) list.push_back(convert(key, value));
  return list;
}

Json uncounted(const Uncounted& gaps) {
  return list_of(gaps, [](const auto& gap, std::uint64_t hits) {
    return at(gap.first, {{"reason", gap.second}, {"hits", hits}});
  });
}

Json modelled(const std::pair<Line, std::string>& routine, const ModelledWork& work) {
  return at(routine.first, with_work({{"name", routine.second}, {"calls", work.calls}}, work));
}

Json statement(const Snapshot::Statement& piece, const Counts& counts) {
  return with_counts({{"index", piece.index}, {"depth", piece.depth}, {"text", piece.text}}, counts);
}

Json advice(const Snapshot::Advice& advice, const Snapshot::Gain& gain) {
  Json entry = at(advice.line, {{"kernel", advice.kernel}});
  entry.update(
      {{"kind", advice.kind}, {"text", advice.text}, {"operations", gain.operations}, {"bytes", gain.bytes}});
  if (gain.strides != 0)
    entry["stride"] = static_cast<unsigned>(std::min<__uint128_t>(gain.strides / gain.operations, ~0U));
  return entry;
}

Json files(const Snapshot& snapshot) {
  Json list = Json::array();
  for (const auto& [line, counts] : snapshot.lines) {
    if (list.empty() || list.back()["path"] != line.file) {
      list.push_back({{"path", line.file}});
      if (const auto digest = snapshot.digests.find(line.file); digest != snapshot.digests.end())
        list.back()["digest"] = digest->second;
      if (const auto lines = snapshot.unreached.find(line.file); lines != snapshot.unreached.end())
        list.back()["unreached"] = lines->second;
    }
    Json entry = with_counts({{"line", line.number}}, counts);
    if (const auto bytes = snapshot.accessor_bytes.find(line); bytes != snapshot.accessor_bytes.end())
      entry["accessor_bytes"] = bytes->second;
    if (const auto macro = snapshot.statements.find(line); macro != snapshot.statements.end())
      entry["statements"] = list_of(macro->second, statement);
    list.back()["lines"].push_back(std::move(entry));
  }
  return list;
}

Json kernel(const std::string& name, const Snapshot::KernelSummary& summary, const Snapshot& snapshot) {
  const Kernel& figures = *summary.figures;
  Json entry = at(figures.line, {{"name", name}});
  entry["reps"] = figures.reps;
  if (!snapshot.is_native) entry.update({{"launches", figures.launches}, {"iterations", figures.iterations}});
  entry["nanoseconds"] = figures.nanoseconds;
  if (!figures.parents.empty()) entry["parents"] = figures.parents;
  if (snapshot.is_native) {
    entry["native_nanoseconds"] = figures.wall_time.without_overlaps(figures.nanoseconds);
    entry["notes"] = summary.notes;
    return entry;
  }
  entry = with_counts(std::move(entry), summary.counts);
  if (snapshot.footprints) {
    entry["by_launch"] = footprint(figures.by_launch);
    entry["by_rep"] = footprint(figures.by_rep);
    if (snapshot.has_lines)
      entry["lines"] = list_of(summary.lines, [](const Line& line, const FootprintSize& size) {
        return at(line, {{"by_rep", footprint(size)}});
      });
    entry["arrays"] = list_of(summary.arrays, [](const Snapshot::Array& array, const FootprintSize& size) {
      const char* kind = array_kinds[static_cast<unsigned>(array.kind)];
      return at(array.line, {{"name", array.name}, {"kind", kind}, {"by_rep", footprint(size)}});
    });
  }
  if (summary.strided_accesses != 0) entry["strided_accesses"] = summary.strided_accesses;
  // The runtime does not hear of each rep of a closed kernel.
  if (figures.sized_reps == figures.reps)
    entry["sizes"] = list_of(figures.sizes, [](const RepSize& size, std::uint64_t reps) {
      return with_work({{"reps", reps}, {"iterations", size.iterations}}, size);
    });
  for (std::size_t level = 0; level < summary.traffic.size(); ++level)
    entry["traffic"].push_back({{"level", level + 1},
                                {"bytes", scaled(summary.traffic[level], 1, figures.reps)},
                                {"total_bytes", summary.traffic[level]}});
  entry["threads"] = list_of(figures.threads, [](unsigned number, const Work& work) {
    return with_work({{"thread", number}}, work);
  });
  if (!figures.gpu_shapes.empty()) {
    entry["gpu_launches"] =
        list_of(figures.gpu_shapes, [](const GpuShape& shape, std::uint64_t count) -> Json {
          return {{"count", count},
                  {"grid_x", shape.grid[0]},
                  {"grid_y", shape.grid[1]},
                  {"grid_z", shape.grid[2]},
                  {"block_x", shape.block[0]},
                  {"block_y", shape.block[1]},
                  {"block_z", shape.block[2]},
                  {"dynamic_shared", shape.shared_bytes}};
        });
  }
  if (!summary.modelled.empty()) entry["modelled"] = list_of(summary.modelled, modelled);
  entry["uncounted"] = uncounted(summary.uncounted);
  entry["notes"] = summary.notes;
  return entry;
}

Json loop(const Line& line, const Snapshot::Loop& sum) {
  const char* role = sum.steps ? "steps" : sum.launches != 0 ? "launch" : "inner";
  return at(line,
            {{"role", role}, {"entries", sum.entries}, {"trips", sum.trips}, {"launches", sum.launches}});
}

std::uint64_t time_in_kernels(const Snapshot& snapshot) {
  std::uint64_t sum = 0;
  for (const auto& [name, kernel] : snapshot.kernels) {
    const WallTime& time = kernel.figures->wall_time;
    sum += time.outermost_part(time.without_overlaps(kernel.figures->nanoseconds));
  }
  return std::min(sum, snapshot.nanoseconds);
}

Json allocations(const std::map<Line, Requests>& places) {
  Requests sum;
  Json list = list_of(places, [&](const Line& line, const Requests& requests) {
    sum.count += requests.count;
    sum.bytes += requests.bytes;
    return at(line, {{"count", requests.count}, {"bytes", requests.bytes}});
  });
  return {{"count", sum.count}, {"bytes", sum.bytes}, {"places", std::move(list)}};
}

}  // namespace

std::string to_json_text(const Snapshot& snapshot, bool complete, std::optional<unsigned> rank) {
  Json top = {{"format", "opcount"},
              {"version", 1},
              {"level", snapshot.is_native    ? "time"
                        : trace::is_on()      ? "trace"
                        : snapshot.has_lines  ? "memory"
                        : snapshot.footprints ? "bytes"
                                              : "ops"},
              {"complete", complete}};
  if (rank) top["rank"] = *rank;
  top["totals"] = with_counts(Json::object(), snapshot.totals);
  if (snapshot.is_native) {
    top["native_nanoseconds"] = snapshot.nanoseconds;
    top["native_kernel_nanoseconds"] = time_in_kernels(snapshot);
  }
  top["files"] = files(snapshot);
  top["functions"] = list_of(snapshot.functions, [&](const auto& function, const Counts& counts) {
    Json entry = at(function.first, {{"name", function.second}});
    if (const auto last = snapshot.last_lines.find(function); last != snapshot.last_lines.end())
      entry["last_line"] = last->second;
    return with_counts(std::move(entry), counts);
  });
  top["kernels"] = list_of(snapshot.kernels, [&](const std::string& name, const auto& summary) {
    return kernel(name, summary, snapshot);
  });
  top["loops"] = list_of(snapshot.loops, loop);
  if (!snapshot.is_native) {
    TreeSummary root = summarise_tree();
    if (CallPath::is_timing) root.nanoseconds = snapshot.nanoseconds;
    top["tree"] = tree(root);
  }
  if (snapshot.footprints) top["allocations"] = allocations(snapshot.allocations);
  if (!snapshot.modelled.empty()) top["modelled"] = list_of(snapshot.modelled, modelled);
  top["uncounted"] = uncounted(snapshot.uncounted);
  top["advice"] = list_of(snapshot.advice, advice);
  top["warnings"] = snapshot.warnings;
  return top.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace opcount::runtime
