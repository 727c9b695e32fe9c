#include "compare/estimates.h"

#include <cmath>
#include <optional>

#include "compare/cells.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "render/op_table.h"
#include "support/error.h"
#include "support/files.h"
#include "support/printable.h"

namespace opcount {
namespace {

using llvm::StringRef;

std::string key_of(StringRef title) {
  std::string letters;
  for (const char each : title)
    if (llvm::isAlnum(each)) letters += llvm::toLower(each);
  StringRef key = letters;
  if (!key.consume_back("perrep")) key.consume_back("rep");
  return key.str();
}

const std::map<std::string, SuiteColumn>& known_columns() {
  static const auto known = [] {
    std::vector<SuiteColumn> all = standing_columns();
    llvm::append_range(all, extra_columns());
    for (const std::string& type : all_types()) llvm::append_range(all, type_columns(type, all_operations()));
    std::map<std::string, SuiteColumn> by_key;
    for (const SuiteColumn& column : all) by_key[key_of(column.name)] = column;
    by_key["launches"] = by_key["kernels"];
    by_key["bytesmoved"] = by_key["bytes"];
    by_key["loopbytesmoved"] = by_key["loopbytes"];
    return by_key;
  }();
  return known;
}

struct Column {
  /// The suite's later tables keep bytes that are both read and written out of those two columns.
  enum class Role { Ignored, Name, Reps, Figure, ModifyWritten };

  std::string title;
  Role role = Role::Ignored;
  const SuiteColumn* figure = nullptr;
};
using Role = Column::Role;

Column column_of(const std::string& title) {
  const std::string key = key_of(title);
  const bool is_per_rep = StringRef(title).ends_with_insensitive("rep");
  if (!is_per_rep && llvm::is_contained({"kernels", "kernel", "kernelname", "name"}, key))
    return {title, Role::Name};
  if (key == "reps") return {title, Role::Reps};
  if (key == "bytesmodifywritten") return {title, Role::ModifyWritten};
  const SuiteColumn* figure = column_named(title);
  return {title, figure ? Role::Figure : Role::Ignored, figure};
}

/// A title may be split between the two rows, or stand in one of them, beside a group's name or a unit.
Column column_of(std::string_view upper, std::string_view lower) {
  const std::string both = StringRef(std::string(upper) + " " + std::string(lower)).trim().str();
  for (const std::string& title : {both, std::string(lower), std::string(upper)}) {
    if (Column column = column_of(title); column.role != Role::Ignored)
      return {both, column.role, column.figure};
  }
  return {both};
}

struct Header {
  std::vector<Column> columns;
  std::size_t first_row = 0, rows = 1;

