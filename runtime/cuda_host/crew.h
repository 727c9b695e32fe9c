// Runs the blocks of a launch. They begin in order on the launching thread, which gets helpers in two cases:
// - The launch is long, and no block so far has done anything that another could wait for. Blocks then run on
//   all cores. One that does such a thing after all first waits for all earlier blocks, as it would have
//   alone.
// - A block waits for the whole grid. Each later one then gets a thread, for its `__shared__` variables, and
//   they run one at a time.
#pragma once
#include "cuda_host/block.h"
#include "scopes/kernel.h"

namespace opcount::runtime {

struct Grid {
  GpuShape shape;
  ThreadBlock::Body body;
  const void* closure;
  const char* kernel;
  bool is_cooperative;
};

/// One runs at a time. False if there is no memory for its stacks.
bool run_grid(const Grid& grid);

/// That of the calling thread. Fails outside a kernel.
ThreadBlock& running_block(Place place);

}  // namespace opcount::runtime
