// A C++ program of random loop nests, in the forms that sweeps take and in those that must defeat them.
#pragma once
#include <string>

namespace opcount::test {

/// Each nest is a kernel. The program prints a checksum, and needs OpenMP.
std::string random_loops(unsigned seed, unsigned kernels);

}  // namespace opcount::test
