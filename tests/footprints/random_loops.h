// A C++ program of random loop nests, in the forms that the shortcuts take and in those that must defeat
// them.
#pragma once
#include <string>

namespace opcount::test {

/// A loose program needs -fno-strict-aliasing. Both kinds pun through unions, as GCC and Clang allow.
enum class Aliasing { Strict, Loose };

/// Each nest is a kernel. The program prints checksums, and needs OpenMP.
std::string random_loops(unsigned seed, unsigned kernels, Aliasing aliasing);

}  // namespace opcount::test
