// What a trace calls a unit's sites and loops.
#pragma once
#include <string>
#include <vector>

#include "plan/plan.h"

namespace opcount {

class TraceLabels {
 public:
  void name_site(unsigned site, const Source& source, TokenRange access);
  void name_loop(unsigned index, const Loop& loop);

  /// What trace_probes.h needs defined.
  std::string definitions(const Table& table) const;

 private:
  std::vector<std::string> sites_, loops_;
};

}  // namespace opcount
