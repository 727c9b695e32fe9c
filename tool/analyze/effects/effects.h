// What running a piece of code may do, its callees included. Each flag errs towards true.
#pragma once
#include "analyze/patterns.h"
#include "table/quantity.h"

namespace opcount {

/// A set of counted types, for asking whether a store may change what a load reads.
class TypeSet {
 public:
  static TypeSet all() { return TypeSet(~0U); }
  static TypeSet integers() { return TypeSet((2U << static_cast<unsigned>(Type::Int128)) - 1); }
  /// A character or a record stands for every type.
  static TypeSet of(clang::QualType type, const clang::ASTContext& context);

  TypeSet() = default;
  TypeSet& operator|=(TypeSet other) { return bits_ |= other.bits_, *this; }
  bool meets(TypeSet other) const { return (bits_ & other.bits_) != 0; }
  bool is_all() const { return bits_ == ~0U; }
  bool empty() const { return bits_ == 0; }

 private:
  explicit TypeSet(unsigned bits) : bits_(bits) {}
  unsigned bits_ = 0;
};

struct Effects {
  bool leaves = false;    ///< It may throw, exit, or return twice.
  bool abandons = false;  ///< It may leave in a way that runs no cleanups, and yet the counts are written.
  bool unknown = false;   ///< It may run instrumented code that cannot be seen from here.
  bool counts = false;    ///< It calls instrumented code.
  bool runs_loop = false, runs_team_loop = false, begins_rep = false;
  bool switches_tasks = false;   ///< The thread may run other code of the unit in the middle of it.
  TypeSet stores;                ///< Other than to its own named locals.
  bool remakes_closure = false;  ///< With placement `new`, the only way to change a capture by copy.

  // Of the code that is not instrumented, up to where it calls code that is.
  bool allocates = false;
  bool has_flops = false;
  bool hands_data_on = false;   ///< To a function without a body.
  llvm::StringRef loop_header;  ///< The file of one of its loops.

  Effects& operator|=(const Effects& other);
};

class EffectAnalysis {
 public:
  EffectAnalysis(const Unit& unit, const Patterns& patterns) : unit_(unit), patterns_(patterns) {}

  /// Of a call to it.
  Effects of(const clang::FunctionDecl& function);
  /// Of a piece of instrumented code.
  Effects of(const clang::Stmt* code) { return of(code, /*is_instrumented=*/true); }
  /// Of the node alone, without its operands.
  Effects own(const clang::Stmt& node, bool is_instrumented = true);

  /// The `--kernel` pattern that it matches, or null.
  const std::string* kernel_pattern(const clang::FunctionDecl& function) const;

 private:
  Effects of(const clang::Stmt* code, bool is_instrumented);
  Effects of_call(const clang::CallExpr& call);
  Effects without_body(const clang::FunctionDecl& function) const;
  Effects destroying(clang::QualType type);
  /// With the temporaries whose lives it extends.
  Effects ending(const clang::VarDecl& variable);
  Effects storing_to(const clang::Expr& target) const;

  const Unit& unit_;
  const Patterns& patterns_;
  llvm::DenseMap<const clang::FunctionDecl*, Effects> known_;
};

/// `do { } while (0)` is none.
bool is_real_loop(const clang::Stmt& statement, const clang::ASTContext& context);

/// An OpenMP loop whose iterations a team shares; `simd` alone is none. A GPU launch is one too.
bool is_team_loop(const clang::Stmt& statement);

/// Whether, as written, the lvalue lies in a union or a `may_alias` type, and so aliases every type.
bool is_type_punned(const clang::Expr* lvalue);

/// The lvalue that the node assigns to or increments, or null.
const clang::Expr* target_of(const clang::Stmt& node);

}  // namespace opcount
