// Pieces of HTML. A parameter named `html` is trusted; all other text is escaped here.
#pragma once
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "render/document.h"
#include "render/short_paths.h"

namespace opcount {

/// Safe between tags and in a quoted attribute.
std::string html_text(std::string_view text);

using Attributes = std::vector<std::pair<std::string_view, std::string>>;

std::string element(std::string_view tag, std::string_view html, const Attributes& attributes = {});

/// A sortable table whose cells are HTML. Empty if it has no rows.
std::string html_table(std::string_view caption, const document::Table& table);

std::string html_list(const std::vector<std::string>& items);

/// Three significant digits, with no exponent.
std::string rounded(double value);

/// Turns places into links to the page's source view.
class SourceLinks {
 public:
  explicit SourceLinks(const Profile& profile);

  std::string operator()(const Place& place) const;

  const ShortPaths short_path;

 private:
  std::map<std::string_view, std::size_t> files_;
};

}  // namespace opcount
