#include "html/markup.h"

#include <algorithm>
#include <cmath>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/NativeFormatting.h"
#include "llvm/Support/raw_ostream.h"
#include "render/numbers.h"
#include "support/printable.h"

namespace opcount {

std::string html_text(std::string_view text) {
  std::string html;
  llvm::raw_string_ostream out(html);
  llvm::printHTMLEscaped(printable(text), out);
  return html;
}

std::string element(std::string_view tag, std::string_view html, const Attributes& attributes) {
  std::string text = "<" + std::string(tag);
  for (const auto& [name, value] : attributes)
    text += " " + std::string(name) + "=\"" + html_text(value) + '"';
  return text.append(">").append(html).append("</").append(tag).append(">");
}

std::string html_table(std::string_view caption, const document::Table& table) {
  if (table.rows.empty()) return "";
  const auto class_of = [&](std::size_t column) {
    return table.columns[column].kind == document::Column::Kind::Number ? Attributes{}
                                                                        : Attributes{{"class", "text"}};
  };
  std::string head, body;
  for (std::size_t i = 0; i < table.columns.size(); ++i)
    head += element("th", html_text(table.columns[i].title), class_of(i));
  for (const document::Row& row : table.rows) {
    std::string cells;
    for (std::size_t i = 0; i < row.size(); ++i) cells += element("td", row[i], class_of(i));
    body += element("tr", cells) + "\n";
  }
  const std::string whole = element("table", element("thead", element("tr", head)) + element("tbody", body),
                                    {{"class", "sortable"}, {"aria-label", std::string(caption)}});
  return element("div", whole, {{"class", "scroll"}}) +
         (table.rows_left_out == 0
              ? ""
              : element("p", "and " + grouped(table.rows_left_out) + " more", {{"class", "note"}}));
}

std::string html_list(const std::vector<std::string>& items) {
  std::string html;
  for (const std::string& item : items) html += element("li", html_text(item));
  return html.empty() ? "" : element("ul", html);
}

std::string rounded(double value) {
  if (value >= 100 || value <= 0) return grouped(static_cast<WideCount>(std::max(std::round(value), 0.0)));
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::write_double(out, value, llvm::FloatStyle::Fixed,
                     2 - static_cast<int>(std::floor(std::log10(value))));
  return llvm::StringRef(text).rtrim('0').rtrim('.').str();
}

SourceLinks::SourceLinks(const Profile& profile) : short_path(profile) {
  for (std::size_t i = 0; i < profile.files.size(); ++i) files_[profile.files[i].path] = i;
}

std::string SourceLinks::operator()(const Place& place) const {
  std::string label = html_text(short_path(place));
  const auto file = files_.find(place.file);
  if (file == files_.end()) return label;
  return element("a", label,
                 {{"href", "#source-" + std::to_string(file->second) + "-" + std::to_string(place.line)}});
}

}  // namespace opcount
