#include "render/markdown.h"

#include "render/numbers.h"
#include "support/printable.h"

namespace opcount {
namespace {

using namespace document;

std::string escaped(std::string_view raw) {
  constexpr std::string_view markup = "\\`*_[]<>|&~#$";
  std::string text;
  for (const char character : printable(raw)) {
    if (markup.find(character) != std::string_view::npos) text += '\\';
    text += character;
  }
  return text;
}

/// At the start of a line, "- ", "1. " and indentation are markup too.
std::string escaped_line(std::string_view raw) {
  std::string text = escaped(raw);
  text.erase(0, text.find_first_not_of(' '));
  const std::size_t marker = text.find_first_not_of("0123456789");
  const std::string_view markers = marker == 0 ? "-+" : ".)";
  if (marker != std::string::npos && markers.find(text[marker]) != std::string_view::npos) {
    text.insert(marker, "\\");
  }
  return text;
}

/// A cell's leading spaces show its depth in a tree, and Markdown would drop them.
std::string escaped_cell(std::string_view raw) {
  std::string indent;
  for (; raw.starts_with(' '); raw.remove_prefix(1)) indent += "&ensp;";
  return indent + escaped(raw);
}

void write_markdown_block(std::ostream& out, const Heading& heading) {
  out << "## " << escaped(heading.text) << '\n';
}

void write_markdown_block(std::ostream& out, const Paragraph& paragraph) {
  out << escaped_line(paragraph.text) << '\n';
}

void write_markdown_block(std::ostream& out, const Alert& alert) {
  out << "> **" << escaped(alert.text) << "**\n";
}

void write_markdown_block(std::ostream& out, const List& list) {
  if (!list.title.empty()) out << escaped_line(list.title) << "\n\n";
  for (const std::string& item : list.items) out << "- " << escaped_line(item) << '\n';
}

void write_markdown_block(std::ostream& out, const Table& table) {
  for (const Column& column : table.columns) out << "| " << escaped(column.title) << ' ';
  out << "|\n";
  for (const Column& column : table.columns) out << (column.kind == Column::Kind::Number ? "|--:" : "|---");
  out << "|\n";
  for (const Row& row : table.rows) {
    for (const std::string& cell : row) out << "| " << escaped_cell(cell) << ' ';
    out << "|\n";
  }
  if (table.rows_left_out != 0) out << "\nand " << grouped(table.rows_left_out) << " more\n";
}

}  // namespace

void write_markdown(const Document& document, std::ostream& out) {
  const char* gap = "";
  for (const Block& block : document) {
    out << gap;
    std::visit([&](const auto& each) { write_markdown_block(out, each); }, block);
    gap = "\n";
  }
}

}  // namespace opcount
