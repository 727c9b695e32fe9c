#include "html/markup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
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

std::string note(std::string_view html) { return element("p", html, {{"class", "note"}}); }

std::string card(std::string_view title, std::string_view html) {
  return html.empty() ? "" : element("figure", element("figcaption", html_text(title)).append(html));
}

std::string cards(std::string_view html) {
  return html.empty() ? "" : element("div", html, {{"class", "cards"}});
}

std::string chip(std::string_view colour, std::string_view text) {
  return element("span", html_text(text), {{"class", "chip " + std::string(colour)}});
}

std::string html_badges(Badges badges) {
  return (badges.is_modelled ? " " + element("mark", "modelled", {{"class", "plain"}}) : "") +
         (badges.is_partly_uncounted ? " " + element("mark", "partly uncounted") : "");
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
         (table.rows_left_out == 0 ? "" : note("and " + grouped(table.rows_left_out) + " more"));
}

std::string sorted_as(double value, std::string_view html, Attributes attributes) {
  attributes.emplace_back("value", llvm::formatv("{0:f12}", value));
  return element("data", html, attributes);
}

std::string html_list(const std::vector<std::string>& items) {
  std::string html;
  for (const std::string& item : items) html += element("li", html_text(item));
  return html.empty() ? "" : element("ul", html);
}

std::string data_script(Attributes attributes, llvm::function_ref<void(llvm::json::OStream&)> write) {
  std::string json;
  llvm::raw_string_ostream stream(json);
  llvm::json::OStream out(stream);
  write(out);
  attributes.emplace_back("type", "application/json");
  // Without a "<", nothing can end the script or open a comment in it.
  return element("script", llvm::join(llvm::split(json, '<'), "\\u003c"), attributes) + "\n";
}

std::string rounded(double value) {
  const std::string text = three_digits(value);
  return llvm::StringRef(text).contains('.') ? llvm::StringRef(text).rtrim('0').rtrim('.').str() : text;
}

std::string as_percent(double share) {
  return share > 0 && share < 0.0005 ? "<0.1%" : llvm::formatv("{0:P1}", share).str();
}

std::string as_duration(double seconds) {
  for (const char* unit : {" s", " ms", " \u00b5s"}) {
    if (seconds >= 1) return rounded(seconds) + unit;
    seconds *= 1000;
  }
  return rounded(seconds) + " ns";
}

SourceLinks::SourceLinks(const Profile& profile) : short_path(profile) {
  for (std::size_t i = 0; i < profile.files.size(); ++i) files_[profile.files[i].path] = i;
}

std::string SourceLinks::operator()(const Place& place) const {
  const std::string label = html_text(short_path(place)), address = address_of(place);
  return address.empty() ? label : element("a", label, {{"href", address}});
}

std::string SourceLinks::address_of(const Place& place) const {
  const auto file = files_.find(place.file);
  return file == files_.end() ? ""
                              : "#source-" + std::to_string(file->second) + "-" + std::to_string(place.line);
}

}  // namespace opcount
