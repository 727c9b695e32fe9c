// Ends the reps, launches, local arrays and nodes of the tree that a longjmp has left.
#include "opcount/jump_probes.h"
#include "process/process.h"
#include "process/tree_probes.h"

using namespace opcount::runtime;

void __opcount_before_setjmp(const void* stack_frame, unsigned call) {
  if (runtime_depth > 0) return;
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  thread.depths_at_setjmp[{stack_frame, call}] = {thread.depth(), thread.calls.depth(), thread.stack->size()};
}

int __opcount_after_setjmp(const void* stack_frame, unsigned call, int result) {
  if (result == 0 || runtime_depth > 0) return result;
  Thread& thread = met_thread();
  const auto found = thread.depths_at_setjmp.find({stack_frame, call});
  if (found == thread.depths_at_setjmp.end()) return result;
  __opcount_end(found->second.frames + 1);
  const Busy busy(thread.busy);
  return_to(thread, found->second.calls);
  thread.stack->shrink_to(found->second.arrays);
  return result;
}
