#include "render/report.h"

#include <algorithm>
#include <span>

#include "profile/fields.h"
#include "render/answer.h"
#include "render/badges.h"
#include "render/call_tree.h"
#include "render/findings.h"
#include "render/numbers.h"
#include "render/op_table.h"
#include "render/ranking.h"
#include "render/short_paths.h"
#include "render/spread.h"

namespace opcount {
namespace {

using namespace document;

Column name_column(std::string title) { return {std::move(title), Column::Kind::Name}; }
Column path_column(std::string title) { return {std::move(title), Column::Kind::Path}; }

Table operation_mix(std::string title, const OpCounts& ops, Count divisor) {
  const std::vector<std::string> types = types_in(ops);
  Table table{{name_column(std::move(title))}};
  for (const std::string& type : types) table.columns.push_back({type});
  for (const std::string& op : operations_in(ops)) {
    Row& row = table.rows.emplace_back(Row{op});
    for (const std::string& type : types) {
      const Count count = count_of(ops, type, op);
      row.push_back(count == 0 ? "" : grouped(count, divisor));
    }
  }
  return table;
}

/// Adds the columns of a footprint to a table that has only its labels. Most kernels have no atomics.
class FootprintColumns {
 public:
  explicit FootprintColumns(const KernelCounts& kernel)
      : reps_(divisor_of(kernel)), has_atomic_(kernel.by_rep.atomic != 0 || kernel.by_launch.atomic != 0) {}

  std::vector<Column> after(std::vector<Column> columns) const {
    columns.insert(columns.end(), {Column{"read"}, Column{"written"}});
    if (has_atomic_) columns.push_back({"atomic"});
    columns.push_back({"touched"});
    return columns;
  }

  Row cells(Row row, const Footprint& footprint) const {
    row.insert(row.end(), {grouped(footprint.read, reps_), grouped(footprint.written, reps_)});
    if (has_atomic_) row.push_back(grouped(footprint.atomic, reps_));
    row.push_back(grouped(footprint.touched, reps_));
    return row;
  }

 private:
  Count reps_;
  bool has_atomic_;
};

class Composer {
 public:
  Composer(const Profile& profile, const ReportOptions& options)
      : profile_(profile), options_(options), place_(profile), badges_(profile) {}

  Document compose() && {
    add_alert();
    if (profile_.level == Profile::Level::Time) {
      add_times();
    } else {
      if (profile_.native_nanoseconds != 0)
        std::ranges::move(compose_speeds(profile_), std::back_inserter(document_));
      add_totals();
      add_kernel_overview();
      for (const KernelCounts& kernel : profile_.kernels) add_kernel(kernel);
    }
    if (profile_.tree)
      add_section("Functions and loops, as shares of the run",
                  tree_table(*profile_.tree, place_, 2 * options_.top));
    add_functions();
    add_lines();
    add_allocations();
    add_advice();
    add_section("Modelled: formulas gave this part of the counts", places("", profile_.modelled));
    add_section("Uncounted: this ran, but is missing from the counts", places("", profile_.uncounted));
    add_section("Warnings", List{"", profile_.warnings});
    add_alert();  // A long report scrolls its start off the screen.
    return std::move(document_);
  }

 private:
  static bool is_empty(const Table& table) { return table.rows.empty(); }
  static bool is_empty(const List& list) { return list.items.empty(); }

  void add(auto block) {
    if (!is_empty(block)) document_.emplace_back(std::move(block));
  }

  void add_section(std::string title, auto block) {
    if (!is_empty(block)) document_.emplace_back(Heading{std::move(title)});
    add(std::move(block));
  }

  template <class Entry>
  Table ranking(std::vector<Column> columns, const std::vector<Entry>& entries, const auto& weight_of,
                const auto& row_of) const {
    return ranked_table(std::move(columns), entries, options_.top, weight_of, row_of);
  }

  /// Of modelled calls, or of uncounted code.
  List places(std::string title, const auto& entries) const {
    List list{std::move(title), {}};
    for (const auto& entry : entries) list.items.push_back(place_(entry) + ": " + described(entry));
    return list;
  }

