// Where a unit names its own functions, and so who can call them.
#pragma once
#include <optional>
#include <vector>

#include "analyze/unit.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace opcount {

class Callers {
 public:
  struct Call {
    const clang::CallExpr* call;
    const clang::FunctionDecl* caller;  ///< Null outside every function.
  };
  struct Mentions {
    /// The function in which each stands, and its node of the AST.
    std::vector<std::pair<const clang::FunctionDecl*, const void*>> all;
    std::vector<Call> calls;
  };
  /// By canonical declaration. It has every function that is instrumented and is no template.
  using Index = llvm::MapVector<const clang::FunctionDecl*, Mentions>;

  explicit Callers(const Unit& unit);

  /// Null unless it is called, only by this unit, and can be reached in no other way.
  const std::vector<Call>* of(const clang::FunctionDecl& definition);
  const Index& index();
  /// Whether the unit gives some symbol a second name, by which a function can be called unmentioned.
  bool has_alias();
  /// The user's compiler may take an `#if` branch that Clang skipped, and use the name there.
  bool is_named_in_skipped_code(llvm::StringRef name) const { return skipped_words_.contains(name); }

 private:
  class Finder;

  const Unit& unit_;
  llvm::StringSet<> skipped_words_;
  std::optional<Index> index_;
  bool has_alias_;
};

}  // namespace opcount
