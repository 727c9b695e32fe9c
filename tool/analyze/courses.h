// How the values and addresses in a loop go with its trips, into the functions that it calls.
#pragma once
#include <map>
#include <set>

#include "analyze/effects.h"
#include "analyze/uses.h"

namespace opcount {

/// None but the last has side effects.
enum class Course {
  Constant,
  Affine,
  Wrapping,  ///< Affine but for one term, which is so only modulo 2^32.
  Other,
};

struct SweptLoop {
  const clang::Stmt& loop;
  const clang::FunctionDecl& function;
  const Variables& per_thread;
  bool is_openmp, is_launch, may_run_in_strips;
  const Patterns& patterns;
};

class Courses {
 public:
  Courses(const SweptLoop& swept, const Unit& unit, EffectAnalysis& effects);

 protected:
  /// A call to an accessor whose arguments, and the addresses that it reads, have a course.
  struct Call {
    Course reads = Course::Other;  ///< The worst of those.
    Course result = Course::Other;
    bool has_accesses = false;
  };
  /// A parameter or a local of a callee. The contents of a reference are those of a scalar that it is
  /// known to be bound to.
  struct Binding {
    Course address = Course::Other;
    std::optional<Course> contents;
  };
  /// A function that a question has entered.
  struct Entered {
    const clang::FunctionDecl* function;
    Course self = Course::Constant;
    std::map<const clang::VarDecl*, Binding> bindings = {};
    const Uses* uses = nullptr;  ///< Null for an accessor, which changes nothing.
  };

  // courses.cpp
  Course value(const clang::Expr* expression);
  Course address(const clang::Expr* object);
  /// Of the size of a std::vector or its kin, and of where its elements are.
  Course row(const clang::Expr* container, const clang::CXXMethodDecl& member);
  bool never_wraps(clang::QualType type) const;
  bool keeps_values(clang::QualType from, clang::QualType to) const;
  /// A local of this very function, which no pointer, reference or lambda can reach.
  bool is_own_and_unshared(const clang::VarDecl& variable) const;
  bool may_change_unseen(const clang::VarDecl& variable, clang::QualType type) const;

  // courses_of_calls.cpp
  /// The callee, with its parameters bound; none if the call names it in another way than directly.
  std::optional<Entered> enter(const clang::CallExpr& call);
  Binding bind(const clang::VarDecl& variable, const clang::Expr& init);
  Call accessor_call(const clang::CallExpr& call);
  /// Whether it can be evaluated ahead of the loop, though perhaps to another value.
  bool is_harmless(const clang::Expr& expression);

  const Unit& unit_;
  EffectAnalysis& effects_;
  Accessors& accessors_;
  const Uses in_body_, in_function_;
  std::map<const clang::VarDecl*, Course> variables_;  ///< Of the loop, and of the inner ones that are open.
  std::map<const clang::VarDecl*, Course> locals_;  ///< Of their bodies, so far; of a reference, its address.
  std::set<const clang::Stmt*> bumps_;              ///< The steps in its body, whose value is the variable's.
  Entered* callee_ = nullptr;
  bool is_before_loop_ = false;
  bool has_met_accessor_ = false;

 private:
  Course contents(const clang::Expr* object);
  Course iterator(const clang::Expr* expression);
  Course named_contents(const clang::VarDecl& variable, clang::QualType type);
  Course local(const clang::VarDecl* variable) const;
  Course arithmetic(Course left, Course right, clang::QualType type) const;
  Course converted(const clang::CastExpr& conversion);
  const Binding* binding_of(const clang::Expr* object) const;
  bool is_in_copy(const clang::DeclRefExpr& name) const;
  void add_reads_if_plain(const clang::Expr& expression, Call& call);
  void add_reads(const clang::Stmt& code, Call& call);

  const clang::FunctionDecl& function_;
  const Variables& per_thread_;
  TypeSet stores_;
  Variables declared_inside_;
  unsigned calls_left_ = 20000;  ///< Nested accessors are looked at again for each question.
};

/// What a reference is bound to, under any conversion to const and any std::forward.
const clang::Expr* referent_of(const clang::Expr* object, const Unit& unit);

}  // namespace opcount
