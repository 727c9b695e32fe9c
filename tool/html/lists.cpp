#include "html/lists.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "llvm/ADT/StringExtras.h"
#include "render/numbers.h"

namespace opcount {
namespace {

using document::Row;
using document::Table;
using Figures = llvm::SmallVector<WideCount, 5>;

/// Sets what advice quotes in backquotes as code.
std::string with_code(llvm::StringRef text) {
  std::string html;
  bool is_code = false;
  for (const llvm::StringRef piece : llvm::split(text, '`'))
    html += std::exchange(is_code, !is_code) ? element("code", html_text(piece)) : html_text(piece);
  return html;
}

/// A row is an entry's labels and then its figures, of which the second gives the first order.
std::string ranking(const std::string& caption, Table table, const std::vector<Figures>& entries,
                    llvm::function_ref<Row(std::size_t)> labels_of) {
  constexpr std::size_t most_rows = 100;  // As in tables.css.
  if (entries.empty()) return "";
  const auto larger_by = [&](std::size_t figure) {
    return [&entries, figure](std::size_t a, std::size_t b) {
      return std::tie(entries[b][figure], a) < std::tie(entries[a][figure], b);
    };
  };
  std::set<std::size_t, decltype(larger_by(1))> chosen(larger_by(1));
  std::vector<std::size_t> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  const auto last = order.begin() + std::min(most_rows, order.size());
  for (std::size_t figure = 0; figure < entries.front().size(); ++figure) {
    std::nth_element(order.begin(), last, order.end(), larger_by(figure));
    chosen.insert(order.begin(), last);
  }
  for (const std::size_t entry : chosen) {
    Row& row = table.rows.emplace_back(labels_of(entry));
    for (const WideCount figure : entries[entry]) row.push_back(figure == 0 ? "" : grouped(figure));
  }
  return element("div", html_table(caption, table), {{"class", "ranking"}}) +
         (entries.size() <= most_rows
              ? ""
              : note("The 100 largest of " + grouped(entries.size()) + ", by whichever column is sorted."));
}

Table counts_table(std::vector<document::Column> columns) {
  for (const char* title : {"operations", "flops", "bytes loaded", "bytes stored"})
    columns.push_back({title});
  return {std::move(columns)};
}

Figures figures_of(Count hits, const Counts& counts) {
  return {hits, counts.operations(), counts.flops, counts.bytes_loaded, counts.bytes_stored};
}

}  // namespace

std::string advice_list(const std::vector<Finding>& findings, const KernelCounts& kernel,
                        const SourceLinks& link) {
  constexpr std::size_t most_shown = 3;
  std::string html;
  std::size_t found = 0;
  for (const Finding& finding : findings)
    if (finding.kernel == &kernel && ++found <= most_shown)
      html += element("p", link(*finding.saving) + ": " + with_code(finding.saving->text) + ".");
  if (found > most_shown)
    html += note(element("a", "and " + grouped(found - most_shown) + " more", {{"href", "#advice"}}));
  return html;
}

std::string advice_table(const std::vector<Finding>& findings, const std::vector<ListedKernel>& kernels,
                         const SourceLinks& link) {
  std::map<std::string_view, std::string> numbers;
  for (const ListedKernel& kernel : kernels) {
    const std::string number = std::to_string(kernel.number);
    numbers[kernel.counts->name] =
        element("a", number, {{"href", "#kernel-" + number}, {"title", kernel.counts->name}});
  }
  Table table{{text_column("at"), text_column("finding"), text_column("gain"), {"kernel"}}};
  for (const Finding& finding : findings)
    table.rows.push_back({link(*finding.saving), with_code(finding.saving->text), html_text(finding.gain),
                          numbers[finding.saving->kernel]});
  return html_table("Advice", table);
}

std::string uncounted_table(const std::vector<Uncounted>& gaps, const SourceLinks& link) {
  Table table{{text_column("at"), text_column("not counted"), {"times"}}};
  for (const Uncounted& gap : gaps)
    table.rows.push_back({link(gap), html_text(gap.reason), grouped(gap.hits)});
  return html_table("Uncounted", table);
}

std::string modelled_table(const std::vector<Modelled>& calls, const SourceLinks& link) {
  Table table{{text_column("at"), text_column("routine"), {"calls"}, {"flops"}, {"bytes"}}};
  for (const Modelled& each : calls)
    table.rows.push_back({link(each), html_text(each.name), grouped(each.calls), grouped(each.flops),
                          grouped(each.bytes_accessed())});
  return html_table("Modelled", table);
}

std::string function_ranking(const Profile& profile, const SourceLinks& link) {
  std::vector<Figures> entries;
  entries.reserve(profile.functions.size());
  for (const FunctionCounts& function : profile.functions)
    entries.push_back(figures_of(function.calls, function));
  const SourceBadges badges(profile);
  return ranking("Hottest functions", counts_table({text_column("function"), text_column("at"), {"calls"}}),
                 entries, [&](std::size_t entry) {
                   const FunctionCounts& function = profile.functions[entry];
                   return Row{html_text(function.name) + html_badges(badges.of_function(function)),
                              link(function)};
                 });
}

std::string allocation_ranking(const Profile& profile, const SourceLinks& link) {
  const std::vector<AllocationPlace>& places = profile.allocations.places;
  std::vector<Figures> entries;
  entries.reserve(places.size());
  for (const AllocationPlace& place : places) entries.push_back({place.count, place.bytes});
  return ranking("Allocations", {{text_column("requested at"), {"blocks"}, {"bytes"}}}, entries,
                 [&](std::size_t entry) { return Row{link(places[entry])}; });
}

std::string line_ranking(const Profile& profile, const std::vector<Listing>& listings,
                         const SourceLinks& link) {
  std::vector<Figures> entries;
  std::vector<std::pair<const FileCounts*, const Listing::Row*>> lines;
  for (const auto& [file, listing] : llvm::zip_equal(profile.files, listings)) {
    for (const Listing::Row& row : listing.rows) {
      if (!row.is_source() || !row.counts || row.counts->ops.empty()) continue;
      entries.push_back(figures_of(row.hits, *row.counts));
      lines.emplace_back(&file, &row);
    }
  }
  const SourceBadges badges(profile);
  return ranking("Hottest lines", counts_table({text_column("line"), text_column("source"), {"hits"}}),
                 entries, [&](std::size_t entry) {
                   constexpr std::size_t longest = 200;
                   const auto [file, row] = lines[entry];
                   const Place place{file->path, row->line};
                   return Row{
                       link(place) + html_badges(badges.of_line(place)),
                       element("code", html_text(llvm::StringRef(row->text).ltrim().take_front(longest)))};
                 });
}

}  // namespace opcount
