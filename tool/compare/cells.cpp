#include "compare/cells.h"

#include "llvm/ADT/StringRef.h"

namespace opcount {
namespace {

using llvm::StringRef;

StringRef unpadded(StringRef cell) {
  constexpr llvm::StringLiteral no_break_space = "\xC2\xA0";
  do cell = cell.trim();
  while (cell.consume_front(no_break_space) || cell.consume_back(no_break_space));
  return cell;
}

class Splitter {
 public:
  Splitter(StringRef text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  std::vector<CellRow> run() {
    std::vector<CellRow> rows;
    for (; !rest_.empty(); ++line_) {
      CellRow row{line_, {}};
      do row.cells.push_back(cell(row));
      while (rest_.consume_front(StringRef(&delimiter_, 1)));
      rest_.consume_front("\r");
      rest_.consume_front("\n");
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty()) rows.push_back(std::move(row));
    }
    return rows;
  }

 private:
  std::string cell(CellRow& row) {
    std::string text;
    rest_ = rest_.ltrim(' ');
    for (bool is_first = true; rest_.consume_front("\""); is_first = false) {
      const std::size_t end = rest_.find('"');
      row.has_open_quote = end == StringRef::npos;
      text += (is_first ? "" : "\"") + rest_.take_front(end).str();
      line_ += rest_.take_front(end).count('\n');
      rest_ = row.has_open_quote ? "" : rest_.drop_front(end + 1);
    }
    const StringRef plain =
        rest_.take_until([&](char each) { return each == delimiter_ || each == '\n' || each == '\r'; });
    rest_ = rest_.drop_front(plain.size());
    return unpadded(text + plain.str()).str();
  }

  StringRef rest_;
  char delimiter_;
  unsigned line_ = 1;
};

}  // namespace

std::vector<CellRow> split_cells(std::string_view text, char delimiter) {
  return Splitter(text, delimiter).run();
}

}  // namespace opcount
