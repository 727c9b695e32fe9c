#include "resources/resources.h"

#include "support/error.h"
#include "tests/cuda/cuda_test.h"

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

namespace opcount::test {
namespace {

using testing::_;
using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

std::string entry(const std::string& symbol, int registers) {
  return "ptxas info    : Compiling entry function '" + symbol + "' for 'sm_80'\nptxas info    : Used " +
         std::to_string(registers) + " registers, used 1 barriers, 360 bytes cmem[0]\n";
}

TEST(ResourceLog, OldAndNewFormsAreRead) {
  EXPECT_THAT(read_resource_log(
                  "1>ptxas info    : Compiling entry function '_Z3oldPf' for 'sm_20'\r\n"
                  "1>ptxas info    : Used 9 registers, 8+0 bytes lmem, 32+16 bytes smem\r\n"
                  "ptxas info    : Compiling entry function 'recent' for 'sm_90a'\n"
                  "ptxas info    : Function properties for recent\n"
                  "    160 bytes stack frame, 8 bytes spill stores, 12 bytes spill loads\n"
                  "ptxas info    : Function properties for _Z6calleev\n"
                  "    24 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\n"
                  "ptxas info    : Used 32 registers, used 1 barriers, 184 bytes cumulative stack size, "
                  "256 bytes smem\n"),
              ElementsAre(FieldsAre("old(float*)", "old", _, "sm_20", 9, 0, 0, 0, 48, 0),
                          FieldsAre("recent", "recent", _, "sm_90a", 32, 160, 8, 12, 256, 1)));
}

TEST(ResourceLog, TheLinkersFiguresReplaceTheCompilers) {
  EXPECT_THAT(
      read_resource_log(entry("k", 24) + "nvlink info    : Function properties for 'k':\n" +
                        "nvlink info    : used 78 registers, used 1 barriers, 168 stack, 256 bytes smem\n"),
      ElementsAre(FieldsAre("k", _, _, "sm_80", 78, 168, 0, 0, 256, 1)));
}

TEST(ResourceLog, MixedCompilationsAreRefusedAndAFailedOneIsLeftOut) {
  const std::string begun = "ptxas info    : Compiling entry function 'first' for 'sm_80'\n";
  EXPECT_THAT(read_resource_log(begun + entry("second", 8)),
              ElementsAre(FieldsAre("second", _, _, _, 8, _, _, _, _, _)));
  EXPECT_THROW(read_resource_log(begun + entry("second", 8) + "ptxas info    : Used 90 registers\n"),
               InputError);
}

TEST(KernelNames, ShowOnlyWhatTellsLongTemplatesApart) {
  const std::string filler = "400" + std::string(400, 'P');
  EXPECT_THAT(short_names(read_resource_log(entry("_ZN2ns4walkI" + filler + "fEEvv", 8) +
                                            entry("_ZN2ns4walkI" + filler + "dEEvv", 8) +
                                            entry("_Z4tileILi16EEvPf", 8))),
              ElementsAre("ns::walk<...double...>", "ns::walk<...float...>", "tile<16>"));
}

using ResourcesCommand = CudaTest;

TEST_F(ResourcesCommand, ComparesBuildsAcrossAChangeOfTypes) {
  write("old.log", entry("_Z4walkI3FatEvT_", 80) + entry("_Z4gonev", 8));
  write("new.log", entry("_Z4walkI4SlimEvT_", 64));
  must("count-instrument resources --log old.log --json > old.json");
  EXPECT_THAT(must("count-instrument resources --log new.log --baseline old.json"),
              AllOf(HasSubstr("walk<Slim> (sm_80): 80 -> 64 registers, occupancy 37.5% -> 50%"),
                    HasSubstr("gone (sm_80): gone")));
}

TEST_F(ResourcesCommand, AppearsBesideTheCountsAtTheLaunchedBlockSize) {
  write("build.log", entry("_Z4walkv", 80));
  write("counts.json",
        R"({"format": "opcount", "version": 1, "level": "ops", "complete": true, "totals": {}, "kernels":
    [{"name": "walk", "reps": 1, "gpu_launches": [{"count": 1, "block_x": 32, "block_y": 16, "block_z": 1}]}]})");
  EXPECT_THAT(must("count-instrument report counts.json --resources build.log"),
              AllOf(HasSubstr("25%"), HasSubstr("512 threads")));
}

TEST_F(ResourcesCommand, RefusesALogWithNoKernel) {
  write("build.log", "[1/1] Linking\n");
  const Outcome outcome = run("count-instrument resources --log build.log");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("-Xptxas -v"));
}

