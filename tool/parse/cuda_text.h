// One file's tokens as written, and changes to its text that remember which line each new line came from.
#pragma once
#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "plan/source.h"

namespace opcount {

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

struct RawToken {
  std::string_view text;
  unsigned begin = 0;
  bool is_word = false;

  unsigned end() const { return begin + text.size(); }
};

/// The tokens of one directive, or all those outside directives. Past either end, a token is empty.
class RawTokens {
 public:
  const RawToken& operator[](std::size_t at) const;
  std::string_view text(std::size_t at) const { return (*this)[at].text; }
  unsigned size() const { return list.size(); }

  /// The bracket that pairs with the `(`, `[`, `{`, `)`, `]` or `}` at `at`, or none.
  unsigned partner(unsigned at) const;
  /// The tokens from `first` up to, and without, `end`, on one line.
  std::string joined(unsigned first, unsigned end) const;

  std::vector<RawToken> list;
};

struct RawDirective {
  RawTokens tokens;  ///< From the `#` on.
  unsigned end = 0;  ///< The start of the next line.

  std::string_view name() const { return tokens.text(1); }
  unsigned begin() const { return tokens[0].begin; }
};

class RawFile {
 public:
  /// `text` is followed by a null character, and outlives this.
  explicit RawFile(std::string_view text);

  /// Line breaks among what is replaced are kept. Changes at one offset keep their order.
  void replace(unsigned begin, unsigned end, std::string with);
  void replace(const RawToken& token, std::string with) {
    replace(token.begin, token.end(), std::move(with));
  }
  void insert(unsigned offset, std::string more) { replace(offset, offset, std::move(more)); }

  /// A span of the result: a part of the text with its changes, or else lines of its own.
  struct TextSpan {
    unsigned begin = 0, end = 0;
    std::string lines = {};
  };
  /// Joins the spans, with `#line` directives that keep the numbers of the original.
  std::string result(const std::vector<TextSpan>& spans, std::vector<LineOrigin>& origins) const;
  unsigned line_at(unsigned offset) const;

  const std::string_view text;
  RawTokens code;
  std::vector<RawDirective> directives;

 private:
  struct Change {
    unsigned begin, end;
    std::string with;
  };
  std::string changed(unsigned begin, unsigned end) const;

  std::vector<Change> changes_;  ///< By offset.
};

}  // namespace opcount
