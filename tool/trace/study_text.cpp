// A study for a terminal.
#include <algorithm>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "render/numbers.h"
#include "render/text.h"
#include "trace/study.h"

namespace opcount::trace {
namespace {

using namespace document;
constexpr auto name_column = Column::Kind::Name;

std::string percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? "" : llvm::formatv("{0:F2}%", 100.0 * part / whole).str();
}

std::string level_name(std::size_t level) { return "L" + std::to_string(level + 1); }

class KernelReport {
 public:
  KernelReport(const Study& study, const KernelFindings& kernel, std::size_t top, Document& out)
      : archive_(study.archive), levels_(study.pool.levels), kernel_(kernel), top_(top), out_(out) {}

  void compose() {
    const Sums& sums = kernel_.sums;
    out_.emplace_back(Table{{{"reps"},
                             {"launches"},
                             {"iterations"},
                             {"loads"},
                             {"stores"},
                             {"atomics"},
                             {"bytes loaded"},
                             {"bytes stored"}},
                            {{grouped(sums.reps), grouped(sums.launches), grouped(sums.iterations),
                              grouped(sums.loads), grouped(sums.stores), grouped(sums.atomics),
                              grouped(sums.bytes_loaded), grouped(sums.bytes_stored)}}});
    if (!kernel_.candidates.empty()) candidates();
    if (kernel_.tiler && kernel_.tiler->survey.reordered != 0) tiling();
    if (kernel_.caches) caches(*kernel_.caches);
    if (kernel_.reuse) reuse(*kernel_.reuse);
    if (kernel_.warps) warps(*kernel_.warps);
  }

 private:
  void add_miss_columns(Table& table) const {
    for (std::size_t level = 0; level < levels_.size(); ++level)
      table.columns.push_back({level_name(level) + " misses"});
  }

  void add_cut(Table table) {
    if (table.rows.empty()) return;
    if (top_ != 0 && table.rows.size() > top_) {
      table.rows_left_out = table.rows.size() - top_;
      table.rows.resize(top_);
    }
    out_.emplace_back(std::move(table));
  }

  /// The largest weight first, and otherwise in the order given.
  void add_ranking(Table table, const std::multimap<std::uint64_t, Row, std::greater<>>& rows) {
    for (const auto& [weight, row] : rows) table.rows.push_back(row);
    add_cut(std::move(table));
  }

  void candidates() {
    Table table{{{"tile", name_column}}};
    add_miss_columns(table);
    table.columns.push_back({"", name_column});
    for (const Candidate& candidate : kernel_.candidates) {
      Row& row = table.rows.emplace_back(Row{to_text(candidate.tile)});
      for (const LevelCounts& level : candidate.counts) row.push_back(grouped(level.misses));
      row.emplace_back(candidate.breaks_dependence ? "breaks a dependence" : "");
    }
    add_cut(std::move(table));
    if (const auto broken = std::ranges::count(kernel_.candidates, true, &Candidate::breaks_dependence))
      out_.emplace_back(Paragraph{grouped(broken) + " of these tiles break a dependence, and rank last."});
  }

  std::string described(const Event& access, std::uint32_t iteration) const {
    const Definition& site = archive_.sites[access.what];
    return llvm::formatv("the {0} {1} ({2}) in iteration {3}", name_of_access(access.kind), site.name,
                         short_place(site), iteration);
  }

  void tiling() {
    const Tiler::Trial& trial = kernel_.tiler->trials.front();
    const std::string order = "Replayed with the loops " + llvm::join(kernel_.tiler->survey.names, ", ") +
                              (trial.tile.empty() ? " in that order" : " in tiles of " + to_text(trial.tile));
    out_.emplace_back(
        Paragraph{order + (trial.breach ? "." : ". That breaks no dependence seen in the trace.")});
    if (!trial.breach) return;
    const Breach& breach = *trial.breach;
    out_.emplace_back(Alert{"That breaks a dependence: " + described(breach.later, breach.later_iteration) +
                            " would come before " + described(breach.earlier, breach.earlier_iteration) +
                            ". Both reach the same bytes of " + archive_.arrays[breach.later.array].name +
                            "."});
  }

  void caches(const Caches& caches) {
    Table levels{
        {{"cache", name_column}, {"size"}, {"ways"}, {"line"}, {"accesses"}, {"misses"}, {"miss ratio"}}};
    if (kernel_.caches_as_written) levels.columns.push_back({"misses as written"});
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      const auto [accesses, misses] = caches.counts[level];
      const Geometry& cache = levels_[level];
      levels.rows.push_back({level_name(level), size_as_text(cache.size), grouped(cache.ways),
                             grouped(cache.line), grouped(accesses), grouped(misses),
                             percent(misses, accesses)});
      if (kernel_.caches_as_written)
        levels.rows.back().push_back(grouped(kernel_.caches_as_written->counts[level].misses));
    }
    out_.emplace_back(std::move(levels));

