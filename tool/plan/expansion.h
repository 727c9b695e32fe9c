// A macro invocation, expanded with its structure kept, so that any part can be written either way.
#pragma once
#include <string>
#include <vector>

#include "table/table.h"

namespace opcount {

struct ExpandedToken {
  /// A Call pair brackets what one macro expanded to, an Argument pair one use of an argument.
  enum class Kind { Token, BeginCall, EndCall, BeginArgument, EndArgument };

  Kind kind = Kind::Token;
  std::string text;
  bool spaced = false;
  bool painted = false;            ///< A macro's name that was not expanded, being inside that macro.
  bool stands_for_itself = false;  ///< Painted, but harmless where no parenthesis follows, as `stdin` is.
  unsigned offset = none;          ///< In the file, for a token that was written in the invocation.
  unsigned previous_end = none;    ///< Where the token before it in the file ends.
  unsigned token = none;           ///< Its position among the parser's tokens.
  unsigned call = none, argument = none;
};

struct MacroCall {
  ExpandedToken name;
  bool function_like = false;
  bool variadic = false;
  bool owned_by_compiler = false;  ///< The user's compiler may define it otherwise, or not at all.
  bool depends_on_place = false;   ///< It must be written out, for the sake of __LINE__ or __COUNTER__.
  std::vector<std::vector<ExpandedToken>> arguments;  ///< As the macro received them.
  std::vector<ExpandedToken> punctuation;             ///< The parentheses, and the commas between arguments.
  std::vector<bool> used_as_text;  ///< Stringified, pasted, or taken apart by another macro.
};

struct Expansion {
  std::vector<ExpandedToken> pieces;
  std::vector<MacroCall> calls;
  unsigned end = 0;       ///< The offset after the invocation.
  unsigned counters = 0;  ///< Values of __COUNTER__ that it used.
};

}  // namespace opcount
