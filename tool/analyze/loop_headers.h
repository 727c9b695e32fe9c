// The loops whose header can be run again, in a copy, to count the trips.
#pragma once
#include "analyze/courses.h"
#include "plan/sweeps.h"

namespace opcount {

class LoopHeaders : public Courses {
 public:
  LoopHeaders(const SweptLoop& swept, const Unit& unit, EffectAnalysis& effects)
      : Courses(swept, unit, effects), is_openmp_(swept.is_openmp) {}

 protected:
  /// If a copy can run it, gives its variables a course. An inner loop must have the same trips each time.
  bool open(const clang::Stmt& loop, bool is_inner);
  void close(const clang::Stmt& loop);

  std::vector<Bump> found_bumps_;

 private:
  using Steps = std::map<const clang::VarDecl*, const clang::Expr*>;

  void set_course(const clang::VarDecl* variable, Course course);
  bool open_counted(const clang::Stmt& loop, bool is_inner);
  bool open_range(const clang::CXXForRangeStmt& loop, bool is_inner);
  void note_bump(const clang::Expr& bump, const clang::Stmt& loop, bool is_in_test);
  bool add_countdown(const clang::Expr& side, const clang::Stmt& loop);
  void add_bumps(const clang::Stmt& loop, Steps& steps);
  bool is_steady(const clang::VarDecl& variable, const clang::Stmt& loop, bool is_inner);
  bool has_plain_init(const clang::Stmt& loop, const Steps& steps, bool is_inner);
  Course course_of(const clang::VarDecl& variable, const clang::Expr& step, const clang::Expr& condition);

  const bool is_openmp_;
};

}  // namespace opcount