  std::size_t find(Role role) const {
    return std::ranges::find(columns, role, &Column::role) - columns.begin();
  }
  bool has(Role role) const { return find(role) < columns.size(); }
  std::size_t known() const {
    return columns.size() - std::ranges::count(columns, Role::Ignored, &Column::role);
  }
  bool is_usable() const { return has(Role::Name) && (has(Role::Figure) || has(Role::Reps)); }
};

Header header_of(const CellRow& upper, const CellRow& lower) {
  Header header;
  for (std::size_t i = 0; i < std::max(upper.cells.size(), lower.cells.size()); ++i)
    header.columns.push_back(column_of(upper[i], lower[i]));
  return header;
}

/// Whether a row that lies below the one with "Kernels" in it holds the rest of the titles.
bool continues_header(const CellRow& row, std::size_t name_column) {
  const auto is_title = [](const std::string& cell) {
    return key_of(cell).empty() || column_of(cell).role != Role::Ignored;
  };
  const auto has_digit = [](StringRef cell) { return !cell.empty() && llvm::isDigit(cell.front()); };
  return row[name_column].empty() ? std::ranges::none_of(row.cells, has_digit)
                                  : std::ranges::all_of(row.cells, is_title);
}

std::optional<Header> find_header(const std::vector<CellRow>& rows) {
  for (std::size_t at = 0; at < rows.size(); ++at) {
    Header header = header_of({}, rows[at]);
    if (!header.has(Role::Name)) continue;
    if (at + 1 < rows.size() && continues_header(rows[at + 1], header.find(Role::Name))) {
      header = header_of(rows[at], rows[at + 1]);
      header.rows = 2;
    } else if (at > 0 && rows[at - 1].cells.size() > 1) {
      Header joined = header_of(rows[at - 1], rows[at]);
      if (joined.known() >= header.known() && joined.find(Role::Name) == header.find(Role::Name) &&
          joined.columns.size() == header.columns.size())
        header = std::move(joined);
    }
    header.first_row = at;
    if (header.is_usable()) return header;
  }
  return std::nullopt;
}

/// Without this, a slip in a title would turn its checks off.
void refuse_misspelling(const std::string& title) {
  const std::string key = key_of(title);
  for (const auto& [known, column] : known_columns()) {
    const unsigned slips = known.size() > 10 && !StringRef(column.name).contains('_') ? 2 : 1;
    if (StringRef(key).edit_distance(known, /*AllowReplacements=*/true, slips) <= slips)
      throw InputError("there is no column \"" + printable(title) + "\"; is it " + column.name + "/rep?");
  }
}

bool is_blank(StringRef cell) {
  // The suite writes -1 for a figure that it does not have.
  return llvm::is_contained({"", "-", "-1", "n/a", "na"}, cell.lower());
}

/// The digits and decimal point of a number as a spreadsheet writes it, or nothing for any other text.
std::optional<std::string> plain_number(StringRef cell, char delimiter) {
  static const llvm::Regex simple("^[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?$"),
      two_ways("^[1-9][0-9]{0,2}([.,])[0-9]{3}$"),
      in_groups("^[1-9][0-9]{0,2}((,|\\.| |_|'|\xC2\xA0|\xE2\x80\xAF|\xE2\x80\x99)[0-9]{3})+([.,][0-9]+)?$");
  std::string text = cell.str();
  llvm::SmallVector<StringRef> parts;
  if (two_ways.match(cell, &parts)) {
    if (delimiter == ';' || (delimiter != ',' && parts[1] == ","))
      throw InputError("its \"" + parts[1].str() +
                       "\" may mark thousands or decimals; write it without, or with a fourth decimal");
    std::erase(text, ',');
  } else if (!simple.match(cell)) {
    if (!in_groups.match(cell)) return std::nullopt;
    const std::string mark = cell.drop_while(llvm::isDigit).take_until(llvm::isDigit).str();
    const auto [whole, last] = cell.rsplit(mark);
    if (last.take_while(llvm::isDigit).size() != 3) return std::nullopt;
    text = llvm::join(llvm::split(whole, mark), "") + last.str();
  }
  std::ranges::replace(text, ',', '.');
  return text;
}

/// What the last digit of a plain number is worth: 0.01 for both 33.33 and 3.333e1.
Real last_digit_of(StringRef number) {
  const StringRef digits = number.take_until([](char each) { return llvm::toLower(each) == 'e'; });
  const Real scale = evaluate("1" + number.drop_front(digits.size()).str(), {});
  return scale * std::pow(10.0L, -static_cast<Real>(digits.split('.').second.size()));
}

class Reader {
 public:
  Reader(Header header, char delimiter, const Variables& variables)
      : header_(std::move(header)), delimiter_(delimiter), variables_(variables) {}

  std::vector<std::string> ignored_columns() {
    // The suite's table gives its own reps as an input, beside the problem size. The counted run may be
    // shorter.
    const auto is_size = [](const Column& column) {
      return StringRef(key_of(column.title)).ends_with("problemsize");
    };
    const bool is_suites = std::ranges::any_of(header_.columns, is_size);
    std::vector<std::string> titles;
    for (Column& column : header_.columns) {
      if (column.role == Role::Ignored) refuse_misspelling(column.title);
      if (column.role == Role::Reps && is_suites) column.role = Role::Ignored;
      if (column.role == Role::Ignored && !column.title.empty()) titles.push_back(column.title);
    }
    return titles;
  }

