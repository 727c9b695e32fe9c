// A source file and its flags -> the Source, and the AST to analyse.
#pragma once
#include <functional>
#include <string>
#include <vector>

#include "plan/options.h"
#include "plan/source.h"

namespace clang {
class ASTContext;
}

namespace llvm::vfs {
class FileSystem;
}

namespace opcount {

class TokenIndex;

struct CompileCommand {
  std::string file;       ///< As the user wrote it, since `__FILE__` shows that.
  std::string directory;  ///< Relative paths start here.
  std::vector<std::string> flags;
  std::string compiler = {};  ///< The one that will compile the unit, if it is known.
  /// Headers that come before the first line, as with `-include`, and that the unit is to include itself.
  std::vector<std::string> forced_includes = {};
  llvm::vfs::FileSystem* files = nullptr;  ///< Read in place of the disk.
};

/// All of it lives only during the call that receives it.
struct ParsedUnit {
  const Source& source;
  const TokenIndex& tokens;
  clang::ASTContext& context;
};

/// Calls `use` if the file compiles, and otherwise throws InputError with Clang's diagnostics.
/// Flags that Clang does not know are left out. Safe to call from several threads.
void parse(const CompileCommand& command, const Options& options,
           const std::function<void(const ParsedUnit&)>& use);

}  // namespace opcount
