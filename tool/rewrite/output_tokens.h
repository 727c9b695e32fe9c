// Tokens and inserted text -> lines of source that lex as those tokens.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "plan/source.h"

namespace opcount {

struct OutputToken {
  std::string text;
  bool spaced = false;
  const ExpandedToken* piece = nullptr;  ///< Null for inserted text.
  bool is_inserted() const { return !piece; }
};

using OutputTokens = std::vector<OutputToken>;

/// Whether the two characters could lex as one token, or start a comment, with nothing between them.
bool would_fuse(char left, char right);

std::string on_one_line(const OutputTokens& tokens);

/// Tokens that were written in `file` from `begin` to `end` keep their lines, and the comments between them.
/// The text that follows keeps its line number.
std::string laid_out(const OutputTokens& tokens, const SourceFile& file, unsigned begin, unsigned end);

/// A `#line` directive, on a line of its own, for the text at `offset`.
std::string resuming_at(const SourceFile& file, unsigned offset);

/// A C string literal of exactly these bytes.
std::string string_literal(std::string_view text);

}  // namespace opcount
