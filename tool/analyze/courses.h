// How the values and addresses in a `for` loop go with its variable, into the accessors that it calls.
#pragma once
#include <map>
#include <vector>

#include "analyze/effects.h"

namespace opcount {

/// Neither of the first two has side effects.
enum class Course { Constant, Affine, Other };

/// What a piece of code does with the variables that it names.
struct Uses {
  Uses(const clang::Stmt* code, Accessors& accessors);

  llvm::SmallPtrSet<const clang::VarDecl*, 8> assigned;
  llvm::SmallPtrSet<const clang::VarDecl*, 8>
      escaped;  ///< Used other than by reading or assigning them by name.
};

class Courses {
 public:
  Courses(const clang::ForStmt& loop, const clang::FunctionDecl& function, const Unit& unit,
          EffectAnalysis& effects);

 protected:
  /// A call to an accessor whose arguments, and the addresses that it reads, have a course.
  struct Call {
    Course reads = Course::Other;  ///< The worst of those.
    Course result = Course::Other;
    bool has_accesses = false;
  };
  struct Local {
    Course course;
    TokenRange declaration;
    std::vector<const clang::VarDecl*> needs;
  };

  Course value(const clang::Expr* expression);
  Course address(const clang::Expr* object);
  Call accessor_call(const clang::CallExpr& call);

  bool never_wraps(clang::QualType type) const;
  bool keeps_values(clang::QualType from, clang::QualType to) const;
  bool may_change_unseen(const clang::VarDecl& variable, clang::QualType type) const;

  const clang::ForStmt& loop_;
  const Unit& unit_;
  Accessors& accessors_;
  const clang::VarDecl* const variable_;
  const Uses in_body_;
  std::map<const clang::VarDecl*, Local> locals_;  ///< Of the body, so far.
  std::vector<const clang::VarDecl*> used_;        ///< The locals that the questions have met.
  bool is_before_loop_ = false;
  bool has_met_accessor_ = false;

 private:
  /// A parameter or a local of an accessor. The contents of a reference are those of a scalar that it is
  /// known to be bound to.
  struct Binding {
    Course address = Course::Other;
    std::optional<Course> contents;
  };
  struct Callee {
    Course self = Course::Other;
    std::map<const clang::VarDecl*, Binding> bindings;
  };

  Course contents(const clang::Expr* object);
  Course local(const clang::VarDecl* variable);
  Course arithmetic(Course course, clang::QualType type) const;
  Course converted(const clang::CastExpr& conversion);
  Course row(const clang::Expr* container, const clang::CXXMethodDecl& member);
  Binding bind(const clang::VarDecl& variable, const clang::Expr& init);
  const Binding* binding_of(const clang::Expr* object) const;
  void add_reads(const clang::Stmt& code, Call& call);

  const clang::FunctionDecl& function_;
  const Uses in_function_;
  TypeSet stores_;
  llvm::SmallPtrSet<const clang::Decl*, 8> declared_inside_;
  Callee* callee_ = nullptr;    ///< The accessor that a question has entered.
  unsigned calls_left_ = 4096;  ///< Nested accessors are looked at again for each question.
};

}  // namespace opcount