  /// Nothing for a comment, or the header over again.
  std::optional<KernelEstimates> read(const CellRow& row) const {
    if (row.has_open_quote) throw InputError("a quote is never closed");
    if (row[0].starts_with('#')) return std::nullopt;
    if (const Header again = header_of({}, row); again.is_usable()) {
      if (std::ranges::equal(again.columns, header_.columns, {}, &Column::figure, &Column::figure))
        return std::nullopt;
      throw InputError("a second header has other columns; keep one table in a file");
    }
    if (row.cells.size() > header_.columns.size())
      throw InputError("it has more cells than the header; put a cell that holds the delimiter in quotes");
    if (row.cells.size() == 1 && row[0].find_first_of(";\t") != std::string_view::npos)
      throw InputError("its cells are not separated as the header's are");
    KernelEstimates kernel{std::string(row[header_.find(Role::Name)]), {}};
    if (kernel.name.empty()) throw InputError("it names no kernel");
    const std::size_t both_ways = header_.find(Role::ModifyWritten);
    for (const auto& [i, column] : llvm::enumerate(header_.columns)) {
      if (column.title.empty() && !row[i].empty() && i > header_.find(Role::Name))
        throw InputError("\"" + printable(row[i]) + "\" is in a column without a title");
      if (column.role != Role::Figure && column.role != Role::Reps) continue;
      if (is_blank(row[i])) {
        if (!row[i].empty()) kernel.left_open.push_back(column.title);
        continue;
      }
      Estimate& estimate = kernel.figures.emplace_back(estimate_of(column, row[i]));
      if (!is_blank(row[both_ways]) && column.figure &&
          llvm::is_contained({"BytesRead", "BytesWritten"}, column.figure->name))
        estimate.value += estimate_of(header_.columns[both_ways], row[both_ways]).value;
    }
    return kernel;
  }

 private:
  Estimate estimate_of(const Column& column, StringRef cell) const try {
    Estimate estimate{column.title, column.figure, ""};
    if (const std::optional<std::string> number = plain_number(cell, delimiter_)) {
      estimate.value = evaluate(*number, {});
      if (estimate.value != std::round(estimate.value)) estimate.rounding = last_digit_of(*number) / 2;
    } else {
      estimate.formula = cell.starts_with("=") ? cell.drop_front() : cell;
      estimate.value = evaluate(estimate.formula, variables_);
    }
    // Arithmetic rounds too, but by far less than one count in 10^18.
    if (estimate.value != std::round(estimate.value))
      estimate.rounding += 1e-9L + std::ldexp(std::abs(estimate.value), -61);
    return estimate;
  } catch (const InputError& error) {
    throw InputError("\"" + printable(cell.take_front(80)) + "\" under " + printable(column.title) + ": " +
                     error.what());
  }

  Header header_;
  char delimiter_;
  const Variables& variables_;
};

bool is_rule(const CellRow& row) {
  return std::ranges::all_of(row.cells, [](StringRef cell) { return cell.trim("-=:+` ").empty(); });
}

}  // namespace

const SuiteColumn* column_named(std::string_view name) {
  const auto found = known_columns().find(key_of(name));
  return found == known_columns().end() ? nullptr : &found->second;
}

Estimates read_estimates(const std::filesystem::path& path, const Variables& variables) {
  const std::string text = read_text(path);
  for (const char delimiter : {',', ';', '\t', '|'}) {
    std::vector<CellRow> rows = split_cells(text, delimiter);
    std::erase_if(rows, is_rule);
    const std::optional<Header> header = find_header(rows);
    if (!header) continue;
    Estimates estimates;
    const CellRow* row = &rows[header->first_row];
    try {
      Reader reader(*header, delimiter, variables);
      estimates.ignored_columns = reader.ignored_columns();
      for (row += header->rows; row != rows.data() + rows.size(); ++row)
        if (std::optional<KernelEstimates> kernel = reader.read(*row))
          estimates.kernels.push_back(std::move(*kernel));
    } catch (const InputError& error) {
      throw InputError(path.string() + ":" + std::to_string(row->line) + ": " + error.what());
    }
    return estimates;
  }
  throw InputError(path.string() +
                   " has no header: a row with \"Kernels\" and a column such as \"FLOPS/rep\"");
}

}  // namespace opcount
