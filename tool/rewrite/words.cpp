#include "rewrite/words.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace opcount {
namespace {

bool is_word_character(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '"' || c == '\'' || !llvm::isASCII(c);
}

void append(std::string& text, const Word& word) {
  if (word.text.empty()) return;
  if (!text.empty() && !llvm::isSpace(text.back()) && word.text.front() != ' ' &&
      ((word.spaced && text.back() != '(' && text.back() != '[') ||
       would_fuse(text.back(), word.text.front())))
    text += ' ';
  text += word.text;
}

/// A macro's own name inside its expansion would be expanded by the user's compiler, now that it is outside.
Word protected_from_expansion(const Words& words, std::size_t at) {
  Word word = words[at];
  if (word.piece && word.piece->painted && at + 1 < words.size() && words[at + 1].text == "(")
    word.text += " __opcount_not_a_call";
  return word;
}

}  // namespace

bool would_fuse(char left, char right) {
  constexpr llvm::StringLiteral operators = "+-*/%<>=!&|^:.#";
  const auto is_number = [](char first, char second) { return first == '.' && llvm::isDigit(second); };
  return (is_word_character(left) && is_word_character(right)) ||
         (operators.contains(left) && operators.contains(right)) || is_number(left, right) ||
         is_number(right, left) || ((left | ' ') == 'e' && (right == '+' || right == '-'));
}

std::string on_one_line(const Words& words) {
  std::string text;
  for (std::size_t at = 0; at < words.size(); ++at) append(text, protected_from_expansion(words, at));
  return text;
}

std::string laid_out(const Words& words, const SourceFile& file, unsigned begin, unsigned end) {
  std::string text;
  unsigned line = file.line_at(begin), reached = begin, previous = none;
  for (std::size_t at = 0; at < words.size(); ++at) {
    // Inserted text moves to a new line together with the word that it precedes.
    const auto next =
        std::find_if(words.begin() + at, words.end(), [](const Word& word) { return word.piece; });
    const bool opens = !words[at].is_inserted() || words[at].text.starts_with("__") ||
                       words[at].text.starts_with("(") || words[at].text.starts_with("{");
    if (opens && next != words.end() && next->piece->offset != none && next->piece->offset > reached) {
      const Piece& piece = *next->piece;
      const unsigned lines = file.line_at(piece.offset) - file.line_at(piece.previous_end);
      if (previous == piece.previous_end && line + lines == file.line_at(piece.offset))
        text += file.text.substr(previous, piece.offset - previous);
      else if (file.line_at(piece.offset) > line)
        text.append(file.line_at(piece.offset) - line, '\n');
      line = std::max(line, file.line_at(piece.offset));
      reached = piece.offset;
    }
    const Word word = protected_from_expansion(words, at);
    const bool is_painted_name = word.piece && word.piece->painted && word.text == word.piece->text;
    if (is_painted_name && !word.piece->stands_for_itself) {
      const std::string name = "(\"" + word.text + "\")\n",
                        resume = "#line " +
                                 std::to_string(line + file.presumed_line_at(begin) - file.line_at(begin)) +
                                 "\n";
      text += "\n#pragma push_macro" + name + "#undef " + word.text + "\n" + resume + word.text +
              "\n#pragma pop_macro" + name + resume;
    } else {
      append(text, word);
    }
    line += std::ranges::count(word.text, '\n');
    if (word.piece)
      previous = word.piece->offset == none ? none : word.piece->offset + word.piece->text.size();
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
