// Ends the reps and launches that a longjmp has left.
#include "opcount/jump_probes.h"
#include "process/process.h"

using namespace opcount::runtime;

void __opcount_before_setjmp(const void* stack_frame, unsigned call) {
  if (runtime_depth > 0) return;
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  thread.depth_at_setjmp[{stack_frame, call}] = thread.depth();
}

int __opcount_after_setjmp(const void* stack_frame, unsigned call, int result) {
  if (result == 0 || runtime_depth > 0) return result;
  const auto& known = met_thread().depth_at_setjmp;
  if (const auto found = known.find({stack_frame, call}); found != known.end())
    __opcount_end(found->second + 1);
  return result;
}
