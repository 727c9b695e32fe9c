// The iterators of std::vector and std::span, which are pointers in all but name.
#pragma once
#include "analyze/unit.h"

namespace opcount {

bool is_pointer_iterator(clang::QualType type);

/// The call, if `expression` is one to an operator of such an iterator that is not instrumented.
const clang::CXXOperatorCallExpr* as_iterator_operation(const clang::Stmt* expression, const Unit& unit);

/// What it makes such an iterator from, if that is its only work: a pointer or another iterator.
const clang::Expr* source_of_iterator(const clang::Stmt* expression, const Unit& unit);

/// An assignment, an increment or a decrement.
bool changes_its_object(const clang::CXXOperatorCallExpr& operation);

}  // namespace opcount
