// How --cuda=host refuses and fails. What it counts is in tests/cases/cuda_*.
#include <csignal>

#include "tests/cuda/cuda_test.h"

namespace opcount::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class HostMode : public CudaTest {
 protected:
  Outcome instrumenting(const std::string& text) const {
    write("a.cu", text);
    return run("count-instrument --cuda=host a.cu -o out");
  }
};

TEST_F(HostMode, WhatIsOutsideTheSubsetIsRefusedByNameAndLine) {
  const std::pair<const char*, const char*> refusals[] = {
      {"\n#include <cublas_v2.h>\n", "cublas_v2.h"},
      {"__global__ void k(float* x) {\n cudaGraphSetConditional(0, *x); }", "cudaGraphSetConditional"},
      {"__global__ void k(int* x) {\n asm(\"redux.sync.add.s32 %0, 1, -1;\" : \"=r\"(*x)); }", "redux.sync"},
  };
  for (const auto& [text, name] : refusals) {
    const Outcome outcome = instrumenting(text);
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("a.cu:2"), HasSubstr(name), HasSubstr("--cuda=host")));
  }
}

TEST_F(HostMode, ADeadlockEndsTheRunAndNamesEachWait) {
  write("a.cu", R"(__device__ volatile int flag;
__global__ void mismatched() {
  if (threadIdx.x < 8) __syncwarp();
  else __syncthreads();
}
__global__ void needs_later_block() {
  if (blockIdx.x == 1) flag = 1;
  while (!flag) {}
}
int main(int argc, char**) { argc > 1 ? needs_later_block<<<2, 1>>>() : mismatched<<<1, 32>>>(); })");
  must("count-instrument cc --cuda=host -- g++ -Wall -Wextra -Werror -x c++ a.cu");
  const Outcome barrier = run("./a.out");
  EXPECT_EQ(barrier.status, 70);
  EXPECT_THAT(barrier.err,
              AllOf(HasSubstr("deadlock in block 0 of kernel mismatched"),
                    HasSubstr("8 threads wait at a.cu:3"), HasSubstr("24 threads wait at a.cu:4")));
  EXPECT_EQ(counts().json["complete"], false);
  EXPECT_THAT(counts().json["warnings"].dump(), HasSubstr("ended the run at a.cu:4"));
  EXPECT_THAT(run("OPCOUNT_CUDA_PATIENCE=0.01 ./a.out spin").err,
              AllOf(HasSubstr("deadlock"), HasSubstr("1 thread waits at a.cu:8")));
}

TEST_F(HostMode, RunsGraphsGroupsTexturesAndChildGridsWithTheSameCountsOnSeveralThreads) {
  must("count-instrument cc --cuda=host -- g++ -Wall -Wextra -Werror -x c++ " +
       source("tests/cuda/cases/breadth.cu"));
  for (const char* threads : {"1", "3"}) {
    must(std::string("OPCOUNT_CUDA_THREADS=") + threads + " OPCOUNT_OUTPUT=" + threads + ".json ./a.out");
    const Counts run = counts(threads + std::string(".json"));
    EXPECT_EQ(run.kernel("affine").at("reps"), 7U);
    EXPECT_EQ(run.kernel("affine").at("flops"), 2 * (4 * 4 + 3U));
    EXPECT_EQ(run.kernel("rotate").at("iterations"), 200U);
    EXPECT_EQ(run.kernel("rotate").at("by_rep.touched"), 800U);
    EXPECT_EQ(run.kernel("ticket").at("flops"), 300 * 64U);
    EXPECT_EQ(run.kernel("ticket").at("by_launch.touched"), 2 * 4 * 300 * 64 + 4 * 201U);
  }
  EXPECT_EQ(counts("1.json").json["files"], counts("3.json").json["files"]);
  EXPECT_THAT(must("count-instrument annotate 1.json 2>&1"), testing::Not(HasSubstr("changed")));
}

TEST_F(HostMode, AKernelThatIsCastLeavesTheStatementsOfMacrosListed) {
  write("k.cu", R"(#define TWO_STEPS(x) x += 1; x *= 2;
__global__ void k(float* p) { TWO_STEPS(p[0]) }
int main() {
  float* p;
  cudaMalloc(&p, 4);
  void* arguments[] = {&p};
  return cudaLaunchKernel((void*)k, 1, 1, arguments, 0, 0);
})");
  must("count-instrument run --cuda=host k.cu");
  EXPECT_THAT(read("counts.json"), HasSubstr("p[0] *= 2;"));
}

TEST_F(HostMode, ALargeFrameFaultsAndSparesTheNextThreadsStack) {
  write("a.cu", R"(__device__ void deep() { char own[400 << 10]; own[0] = 1; }
__global__ void k() { __syncthreads(); if (threadIdx.x == 1) deep(); }
int main() { k<<<1, 2>>>(); })");
  must("count-instrument cc --cuda=host --level=ops -- g++ -fno-stack-clash-protection -x c++ a.cu");
  EXPECT_EQ(run("ulimit -c 0; ./a.out").status, 128 + SIGSEGV);
}

TEST_F(HostMode, TracesSeeWarpsAndLeaveSharedMemoryOut) {
  must("count-instrument run --cuda=host --level=trace " + source("samples/cuda/matmul.cu") + " --args 32");
  const auto warp = nlohmann::json::parse(
      must("count-instrument trace counts.trace --warp=32 --json"))["kernels"][0]["warp"];
  // Each of 32 warps makes 2 x 2 loads and a store, of two rows of 16 doubles.
  EXPECT_EQ(warp["requests"], 32 * 5);
  EXPECT_EQ(warp["sectors"], 32 * 5 * 8);
  const auto launches = counts().json["kernels"][0]["gpu_launches"];
  EXPECT_EQ(launches[0]["grid_y"], 2);
  EXPECT_EQ(launches[0]["block_x"], 16);
}

TEST_F(ToolkitTest, CubScansAndReducesOnTheHostWithCountsInItsHeaders) {
  must("count-instrument run --cuda=host --include='*/cub/*' " + source("samples/cuda/scan.cu") +
       " --args 20000");
  const Counts run = counts();
  const Figures scan = run.kernel("cub::detail::scan::DeviceScanKernel");
  for (const Figures& kernel : {scan, run.kernel("cub::detail::reduce::DeviceReduceKernel")}) {
    EXPECT_GE(kernel.at("flops"), 19999U);
    EXPECT_GE(kernel.at("by_rep.read"), 160000U);
  }
  EXPECT_GE(scan.at("by_rep.written"), 160000U);
  EXPECT_THAT(run.json["files"].dump(), AllOf(HasSubstr("agent_scan.cuh"), HasSubstr("agent_reduce.cuh")));
}

}  // namespace
}  // namespace opcount::test
