// Tokens and edits -> text. A macro is written out only as far as an edit inside it demands.
#pragma once
#include <map>
#include <span>
#include <string>

#include "rewrite/edit_index.h"

namespace opcount {

/// The text that stands for one token, or for one macro invocation, of a file.
struct Respelling {
  std::string lead;  ///< Statements that belong ahead of any pragma before it.
  std::string text;
  unsigned end = 0;  ///< The offset after what it replaces.
};

class TokenPrinter {
 public:
  explicit TokenPrinter(const Source& source) : source_(source) {}

  /// Keeps the group's layout, and the number of the line that follows it.
  Respelling respell(TokenRange group, const EditIndex& edits) const;

  /// A copy of the tokens, on one line.
  std::string copy(TokenRange range, std::span<const Edit> edits = {}) const;

 private:
  const Expansion& expansion_of(TokenRange group) const;

  const Source& source_;
  mutable std::map<unsigned, Expansion> expansions_;
};

}  // namespace opcount
