// --cuda=device, as far as it goes without a GPU: nvcc builds the units, and a mock stands in for the
// runtime.
#include "analyze/count/ptx_work.h"
#include "command/cuda_line.h"
#include "tests/cuda/cuda_test.h"

namespace opcount::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(NvccFlags, MeanTheSameToTheHostsCompiler) {
  const std::vector<std::string> words = {"-G",          "-I",
                                          "a,b",         "-DX=1",
                                          "--std",       "c++20",
                                          "-gencode",    "arch=compute_90,code=sm_90",
                                          "-arch=sm_80", "-Xcompiler=-fPIC,-Wall",
                                          "-lineinfo",   "-O3",
                                          "-dc",         "k.cu",
                                          "-o",          "k.o"};
  const NvccLine line(words);
  EXPECT_THAT(line.host_command(),
              ElementsAre("c++", "-I", "a", "-I", "b", "-D", "X=1", "-std=c++20", "-fPIC", "-Wall", "-O3",
                          "-c", "-x", "c++", "k.cu", "-o", "k.o"));
  EXPECT_TRUE(line.is_relocatable());
}

TEST(NvccFlags, LoseOnlyTheToolkitsLibrariesOnTheHost) {
  const std::vector<std::string> words = {"k.o", "-lcudart", "-lcuda_helpers"};
  EXPECT_THAT(NvccLine(words).host_command(), ElementsAre("c++", "-x", "none", "k.o", "-l", "cuda_helpers"));
}

TEST(InlinePtx, EachOfAWarpGroupsThreadsCountsItsShareOfAProduct) {
  const auto counts_of = [](const std::string& instruction) {
    const std::vector<PtxWork> work = work_of_ptx(
        "wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned." + instruction +
            " {%0, %1}, %2, %3, 1, 1, 1; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;",
        std::vector<PtxOperand>(4));
    EXPECT_TRUE(work.size() == 1 && work[0].is_known) << instruction;
    return work.at(0).counts;
  };
  const auto products = [](Type type, unsigned all) {
    return ElementsAre(testing::Pair(operation(type, Op::Fma), all / 128));
  };
  EXPECT_THAT(counts_of("m64n256k16.f32.f16.f16"), products(Type::Fp16, 64 * 256 * 16));
  EXPECT_THAT(counts_of("m64n8k16.f32.bf16.bf16"), products(Type::Bf16, 64 * 8 * 16));
  EXPECT_THAT(counts_of("m64n128k8.f32.tf32.tf32"), products(Type::Fp32, 64 * 128 * 8));
  EXPECT_THAT(counts_of("m64n24k32.f32.e4m3.e5m2"), products(Type::Fp16, 64 * 24 * 32));
  EXPECT_THAT(counts_of("m64n16k32.satfinite.s32.s8.u8"), products(Type::Int8, 64 * 16 * 32));
}

using DeviceMode = ToolkitTest;

/// Builds mocked.cu for the mock, and compares its counts with those of host mode.
class MockedGpu : public ToolkitTest {
 protected:
  void build(const std::string& level) {
    must("cp " + source("tests/cuda/cases") +
         "/mock* . && count-instrument mocked.cu -o out --level=" + level);
    if (level != "time")
      must("count-instrument cc --cuda=host --level=" + level + " -- c++ -x c++ mocked.cu -o host");
    must(
        "g++ -std=c++17 -O1 -w $(count-instrument config --cflags) -shared -fPIC mock_runtime.cpp -o "
        "libmock.so "
        "'-DUNIT=\"out/mocked.cu\"' '-DKERNELS=KERNEL(axpy)KERNEL(histogram)KERNEL(walk)'");
    must(nvcc() + "-cudart none -cudadevrt none -nodlink $(count-instrument config --cflags) out/mocked.cu " +
         "-L. -lmock -Xlinker -rpath=. $(count-instrument config --libs)");
  }