  void add_alert() {
    if (profile_.complete) return;
    const auto ended = [](const Share& share) { return !share.complete; };
    const auto first = std::ranges::find_if(profile_.shares, ended);
    const auto others = std::ranges::count_if(profile_.shares, ended) - 1;
    std::string victim = first == profile_.shares.end() ? "the run" : label_of(*first);
    if (others > 0) victim += " and " + counted(others, "other");
    document_.emplace_back(Alert{"INCOMPLETE: a signal ended " + victim + ". The counts stop there."});
  }

  void add_times() {
    document_.emplace_back(heading_of_times(profile_));
    add(ranked_table({name_column("kernel"), path_column("at"), {"reps"}, {"seconds"}, {"time"}},
                     profile_.kernels, 0, &KernelCounts::native_nanoseconds, [&](const KernelCounts& kernel) {
                       return Row{kernel.name, place_(kernel), grouped(kernel.reps),
                                  three_digits(ratio(kernel.native_nanoseconds, giga)),
                                  rounded_percent(kernel.native_nanoseconds, profile_.native_nanoseconds)};
                     }));
  }

  void add_totals() {
    const Counts& totals = profile_.totals;
    std::string title = "Totals";
    if (profile_.rank) title += " of rank " + std::to_string(*profile_.rank);
    if (!profile_.shares.empty()) title += " of " + counted(profile_.shares.size(), "merged file");
    Table table{{{"operations"}, {"flops"}, {"bytes loaded"}, {"bytes stored"}, {"flops/byte"}},
                {{grouped(totals.operations()), grouped(totals.flops), grouped(totals.bytes_loaded),
                  grouped(totals.bytes_stored), grouped(totals.flops, totals.bytes_accessed())}}};
    if (totals.barriers != 0) {
      table.columns.push_back({"barriers"});
      table.rows.front().push_back(grouped(totals.barriers));
    }
    add_section(title, std::move(table));
    add(operation_mix("operation", totals.ops, 1));
    if (!profile_.shares.empty()) add(spread_of_totals(profile_));
    if (!place_.folder().empty()) document_.emplace_back(Paragraph{"Paths are below " + place_.folder()});
  }

  void add_kernel_overview() {
    if (profile_.kernels.size() < 2) return;
    Table table{{name_column("kernel"), {"reps"}, {"flops"}, {"bytes loaded"}, {"bytes stored"}}};
    if (profile_.has_memory()) table.columns.push_back({"bytes touched"});
    for (const KernelCounts& kernel : profile_.kernels) {
      const Count reps = divisor_of(kernel);
      Row& row = table.rows.emplace_back(Row{name_with_badges(kernel), grouped(kernel.reps),
                                             grouped(kernel.flops, reps), grouped(kernel.bytes_loaded, reps),
                                             grouped(kernel.bytes_stored, reps)});
      if (profile_.has_memory()) row.push_back(grouped(kernel.by_rep.touched, reps));
    }
    add_section("Kernels, per rep", std::move(table));
  }

  void add_kernel(const KernelCounts& kernel) {
    add_section("Kernel " + kernel.name + (kernel.file.empty() ? "" : " at " + place_(kernel)) +
                    (kernel.reps == 0 ? ", with no rep to divide by" : ", per rep") +
                    Badges::of(kernel).text(),
                kernel_figures(kernel));
    if (options_.beside_kernel)
      std::ranges::move(options_.beside_kernel(kernel), std::back_inserter(document_));
    add(kernel_sizes(kernel));
    if (profile_.has_memory()) add(kernel_footprints(kernel));
    add(kernel_traffic(kernel));
    add(operation_mix("operation", kernel.ops, divisor_of(kernel)));
    if (profile_.has_memory()) add_footprint_rankings(kernel);
    add_threads(kernel);
    if (!profile_.shares.empty()) {
      document_.emplace_back(Paragraph{"All reps together:"});
      add(spread_of_kernel(profile_, kernel.name));
    }
    add(List{"Notes:", kernel.notes});
    add(places("Modelled, in all reps together:", kernel.modelled));
    add(places("Reached, but missing from these counts:", kernel.uncounted));
  }

