// The calls of the functions that only this unit can call.
#pragma once
#include <map>
#include <optional>
#include <vector>

#include "analyze/unit.h"

namespace opcount {

/// Whether it gives some symbol a second name, by which a function can be called without being mentioned.
bool defines_alias(const Source& source);

class Callers {
 public:
  struct Call {
    const clang::CallExpr* call;
    const clang::FunctionDecl* caller;  ///< Null outside every function.
  };

  explicit Callers(const Unit& unit) : unit_(unit), has_alias_(defines_alias(unit.source)) {}

  /// Null unless it is called, and can be reached in no other way.
  const std::vector<Call>* of(const clang::FunctionDecl& definition);

 private:
  struct Mentions {
    unsigned count = 0;
    std::vector<Call> calls;
  };
  class Finder;

  const Unit& unit_;
  const bool has_alias_;
  std::optional<std::map<const clang::FunctionDecl*, Mentions>> mentions_;
};

/// The user's compiler may take an `#if` branch that Clang skipped, and use the name there.
bool is_named_in_skipped_code(llvm::StringRef name, const Source& source);

}  // namespace opcount
