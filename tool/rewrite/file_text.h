// One file's text, and the changes to it.
#pragma once
#include <set>
#include <string>
#include <vector>

#include "plan/source.h"

namespace opcount {

/// Whatever is changed, the lines of the original keep their numbers.
class FileText {
 public:
  explicit FileText(const SourceFile& file) : file_(&file) {}

  /// Changes at one offset keep their order. One that begins inside a replaced range is dropped.
  void replace(unsigned begin, unsigned end, std::string text);
  void insert(unsigned offset, std::string text) { replace(offset, offset, std::move(text)); }
  /// `offset` is where a line's directive or text begins.
  void insert_lines(unsigned offset, const std::string& lines);

  /// Puts statements before the token at `offset`, and before the pragmas and empty macros that belong to it.
  /// The previous token ends at `after`.
  void insert_statements(unsigned after, unsigned offset, const std::string& statements);

  bool is_changed() const { return !changes_.empty(); }
  std::string result() const;

 private:
  struct Change {
    unsigned begin, end;
    std::string text;
  };

  const SourceFile* file_;
  std::vector<Change> changes_;
};

}  // namespace opcount
