// Lends a thread to the frames that were open where its OpenMP task was made, and to that node of the tree.
//
// A spawn is the node's number, plus CallNode::most times the key of the frames. Where the whole team works
// for those frames already, the key is just how many they are.
#include "process/process.h"

using namespace opcount::runtime;

namespace {

/// What a task has changed.
enum Lent : unsigned { ToFrames = 1, ToNode = 2 };

constexpr std::uint64_t first_own_key = 1 << 20;

std::uint64_t key_of_frames() {
  if (__opcount_wanted == __opcount_no_loops) return 0;
  Entry entry;
  const Thread& thread = entry.thread();
  const Thread* master = thread.is_worker ? thread.master.load() : &thread;
  if (master && thread.depth() <= master->team_depth) return thread.depth();
  static std::uint64_t keys = first_own_key;
  process().spawns[++keys] = thread.frames();
  return keys;
}

bool lend_to_frames(std::uint64_t key, bool is_last) {
  // A thread that waits for tasks inside a rep or a loop of its own runs others' too.
  if (key < first_own_key && met_thread().depth() <= key) return false;
  Entry entry;
  Thread& thread = entry.thread();
  const auto found = process().spawns.find(key);
  if (key >= first_own_key && found == process().spawns.end()) return false;
  const Frames& own = thread.frames_set_aside.emplace_back(thread.frames());
  thread.follow(key < first_own_key ? std::span(own).first(key) : found->second);
  if (is_last) process().spawns.erase(key);
  return true;
}

bool lend_to_node(CallNode& node) {
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  if (&node == &thread.calls.node()) return false;
  thread.prepare_for(node);
  thread.calls.visit(node);
  thread.publish_calls();
  return true;
}

}  // namespace

__opcount_u64 __opcount_spawn() {
  if (runtime_depth > 0) return 0;
  const std::uint64_t key = key_of_frames();
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  return key * CallNode::most + thread.calls.node().number;
}

void __opcount_drop_spawn(__opcount_u64 spawn) {
  if (spawn / CallNode::most < first_own_key) return;
  Entry entry;
  entry.thread();
  process().spawns.erase(spawn / CallNode::most);
}

unsigned __opcount_begin_task(__opcount_u64 spawn, int is_last) {
  if (runtime_depth > 0) return 0;
  const unsigned lent = lend_to_frames(spawn / CallNode::most, is_last != 0) ? ToFrames : 0U;
  return lent | (lend_to_node(CallNode::with_number(spawn % CallNode::most)) ? ToNode : 0U);
}

void __opcount_end_task(unsigned lent) {
  Thread& thread = met_thread();
  if ((lent & ToNode) != 0) {
    const Busy busy(thread.busy);
    if (thread.calls.depth() > 1) thread.return_to(thread.calls.depth() - 1);
  }
  if ((lent & ToFrames) == 0) return;
  const Entry entry;
  if (thread.frames_set_aside.empty()) return;
  thread.follow(thread.frames_set_aside.back());
  thread.frames_set_aside.pop_back();
}