  /// Returns what the mocked program prints.
  std::string expect_lines_of_host_mode(const std::string& scenario,
                                        const std::vector<const char*>& kernels) {
    SCOPED_TRACE(scenario);
    must("OPCOUNT_OUTPUT=host.json ./host " + scenario);
    std::string printed = must("./a.out " + scenario);
    const Counts host = counts("host.json"), device = counts();
    const auto without_time = [](Figures figures) { return figures.erase("nanoseconds"), figures; };
    for (const char* kernel : kernels)
      EXPECT_EQ(without_time(device.kernel(kernel)), without_time(host.kernel(kernel))) << kernel;
    // A GPU has no footprints by line, so it cannot show an accessor's at its callers.
    const auto counts_at = [&](const Counts& run, unsigned line) {
      Figures figures = run.line(path("mocked.cu"), line);
      figures.erase("accessor_bytes"), figures.erase("line"), figures.try_emplace("uncounted", 0);
      return figures;
    };
    const unsigned host_code = std::stoi(must("grep -n '^#ifndef __CUDA_ARCH__' mocked.cu"));
    for (unsigned line = 1; line <= host_code; ++line)
      EXPECT_EQ(counts_at(device, line), counts_at(host, line)) << line;
    EXPECT_FALSE(device.json.contains("warnings") && !device.json["warnings"].empty())
        << device.json["warnings"];
    return printed;
  }
};

TEST_F(MockedGpu, CountsWhatHostModeCountsAndLosesNothing) {
  build("bytes");
  // Of each launch, one copy for the sizes, one for the whole chunks, and one for the others.
  EXPECT_THAT(expect_lines_of_host_mode("streams", {"axpy", "histogram", "walk"}), HasSubstr(" 9 copies"));
  const Counts host = counts("host.json"), device = counts();
  EXPECT_EQ(device.kernel("axpy").at("flops"), 120000U);
  EXPECT_EQ(device.kernel("axpy").at("by_rep.read"), 640000U);
  for (const char* figure : {"launches", "iterations", "flops", "by_launch.read", "by_rep.touched"})
    EXPECT_EQ(device.kernel("both").at(figure), host.kernel("both").at(figure)) << figure;
  EXPECT_EQ(device.totals().at("allocations.bytes"), 640012U + 512 * 100 * 13);
  EXPECT_EQ(device.json["kernels"][0]["gpu_launches"], host.json["kernels"][0]["gpu_launches"]);

  for (const char* scenario : {"devices", "reset"}) {
    must(std::string("./a.out ") + scenario);
    for (const char* kernel : {"axpy", "histogram", "walk"})
      EXPECT_EQ(counts().kernel(kernel).at("by_rep.touched"), host.kernel(kernel).at("by_rep.touched"));
    EXPECT_EQ(counts().totals().at("flops"), host.totals().at("flops"));
  }

  expect_lines_of_host_mode("graph", {"walk"});
  EXPECT_EQ(counts().kernel("axpy").at("flops"), 2 * host.kernel("axpy").at("flops"));
  EXPECT_THAT(counts().json["kernels"][0]["notes"].dump(), HasSubstr("in a graph"));

  must("MOCK_MEMORY=400000 ./a.out");
  EXPECT_THAT(counts().json["kernels"][0]["notes"].dump(), HasSubstr("the footprint is too small"));

  const Outcome failed = run("./a.out failure");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, AllOf(HasSubstr("CUDA error 701"), HasSubstr("-maxrregcount")));
  EXPECT_EQ(counts().kernel("axpy").at("flops"), 120000U);
}

TEST_F(MockedGpu, CountsOperationsWithoutWaitingForALaunch) {
  build("ops");
  EXPECT_EQ(expect_lines_of_host_mode("streams", {"axpy", "histogram", "walk"}), "0 waits, 0 copies\n");
  // The callees of `walk` have probes of their own, so those steps belong to neither of two kernels.
  EXPECT_EQ(expect_lines_of_host_mode("overlap", {"histogram"}), "0 waits, 0 copies\n");
  EXPECT_EQ(counts().kernel("axpy").at("flops"), 4 * 120000U);
  EXPECT_EQ(counts().kernel("walk").at("iterations"), (3 + 4 + 5) * 64U);
  EXPECT_THAT(counts().json["kernels"][0]["notes"].dump(), HasSubstr("on several streams"));
}

TEST_F(MockedGpu, TakesEachKernelsTimeFromEvents) {
  build("time");
  must("./a.out overlap");
  // In the mock a launch takes 2 ms, and loading its kernel a second.
  EXPECT_EQ(counts().kernel("walk").at("reps"), 3U);
  EXPECT_GE(counts().kernel("walk").at("native_nanoseconds"), 5900000U);
  EXPECT_GE(counts().kernel("axpy").at("native_nanoseconds"), 7900000U);
  EXPECT_LT(counts().kernel("axpy").at("native_nanoseconds"), 1000000000U);
}

