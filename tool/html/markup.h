// Pieces of HTML. A parameter named `html` is trusted; all other text is escaped here.
#pragma once
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "render/badges.h"
#include "render/document.h"
#include "render/short_paths.h"

namespace llvm::json {
class OStream;
}

namespace opcount {

/// Safe between tags and in a quoted attribute.
std::string html_text(std::string_view text);

using Attributes = std::vector<std::pair<std::string_view, std::string>>;

std::string element(std::string_view tag, std::string_view html, const Attributes& attributes = {});

std::string note(std::string_view html);

/// A figure in a frame. It and `cards`, which sets several side by side, are empty if their HTML is.
std::string card(std::string_view title, std::string_view html);
std::string cards(std::string_view html);

/// A dot in one of page.css's colours, "s0" to "s5", and its meaning.
std::string chip(std::string_view colour, std::string_view text);

/// What follows the name of a kernel, a function or a line.
std::string html_badges(Badges badges);

inline document::Column text_column(std::string title) {
  return {std::move(title), document::Column::Kind::Name};
}

/// A sortable table whose cells are HTML. Empty if it has no rows.
std::string html_table(std::string_view caption, const document::Table& table);

/// A cell's content that is sorted by `value`, which must not be negative, and not by its text.
std::string sorted_as(double value, std::string_view html, Attributes attributes = {});

std::string html_list(const std::vector<std::string>& items);

/// JSON for the page's scripts to read. Its strings must be `printable`.
std::string data_script(Attributes attributes, llvm::function_ref<void(llvm::json::OStream&)> write);

/// As `three_digits`, without the zeros at the end of its decimals.
std::string rounded(double value);

/// "12.5%" for 0.125. A share that is not zero never looks it.
std::string as_percent(double share);

/// "1.25 ms".
std::string as_duration(double seconds);

/// Turns places into links to the page's source view.
class SourceLinks {
 public:
  explicit SourceLinks(const Profile& profile);

  std::string operator()(const Place& place) const;

  /// Empty if the view lacks the file.
  std::string address_of(const Place& place) const;

  const ShortPaths short_path;

 private:
  std::map<std::string_view, std::size_t> files_;
};

}  // namespace opcount
