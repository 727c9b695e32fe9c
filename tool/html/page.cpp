#include "html/page.h"

#include <algorithm>

#include "html/assets.h"
#include "html/charts.h"
#include "html/roofline.h"
#include "html/source_view.h"
#include "llvm/ADT/StringExtras.h"
#include "profile/fields.h"
#include "render/numbers.h"
#include "render/ranking.h"

namespace opcount {
namespace {

using document::Column;
using document::Row;
using document::Table;

constexpr std::size_t most_rows = 100;

Column text_column(std::string title) { return {std::move(title), Column::Kind::Name}; }
std::string note(const std::string& html) { return element("p", html, {{"class", "note"}}); }
std::string alert(const std::string& text) { return element("p", html_text(text), {{"class", "alert"}}); }
std::string cards(const std::string& html) {
  return html.empty() ? "" : element("div", html, {{"class", "cards"}});
}

/// Sets what advice quotes in backquotes as code.
std::string with_code(llvm::StringRef text) {
  std::string html;
  bool is_code = false;
  for (const llvm::StringRef piece : llvm::split(text, '`'))
    html += std::exchange(is_code, !is_code) ? element("code", html_text(piece)) : html_text(piece);
  return html;
}

class Composer {
 public:
  Composer(const Profile& profile, const PageOptions& options)
      : profile_(profile), options_(options), link_(profile) {}

  Page compose() && {
    Page page;
    const std::string source = source_view(profile_, options_.moved, link_.short_path, page.notices);
    std::vector<std::string> warnings = profile_.warnings;
    llvm::append_range(warnings, page.notices);
    add("Kernels", kernel_table());
    add("Roofline", roofline_figure());
    add("Advice", advice());
    add("Uncounted", profile_.uncounted.empty()
                         ? ""
                         : note("This ran, but is missing from the counts.") + uncounted(profile_.uncounted));
    add("Warnings", html_list(warnings));
    add("Source", source);
    add("Work", work());
    for (const PageSection& section : options_.sections) add(section.title, section.html);
    add("Functions", functions());
    add("Lines", lines());
    add("Allocations", allocations());

    const std::string title = html_text(options_.title);
    const std::string bar = element("nav", navigation_ + element("button", "Theme", {{"id", "theme"}}),
                                    {{"aria-label", "Sections"}});
    page.html = std::string("<!DOCTYPE html>\n<html lang=\"en\">") +
                element("head", head_html + element("title", title) + element("style", page_css)) +
                element("body", element("header", element("h1", title) + bar) +
                                    element("main", summary() + sections_) +
                                    element("script", std::string(page_js) + source_js)) +
                "</html>\n";
    return page;
  }

 private:
  void add(const std::string& title, const std::string& html) {
    if (html.empty()) return;
    const std::string id = llvm::StringRef(title).lower();
    navigation_ += element("a", html_text(title), {{"href", "#" + id}});
    sections_ += element("section", element("h2", html_text(title)) + html, {{"id", id}}) + "\n";
  }

  std::string summary() const {
    const Counts& totals = profile_.totals;
    std::string tiles;
    for (const auto& [name, count] : std::initializer_list<std::pair<const char*, WideCount>>{
             {"operations", totals.operations()},
             {"flops", totals.flops},
             {"bytes loaded", totals.bytes_loaded},
             {"bytes stored", totals.bytes_stored},
             {"uncounted places", profile_.uncounted.size()}})
      tiles += element("div", element("dt", name) + element("dd", grouped(count)));
    std::string about = "Counted at level " + std::string(spelling(profile_.level));
    if (profile_.rank) about += ", on rank " + std::to_string(*profile_.rank);
    if (!profile_.shares.empty()) about += ", and summed over " + counted(profile_.shares.size(), "file");
    if (!link_.short_path.folder().empty()) about += ". Paths are below " + link_.short_path.folder();
    return (profile_.complete ? "" : alert("INCOMPLETE: a signal ended a run. Its counts stop there.")) +
           element("dl", tiles, {{"class", "totals"}}) + note(html_text(about));
  }

  std::string kernel_table() const {
    Table table{{text_column("kernel"),
                 text_column("at"),
                 {"reps"},
                 {"launches"},
                 {"iterations"},
                 {"flops"},
                 {"bytes accessed"}}};
    if (profile_.has_memory())
      table.columns.insert(table.columns.end(), {Column{"bytes by launch"}, Column{"bytes touched"}});
    table.columns.insert(table.columns.end(), {Column{"flops/byte"}, Column{"ms, instrumented"}});
    for (const auto& [index, kernel] : llvm::enumerate(profile_.kernels)) {
      const Count reps = divisor_of(kernel);
      const std::string name =
          element("a", html_text(kernel.name), {{"href", "#kernel-" + std::to_string(index)}});
      Row& row = table.rows.emplace_back(Row{
          name + (kernel.uncounted.empty() ? "" : " " + element("mark", "partly uncounted")), link_(kernel),
          grouped(kernel.reps), grouped(kernel.launches, reps), grouped(kernel.iterations, reps),
          grouped(kernel.flops, reps), grouped(kernel.bytes_accessed(), reps)});
      if (profile_.has_memory())
        row.insert(row.end(),
                   {grouped(kernel.by_launch.moved(), reps), grouped(kernel.by_rep.touched, reps)});
      row.push_back(grouped(kernel.flops, traffic_of(kernel)));
      row.push_back(kernel.nanoseconds == 0
                        ? ""
                        : rounded(static_cast<double>(kernel.nanoseconds) / 1e6 / static_cast<double>(reps)));
    }
    if (table.rows.empty())
      return note(
          "No kernel ran. Mark one with <code>// opcount: kernel NAME</code>, or name it with "
          "<code>--kernel</code>.");
    return html_table("Kernels", table) +
           note(std::string("Figures are per rep. Times are of the instrumented program, which is slower "
                            "than the original. Flops/byte is over the bytes ") +
                (profile_.has_memory() ? "by launch: read + written + 2 &times; atomic. A kernel with none "
                                         "takes its bytes by rep, or else those accessed."
                                       : "accessed, since level ops has no footprints."));
  }

