// The parts of a loop statement, and what its text tells of its trips.
#pragma once
#include "analyze/effects/effects.h"

namespace opcount {

const clang::Stmt* body_of(const clang::Stmt& loop);

llvm::SmallVector<const clang::Expr*> operands_of_commas(const clang::Expr& expression);
/// Of a `for` or a `while`, unless it declares a variable.
const clang::Expr* condition_of(const clang::Stmt& loop);
llvm::SmallVector<const clang::Expr*> steps_of(const clang::Stmt& loop);
/// The first variable that it assigns to or increments, or null.
const clang::VarDecl* first_changed(const clang::Stmt* code);

/// From its keyword to `)`; none for a `do` loop.
TokenRange header_of(const clang::Stmt& loop, const Unit& unit);
/// The declaration before the colon.
TokenRange element_of(const clang::CXXForRangeStmt& loop, const Unit& unit);

/// The variable that a `for` steps, or else the first that it declares or sets; null if there is none.
const clang::VarDecl* variable_of_loop(const clang::Stmt& loop);

/// The loop that is all of `body`, under any braces, attributes and directives; null if there is none.
const clang::Stmt* only_loop_in(const clang::Stmt* body, const clang::ASTContext& context);

/// Whether it has a test, and nothing outside its thread can wait for it to come part of the way.
bool is_certain_to_end(const clang::Stmt& loop, const clang::ASTContext& context);

/// Whether it counts up to a constant so small that the compiler may well unroll it.
bool is_unrollable(const clang::Stmt& loop, const clang::ASTContext& context);

}  // namespace opcount
