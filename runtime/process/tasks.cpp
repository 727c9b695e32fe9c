// Lends a thread to the frames that were open where its OpenMP task was made.
#include "process/process.h"

using namespace opcount::runtime;

__opcount_u64 __opcount_spawn() {
  if (runtime_depth > 0 || __opcount_wanted == __opcount_no_loops) return 0;
  Entry entry;
  const Thread& thread = entry.thread();
  const Thread* master = thread.is_worker ? thread.master.load() : &thread;
  if (master && thread.depth() <= master->team_depth) return 0;
  static __opcount_u64 spawns = 0;
  process().spawns[++spawns] = thread.frames();
  return spawns;
}

void __opcount_drop_spawn(__opcount_u64 spawn) {
  if (spawn == 0) return;
  Entry entry;
  entry.thread();
  process().spawns.erase(spawn);
}

unsigned __opcount_begin_task(__opcount_u64 spawn, int is_last) {
  Entry entry;
  Thread& thread = entry.thread();
  const auto found = process().spawns.find(spawn);
  if (found == process().spawns.end()) return 0;
  thread.frames_set_aside.push_back(thread.frames());
  thread.follow(found->second);
  if (is_last) process().spawns.erase(found);
  return 1;
}

void __opcount_end_task() {
  Entry entry;
  Thread& thread = entry.thread();
  if (thread.frames_set_aside.empty()) return;
  thread.follow(thread.frames_set_aside.back());
  thread.frames_set_aside.pop_back();
}
