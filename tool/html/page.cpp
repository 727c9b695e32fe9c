#include "html/page.h"

#include "html/assets.h"
#include "html/charts.h"
#include "html/icicle.h"
#include "html/kernel_details.h"
#include "html/kernel_table.h"
#include "html/lists.h"
#include "html/roofline.h"
#include "html/source_view.h"
#include "llvm/ADT/StringExtras.h"
#include "profile/fields.h"
#include "render/numbers.h"

namespace opcount {
namespace {

std::string alert(const std::string& text) { return element("p", html_text(text), {{"class", "alert"}}); }

std::string explained(const char* text, const std::string& html) {
  return html.empty() ? "" : note(text) + html;
}

std::string tiles_of(const Profile& profile) {
  const Counts& totals = profile.totals;
  std::string html;
  const auto add = [&](const char* name, const std::string& text) {
    html += element("div", element("dt", name) + element("dd", html_text(text)));
  };
  if (const auto nanoseconds = static_cast<double>(profile.native_nanoseconds); nanoseconds != 0) {
    add("native time", as_duration(nanoseconds / giga));
    add("in kernels", as_percent(static_cast<double>(profile.native_kernel_nanoseconds) / nanoseconds));
  }
  if (profile.level != Profile::Level::Time) {
    add("operations", grouped(totals.operations()));
    add("flops", grouped(totals.flops));
    WideCount modelled = 0;
    for (const Modelled& calls : profile.modelled) modelled += calls.flops;
    if (!profile.modelled.empty()) add("of which modelled", grouped(modelled));
    add("bytes loaded", grouped(totals.bytes_loaded));
    add("bytes stored", grouped(totals.bytes_stored));
    if (totals.barriers != 0) add("barriers", grouped(totals.barriers));
    add("uncounted places", grouped(profile.uncounted.size()));
  }
  return element("dl", html, {{"class", "totals"}});
}

std::string summary_of(const Profile& profile, const ShortPaths& short_path) {
  std::string about = "Counted at level " + std::string(spelling(profile.level));
  if (profile.rank) about += ", on rank " + std::to_string(*profile.rank);
  if (!profile.shares.empty()) {
    about += ", and summed over " + counted(profile.shares.size(), "file");
    if (profile.native_nanoseconds != 0) about += ". Times are summed too, so a speed is that of one process";
  }
  if (!short_path.folder().empty()) about += ". Paths are below " + short_path.folder();
  return element("noscript", alert("The charts and the source view need JavaScript.")) +
         (profile.complete ? "" : alert("INCOMPLETE: a signal ended a run. Its counts stop there.")) +
         tiles_of(profile) + note(html_text(about));
}

std::string overview_of(const Profile& profile, const std::vector<ListedKernel>& kernels) {
  if (kernels.empty())
    return note(
        "No kernel ran. <code>profile</code> finds them; or mark one with "
        "<code>// opcount: kernel NAME</code>, or name it with <code>--kernel</code>.");
  const bool lacks_gpu_roofs = llvm::any_of(kernels, [](const ListedKernel& kernel) {
    return !kernel.counts->gpu_launches.empty() && !kernel.speed.roofs;
  });
  return element("div", kernel_table(profile, kernels) + roofline(kernels), {{"class", "beside"}}) +
         (lacks_gpu_roofs ? note("A roofline of GPU kernels needs the GPU's roofs. Name it with "
                                 "<code>profile --gpu</code>, or give <code>html</code> both "
                                 "<code>--peak-gflops</code> and <code>--peak-bandwidth</code>.")
                          : "");
}

std::string document_of(const std::string& title, const std::string& summary,
                        const std::vector<PageSection>& sections) {
  std::string links, body = summary;
  for (const PageSection& section : sections) {
    if (section.html.empty()) continue;
    const std::string id = llvm::StringRef(section.title).lower(), heading = html_text(section.title);
    links += element("a", heading, {{"href", "#" + id}});
    body += element("details", element("summary", element("h2", heading)) + section.html,
                    {{"id", id}, {"open", ""}}) +
            "\n";
  }
  const std::string bar =
      element("nav", links + element("button", "Theme", {{"id", "theme"}}), {{"aria-label", "Sections"}});
  const std::string style = llvm::join_items("", page_css, tables_css, charts_css, source_css);
  const std::string script = llvm::join_items("", "'use strict';\n", dom_js, tables_js, kernels_js, labels_js,
                                              roofline_js, icicle_js, source_js, find_js);
  return "<!DOCTYPE html>\n<html lang=\"en\">" +
         element("head", head_html + element("title", html_text(title)) + element("style", style) +
                             element("script", theme_js)) +
         element("body", element("header", element("h1", html_text(title)) + bar) + element("main", body) +
                             element("script", script)) +
         "</html>\n";
}

}  // namespace

Page compose_page(Profile profile, const PageOptions& options) {
  profile.roofs = roofs_for_page(profile, options.peak_gflops, options.peak_gigabytes);
  const std::vector<ListedKernel> kernels = list_kernels(profile);
  const std::vector<Finding> findings = findings_of(profile);
  const SourceLinks link(profile);

  Page page;
  const Lister lister(profile, options.moved);
  std::vector<Listing> listings;
  for (const FileCounts& file : profile.files)
    if (const Listing& listing = listings.emplace_back(lister(file)); !listing.notice.empty())
      page.notices.push_back(listing.notice);
  std::vector<std::string> warnings = profile.warnings;
  llvm::append_range(warnings, page.notices);

  std::vector<PageSection> sections = {
      {"Kernels", overview_of(profile, kernels)},
      {"Tree", icicle(profile, kernels, link)},
      {"Details", kernel_details(profile, kernels, findings, link)},
      {"Warnings", html_list(warnings)},
      {"Source", source_view(profile, listings, link.short_path)},
      {"Advice", advice_table(findings, kernels, link)},
      {"Modelled", explained("Formulas gave this work. It is a part of the counts.",
                             modelled_table(profile.modelled, link))},
      {"Uncounted",
       explained("This ran, but is missing from the counts.", uncounted_table(profile.uncounted, link))},
  };
  llvm::append_range(sections, options.sections);
  sections.insert(
      sections.end(),
      {{"Functions", function_ranking(profile, link)},
       {"Lines", line_ranking(profile, listings, link)},
       {"Allocations", allocation_ranking(profile, link)},
       {"Totals", cards(operation_chart(profile.totals.ops, 1) + share_chart(profile, nullptr))}});
  page.html = document_of(options.title, summary_of(profile, link.short_path), sections);
  return page;
}

}  // namespace opcount
