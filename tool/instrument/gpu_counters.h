// How code for a GPU steps its counters. A step in memory is an atomic operation, so a loop sums its steps in
// registers until it ends.
#pragma once
#include "rewrite/probes.h"
#include "rewrite/table_builder.h"

namespace opcount {

class GpuCounters {
 public:
  explicit GpuCounters(const Source& source) : source_(source) {}

  /// The expression that adds `amount` to a counter, whose number may be left to the user's compiler.
  std::string add(const ProbeArgument& counter, const std::string& amount = "1");

  void open_loop(const Node& loop);
  /// What goes around the loop, inside braces.
  Wrapper close_loop();
  /// A statement that leaves its loops adds their sums first, and has none itself. Returns what precedes it.
  std::string open_statement(const Node& statement);
  void close_statement(const Node& statement);

 private:
  struct Sums {
    std::string name;  ///< Empty where no variable can be declared.
    std::vector<std::string> counters = {};
  };

  bool is_exit(const Node& statement) const;

  const Source& source_;
  std::vector<Sums> loops_;  ///< Outermost first.
  unsigned open_exits_ = 0;
};

}  // namespace opcount
