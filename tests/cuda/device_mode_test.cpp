// --cuda=device, as far as it goes without a GPU: nvcc builds the units, and a mock stands in for the
// runtime.
#include "command/cuda_line.h"
#include "tests/cuda/cuda_test.h"

namespace opcount::test {
namespace {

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
  EXPECT_EQ(line.architecture(), "sm_80");
  EXPECT_TRUE(line.is_relocatable());
}

TEST(NvccFlags, LoseOnlyTheToolkitsLibrariesOnTheHost) {
  const std::vector<std::string> words = {"k.o", "-lcudart", "-lcuda_helpers"};
  EXPECT_THAT(NvccLine(words).host_command(), ElementsAre("c++", "-x", "none", "k.o", "-l", "cuda_helpers"));
}

using DeviceMode = ToolkitTest;

TEST_F(DeviceMode, CountsWhatHostModeCountsAndLosesNothing) {
  must("cp " + source("tests/cuda/cases") +
       "/mock* . && count-instrument run --cuda=host mocked.cu --output host.json");
  must("count-instrument mocked.cu -o out -- -DWITH_GRAPHS");
  must("g++ -std=c++17 -w $(count-instrument config --cflags) -shared -fPIC mock_runtime.cpp -o libmock.so");
  must(nvcc() +
       "-cudart none -cudadevrt none -nodlink -DWITH_GRAPHS $(count-instrument config --cflags) "
       "out/mocked.cu " +
       "-L. -lmock -Xlinker -rpath=. $(count-instrument config --libs)");
  const Counts host = counts("host.json");
  const auto without_time = [](Figures figures) { return figures.erase("nanoseconds"), figures; };
  ASSERT_EQ(host.kernel("axpy").at("flops"), 120000U);

  for (const std::string scenario : {"streams", "devices", "reset"}) {
    SCOPED_TRACE(scenario);
    must("./a.out " + scenario);
    const Counts device = counts();
    for (const char* kernel : {"axpy", "histogram"})
      EXPECT_EQ(without_time(device.kernel(kernel)), without_time(host.kernel(kernel)));
    for (const char* figure : {"launches", "iterations", "flops", "by_launch.read", "by_rep.touched"})
      EXPECT_EQ(device.kernel("both").at(figure), host.kernel("both").at(figure)) << figure;
    for (unsigned line = 1; line < 15; ++line)
      EXPECT_EQ(device.line(path("mocked.cu"), line), host.line(path("mocked.cu"), line)) << line;
    EXPECT_EQ(device.totals().at("allocations.bytes"), host.totals().at("allocations.bytes"));
    EXPECT_EQ(device.json["kernels"][0]["gpu_launches"], host.json["kernels"][0]["gpu_launches"]);
  }

  must("./a.out graph");
  EXPECT_EQ(counts().totals().at("flops"), 2 * host.totals().at("flops"));
  EXPECT_EQ(counts().kernel("axpy").at("iterations"), 2 * host.kernel("axpy").at("iterations"));
  EXPECT_THAT(counts().json["kernels"][0]["notes"].dump(), HasSubstr("in a graph"));

  const Outcome failed = run("./a.out failure");
  EXPECT_EQ(failed.status, 9);
  EXPECT_THAT(failed.err, HasSubstr("CUDA error 9"));
  EXPECT_EQ(counts().kernel("axpy").at("flops"), 120000U);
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
  must("count-instrument cc --strict -- scripts/bin/nvcc -c " + source("samples/cuda/axpy.cu"));
  EXPECT_THAT(must("nm axpy.o"), HasSubstr("__opcount_gpu_bank"));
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
