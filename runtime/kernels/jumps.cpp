// Ends the reps and launches that a longjmp has left.
#include "counters/process.h"
#include "opcount/jump_probes.h"

using namespace opcount::runtime;

void __opcount_before_setjmp(const void* stack_frame, unsigned call) {
  if (runtime_depth > 0) return;
  Entry entry;
  Thread& thread = entry.thread();
  thread.frames_at_setjmp[{stack_frame, call}] = thread.frames().size();
}

int __opcount_after_setjmp(const void* stack_frame, unsigned call, int result) {
  if (result == 0 || runtime_depth > 0) return result;
  Entry entry;
  const auto& known = entry.thread().frames_at_setjmp;
  if (const auto found = known.find({stack_frame, call}); found != known.end())
    __opcount_end(found->second + 1);
  return result;
}