  static Table kernel_figures(const KernelCounts& kernel) {
    Table table{{{"reps"}}, {{grouped(kernel.reps)}}};
    const auto add_figure = [&](const char* title, Count total, WideCount divisor) {
      table.columns.push_back({title});
      table.rows.front().push_back(grouped(total, divisor));
    };
    const Count reps = divisor_of(kernel);
    add_figure("launches", kernel.launches, reps);
    add_figure("iterations", kernel.iterations, reps);
    add_figure("flops", kernel.flops, reps);
    add_figure("bytes loaded", kernel.bytes_loaded, reps);
    add_figure("bytes stored", kernel.bytes_stored, reps);
    add_figure("flops/byte", kernel.flops, kernel.bytes_accessed());
    if (kernel.barriers != 0) add_figure("barriers", kernel.barriers, reps);
    return table;
  }

  /// Has no rows if all reps are alike.
  static Table kernel_sizes(const KernelCounts& kernel) {
    Table table{{{"reps of one size"}, {"iterations"}, {"flops"}, {"bytes loaded"}, {"bytes stored"}}};
    if (kernel.sizes.size() < 2) return table;
    Count smaller = kernel.reps;
    for (const RepSize& size : kernel.sizes) {
      table.rows.push_back({grouped(size.reps), grouped(size.iterations), grouped(size.flops),
                            grouped(size.bytes_loaded), grouped(size.bytes_stored)});
      smaller -= std::min(smaller, size.reps);
    }
    if (smaller != 0) table.rows.push_back({grouped(smaller), "smaller", "", "", ""});
    return table;
  }

  static Table kernel_traffic(const KernelCounts& kernel) {
    Table table{{name_column("simulated traffic"), {"bytes"}, {"flops/byte"}}};
    for (const Traffic& level : kernel.traffic)
      table.rows.push_back({"into L" + std::to_string(level.level), grouped(level.bytes),
                            grouped(kernel.flops, WideCount{level.bytes} * divisor_of(kernel))});
    return table;
  }

  static Table kernel_footprints(const KernelCounts& kernel) {
    const FootprintColumns footprint(kernel);
    Table table{footprint.after({name_column("footprint in bytes")})};
    table.columns.push_back({"flops/byte"});
    const bool has_lines = kernel.by_rep.cache_lines != 0;
    if (has_lines) table.columns.insert(table.columns.end(), {{"in whole cache lines"}, {"flops/byte"}});
    const auto add_row = [&](const char* label, const Footprint& bytes) {
      Row& row = table.rows.emplace_back(footprint.cells({label}, bytes));
      row.push_back(grouped(kernel.flops, bytes.moved()));
      const WideCount whole_lines = WideCount{bytes.cache_lines} * cache_line_bytes;
      if (has_lines)
        row.insert(row.end(), {grouped(whole_lines, divisor_of(kernel)),
                               grouped(kernel.flops, std::max(whole_lines, bytes.moved()))});
    };
    add_row("by launch", kernel.by_launch);
    add_row("by rep", kernel.by_rep);
    return table;
  }

  void add_footprint_rankings(const KernelCounts& kernel) {
    const FootprintColumns footprint(kernel);
    const auto touched = [](const auto& entry) { return entry.by_rep.touched; };
    add(ranking(footprint.after({name_column("array"), name_column("kind"), path_column("from")}),
                kernel.arrays, touched, [&](const ArrayFootprint& array) {
                  return footprint.cells(
                      {array.name.empty() ? "(unnamed)" : array.name, std::string(spelling(array.kind)),
                       array.file.empty() ? "" : place_(array)},
                      array.by_rep);
                }));
    add(ranking(footprint.after({path_column("footprint by line")}), kernel.lines, touched,
                [&](const LineFootprint& line) { return footprint.cells({place_(line)}, line.by_rep); }));
  }

