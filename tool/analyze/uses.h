// What a piece of code does with the variables that it names.
#pragma once
#include "analyze/accessors.h"

namespace opcount {

using Variables = llvm::SmallPtrSet<const clang::VarDecl*, 8>;

struct Uses {
  Uses(const clang::Stmt* code, const Unit& unit, Accessors& accessors);

  bool may_change(const clang::VarDecl* variable) const {
    return assigned.contains(variable) || escaped.contains(variable);
  }

  Variables assigned;
  Variables escaped;  ///< Used other than by reading or assigning them by name.
};

Variables declared_in(const clang::Stmt* code);

/// Whether it is an automatic variable of the function or of its OpenMP regions, and of no lambda in it.
bool is_local_of(const clang::VarDecl& variable, const clang::FunctionDecl& function);

/// An assignment, an increment or a decrement.
bool changes_its_object(const clang::CXXOperatorCallExpr& operation);

/// Whether the class is that of a lambda which holds a copy of the variable.
bool captures_by_copy(const clang::CXXRecordDecl& closure, const clang::VarDecl& variable);

/// The variable of which `expression` names the whole or a `.` member.
const clang::VarDecl* root_variable(const clang::Expr* expression);

/// Without the object of a member, which an operator lists among them.
llvm::ArrayRef<const clang::Expr*> arguments_of(const clang::CallExpr& call);

/// The call, if `expression` is one to std::min or std::max with two arguments.
const clang::CallExpr* as_extremum(const clang::Expr* expression, const Unit& unit);

}  // namespace opcount
