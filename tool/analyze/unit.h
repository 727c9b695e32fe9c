// The parsed unit, and the questions that every part of the analysis asks of it.
#pragma once
#include <map>
#include <string>

#include "parse/parse.h"
#include "parse/token_index.h"

namespace opcount {

/// A function or an initialiser that gets no probes inside it, and is listed instead.
struct Omission {
  TokenRange range;
  Where where;
  std::string reason;
  const clang::FunctionDecl* function = nullptr;
  bool can_be_entered = false;  ///< It can have the one probe that tells whether it ran.
};

struct MacroUse {
  llvm::StringRef name;
  clang::SourceLocation location;
};

class Unit {
 public:
  Unit(const ParsedUnit& parsed, const Options& options);

  unsigned token_at(clang::SourceLocation location) const { return tokens.token_at(location); }
  TokenRange range_of(const clang::Stmt& node) const;
  /// As `range_of`, but where one element is all that a fold expanded to, the fold's own tokens.
  TokenRange whole_range_of(const clang::Stmt& node) const;
  /// An instantiation keeps nothing of a fold's parentheses, so they are noted from its written form.
  void add_fold(const clang::CXXFoldExpr& fold);
  /// With its attributes, its OpenMP pragma and its semicolon.
  TokenRange statement_range(const clang::Stmt& statement) const;

  /// Whether its body is, or would be if instantiated, text in an instrumented file, and not omitted.
  bool is_instrumented(const clang::FunctionDecl& function) const;
  /// Whether it is a part of the standard library that only `--libraries` instruments.
  bool is_library(const clang::FunctionDecl& function) const;
  const Omission* omission_at(unsigned token) const;
  /// The one that holds its body.
  const Omission* omission_of(const clang::FunctionDecl& function) const;
  bool is_system(const clang::Decl& declaration) const;
  /// The path of the file that declares it first.
  llvm::StringRef header_of(const clang::Decl& declaration) const;

  /// The outermost macro from the compiler's own headers in whose body `location` lies, or "".
  /// The user's compiler may have a function by that name instead.
  llvm::StringRef compilers_macro_at(clang::SourceLocation location) const {
    return compilers_macro_use_at(location).name;
  }
  MacroUse compilers_macro_use_at(clang::SourceLocation location) const;

  std::string symbol_of(const clang::FunctionDecl& function) const;

  const Source& source;
  const TokenIndex& tokens;
  clang::ASTContext& context;
  const clang::SourceManager& sources;
  const Options& options;
  std::vector<Omission> omissions;

 private:
  LibraryHeader library_header_of(const clang::FunctionDecl& function) const;
  TokenRange tokens_of(const clang::Stmt& node) const;
  TokenRange find_statement_range(const clang::Stmt& statement) const;

  /// Clang follows a chain of `else if`, of labels or of operators to its end each time that it is asked.
  mutable llvm::DenseMap<const clang::Stmt*, TokenRange> chains_, statements_;
  std::vector<LibraryHeader> library_headers_;  ///< By file.
  std::map<TokenRange, TokenRange> folds_;      ///< From an operand, or the ellipsis, to the whole.
};

/// Without template arguments, or anonymous and inline namespaces. A lambda is called `lambda`.
std::string qualified_name(const clang::NamedDecl& declaration);

/// A plain name such as `sqrt`, or "" for an operator, a constructor and the like.
llvm::StringRef plain_name(const clang::NamedDecl& declaration);

/// Its name, or "" if there is none.
llvm::StringRef outermost_namespace(const clang::Decl& declaration);

/// In `std`, or in one of the namespaces where the standard library keeps its workings.
bool is_standard(const clang::Decl& declaration);

/// The statement as written under an OpenMP directive, or null for one that stands alone.
const clang::Stmt* statement_under(const clang::OMPExecutableDirective& directive);

/// How many loops of the nest belong to it, by `collapse` or by `ordered`.
unsigned loops_under(const clang::OMPLoopBasedDirective& directive);

/// The sizes of variable-length arrays that are evaluated where the type is written. Some may be null.
llvm::SmallVector<const clang::Expr*> variable_sizes_of(clang::QualType type);

/// What runs with a node, but is not among its `children`: a list's filler, the calls of a structured
/// binding, the source of an array's copy, and the sizes in a type.
llvm::SmallVector<const clang::Expr*> unlisted_parts_of(const clang::Stmt& node);

/// Calls `visit` for `root` and all below it, for the bodies of lambdas only if `into_lambdas`.
void for_each_node(const clang::Stmt* root, bool into_lambdas,
                   llvm::function_ref<void(const clang::Stmt&)> visit);

/// The variable that `expression` names, or null.
const clang::VarDecl* variable_of(const clang::Expr* expression);

}  // namespace opcount