  void add_threads(const KernelCounts& kernel) {
    if (kernel.threads.size() < 2) return;
    const Count reps = divisor_of(kernel);
    Table table = ranking(
        {name_column("thread"), {"flops"}, {"of flops"}, {"bytes loaded"}, {"bytes stored"}, {"of bytes"}},
        kernel.threads, [](const ThreadWork& work) { return std::pair(work.flops, work.bytes_accessed()); },
        [&](const ThreadWork& work) {
          return Row{
              std::to_string(work.thread),       grouped(work.flops, reps),
              percent(work.flops, kernel.flops), grouped(work.bytes_loaded, reps),
              grouped(work.bytes_stored, reps),  percent(work.bytes_accessed(), kernel.bytes_accessed())};
        });
    const bool hides_idlest = table.rows_left_out != 0;
    add(std::move(table));
    if (hides_idlest) {
      document_.emplace_back(Paragraph{"All reps together:"});
      add(spread_over_threads(kernel));
    }
  }

  void add_functions() {
    add_section(
        "Hottest functions, by their own " + std::string(name_of(options_.rank_by)),
        ranking(
            {name_column("function"), path_column("at"), {"calls"}, {"operations"}, {"flops"}, {"bytes"}},
            profile_.functions,
            [&](const FunctionCounts& function) {
              return measure(options_.rank_by, function, function.calls);
            },
            [&](const FunctionCounts& function) {
              return Row{function.name + badges_.of_function(function).text(),
                         place_(function),
                         grouped(function.calls),
                         grouped(function.operations()),
                         grouped(function.flops),
                         grouped(function.bytes_accessed())};
            }));
  }

  void add_lines() {
    struct FileLine {
      const FileCounts* file;
      const LineCounts* counts;
    };
    const auto weight_of = [&](const FileLine& line) {
      const LineCounts& counts = *line.counts;
      return measure(options_.rank_by, counts, counts.hits) +
             (options_.rank_by == Measure::Bytes ? counts.accessor_bytes : 0);
    };
    std::vector<FileLine> lines;
    bool has_accessors = false;
    for (const FileCounts& file : profile_.files) {
      for (const LineCounts& line : file.lines) {
        if (weight_of({&file, &line}) != 0) lines.push_back({&file, &line});
        has_accessors |= line.accessor_bytes != 0;
      }
    }
    std::vector<Column> columns = {path_column("line"), {"hits"},         {"operations"},
                                   {"flops"},           {"bytes loaded"}, {"bytes stored"}};
    if (has_accessors) columns.push_back({"in accessors"});
    add_section("Hottest lines, by " + std::string(name_of(options_.rank_by)),
                ranking(std::move(columns), lines, weight_of, [&](const FileLine& line) {
                  const LineCounts& counts = *line.counts;
                  const Place place{line.file->path, counts.line};
                  Row row = {place_(place) + badges_.of_line(place).text(),
                             grouped(counts.hits),
                             grouped(counts.operations()),
                             grouped(counts.flops),
                             grouped(counts.bytes_loaded),
                             grouped(counts.bytes_stored)};
                  if (has_accessors) row.push_back(grouped(counts.accessor_bytes));
                  return row;
                }));
  }

  void add_allocations() {
    const Allocations& allocations = profile_.allocations;
    if (!profile_.has_memory() || allocations.count == 0) return;
    document_.emplace_back(Heading{"Allocations: " + counted(allocations.bytes, "byte") + " in " +
                                   counted(allocations.count, "block")});
    add(ranking(
        {path_column("requested at"), {"blocks"}, {"bytes"}}, allocations.places,
        [](const AllocationPlace& place) { return place.bytes; },
        [&](const AllocationPlace& place) {
          return Row{place_(place), grouped(place.count), grouped(place.bytes)};
        }));
  }

  void add_advice() {
    const std::vector<Finding> findings = findings_of(profile_, options_.all_advice);
    const std::size_t shown = options_.top == 0 ? findings.size() : std::min(options_.top, findings.size());
    List list;
    for (const Finding& finding : std::span(findings).first(shown))
      list.items.push_back(place_(*finding.saving) + ": " + finding.text());
    add_section("Advice, the largest gain first", std::move(list));
    if (shown < findings.size())
      document_.emplace_back(Paragraph{"and " + grouped(findings.size() - shown) + " more"});
  }

  const Profile& profile_;
  const ReportOptions& options_;
  const ShortPaths place_;
  const SourceBadges badges_;
  Document document_;
};

}  // namespace

Document compose_report(const Profile& profile, const ReportOptions& options) {
  return Composer(profile, options).compose();
}

}  // namespace opcount
