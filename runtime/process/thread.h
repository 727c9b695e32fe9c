// A thread of the program, and its place in OpenMP's teams.
#pragma once
#include <map>

#include "process/team_frames.h"
#include "process/wrapper_bank.h"
#include "scopes/tree.h"
#include "shadow/block_names.h"

namespace opcount::runtime {

struct Thread : ScopeTree {
  using ScopeTree::ScopeTree;

  WrapperBank wrappers;
  Owner allocating{Owner::Kind::Heap};   ///< The statement that last said it may allocate.
  std::vector<Frames> frames_set_aside;  ///< While it runs tasks.
  struct Depths {
    std::size_t frames, calls;
    unsigned arrays;
  };
  std::map<std::pair<const void*, unsigned>, Depths> depths_at_setjmp;
  LatestRequests requests;
  std::uint64_t operations_told = 0;  ///< To its master's path of calls.

  bool is_worker = false;                 ///< It belongs to OpenMP's pool.
  std::atomic<bool> has_workers = false;  ///< It has had some.
  std::atomic<Thread*> master =
      nullptr;       ///< The thread whose teams a worker joins; null once that has ended.
  Team nested_team;  ///< The one that it is a worker of, if that lies inside another.
  std::atomic<std::size_t> team_depth = 0;  ///< How many of a master's frames began outside its teams.
};

/// The calling thread, or null if the runtime has not met it.
inline Thread* this_thread() { return static_cast<Thread*>(own_tree); }

}  // namespace opcount::runtime
