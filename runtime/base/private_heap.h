// The runtime's operator new keeps a few small blocks for each thread, which it takes without a lock.
#pragma once
#include <cstddef>

namespace opcount::runtime {

/// A larger block is mapped alone, so it comes zeroed, and its pages take no memory until they are used.
inline constexpr std::size_t largest_pooled = 1 << 20;

/// For a thread that ends.
void return_spare_blocks();

}  // namespace opcount::runtime
