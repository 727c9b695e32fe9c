// Prints what its loggers hear, and what snapshots hold.
#include <cstdio>
#include <cstdlib>
#include <opcount/opcount.hpp>

typedef unsigned long long Wide;
const int n = 1000;
double x[n], y[n], scratch[n];

// opcount: kernel axpy
void axpy() {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) y[i] += 2 * x[i];
  for (int i = 0; i < 10; ++i) y[i] = 0;
}

// opcount: kernel outer
void outer() {
  axpy();
  std::printf("inside: %llu flops\n", Wide(opcount::snapshot().kernels["outer"].flops));
  axpy();
}

struct Printer : opcount::Logger {
  void on_rep_begun(const std::string& kernel) override { std::printf("begun %s\n", kernel.c_str()); }
  void on_rep_complete(const opcount::Kernel& rep) override {
    std::printf("rep %s: %llu flops, %llu adds, %llu launches, %llu touched\n", rep.name.c_str(), Wide(rep.flops),
                Wide(rep.operations("fp64", "add")), Wide(rep.launches), Wide(rep.by_rep.touched));
  }
  void on_launch_complete(const opcount::Launch& launch) override {
    std::printf("launch at %u: %llu iterations, %llu written\n", launch.line, Wide(launch.iterations),
                Wide(launch.footprint.written));
  }
  void on_allocation(const opcount::Allocation& block) override {
    std::printf("allocation at %u: %llu bytes\n", block.line, Wide(block.bytes));
  }
};

// None of this work may be counted, though it happens inside `outer`.
struct Busy : opcount::Logger {
  void on_rep_complete(const opcount::Kernel&) override {
    for (int i = 0; i < n; ++i) scratch[i] += 1.5;
    std::free(std::malloc(8));
    ++reps;
  }
  int reps = 0;
};

int main() {
  Printer printer;
  opcount::add_logger(printer);
  axpy();
  void* volatile block = std::malloc(40);
  std::free(block);
  opcount::remove_logger(printer);

  Busy& busy = opcount::add_logger<Busy>();
  outer();
  const opcount::Snapshot now = opcount::snapshot();
  std::printf("heard %d reps; %llu flops in all, %llu in %llu reps of axpy\n", busy.reps, Wide(now.totals.flops),
              Wide(now.kernels.at("axpy").flops), Wide(now.kernels.at("axpy").reps));
}
