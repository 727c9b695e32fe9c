#include "html/ceilings.h"

#include <algorithm>
#include <array>
#include <barrier>
#include <bit>
#include <chrono>
#include <functional>
#include <thread>
#include <vector>

#include "llvm/Support/Threading.h"

namespace opcount {
namespace {

constexpr int passes = 4;
constexpr long multiply_add_rounds = 4'000'000;
constexpr int chains = 12;  ///< Enough to hide the latency of two pipes, and few enough for 16 registers.
constexpr std::size_t triad_mebibytes = 384;

template <int Bytes>
[[gnu::always_inline]] inline double multiply_add() {
  typedef double Vector __attribute__((vector_size(Bytes)));  // GCC ignores a dependent size on an alias.
  volatile double unknown = 0.5;
  const Vector factor = Vector{} + unknown;
  Vector sums[chains];
  for (Vector& sum : sums) sum = Vector{} + unknown;
  for (long round = 0; round < multiply_add_rounds; ++round) {
#pragma GCC unroll 12
    for (Vector& sum : sums) sum = sum * factor + factor;
  }
  // GCC 12 cannot subscript a vector of dependent size.
  for (const Vector& sum : sums)
    for (const double lane : std::bit_cast<std::array<double, Bytes / 8>>(sum)) unknown = lane;
  return 2.0 * multiply_add_rounds * chains * Bytes / sizeof(double);
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] double multiply_add_512() { return multiply_add<64>(); }
[[gnu::target("avx,fma")]] double multiply_add_256() { return multiply_add<32>(); }
#endif

/// Returns the flops that it did, on the widest vectors that this processor has.
double do_flops() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return multiply_add_512();
  if (__builtin_cpu_supports("fma")) return multiply_add_256();
#endif
  return multiply_add<16>();
}

/// Returns the bytes that it moved, counted as a footprint counts them.
double do_triad(std::vector<double>& data) {
  const std::size_t size = data.size() / 3;
  for (std::size_t i = 0; i < size; ++i) data[i] = data[size + i] + 3 * data[2 * size + i];
  return 3.0 * static_cast<double>(size * sizeof(double));
}

/// The work of the fastest pass, in 10^9 a second. Each thread first fills its share of `doubles`.
double best_rate(unsigned threads, std::size_t doubles,
                 const std::function<double(std::vector<double>&)>& work) {
  using Clock = std::chrono::steady_clock;
  std::vector<Clock::time_point> times;
  times.reserve(passes + 1);
  std::barrier together(threads, [&]() noexcept { times.push_back(Clock::now()); });
  std::vector<double> amounts(threads);
  {
    std::vector<std::jthread> team;
    team.reserve(threads);
    for (double& amount : amounts) {
      team.emplace_back([&] {
        std::vector<double> data(doubles / threads, 1.0);
        together.arrive_and_wait();
        for (int pass = 0; pass < passes; ++pass) {
          amount = work(data);
          together.arrive_and_wait();
        }
      });
    }
  }
  std::chrono::nanoseconds shortest = std::chrono::nanoseconds::max();
  for (int pass = 0; pass < passes; ++pass) shortest = std::min(shortest, times[pass + 1] - times[pass]);
  return amounts.front() * threads / static_cast<double>(shortest.count());
}

}  // namespace

Ceilings complete_ceilings(double gflops, double gigabytes, unsigned threads) {
  threads = std::clamp(threads, 1U, llvm::hardware_concurrency().compute_thread_count());
  const std::string measured = "was measured where this page was made, on " + std::to_string(threads) +
                               (threads == 1 ? " thread" : " threads");
  return {
      gflops != 0 ? gflops : best_rate(threads, 0, [](auto&) { return do_flops(); }),
      gigabytes != 0 ? gigabytes : best_rate(threads, (triad_mebibytes << 20) / sizeof(double), do_triad),
      "The flop ceiling " + (gflops != 0 ? "was given" : measured + ", with fp64 multiply-adds") +
          ". The bandwidth " +
          (gigabytes != 0 ? "was given"
                          : measured + ", with a triad over " + std::to_string(triad_mebibytes) + " MiB") +
          "."};
}

}  // namespace opcount
