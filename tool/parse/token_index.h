// From Clang's locations to positions in a Source.
#pragma once
#include <optional>

#include "parse/clang.h"
#include "plan/source.h"

namespace opcount {

class TokenIndex {
 public:
  explicit TokenIndex(const clang::SourceManager& sources) : sources_(sources) {}

  /// None for a location outside the instrumented files.
  unsigned token_at(clang::SourceLocation location) const {
    const auto found = tokens_.find(location);
    if (found != tokens_.end()) return found->second;
    // The parser splits a `>>` that closes two templates, and gives the halves locations of their own.
    if (location.isInvalid() || *sources_.getCharacterData(location) != '>') return none;
    if (location.isMacroID() && !sources_.getImmediateExpansionRange(location).isTokenRange())
      return token_at(sources_.getImmediateExpansionRange(location).getBegin());
    return tokens_.lookup_or(location.getLocWithOffset(-1), none);
  }
  TokenRange range_of(clang::SourceRange range) const {
    return {token_at(range.getBegin()), token_at(range.getEnd())};
  }

  /// The inclusion in which `location` is written, or its outermost macro used; none for a built-in.
  unsigned file_of(clang::SourceLocation location) const {
    return files_.lookup_or(sources_.getFileID(sources_.getExpansionLoc(location)), none);
  }

  bool add_token(clang::SourceLocation location, unsigned token) {
    return tokens_.try_emplace(location, token).second;
  }
  void add_file(clang::FileID id, unsigned file) { files_[id] = file; }

 private:
  const clang::SourceManager& sources_;
  llvm::DenseMap<clang::SourceLocation, unsigned> tokens_;
  llvm::DenseMap<clang::FileID, unsigned> files_;
};

}  // namespace opcount
