#include "parse/compilers_macros.h"

#include <filesystem>

#include "llvm/ADT/StringExtras.h"
#include "parse/parse.h"

namespace opcount {
namespace {

using namespace clang;

// Until the sets first change places, the compiler's macros wait under these names.
constexpr llvm::StringLiteral waiting = "__opcount_waiting_";

constexpr llvm::StringLiteral library_folders[] = {"sys", "bits", "gnu", "arpa", "netinet", "opcount"};

/// Whether a system header is part of the C library, the C++ library or a compiler.
bool is_of_toolchain(const std::filesystem::path& header) {
  const std::filesystem::path folder = header.parent_path();
  std::error_code unreadable;
  return StringRef(header.native()).contains("/c++/") ||
         llvm::is_contained(library_folders, folder.filename().native()) ||
         std::filesystem::exists(folder / "features.h", unreadable) ||
         std::filesystem::exists(folder / "stddef.h", unreadable);
}

/// Clang's other macros are values that the macros of its own headers expand to.
bool tells_of_compiler(StringRef name, const MacroInfo& macro) {
  const bool is_flag =
      macro.getNumTokens() == 1 && macro.tokens().front().isLiteral() &&
      StringRef(macro.tokens().front().getLiteralData(), macro.tokens().front().getLength()) == "1";
  if (macro.isBuiltinMacro()) return llvm::is_contained(optional_operators, std::string_view(name));
  return name.starts_with("__clang") || name.starts_with("__cpp_") ||
         (is_flag && name.starts_with("__") && !name.contains("_SCOPE_") && !name.contains("_WIDTH_"));
}

class Switch : public PPCallbacks {
 public:
  explicit Switch(Preprocessor& preprocessor)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()) {}

 private:
  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind kind,
                        FileID previous, SourceLocation) override {
    const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    const bool enters = reason == LexedFileChangeReason::EnterFile;
    // The main file is entered before anything is defined.
    if (!entry || (enters && file == sources_.getMainFileID())) return;
    if (!std::exchange(has_begun_, true)) find_differences();
    if (enters && SrcMgr::isSystem(kind) &&
        (of_toolchain_.contains(previous) || is_of_toolchain(entry->getName().str())))
      of_toolchain_.insert(file);
    if (shows_clangs_ != of_toolchain_.contains(file))
      exchange_at(enters ? sources_.getIncludeLoc(file) : sources_.getLocForEndOfFile(previous));
  }

  void find_differences() {
    std::vector<std::pair<StringRef, MacroInfo*>> macros;
    for (const auto& [name, state] : preprocessor_.macros())
      if (MacroInfo* macro = preprocessor_.getMacroInfo(name)) macros.emplace_back(name->getName(), macro);
    for (auto [name, macro] : macros) {
      const bool is_compilers = name.consume_front(waiting);
      IdentifierInfo* const identifier = preprocessor_.getIdentifierInfo(name);
      const MacroInfo* const clangs = preprocessor_.getMacroInfo(identifier);
      if (!is_compilers) {
        if (tells_of_compiler(name, *macro) && !preprocessor_.isMacroDefined((waiting + name).str()))
          hidden_.emplace_back(identifier, nullptr);
      } else if ((!clangs && !name.starts_with("__")) || name == "__FLT_EVAL_METHOD__") {
        // Meant for the libraries too: what a wrapper such as mpicc defines, and what chooses `double_t`.
        preprocessor_.appendDefMacroDirective(identifier, macro);
      } else if (!clangs ||
                 !(clangs->isBuiltinMacro() || clangs->isIdenticalTo(*macro, preprocessor_, true))) {
        hidden_.emplace_back(identifier, macro);
      }
    }
  }

  void exchange_at(SourceLocation location) {
    shows_clangs_ = !shows_clangs_;
    for (auto& [name, hidden] : hidden_) {
      MacroInfo* const shown = std::exchange(hidden, preprocessor_.getMacroInfo(name));
      if (hidden)
        preprocessor_.appendMacroDirective(
            name, new (preprocessor_.getPreprocessorAllocator()) UndefMacroDirective(location));
      if (shown) preprocessor_.appendDefMacroDirective(name, shown, location);
    }
  }

  Preprocessor& preprocessor_;
  const SourceManager& sources_;
  llvm::DenseSet<FileID> of_toolchain_;
  std::vector<std::pair<IdentifierInfo*, MacroInfo*>> hidden_;  ///< Null where the other set has none.
  bool has_begun_ = false, shows_clangs_ = true;
};

}  // namespace

void predefine_macros(StringRef definitions, PreprocessorOptions& options) {
  for (StringRef line : llvm::split(definitions, '\n')) {
    if (!line.consume_front("#define ")) continue;
    auto [name, value] = line.split(' ');
    name.consume_front(operator_marker);
    // The guard of a header that GCC includes unasked, and that Clang has yet to read.
    if (name != "_STDC_PREDEF_H") options.addMacroDef((waiting + name + "=" + value).str());
  }
}

std::unique_ptr<PPCallbacks> switch_macros(Preprocessor& preprocessor) {
  return std::make_unique<Switch>(preprocessor);
}

}  // namespace opcount
