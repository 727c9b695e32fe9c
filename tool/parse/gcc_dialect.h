// What GCC accepts and Clang does not. All of this is for the parse alone: the user's compiler builds the
// original text.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "parse/clang.h"

namespace opcount {

/// `files` without GCC's <stdatomic.h>, which Clang's would include in place of its own text.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> without_gcc_atomics(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

/// Includes stand-ins for GCC's built-ins, as one of Clang's own headers. With `folds_math`, constant
/// expressions can also call the common functions of <cmath>.
void include_stand_ins(const std::string& resource_folder, bool folds_math,
                       clang::PreprocessorOptions& options);

/// Prints Clang's errors, and sorts them by what can be done about them.
class ErrorSorter : public clang::TextDiagnosticPrinter {
 public:
  struct Error {
    std::vector<clang::SourceLocation> places;  ///< Its own, then those that instantiated its template.
    std::string message;
  };
  struct Revision {
    std::string original, text;  ///< Of the same length.
  };
  using Revisions = std::map<std::string, Revision>;  ///< By the file's name.

  ErrorSorter(llvm::raw_ostream& out, clang::DiagnosticOptions& style, Revisions& revisions)
      : TextDiagnosticPrinter(out, style), revisions_(revisions) {}

  void BeginSourceFile(const clang::LangOptions& language, const clang::Preprocessor* preprocessor) override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  /// Those after which the AST differs from the program. Others only enforce a rule that GCC does not.
  std::vector<Error> errors;
  bool has_revised = false;    ///< Parsing the revised text will avoid an error.
  bool wants_folding = false;  ///< A constant expression calls a function that is not constexpr.
  bool has_stopped = false;

 private:
  bool drop_literal_initialiser(const clang::Diagnostic& diagnostic);
  bool share_by_default(const clang::Diagnostic& diagnostic);
  bool respell_literal(const clang::Diagnostic& diagnostic);
  bool revise(const clang::SourceManager& sources, clang::FileID file, llvm::StringRef part,
              const std::string& text);

  Revisions& revisions_;
  bool takes_notes_ = false, has_double_literals_ = true;
};

}  // namespace opcount
