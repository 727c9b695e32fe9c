// A unit as the preprocessor saw it: files, directives, marks, and the tokens that reached the parser.
#pragma once
#include <compare>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plan/expansion.h"

namespace opcount {

/// Positions in Source::tokens, both included.
struct TokenRange {
  unsigned first = none, last = none;

  explicit operator bool() const { return first != none && last != none && first <= last; }
  bool contains(unsigned token) const { return first <= token && token <= last; }
  bool contains(TokenRange other) const { return first <= other.first && other.last <= last; }
  auto operator<=>(const TokenRange&) const = default;
};

struct Where {
  unsigned file = 0, line = 0;
  auto operator<=>(const Where&) const = default;
};

struct Token {
  Where where;              ///< Inside a macro's body, the place of the outermost macro's name.
  unsigned begin, end;      ///< Offsets of its text, or of the whole invocation that produced it.
  std::string_view text;    ///< Empty for an OpenMP or OpenACC pragma, which is one token.
  bool from_macro = false;  ///< `_Pragma` counts as a macro.

  /// The same for all the tokens that one use of a macro writes.
  std::pair<unsigned, unsigned> invocation() const { return {where.file, begin}; }
  bool is_pragma() const { return text.empty(); }
};

struct Directive {
  enum class Kind { If, Else, EndIf, Include, Pragma, FirstInBlockPragma, Other };

  Kind kind;
  unsigned begin, end;  ///< From the `#` to the start of the next line.
  bool leads_to_skipped = false;
  unsigned opener = none;  ///< The If or Else whose branch it lies in, or that it ends.

  bool is_conditional() const { return kind <= Kind::EndIf; }
};

/// Code between two directives, in a branch that Clang skipped.
struct SkippedCode {
  unsigned begin, end;
  unsigned branch;  ///< The directive that opens it.
  bool has_statements, starts_a_statement, defines_function;
  bool names_type = false;  ///< As a declaration does that could change what is counted elsewhere.
};

/// A directive in a skipped branch that could change what later code means.
struct SkippedDefinition {
  unsigned begin, branch;
  std::string macro;  ///< Empty for the `#include` of a header in quotes.
};

/// The name of a header in `#include` or `__has_include`, which must still find it from a copy of the file.
struct HeaderName {
  unsigned begin, end;   ///< In `#include`, from that word on.
  std::string written;   ///< With its quotes or angle brackets.
  std::string path;      ///< Empty if it is not known to exist.
  unsigned file = none;  ///< The inclusion that it caused, if Clang entered it.
  bool is_next = false;  ///< `#include_next`.
  bool is_skipped = false, is_test = false, is_compilers = false;
};

/// Where a line of a translated CUDA file came from.
struct LineOrigin {
  unsigned line;
  bool is_new;  ///< It does not begin that line, so it has none of its hits.
};

/// One inclusion of a file.
struct SourceFile {
  std::string path, spelling, gcc_spelling;
  std::string_view text;
  bool is_system = false, is_compilers = false, instrumented = false;
  bool is_forced = false;      ///< One of the command's forced includes.
  bool can_be_copied = true;   ///< False for the compiler's own headers, and those that -include brings in.
  bool is_translated = false;  ///< From CUDA, so that the compiler cannot use the original.
  std::string_view original;   ///< As on the disk, where `text` may differ from that.
  std::vector<LineOrigin> origins;  ///< By line; empty where each kept its place.
  std::vector<HeaderName> headers;

  // Only for files that are instrumented.
  std::vector<Directive> directives;
  std::vector<SkippedCode> skipped;
  std::vector<SkippedDefinition> skipped_definitions;
  std::vector<unsigned> written_tokens;  ///< Offsets, outside directives and skipped branches.
  std::vector<unsigned> line_starts;
  std::vector<std::pair<unsigned, int>> renumberings;  ///< From this offset on, `#line` adds this much.

  LineOrigin origin_of(unsigned line) const {
    return line - 1 < origins.size() ? origins[line - 1] : LineOrigin{line, false};
  }
  unsigned line_at(unsigned offset) const;
  unsigned presumed_line_at(unsigned offset) const;
  std::span<const Directive> directives_between(unsigned begin, unsigned end) const;
  /// The directive that opens the innermost branch around `offset`, or none.
  unsigned branch_at(unsigned offset) const;
  bool has_alternative(unsigned branch) const;
};

struct Mark {
  enum class Kind { Kernel, Steps, Launch, Skip };

  Kind kind;
  std::string name;
  Where where;
  unsigned token = none;  ///< The one that follows it.
};

/// An error of Clang's in code that the user's compiler accepts.
struct ParseError {
  struct Place {
    unsigned file, offset;
  };
  std::vector<Place> places;  ///< Its own, then those that instantiated its template.
  std::string message;
};

struct Source {
  std::vector<SourceFile> files;  ///< The main file is first.
  std::vector<Token> tokens;      ///< Those of instrumented files.
  std::vector<Mark> marks;
  std::vector<std::string> warnings;
  std::vector<ParseError> errors;
  std::set<std::string, std::less<>> used_macros;  ///< Those that are expanded outside directives.
  bool is_cxx = false;
  bool is_for_clang = false;         ///< The user's compiler is known to be Clang, or one made from it.
  bool offloads = false;             ///< It has an OpenACC directive, or one of OpenMP for a device.
  bool has_renaming_pragma = false;  ///< `#pragma weak a = b`, or `#pragma redefine_extname`.
  bool has_strict_aliasing =
      true;  ///< Neither a flag nor a pragma lets a store change an object of another type.
  /// Expands the invocation that produced these tokens.
  std::function<Expansion(TokenRange)> expand;

  std::string_view text_of(unsigned token) const { return token < tokens.size() ? tokens[token].text : ""; }
  /// The tokens of the invocation that produced `token`, or just that token.
  TokenRange group_of(unsigned token) const;
  /// Whether an `#if`, `#else` or `#endif`, or the edge of a file, lies inside the range.
  bool has_conditional(TokenRange range) const;
  std::string name_of(Where where) const {
    return files[where.file].path + ":" + std::to_string(files[where.file].origin_of(where.line).line);
  }
};

}  // namespace opcount