  std::string roofline_figure() const {
    if (std::ranges::none_of(profile_.kernels, has_intensity)) return "";
    std::size_t threads = 1;
    for (const KernelCounts& kernel : profile_.kernels) threads = std::max(threads, kernel.threads.size());
    const Ceilings ceilings = complete_ceilings(options_.peak_gflops, options_.peak_gigabytes, threads);
    const std::size_t absent =
        profile_.kernels.size() - std::ranges::count_if(profile_.kernels, has_intensity);
    const std::string legend =
        note(
            "A ring is the most that the ceilings allow a kernel. A dot is its instrumented speed, which the "
            "original should exceed. Data that stays in a cache can lift a dot above its ring.") +
        note(ceilings.origin) +
        (absent == 0 ? ""
                     : note("Not shown, for want of flops or bytes: " + counted(absent, "kernel") + "."));
    return element("div", roofline(profile_, ceilings) + element("div", legend), {{"class", "beside"}});
  }

  std::string advice() const {
    Table table{{text_column("at"), text_column("finding"), text_column("gain")}};
    for (const Tip& tip : tips_of(profile_))
      table.rows.push_back({link_(*tip.saving), with_code(tip.saving->text), html_text(tip.gain)});
    return html_table("Advice", table);
  }

  std::string uncounted(const std::vector<Uncounted>& gaps) const {
    Table table{{text_column("at"), text_column("not counted"), {"times"}}};
    for (const Uncounted& gap : gaps)
      table.rows.push_back({link_(gap), html_text(gap.reason), grouped(gap.hits)});
    return html_table("Uncounted", table);
  }

  std::string work() const {
    constexpr std::size_t most_open = 4;
    std::string html;
    const auto add_part = [&](const std::string& id, const std::string& title, const std::string& content,
                              bool is_open) {
      Attributes attributes{{"id", id}};
      if (is_open) attributes.emplace_back("open", "");
      if (!content.empty())
        html += element("details", element("summary", html_text(title)) + content, attributes) + "\n";
    };
    for (const auto& [index, kernel] : llvm::enumerate(profile_.kernels)) {
      add_part("kernel-" + std::to_string(index), "Kernel " + kernel.name + ", per rep",
               cards(operation_chart(kernel.ops, divisor_of(kernel)) + array_chart(kernel, link_) +
                     thread_chart(kernel) + share_chart(profile_, &kernel)) +
                   html_list(kernel.notes) + uncounted(kernel.uncounted),
               profile_.kernels.size() <= most_open);
    }
    add_part("whole-run", "The whole run",
             cards(operation_chart(profile_.totals.ops, 1) + share_chart(profile_, nullptr)),
             profile_.kernels.empty());
    return html;
  }

  template <class Entry>
  static std::string ranking(const std::string& caption, Table table, const std::vector<Entry>& entries,
                             const auto& weight_of, const auto& row_of) {
    return html_table(caption, ranked_table(std::move(table.columns), entries, most_rows, weight_of, row_of));
  }

  static Row with_counts(Row row, Count hits, const Counts& counts) {
    row.insert(row.end(), {grouped(hits), grouped(counts.operations()), grouped(counts.flops),
                           grouped(counts.bytes_loaded), grouped(counts.bytes_stored)});
    return row;
  }

  static Table counts_table(std::vector<Column> columns) {
    for (const char* title : {"operations", "flops", "bytes loaded", "bytes stored"})
      columns.push_back({title});
    return {std::move(columns)};
  }

  std::string functions() const {
    return ranking("Hottest functions", counts_table({text_column("function"), text_column("at"), {"calls"}}),
                   profile_.functions, &Counts::operations, [&](const FunctionCounts& each) {
                     return with_counts({html_text(each.name), link_(each)}, each.calls, each);
                   });
  }

  std::string lines() const {
    using FileLine = std::pair<const FileCounts*, const LineCounts*>;
    std::vector<FileLine> all;
    for (const FileCounts& file : profile_.files)
      for (const LineCounts& line : file.lines)
        if (!line.ops.empty()) all.emplace_back(&file, &line);
    return ranking(
        "Hottest lines", counts_table({text_column("line"), {"hits"}}), all,
        [](const FileLine& each) { return each.second->operations(); },
        [&](const FileLine& each) {
          return with_counts({link_({each.first->path, each.second->line})}, each.second->hits, *each.second);
        });
  }

  std::string allocations() const {
    return ranking("Allocations", {{text_column("requested at"), {"blocks"}, {"bytes"}}},
                   profile_.allocations.places, &AllocationPlace::bytes, [&](const AllocationPlace& each) {
                     return Row{link_(each), grouped(each.count), grouped(each.bytes)};
                   });
  }

  const Profile& profile_;
  const PageOptions& options_;
  const SourceLinks link_;
  std::string navigation_, sections_;
};

}  // namespace

Page compose_page(const Profile& profile, const PageOptions& options) {
  return Composer(profile, options).compose();
}

}  // namespace opcount
