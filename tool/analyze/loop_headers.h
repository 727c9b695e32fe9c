// The loops whose header can be run again, in a copy, to count the trips.
#pragma once
#include "analyze/courses.h"

namespace opcount {

class LoopHeaders : public Courses {
 public:
  using Courses::Courses;

 protected:
  /// If a copy can run it, gives its variables a course. An inner loop must have the same trips each time.
  bool open(const clang::Stmt& loop, bool is_inner);
  void close(const clang::Stmt& loop);

 private:
  using Steps = std::map<const clang::VarDecl*, const clang::Expr*>;

  bool open_counted(const clang::ForStmt& loop, bool is_inner);
  bool open_range(const clang::CXXForRangeStmt& loop, bool is_inner);
  bool is_steady(const clang::VarDecl& variable, const clang::ForStmt& loop, bool is_inner);
  bool has_plain_init(const clang::ForStmt& loop, const Steps& steps, bool is_inner);
  Course course_of(const clang::VarDecl& variable, const clang::Expr& step, const clang::Expr& condition);
};

}  // namespace opcount
