// Accessors: the small functions, such as a view's `operator()`, that a sweep may call ahead of its loop.
#pragma once
#include "analyze/unit.h"

namespace opcount {

class Accessors {
 public:
  explicit Accessors(const Unit& unit) : unit_(unit) {}

  /// Whether it is instrumented, has no branch and no side effect, and ends by returning a value.
  bool has(const clang::FunctionDecl* function);

  /// Whether an accessor may hold it.
  bool is_plain(const clang::Stmt& code);

 private:
  bool is_plain_node(const clang::Stmt& node);

  const Unit& unit_;
  llvm::DenseMap<const clang::FunctionDecl*, bool> known_;
};

/// std::vector, std::array and std::span keep their elements in a row.
bool is_member_of_row(const clang::FunctionDecl* callee, const Unit& unit);

/// That of a std::vector or a std::span, which is a pointer in all but name.
bool is_iterator_of_row(clang::QualType type);
/// The call, if `expression` is one to an operator of such an iterator.
const clang::CXXOperatorCallExpr* as_iterator_operation(const clang::Stmt* expression, const Unit& unit);

/// std::move and its kin.
bool passes_through(const clang::CallExpr& call, const Unit& unit);

}  // namespace opcount
