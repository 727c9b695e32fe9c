// Bar charts of a kernel's work. Each is a table, so that its figures can be read as text.
#pragma once
#include "html/markup.h"

namespace opcount {

/// Each is empty if there is nothing to show.
std::string operation_chart(const OpCounts& ops, Count reps);
std::string array_chart(const KernelCounts& kernel, const SourceLinks& link);
std::string thread_chart(const KernelCounts& kernel);
/// Of one kernel, or without one of the totals.
std::string share_chart(const Profile& profile, const KernelCounts* kernel);

}  // namespace opcount
