// The runtime's operator new keeps a few small blocks for each thread, which it takes without a lock.
#pragma once

namespace opcount::runtime {

/// For a thread that ends.
void return_spare_blocks();

}  // namespace opcount::runtime