    std::multimap<std::uint64_t, Row, std::greater<>> rows;
    const auto add_row = [&](Row row, std::span<const std::uint64_t> counts) {
      for (const std::uint64_t count : counts) row.push_back(grouped(count));
      if (!counts.empty()) rows.emplace(counts[1], std::move(row));
    };
    const auto add_table = [&](Table table) {
      table.columns.push_back({"accesses"});
      add_miss_columns(table);
      add_ranking(std::move(table), std::exchange(rows, {}));
    };
    for (const auto& [line, counts] : misses_by_line(archive_, caches))
      add_row({short_place(line.first, line.second)}, counts);
    add_table({{{"line", name_column}}});
    for (unsigned index = 0; index < archive_.arrays.size(); ++index) {
      const ArrayInfo& array = archive_.arrays[index];
      add_row({array.name, short_place(array.file, array.line)}, caches.of_array(index));
    }
    add_table({{{"array", name_column}, {"from", name_column}}});
  }

  void reuse(const Reuse& reuse) {
    constexpr std::uint64_t longest_bar = 30;
    if (reuse.accesses == 0) return;
    const auto bar = [&](std::uint64_t count) {
      return std::string(llvm::divideCeil(count * longest_bar, reuse.accesses), '#');
    };
    Table table{{{"reuse distance", name_column},
                 {"accesses"},
                 {"", name_column},
                 {"cache size"},
                 {"misses"},
                 {"miss ratio"}}};
    for (const auto [lines, reuses, misses] : reuse.curve()) {
      if (reuses == 0) continue;
      table.rows.push_back(
          {lines <= 2 ? grouped(lines / 2) : grouped(lines / 2) + " to " + grouped(lines - 1),
           grouped(reuses), bar(reuses), size_as_text(lines * reuse.line_bytes), grouped(misses),
           percent(misses, reuse.accesses)});
    }
    table.rows.push_back({"first touch", grouped(reuse.first_touches), bar(reuse.first_touches), "", "", ""});
    out_.emplace_back(std::move(table));
    out_.emplace_back(Paragraph{"Distances are in lines of " + grouped(reuse.line_bytes) +
                                " bytes. Misses are those of a fully associative cache."});
  }

  void warps(const Warps& warps) {
    const Requests total = warps.total();
    Table table{{{"warps of " + grouped(warps.grouping.warp), name_column},
                 {"line", name_column},
                 {"requests"},
                 {"sectors"},
                 {"per request"},
                 {"efficiency"}}};
    if (total.shared_requests != 0)
      table.columns.insert(table.columns.end(), {{"shared"}, {"bank conflicts"}});
    const auto row_of = [&](std::string name, std::string place, const Requests& counts) {
      Row row = {std::move(name),
                 std::move(place),
                 grouped(counts.requests),
                 grouped(counts.sectors),
                 grouped(counts.sectors, counts.requests),
                 percent(counts.bytes, counts.sectors * sector_bytes),
                 grouped(counts.shared_requests),
                 grouped(counts.bank_conflicts)};
      row.resize(table.columns.size());
      return row;
    };
    std::multimap<std::uint64_t, Row, std::greater<>> rows;
    table.rows.push_back(row_of("all", "", total));
    for (const auto& [index, counts] : warps.by_site) {
      const Definition& site = archive_.sites[index];
      rows.emplace(
          counts.sectors + counts.bank_conflicts,
          row_of(name_of_access(Event::Kind(site.detail)) + (" " + site.name), short_place(site), counts));
    }
    add_ranking(std::move(table), rows);
    out_.emplace_back(Table{
        {{"blocks"},
         {"bytes per block"},
         {"chiplets"},
         {"bytes needed"},
         {"fetched by chiplets"},
         {"by more than one"}},
        {{grouped(warps.blocks), grouped(warps.block_bytes, warps.blocks), grouped(warps.grouping.chiplets),
          grouped(warps.launch_bytes), grouped(warps.chiplet_bytes), grouped(warps.multi_chiplet_bytes)}}});
    if (warps.private_accesses != 0)
      out_.emplace_back(
          Paragraph{grouped(warps.private_accesses) + " accesses to a thread's own stack make no request."});
  }

  const Archive& archive_;
  const std::vector<Geometry>& levels_;
  const KernelFindings& kernel_;
  const std::size_t top_;
  Document& out_;
};

}  // namespace

void write_text(const Study& study, std::size_t top, std::ostream& out) {
  Document report;
  for (const auto& [index, kernel] : study.kernels) {
    const Definition& definition = study.archive.kernels[index];
    report.emplace_back(Heading{"Kernel " + definition.name + " (" + short_place(definition) + ")"});
    KernelReport(study, kernel, top, report).compose();
  }
  opcount::write_text(report, out);
}

}  // namespace opcount::trace
