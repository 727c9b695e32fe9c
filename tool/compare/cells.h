// Delimited text -> rows of cells.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace opcount {

struct CellRow {
  unsigned line = 0;               ///< Where it begins, from 1.
  std::vector<std::string> cells;  ///< Without quotes or padding. The last is not empty.
  bool has_open_quote = false;     ///< A quote in it is never closed, so it runs to the end of the text.

  /// Empty past the last.
  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
};

/// Quoting is that of RFC 4180, with spaces allowed around the quotes. Empty rows are left out.
std::vector<CellRow> split_cells(std::string_view text, char delimiter);

}  // namespace opcount
