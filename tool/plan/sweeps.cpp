#include "plan/sweeps.h"

#include <algorithm>
#include <array>

namespace opcount {
namespace {

constexpr std::array kinds_of_sample = {&Regular::accesses, &Regular::accessor_calls, &Regular::callee_calls};

void keep_common_ranges(std::set<TokenRange>& kept, const std::set<TokenRange>& other) {
  std::erase_if(kept, [&](TokenRange range) { return !other.contains(range); });
}

void keep_common_entries(std::map<TokenRange, Regular>& kept, const std::map<TokenRange, Regular>& other) {
  std::erase_if(kept, [&](const auto& entry) { return !other.contains(entry.first); });
  for (auto& [range, regular] : kept) regular.keep_common(other.at(range));
}

}  // namespace

bool Regular::has_samples_of(const Regular& other) const {
  return std::ranges::all_of(kinds_of_sample,
                             [&](auto kind) { return std::ranges::includes(this->*kind, other.*kind); });
}

// A sample is regular only where the locals that it names are, so those are kept with it.
void Regular::keep_common(const Regular& other) {
  keep_common_ranges(locals, other.locals);
  for (const auto kind : kinds_of_sample) keep_common_ranges(this->*kind, other.*kind);
}

void Sweeps::keep_common(const Sweeps& other) {
  if (bumps != other.bumps) *this = {};
  keep_common_entries(bodies, other.bodies);
  keep_common_entries(conditional, other.conditional);
  keep_common_entries(flagging_calls, other.flagging_calls);
  flagging_callees.insert(other.flagging_callees.begin(), other.flagging_callees.end());
  condition.keep_common(other.condition);
  may_wrap |= other.may_wrap;
  calls_accessors |= other.calls_accessors;
  calls_loops |= other.calls_loops;
}

bool Callee::has_samples() const { return !Callee().has_samples_of(*this); }

bool Callee::has_samples_of(const Callee& other) const {
  return regular.has_samples_of(other.regular) &&
         std::ranges::all_of(other.loops.bodies, [&](const auto& entry) {
           const auto own = loops.bodies.find(entry.first);
           return own == loops.bodies.end() ? !entry.second.has_samples()
                                            : own->second.has_samples_of(entry.second);
         });
}

void Callee::keep_common(const Callee& other) {
  regular.keep_common(other.regular);
  loops.keep_common(other.loops);
  if (!conditional) conditional = other.conditional;
  if (other.conditional) keep_common_entries(*conditional, *other.conditional);
}

}  // namespace opcount
