#include "scopes/tree.h"

#include <algorithm>

#include "scopes/closed_kernels.h"
#include "scopes/observer.h"
#include "shadow/runs.h"

__thread int __opcount_wanted, __opcount_tree_state;
__thread __opcount_slot* __opcount_shadow;

namespace opcount::runtime {

constinit thread_local ScopeTree* own_tree = nullptr;

namespace {

template <class Visit>
void for_each_step(const Steps& steps, Visit visit) {
  for (std::size_t unit = 0; unit < steps.size(); ++unit)
    for (unsigned counter = 0; counter < steps[unit].size(); ++counter)
      if (steps[unit][counter] != 0) visit(*units().all[unit], counter, steps[unit][counter]);
}

template <class Visit>
void for_each_step_with_callees(const Steps& steps, Visit visit) {
  for_each_step(steps, [&](Unit& unit, unsigned counter, std::uint64_t count) {
    visit(unit, counter, count);
    for (const auto [callee, times] : unit.callees_of(counter)) visit(unit, callee, count * times);
  });
}

int loops_wanted_in(std::span<const ScopeTree::Scope> scopes) {
  for (const Frame& frame : scopes | std::views::reverse) {
    if (frame.rep) return __opcount_all_loops;
    const LoopRole role = frame.launch->role;
    if (role == LoopRole::Steps) continue;
    const bool is_watching =
        role == LoopRole::Repeat || (role == LoopRole::Undecided && !frame.launch->absorbed);
    return is_watching ? __opcount_all_loops : __opcount_team_loops;
  }
  return __opcount_no_loops;
}

template <class Owner>
void leave(const std::shared_ptr<Owner>& frame, const Touched& touched, const LocalArrays& arrays) {
  if (frame.use_count() == 1 && !frame->gathering.sum())
    frame->measure(touched, arrays);
  else
    frame->gathering.add(touched, arrays, own_tree->measurer);
}

}  // namespace

void ScopeTree::locate() {
  banks.locate();
  if (!wanted_) {
    wanted_ = &__opcount_wanted;
    tree_state_ = &__opcount_tree_state;
    slots_ = &__opcount_shadow;
    if (stack->range.end == 0) stack->range = stack_of(pthread_self());
    stacks().add(stack);
  }
  publish();
  publish_calls();
}

void ScopeTree::publish_calls() {
  if (tree_state_) *tree_state_ = calls.node().stops() ? __opcount_in_leaf : __opcount_in_branch;
}

void ScopeTree::return_to(std::size_t depth) {
  if (calls.depth() <= depth) return;
  // The parent of a folded node has its work anyway.
  if (calls.depth() != depth + 1 || !calls.returns_from_folded()) take_counts();
  while (calls.depth() > depth) calls.leave();
  publish_calls();
}

void ScopeTree::work_for(CallNode& node) {
  prepare_for(node);
  calls.move_base(node);
  publish_calls();
}

void ScopeTree::publish() {
  Scope* const top =
      depth_ != 0 && has_footprints.load(std::memory_order_relaxed) ? &scopes_[depth_ - 1] : nullptr;
  __opcount_slot* const slots = top && !is_aside_
                                    ? shadow.aim(&top->bytes, &scopes_[top->rep_at].lines, depth_)
                                    : shadow.aim(nullptr, nullptr, 0);
  is_in_rep.store(depth_ != 0, std::memory_order_relaxed);
  // A frozen thread still runs its probes, so what those use may be read but not changed.
  if (!wanted_ || (this != own_tree && Freeze::is_by_this_thread())) return;
  *wanted_ = loops_wanted_in(scopes());
  *slots_ = slots;
}

std::uint64_t ScopeTree::iterations_of(const Launch& launch) const {
  return banks.of(launch.unit).read(launch.loop.iterations);
}

Nesting ScopeTree::nesting_of_new_rep() {
  constexpr unsigned bits_of_count = 44;
  if (depth_ != 0) return {nesting().outermost, nesting().depth + 1};
  return {(std::uint64_t{number} << bits_of_count) + ++outermost_reps_, 1};
}

ScopeTree::Node& ScopeTree::child_for(Kernel& kernel) {
  Node& parent = node();
  const auto known = std::ranges::find(parent.children, &kernel, &Node::kernel);
  return known != parent.children.end()
             ? **known
             : *parent.children.emplace_back(&nodes_.emplace_back(&kernel, &parent));
}

void ScopeTree::push(Frame frame) {
  if (frame.rep) take_counts();
  if (depth_ == scopes_.size()) {
    // The flags know their footprints by address.
    shadow.flush_all();
    scopes_.emplace_back();
  }
  shadow.suspend();
  Scope& scope = scopes_[depth_];
  scope.node = frame.rep ? &child_for(frame.rep->kernel) : &node();
  scope.rep_at = frame.rep ? depth_ : scopes_[depth_ - 1].rep_at;
  if (frame.rep) {
    scope.node->was_entered = true;
    scope.work_before = work_;
    logged_reps_ += frame.rep->log.wants_counts();
  } else {
    scope.iterations_before = iterations_of(*frame.launch);
    // The loop may have run outside every rep, with nobody to take its notes.
    if (__opcount_run* const runs = banks.of(frame.launch->unit).runs)
      std::fill_n(runs, frame.launch->loop.team_runs, __opcount_run{});
  }
  static_cast<Frame&>(scope) = std::move(frame);
  ++depth_;
  tell_observer(&Observer::entered_frame, *this);
  publish();
}

void ScopeTree::pop() {
  Scope& scope = scopes_[depth_ - 1];
  if (scope.rep) {
    take_counts();
    scope.rep->add_work(work_ - scope.work_before);
    logged_reps_ -= scope.rep->log.wants_counts();
  } else {
    scope.launch->iterations += iterations_of(*scope.launch) - scope.iterations_before;
    if (this == own_tree || !Freeze::is_by_this_thread())
      add_runs(scope.launch->unit, 0, scope.launch->loop.team_runs);
  }
  shadow.flush();
  tell_observer(&Observer::leaving_frame, *this);
  // The master leaves next, and then measures the frame and merges it into its parent just once.
  if (is_idle_worker_of(*own_tree)) give_all_bytes_to(*own_tree);
  if (!scope.bytes.empty()) hand_over_bytes(scope);
  --depth_;
  static_cast<Frame&>(scope) = {};
  publish();
}

bool ScopeTree::is_idle_worker_of(const ScopeTree& master) const {
  return this != &master && !Freeze::is_by_this_thread() &&
         std::ranges::equal(scopes(), master.scopes(), {}, &Frame::identity, &Frame::identity);
}

void ScopeTree::give_all_bytes_to(ScopeTree& master) {
  for (std::size_t at = 0; at < depth_; ++at) {
    // Its stack has no arrays now, and may be gone by the time that these are measured.
    master.scopes_[at].bytes.take(scopes_[at].bytes, stack->range);
    master.scopes_[at].lines.take(scopes_[at].lines, stack->range);
  }
}

void ScopeTree::hand_over_bytes(Scope& scope) {
  Measurer& own = own_tree->measurer;
  LocalArrays& arrays = own.arrays_near(scope.bytes, nesting(), *stack);
  scope.rep ? leave(scope.rep, scope, arrays) : leave(scope.launch, scope, arrays);
  if (depth_ > 1) {
    Scope &parent = scopes_[depth_ - 2], &outer_rep = scopes_[parent.rep_at];
    std::erase_if(arrays, [&](const LocalArray& array) { return !array.precedes(outer_rep.rep->nesting); });
    const auto merge = [&](Footprint& bytes, Footprint& sum) {
      if (sum.empty() && !has_passing_stacks.load(std::memory_order_relaxed)) return std::swap(bytes, sum);
      own.add(bytes, arrays, sum);
    };
    merge(scope.bytes, parent.bytes);
    if (scope.rep) merge(scope.lines, outer_rep.lines);
  }
  scope.bytes.clear();
  scope.lines.clear();
}

void ScopeTree::move_bytes_from(Range new_stack) {
  shadow.flush_all();
  for (Scope& scope : std::span(scopes_).first(depth_)) {
    scope.bytes.move_away(new_stack);
    scope.lines.move_away(new_stack);
  }
}

void ScopeTree::follow(std::span<const Frame> frames) {
  const auto shared = std::ranges::mismatch(scopes(), frames, {}, &Frame::identity, &Frame::identity);
  const auto kept = static_cast<std::size_t>(shared.in2 - frames.begin());
  while (depth_ > kept) pop();
  while (depth_ < frames.size()) push(frames[depth_]);
  publish();
}

void ScopeTree::add_runs(const Unit& unit, unsigned first, unsigned end) {
  __opcount_run* const runs = banks.of(unit).runs;
  for (unsigned at = first; runs && at < end; ++at)
    if (runs[at].__trips != __opcount_counter{})
      add_run(shadow, *unit.code(), std::exchange(runs[at], {}), at);
}

void ScopeTree::add_bytes(const Footprint& bytes, LineId line) {
  if (depth_ == 0) return;
  Scope& top = scopes_[depth_ - 1];
  for (const Region& region : bytes.regions()) {
    top.bytes.add(region, region.range(), no_line);
    if (line != no_line) scopes_[top.rep_at].lines.add(region, region.range(), line);
  }
}

void ScopeTree::take_counts() {
  if (is_aside_) return;
  logged_reps_ == 0 ? add_work(banks.take_steps(node().steps)) : take_logged_counts();
}

void ScopeTree::add_work(const Work& work) {
  work_.add(work);
  calls.add(work);
}

void ScopeTree::take_logged_counts() {
  const Lock lock;
  Steps taken;
  add_work(banks.take_steps(taken));
  for_each_step(taken, [&](Unit& unit, unsigned counter, std::uint64_t steps) {
    grown_at(grown_at(node().steps, unit.index()), counter) += steps;
  });
  for_each_step_with_callees(taken, [&](Unit& unit, unsigned counter, std::uint64_t steps) {
    for (const Frame& frame : scopes())
      if (frame.rep) frame.rep->log.add(unit, counter, steps);
  });
}

void ScopeTree::discard_counts() {
  Steps dropped;
  banks.take_steps(dropped);
}

void ScopeTree::step_aside() {
  take_counts();
  shadow.flush_all();
  is_aside_ = true;
  publish();
  tell_observer(&Observer::paused, *this);
}

void ScopeTree::step_back() {
  discard_counts();
  if (std::exchange(is_aside_, false)) tell_observer(&Observer::resumed, *this);
  publish();
}

void ScopeTree::settle(Node& node, Unit& unit, unsigned counter, std::uint64_t steps) {
  grown_at(unit.totals, counter) += steps;
  Kernel* unannounced = closed_kernel_of(unit, counter);
  for (const Node* at = &node; at->kernel; at = at->parent) {
    at->kernel->add_steps(unit, counter, steps, number);
    if (at->kernel == unannounced) unannounced = nullptr;
  }
  if (!unannounced) return;
  credit_unannounced(unit, counter, steps, number);
  if (node.kernel) unannounced->parents.insert(node.kernel->name);
}

void ScopeTree::settle() {
  ledger.settle();
  calls.settle();
  for (Node& each : nodes_) {
    if (std::exchange(each.was_entered, false) && each.parent->kernel)
      each.kernel->parents.insert(each.parent->kernel->name);
    for_each_step_with_callees(
        std::exchange(each.steps, {}),
        [&](Unit& unit, unsigned counter, std::uint64_t steps) { settle(each, unit, counter, steps); });
  }
}

void ScopeTree::start_from_zero() {
  discard_counts();
  shadow.flush_all();
  ledger = {};
  calls.start_from_zero();
  for (Node& each : nodes_) each.steps = {}, each.was_entered = false;
  for (Scope& scope : std::span(scopes_).first(depth_)) {
    scope.bytes.clear();
    scope.lines.clear();
    (scope.rep ? scope.rep->gathering : scope.launch->gathering).abandon();
    if (scope.rep) continue;
    scope.iterations_before = iterations_of(*scope.launch);
    scope.launch->iterations = 0;
  }
}

}  // namespace opcount::runtime
