#include "html/source_view.h"

#include "html/assets.h"
#include "html/markup.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "render/numbers.h"
#include "render/op_table.h"
#include "support/printable.h"

namespace opcount {
namespace {

void write_row(llvm::json::OStream& out, const Listing::Row& row) {
  out.value(static_cast<int>(row.kind));
  out.value(row.line);
  out.value(llvm::StringRef(row.text));
  if (!row.counts) return;
  const Counts& counts = *row.counts;
  out.array([&] {
    for (const WideCount count : std::initializer_list<WideCount>{row.hits, counts.operations(), counts.flops,
                                                                  counts.bytes_loaded, counts.bytes_stored})
      out.value(quotient(count, 1, 0));
  });
  out.value(printable(spelt_out(counts.ops)));
}

std::string data_of(const Listing& listing) {
  std::string json;
  llvm::raw_string_ostream stream(json);
  llvm::json::OStream out(stream);
  out.object([&] {
    out.attribute("notice", printable(listing.notice));
    out.attributeArray("rows", [&] {
      for (const Listing::Row& row : listing.rows) out.array([&] { write_row(out, row); });
    });
  });
  // Without a "<", nothing can end the script or open a comment in it.
  return llvm::join(llvm::split(json, '<'), "\\u003c");
}

}  // namespace

std::string source_view(const Profile& profile, const PathMap& moved, const ShortPaths& short_path,
                        std::vector<std::string>& notices) {
  if (profile.files.empty()) return "";
  const Lister lister(profile, moved);
  std::string choices, data;
  for (const FileCounts& file : profile.files) {
    const Listing listing = lister(file);
    if (!listing.notice.empty()) notices.push_back(listing.notice);
    choices += element("option", html_text(short_path({file.path, 0})));
    data += element("script", data_of(listing), {{"type", "application/json"}, {"class", "listing"}}) + "\n";
  }
  const std::string chooser = element("label", "File " + element("select", choices, {{"id", "file"}}));
  return element("div", chooser + source_controls_html, {{"class", "controls"}}) + source_frame_html + data;
}

}  // namespace opcount
