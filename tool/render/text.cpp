#include "render/text.h"

#include <algorithm>

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"
#include "render/numbers.h"
#include "support/printable.h"

namespace opcount {
namespace {

using namespace document;
using llvm::StringRef;

constexpr int page_width = 110;
constexpr int gap_width = 2;  ///< Before each column, the first included.
constexpr int narrowest_text_column = 20;
constexpr llvm::StringLiteral ellipsis = "...";

int width_of(StringRef text) { return llvm::sys::unicode::columnWidthUTF8(text); }

StringRef first_character(StringRef text) { return text.take_front(llvm::getNumBytesForUTF8(text.front())); }

/// The longest start of `text` that fits in `width` columns.
StringRef head(StringRef text, int width) {
  StringRef rest = text;
  while (!rest.empty() && (width -= width_of(first_character(rest))) >= 0) {
    rest = rest.drop_front(first_character(rest).size());
  }
  return text.drop_back(rest.size());
}

/// The longest end of `text` that fits in `width` columns.
StringRef tail(StringRef text, int width) {
  for (int excess = width_of(text) - width; excess > 0;) {
    excess -= width_of(first_character(text));
    text = text.drop_front(first_character(text).size());
  }
  return text;
}

std::string fitted(std::string text, Column::Kind kind, int width) {
  if (width_of(text) > width) {
    const int room = width - static_cast<int>(ellipsis.size());
    const int start = kind == Column::Kind::Path ? 0 : (room + 1) / 2;
    text = head(text, start).str() + ellipsis.str() + tail(text, room - start).str();
  }
  const std::string padding(width - width_of(text), ' ');
  return kind == Column::Kind::Number ? padding + text : text + padding;
}

/// Breaks at spaces where it can. Later lines are indented as far as `lead` reaches.
void write_wrapped(std::ostream& out, std::string lead, const std::string& raw) {
  const std::string text = printable(raw);
  StringRef rest = text;
  do {
    StringRef line = head(rest, page_width - static_cast<int>(lead.size()));
    if (line.size() < rest.size() && rest[line.size()] != ' ' && line.rfind(' ') > line.size() / 4) {
      line = line.take_front(line.rfind(' '));
    }
    out << lead << line.str() << '\n';
    rest = rest.drop_front(line.size()).ltrim(' ');
    lead.assign(lead.size(), ' ');
  } while (!rest.empty());
}

class TableLayout {
 public:
  explicit TableLayout(const Table& table) : columns_(table.columns), rows_(1), widths_(columns_.size()) {
    for (const Column& column : columns_) rows_.front().push_back(column.title);
    rows_.insert(rows_.end(), table.rows.begin(), table.rows.end());
    for (Row& row : rows_) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        row[i] = printable(row[i]);
        widths_[i] = std::min(std::max(widths_[i], width_of(row[i])), page_width);
      }
    }
  }

  /// Columns that do not fit go into a further table below, which repeats the rows' labels.
  void write(std::ostream& out) const {
    std::vector<std::size_t> shown;
    int needed = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!shown.empty() && needed + gap_width + least_width(i) > page_width) {
        write_columns(out, shown);
        out << '\n';
        shown.resize(is_text(0) ? 1 : 0);
        needed = is_text(0) ? gap_width + least_width(0) : 0;
      }
      shown.push_back(i);
      needed += gap_width + least_width(i);
    }
    write_columns(out, shown);
  }

 private:
  bool is_text(std::size_t column) const { return columns_[column].kind != Column::Kind::Number; }

  // No number reaches half the page, but the title over it is a name from the file.
  int least_width(std::size_t column) const {
    return std::min(widths_[column], is_text(column) ? narrowest_text_column : page_width / 2);
  }

  void write_columns(std::ostream& out, const std::vector<std::size_t>& shown) const {
    std::vector<int> widths = widths_;
    int excess = -page_width;
    for (const std::size_t i : shown) excess += gap_width + widths[i];
    for (; excess > 0; --excess) {
      --widths[std::ranges::max(shown, {}, [&](std::size_t i) { return widths[i] - least_width(i); })];
    }
    for (const Row& row : rows_) {
      std::string line;
      for (const std::size_t i : shown) {
        line += std::string(gap_width, ' ') + fitted(row[i], columns_[i].kind, widths[i]);
      }
      out << StringRef(line).rtrim(' ').str() << '\n';
    }
  }

  const std::vector<Column>& columns_;
  std::vector<Row> rows_;  ///< The titles, then the table's rows, all printable.
  std::vector<int> widths_;
};

void write(std::ostream& out, const Heading& heading) {
  write_wrapped(out, "", heading.text);
  out << std::string(std::min(width_of(printable(heading.text)), page_width), '-') << '\n';
}

void write(std::ostream& out, const Paragraph& paragraph) { write_wrapped(out, "  ", paragraph.text); }

void write(std::ostream& out, const Alert& alert) {
  const std::string rule(page_width, '!');
  out << rule << '\n';
  write_wrapped(out, "  ", alert.text);
  out << rule << '\n';
}

void write(std::ostream& out, const List& list) {
  if (!list.title.empty()) write_wrapped(out, "  ", list.title);
  for (const std::string& item : list.items) write_wrapped(out, "  - ", item);
}

void write(std::ostream& out, const Table& table) {
  TableLayout(table).write(out);
  if (table.rows_left_out != 0) out << "  and " << grouped(table.rows_left_out) << " more\n";
}

}  // namespace

void write_text(const Document& document, std::ostream& out) {
  bool wants_gap = false;
  for (const Block& block : document) {
    if (wants_gap) out << '\n';
    std::visit([&](const auto& each) { write(out, each); }, block);
    wants_gap = !std::holds_alternative<Heading>(block);
  }
}

}  // namespace opcount
