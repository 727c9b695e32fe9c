// Two hundred threads come and go before the program ends; their counts stay.
// case: flags=-pthread
#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

static std::atomic<long> finished{0};

static void work(double* result, int n) {
  double sum = 0.0;
  for (int i = 0; i < n; ++i)  // expect: hits=200 int32.lt=200200
    sum += i * 0.5;  // expect: hits=200000 fp64.add=200000 fp64.mult=200000
  *result += sum;  // expect: hits=200 fp64.load=200 fp64.store=200
  finished.fetch_add(1);  // expect: int64.atomic=200 int64.add=200 int64.load=0 int64.store=0
}

int main() {
  double results[4] = {};
  for (int round = 0; round < 50; ++round) {
    std::vector<std::thread> threads;
    for (int t = 0; t < 4; ++t)
      threads.emplace_back([&results, t] { work(results + t, 1000); });  // expect: hits=200 ptr.add=200
    for (std::thread& thread : threads) thread.join();  // expect: hits=50
  }
  std::printf("%.1f %ld\n", results[3], finished.load());
}
// expect-total: flops=400200