TEST_F(ResourcesCommand, RefusesJsonWithAFigureThatIsNoCount) {
  write("old.json", R"({"kernels": [{"symbol": "k", "arch": "sm_80", "registers": -1}]})");
  const Outcome outcome = run("count-instrument resources --log old.json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("registers is -1"));
}

TEST_F(ToolkitTest, RelocatableKernelsHaveTheirCalleesStackAndOnlyTheirOwnSharedMemory) {
  write("k.cu", R"(__device__ __noinline__ int pick(int* p, int n) {
  int own[40];
  for (int i = 0; i < 40; ++i) own[i] = p[i];
  return own[n];
}
__global__ void never_launched(int* p) {
  __shared__ int staged[100];
  staged[threadIdx.x] = p[0];
  __syncthreads();
  p[1] = pick(p, staged[3]);
})");
  const auto kernel = nlohmann::json::parse(
      must("count-instrument resources --json k.cu -- -arch=sm_90 -rdc=true"))["kernels"][0];
  EXPECT_GE(kernel["stack"], 160);
  EXPECT_EQ(kernel["shared"], 400);
}

TEST_F(ToolkitTest, ABaselineIsBuiltByTheChosenCompiler) {
  write("k.cu", "__global__ void k() {}");
  EXPECT_THAT(must("CUDACXX=absent count-instrument resources k.cu --baseline k.cu --compiler " + nvcc()),
              HasSubstr("No kernel's resources changed"));
}

TEST_F(ToolkitTest, ResourcesAreThoseThatPtxasPrints) {
  const std::string arguments = source("samples/cuda/matmul.cu"), flags = " -arch=sm_80 -maxrregcount=24";
  const std::string log = run(nvcc() + "-c -Xptxas -v " + arguments + flags).err;
  const auto kernel = nlohmann::json::parse(
      must("count-instrument resources --json " + arguments + " --" + flags))["kernels"][0];
  EXPECT_EQ(kernel["name"], "matmul(double const*, double const*, double*, int)");
  EXPECT_THAT(log, AllOf(HasSubstr("Used " + kernel["registers"].dump() + " registers"),
                         HasSubstr(" " + kernel["shared"].dump() + " bytes smem"),
                         HasSubstr(" " + kernel["spill_stores"].dump() + " bytes spill stores")));
}

#if __has_include(<cuda_occupancy.h>)
TEST(Occupancy, IsThatOfTheToolkitsCalculator) {
  struct Gpu {
    int capability, threads, shared_kib;
  };
  for (const Gpu gpu : {Gpu{60, 2048, 64},
                        {70, 2048, 96},
                        {75, 1024, 64},
                        {80, 2048, 164},
                        {86, 1536, 100},
                        {88, 1536, 100},
                        {89, 1536, 100},
                        {90, 2048, 228},
                        {100, 2048, 228},
                        {103, 2048, 228},
                        {110, 1536, 228},
                        {120, 1536, 100}}) {
    cudaOccDeviceProp device;
    device.computeMajor = gpu.capability / 10, device.computeMinor = gpu.capability % 10;
    device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = gpu.threads;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32, device.numSms = 1;
    device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 48 << 10;
    device.sharedMemPerMultiprocessor = gpu.shared_kib << 10;
    device.reservedSharedMemPerBlock = gpu.capability >= 80 ? 1024 : 0;
    for (unsigned registers = 8; registers < 256; registers += 7) {
      for (const unsigned threads : {32, 96, 256, 416, 1024}) {
        for (const unsigned shared : {0, 5000, 40000}) {
          cudaOccFuncAttributes kernel;
          kernel.maxThreadsPerBlock = 1024, kernel.numRegs = registers, kernel.sharedSizeBytes = shared;
          const unsigned barriers = kernel.numBlockBarriers = registers % 17;
          const cudaOccDeviceState state;
          cudaOccResult result{};
          ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0),
                    CUDA_OCC_SUCCESS);
          ASSERT_DOUBLE_EQ(occupancy_of({"", "", "", "sm_" + std::to_string(gpu.capability), registers, 0, 0,
                                         0, shared, barriers},
                                        {threads})
                               ->fraction,
                           1.0 * result.activeBlocksPerMultiprocessor * threads / gpu.threads)
              << gpu.capability << ": " << registers << " registers, " << threads << " threads, " << shared
              << " bytes";
        }
      }
    }
  }
}
#else
TEST(Occupancy, IsThatOfTheToolkitsCalculator) { GTEST_SKIP() << "cuda_occupancy.h is not installed"; }
#endif

}  // namespace
}  // namespace opcount::test
