#include "rewrite/output_tokens.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace opcount {
namespace {

bool is_word_character(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '"' || c == '\'' || !llvm::isASCII(c);
}

void append(std::string& text, const OutputToken& output) {
  if (output.text.empty()) return;
  if (!text.empty() && !llvm::isSpace(text.back()) && output.text.front() != ' ' &&
      ((output.spaced && text.back() != '(' && text.back() != '[') ||
       would_fuse(text.back(), output.text.front())))
    text += ' ';
  text += output.text;
}

/// A macro's own name inside its expansion would be expanded by the user's compiler, now that it is outside.
OutputToken protected_from_expansion(const OutputTokens& tokens, std::size_t at) {
  OutputToken output = tokens[at];
  if (output.piece && output.piece->painted && at + 1 < tokens.size() && tokens[at + 1].text == "(")
    output.text += " __opcount_not_a_call";
  return output;
}

}  // namespace

bool would_fuse(char left, char right) {
  constexpr llvm::StringLiteral operators = "+-*/%<>=!&|^:.#";
  const auto is_number = [](char first, char second) { return first == '.' && llvm::isDigit(second); };
  return (is_word_character(left) && is_word_character(right)) ||
         (operators.contains(left) && operators.contains(right)) || is_number(left, right) ||
         is_number(right, left) || ((left | ' ') == 'e' && (right == '+' || right == '-'));
}

std::string on_one_line(const OutputTokens& tokens) {
  std::string text;
  for (std::size_t at = 0; at < tokens.size(); ++at) append(text, protected_from_expansion(tokens, at));
  return text;
}

std::string laid_out(const OutputTokens& tokens, const SourceFile& file, unsigned begin, unsigned end) {
  std::string text;
  unsigned line = file.line_at(begin), reached = begin, previous = none;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    // Inserted text moves to a new line together with the output that it precedes.
    const auto next = std::find_if(tokens.begin() + at, tokens.end(),
                                   [](const OutputToken& output) { return output.piece; });
    const bool opens = !tokens[at].is_inserted() || tokens[at].text.starts_with("__") ||
                       tokens[at].text.starts_with("(") || tokens[at].text.starts_with("{");
    if (opens && next != tokens.end() && next->piece->offset != none && next->piece->offset > reached) {
      const ExpandedToken& piece = *next->piece;
      const unsigned lines = file.line_at(piece.offset) - file.line_at(piece.previous_end);
      if (previous == piece.previous_end && line + lines == file.line_at(piece.offset))
        text += file.text.substr(previous, piece.offset - previous);
      else if (file.line_at(piece.offset) > line)
        text.append(file.line_at(piece.offset) - line, '\n');
      line = std::max(line, file.line_at(piece.offset));
      reached = piece.offset;
    }
    const OutputToken output = protected_from_expansion(tokens, at);
    const bool is_painted_name = output.piece && output.piece->painted && output.text == output.piece->text;
    if (is_painted_name && !output.piece->stands_for_itself) {
      const std::string name = "(\"" + output.text + "\")\n",
                        resume = "#line " +
                                 std::to_string(line + file.presumed_line_at(begin) - file.line_at(begin)) +
                                 "\n";
      text += "\n#pragma push_macro" + name + "#undef " + output.text + "\n" + resume + output.text +
              "\n#pragma pop_macro" + name + resume;
    } else {
      append(text, output);
    }
    line += std::ranges::count(output.text, '\n');
    if (output.piece)
      previous = output.piece->offset == none ? none : output.piece->offset + output.piece->text.size();
  }
  const unsigned last_line = file.line_at(end - 1);
  return text + (line <= last_line ? std::string(last_line - line, '\n') : resuming_at(file, end));
}

std::string resuming_at(const SourceFile& file, unsigned offset) {
  return "\n#line " + std::to_string(file.presumed_line_at(offset)) + "\n";
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  llvm::raw_string_ostream out(literal);
  for (const char c : text) {
    // A question mark could be part of a trigraph.
    if (c == '"' || c == '\\' || c == '?') out << '\\';
    if (llvm::isPrint(c))
      out << c;
    else
      out << llvm::format("\\%03o", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

}  // namespace opcount
