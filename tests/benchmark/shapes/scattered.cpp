// One byte in each page of a vast mapping: a million elements are 1 MB, scattered over 4 GB.
#include <sys/mman.h>

#include "../kernels/driver.h"

constexpr long page = 4096;

// opcount: kernel scattered
[[gnu::noinline]] long sum_of(const char* bytes, const int* places, long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i) sum += bytes[i * page + places[i % 1024]];
  return sum;
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1 << 20, 2});
  // It is only read, so that the program's own pages take no memory.
  const void* const bytes =
      mmap(nullptr, size.elements * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED) return 1;
  std::vector<int> places;
  for (const double value : noise<double>(1024)) places.push_back(static_cast<int>(value * page));
  std::vector<long> sums(size.reps);
  for (long& sum : sums) sum = sum_of(static_cast<const char*>(bytes), places.data(), size.elements);
  print_result(size, sums);
}