TEST_F(DeviceMode, EveryCaseBuildsWithoutAWarning) {
  for (const auto& entry : std::filesystem::directory_iterator(OPCOUNT_SOURCE_DIR "/tests/cases")) {
    if (entry.path().extension() != ".cu") continue;
    const Outcome build =
        run("count-instrument cc --strict -- " + nvcc() + "-arch=sm_80 " + shell_word(entry.path()));
    EXPECT_EQ(build.status, 0);
    EXPECT_EQ(build.err, "") << entry.path();
  }
}

TEST_F(DeviceMode, KnowsTheOperatorsOfTheToolkitsGroups) {
  must("count-instrument -o out " + source("tests/cases/cuda_warps_and_atomics.cu") + " -- -arch=sm_80");
  // Only the reduction by a lambda is listed as uncounted.
  EXPECT_EQ(must("grep -rho 'call to cooperative_groups' out"), "call to cooperative_groups\n");
}

TEST_F(DeviceMode, WithNoGpuTheRunGivesTheErrorAndTheHostsCounts) {
  const Outcome outcome = run("CUDA_VISIBLE_DEVICES= count-instrument run " +
                              source("samples/cuda/elements.cu") + " --args 10 -- --extended-lambda");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cudaMalloc failed with CUDA error"));
  EXPECT_EQ(counts().totals().at("flops"), 22U);
}

TEST_F(DeviceMode, AScriptMayStandForNvcc) {
  write("scripts/bin/nvcc", "#!/bin/sh\nexec " + nvcc() + "\"$@\"\n");
  must("chmod +x scripts/bin/nvcc");
  EXPECT_EQ(toolkit_of(path("scripts/bin/nvcc")), toolkit_of(""));
  EXPECT_THAT(passes_of_nvcc(path("scripts/bin/nvcc"), {"-c", "-arch=sm_80"},
                             OPCOUNT_SOURCE_DIR "/samples/cuda/axpy.cu")
                  .device,
              testing::Contains("-D__CUDA_ARCH__=800"));
}

TEST_F(DeviceMode, FlagsMayComeFromKokkossWrapperAndTheEnvironment) {
  write("k.cpp", "__global__ void k(float* a) { *a += STEP; }\nint main() { k<<<1, 1>>>(new float()); }");
  write("nvcc_wrapper", "#!/bin/sh\necho " + nvcc() + "-x cu k.cpp $2 '&&' nvcc -M k.cpp\n");
  const std::string launcher =
      "chmod +x nvcc_wrapper; NVCC_APPEND_FLAGS=-DSTEP=1 count-instrument cc --strict ";
  must(launcher + "-- ./nvcc_wrapper -c -MD -MF k.d k.cpp");
  EXPECT_THAT(must("nm k.o"), HasSubstr("__opcount_gpu_bank"));
  EXPECT_THAT(read("k.d"), HasSubstr("k.cpp"));
  must(launcher + "--cuda=host -- ./nvcc_wrapper -O0 k.cpp && ./a.out");
  EXPECT_EQ(counts().kernel("k").at("flops"), 1U);
}

TEST_F(DeviceMode, TheCMakeFunctionCountsRelocatableCodeInEitherMode) {
  must("cp " + source("tests/cases/cuda_several_files") + "/* .");
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(demo CXX CUDA)
find_package(count-instrument REQUIRED)
foreach(mode device host)
  add_executable(${mode} main.cu fill.cu)
  set_target_properties(${mode} PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 80)
  target_compile_options(${mode} PRIVATE --extended-lambda)
  count_instrument(${mode} --strict --cuda=${mode})
endforeach())");
  must("cmake -G Ninja -B build -DCMAKE_PREFIX_PATH=" + shell_word(OPCOUNT_BIN_DIR "/..") +
       " -DCMAKE_CUDA_COMPILER=" + nvcc());
  EXPECT_THAT(must("ninja -j1 -C build"), Not(HasSubstr("warning")));
  EXPECT_THAT(must("nm build/device"), HasSubstr("__opcount_gpu_bank"));
  must("build/host");
  EXPECT_EQ(counts().kernel("for_each").at("flops"), 32U);
}

}  // namespace
}  // namespace opcount::test
