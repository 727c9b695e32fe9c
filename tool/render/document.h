// A report with its content chosen but not yet laid out. Its text is raw: each format escapes it.
#pragma once
#include <string>
#include <variant>
#include <vector>

namespace opcount::document {

struct Heading {
  std::string text;
};

struct Paragraph {
  std::string text;
};

/// A paragraph that the reader must not miss.
struct Alert {
  std::string text;
};

struct List {
  std::string title;  ///< May be empty.
  std::vector<std::string> items;
};

struct Column {
  /// Where room is short, a name may lose its middle and a path its start. A number loses nothing.
  enum class Kind { Number, Name, Path };

  std::string title;
  Kind kind = Kind::Number;
};

using Row = std::vector<std::string>;

/// The first column says what each row is about.
struct Table {
  std::vector<Column> columns;
  std::vector<Row> rows = {};
  std::size_t rows_left_out = 0;
};

using Block = std::variant<Heading, Paragraph, Alert, List, Table>;
using Document = std::vector<Block>;

}  // namespace opcount::document
