// Which variables of a function only its own text can change.
#pragma once
#include <memory>

#include "analyze/effects/effects.h"

namespace opcount {

using Variables = llvm::SmallPtrSet<const clang::VarDecl*, 8>;

struct Uses {
  Variables assigned;
  /// Something else may reach them: a pointer, a reference, a lambda, or another thread that assigns them.
  Variables escaped;

  bool only_reads(const clang::VarDecl* variable) const {
    return !assigned.contains(variable) && !escaped.contains(variable);
  }
};

class EscapeAnalysis {
 public:
  explicit EscapeAnalysis(const Unit& unit) : unit_(unit) {}

  const Uses& of(const clang::FunctionDecl& definition);
  /// Whether the callee takes this argument by reference, and does nothing but read it.
  bool only_reads_argument(const clang::CallExpr& call, unsigned parameter);

 private:
  class Finder;

  const Unit& unit_;
  llvm::DenseMap<const clang::FunctionDecl*, std::unique_ptr<Uses>> known_;  ///< Null while it is sought.
};

/// The lvalue that the node assigns to or increments, be it a scalar or a vector's iterator; or null.
const clang::Expr* changed_by(const clang::Stmt& node, const Unit& unit);

/// Those of which a clause gives each thread a copy.
Variables privatised_by(const clang::OMPExecutableDirective& directive);

/// Whether it is an automatic variable of the function or of its OpenMP regions, and of no lambda in it.
bool is_local_of(const clang::VarDecl& variable, const clang::FunctionDecl& function);

/// Whether the class is that of a lambda which holds a copy of the variable.
bool captures_by_copy(const clang::CXXRecordDecl& closure, const clang::VarDecl& variable);

/// The definition that the call is certain to run, with an argument for each parameter; or null.
const clang::FunctionDecl* definition_called_by(const clang::CallExpr& call);

/// Without the object of a member, which an operator lists among them. For such a call only.
llvm::ArrayRef<const clang::Expr*> arguments_of(const clang::CallExpr& call);

}  // namespace opcount
