// The loops whose header can be run again, in a copy, to count the trips.
#pragma once
#include "analyze/courses.h"

namespace opcount {

class LoopHeaders : public Courses {
 public:
  using Courses::Courses;

 protected:
  /// If a copy can run it, gives its variable a course. An inner loop must have the same trips each time.
  bool open(const clang::Stmt& loop, bool is_inner);

 private:
  bool open_counted(const clang::ForStmt& loop, bool is_inner);
  bool open_range(const clang::CXXForRangeStmt& loop, bool is_inner);
  bool has_plain_init(const clang::ForStmt& loop, const clang::VarDecl& variable, bool is_inner);
  Course course_of_variable(const clang::ForStmt& loop, const clang::VarDecl& variable);
};

}  // namespace opcount
