#include "instrument/offers.h"

#include <algorithm>
#include <ranges>

namespace opcount {
namespace {

using When = LoopCall::When;

void find_loops(const Node& node, std::vector<const Loop*>& loops) {
  if (node.loop && node.loop->guarded && node.loop->knows_calls) loops.push_back(&*node.loop);
  for (const auto& [key, child] : node.children) find_loops(*child, loops);
}

Offers::Strides strides_in(const LoopCall& call, const Root& callee) {
  Offers::Strides strides;
  for (auto [key, run] : call.runs) {
    const Shortcut* const shortcut = callee.shortcuts.of(key);
    if (!shortcut || shortcut->covers.empty()) continue;
    if (const std::int64_t nominal = shortcut->scale.nominal; nominal != 0 && run.stride.bytes) {
      if (run.scale.nominal == 0 || *run.stride.bytes * nominal % run.scale.nominal != 0) continue;
      run.stride.bytes = *run.stride.bytes * nominal / run.scale.nominal;
    }
    strides[key] = run.stride;
  }
  return strides;
}

}  // namespace

Offers::Offers(const Plan& plan) : plan_(plan) {
  std::vector<const Loop*> loops;
  for (const auto& [body, root] : plan.roots) find_loops(root.node, loops);
  for (const Loop* loop : loops) add_callees(*loop);
  std::erase_if(takers_, [](const auto& entry) { return entry.second.empty(); });
  // A team's runs may hold notes from outside every rep, so they lie apart.
  for (const bool is_team : {false, true}) {
    const unsigned first = end_;
    for (const Loop* loop : loops)
      if ((loop->role == LoopRole::Team) == is_team) place(*loop, first);
  }
}

void Offers::add_callees(const Loop& loop) {
  for (const LoopCall& call : loop.calls | std::views::join) {
    const auto callee = plan_.roots.find(call.callee);
    if (callee == plan_.roots.end() || call.when == When::Outside) continue;
    if (call.when == When::Sometimes) {
      // Otherwise one lambda under a forall would end the offers to all the others.
      if (loop.calls.size() > 1 && !loop.holds_loop) takers_[call.callee].clear();
      continue;
    }
    const Strides own =
        callee->second.node.entry == Node::Entry::Body ? strides_in(call, callee->second) : Strides{};
    Strides& kept = takers_.try_emplace(call.callee, own).first->second;
    for (auto entry = kept.begin(); entry != kept.end();) {
      const auto found = own.find(entry->first);
      const auto common =
          found == own.end() ? std::nullopt : Scale{}.common(entry->second, {}, found->second);
      if (common) entry->second = *common;
      entry = common ? std::next(entry) : kept.erase(entry);
    }
  }
}

void Offers::place(const Loop& loop, unsigned first) {
  // Each is 48 bytes of every thread.
  constexpr unsigned most_runs = 128;
  unsigned in_test = 0, in_body = 0;
  for (const std::vector<LoopCall>& calls : loop.calls) {
    std::map<When, unsigned> runs;
    for (const LoopCall& call : calls) runs[call.when] += count_taken_by(call.callee);
    if (runs[When::Sometimes] != 0) return;
    in_test = std::max(in_test, runs[When::EveryTest]);
    in_body = std::max(in_body, runs[When::EveryTrip]);
  }
  if (in_test + in_body == 0 || in_test + in_body > most_runs) return;
  offers_[&loop] = {first, first + in_test, first + in_test + in_body};
  end_ = std::max(end_, first + in_test + in_body);
}

const Offers::Strides* Offers::taken_by(TokenRange body) const {
  const auto found = takers_.find(body);
  return found == takers_.end() ? nullptr : &found->second;
}

unsigned Offers::count_taken_by(TokenRange body) const {
  unsigned count = 0;
  if (const Strides* strides = taken_by(body))
    for (const auto& [key, stride] : *strides) count += plan_.roots.at(body).shortcuts.of(key)->covers.size();
  return count;
}

const Offers::Offer* Offers::of(const Loop& loop) const {
  const auto found = offers_.find(&loop);
  return found == offers_.end() ? nullptr : &found->second;
}

}  // namespace opcount
