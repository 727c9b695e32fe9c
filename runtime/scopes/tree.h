// One thread's scopes: the reps and launches that it works for now, and the tree of the kernels that it has
// been in. Counts go to the innermost node alone, and a scope's bytes to its parent alone, so the cost of a
// boundary does not grow with the nesting.
#pragma once
#include <list>
#include <memory>
#include <span>

#include "scopes/call_tree.h"
#include "scopes/frames.h"
#include "shadow/shadow.h"

namespace opcount::runtime {

/// Members need the thread to be Busy, or the lock.
class ScopeTree {
  struct Node;

 public:
  struct Scope : Frame, Touched {
    Node* node = nullptr;
    std::size_t rep_at = 0;  ///< The position of the innermost rep, which may be this one.
    std::uint64_t iterations_before = 0;
    Work work_before;
  };

  explicit ScopeTree(unsigned number) : number(number) {}

  /// On the thread itself, with the lock: finds its variables, in the runtime and in the units.
  void locate();

  void push(Frame frame);
  void pop();
  /// Pops and pushes until this thread works for exactly these frames.
  void follow(std::span<const Frame> frames);
  std::size_t depth() const { return depth_; }
  std::span<const Scope> scopes() const { return std::span(scopes_).first(depth_); }
  Frames frames() const { return {scopes().begin(), scopes().end()}; }
  /// Null outside every rep.
  Rep* rep() const { return depth_ == 0 ? nullptr : scopes_[scopes_[depth_ - 1].rep_at].rep.get(); }
  Nesting nesting() const { return depth_ == 0 ? Nesting{} : rep()->nesting; }
  Nesting nesting_of_new_rep();
  /// Tells the probes which loops the frames now wait for, and where flags go.
  void publish();

  /// Marks the accesses that probes have noted, and clears the notes.
  void add_runs(const Unit& unit, unsigned first, unsigned end);
  void add_bytes(const Footprint& bytes, LineId line);
  /// With the lock: a thread that it starts may get a stack where its open scopes have touched memory.
  void move_bytes_from(Range new_stack);

  /// Before its path of calls changes to `next`, takes what it has done so far, if that is shown elsewhere.
  void prepare_for(const CallNode& next) {
    if (next.charged() != calls.node().charged()) take_counts();
  }
  /// Leaves nodes until the path has this depth.
  void return_to(std::size_t depth);
  /// For a new thread or an idle worker.
  void work_for(CallNode& node);
  /// Tells the probes whether they are in a leaf.
  void publish_calls();

  void take_counts();
  void discard_counts();
  /// Between the two, what the thread does counts nothing.
  void step_aside();
  void step_back();
  /// With the lock: adds all that it has taken to the units and the kernels.
  void settle();
  void start_from_zero();

  unsigned number;  ///< A thread that runs blocks of a CUDA launch takes that of the launching one.
  Banks banks;
  Shadow shadow;
  Measurer measurer;
  Ledger ledger;
  CallPath calls;
  bool is_paused = false;  ///< What it counts now will be discarded.
  const std::shared_ptr<Stack> stack = std::make_shared<Stack>();
  std::atomic<bool> busy = false, is_in_rep = false;

  /// Some unit has them.
  static inline constinit std::atomic<bool> has_footprints = false;
  /// Memory is hidden among the stacks only for a while, so it must not reach an outer scope.
  static inline constinit std::atomic<bool> has_passing_stacks = false;

 private:
  struct Node {
    Kernel* kernel = nullptr;  ///< Null for the root.
    Node* parent = nullptr;
    std::vector<Node*> children = {};
    Steps steps = {};
    bool was_entered = false;  ///< Since it was last settled.
  };

  Node& node() { return depth_ == 0 ? nodes_.front() : *scopes_[depth_ - 1].node; }
  Node& child_for(Kernel& kernel);
  void settle(Node& node, Unit& unit, unsigned counter, std::uint64_t steps);
  void take_logged_counts();
  void add_work(const Work& work);
  bool is_idle_worker_of(const ScopeTree& master) const;
  void give_all_bytes_to(ScopeTree& master);
  void hand_over_bytes(Scope& scope);
  std::uint64_t iterations_of(const Launch& launch) const;

  std::vector<Scope> scopes_;  ///< Those past `depth_` are empty, and keep their memory.
  std::size_t depth_ = 0;
  std::list<Node> nodes_ = std::list<Node>(1);
  std::uint64_t outermost_reps_ = 0;
  unsigned logged_reps_ = 0;
  bool is_aside_ = false;
  Work work_;  ///< All that it has taken.
  int *wanted_ = nullptr, *tree_state_ = nullptr;
  __opcount_slot** slots_ = nullptr;
};

/// The calling thread's, or null if the runtime has not met it.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local ScopeTree* own_tree;

}  // namespace opcount::runtime
