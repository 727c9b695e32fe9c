#include "instrument/short_body.h"

namespace opcount {

std::string ShortBody::Counter::declaration(Probe kind, Probe arm) const {
  return call_statement(kind,
                        {number, is_in_branch, less == none ? name_of(Probe::NoArm) : call(arm, {less})});
}

std::string ShortBody::take(unsigned counter) {
  counters_.push_back({counter, open_arms > 1});
  return call(Probe::Taken, {counter});
}

Wrapper ShortBody::test(std::span<const Node* const> arms, TableBuilder& table) {
  unsigned before = none;
  for (const Node* arm : arms) {
    counters_.push_back({tested_arms_[arm] = table.add_counter(), open_arms > 0, before});
    before = counters_.back().number;
  }
  return call_around(Probe::Test,
                     {call(Probe::Arm, {tested_arms_[arms.front()]}), arms.front()->choice->outcome,
                      arms.size() == 2 ? call(Probe::Arm, {before}) : name_of(Probe::NoArm)});
}

unsigned ShortBody::counter_of(const Node& arm) const {
  const auto found = tested_arms_.find(&arm);
  return found == tested_arms_.end() ? none : found->second;
}

std::string ShortBody::declarations(Probe kind) const {
  std::string text;
  for (const Counter& each : counters_) text += each.declaration(kind);
  return text;
}

std::string ShortBody::sums(unsigned own) const {
  std::string text;
  for (const Counter& each : counters_) text += each.declaration(Probe::LoopSum, Probe::SummedArm);
  return text + Counter{own, false}.declaration(Probe::LoopSum);
}

std::pair<std::string, std::string> ShortBody::team_sums(unsigned own) const {
  std::string text = call_statement(Probe::TeamSum, {own}), names = own_variable("sum", own);
  for (const Counter& each : counters_) {
    text += call_statement(Probe::TeamSum, {each.number});
    names += ", " + own_variable("sum", each.number);
  }
  return {text, " private(" + names + ")"};
}

}  // namespace opcount
