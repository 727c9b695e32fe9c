// CUDA threads as lanes, through --cuda=host.
#include "tests/trace/trace_test.h"

namespace opcount::test {
namespace {

using TraceCuda = TraceTest;

TEST_F(TraceCuda, SectorsAndBankConflictsAreThoseDerivedByHand) {
  record(R"(
const int n = 64;
template <int width, class T>
__device__ void through_tile(T* out, const T* in) {
  __shared__ T tile[32][width];
  const int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) out[(left + y) * n + top + x] = tile[x][y];
}
__global__ void square_k(float* out, const float* in) { through_tile<32>(out, in); }
__global__ void padded_k(float* out, const float* in) { through_tile<33>(out, in); }
__global__ void wide_k(double* out, const double* in) { through_tile<33>(out, in); }
__global__ void naive_k(float* out, const float* in) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float own[2];
  own[x % 2] = in[y * n + x];
  out[x * n + y] = own[x % 2];
}
__global__ void stride_k(float* sum, const float* in) {
  for (int i = threadIdx.x; i < 40; i += 32) {
    __syncwarp(__activemask());
    atomicAdd(sum, in[i]);
  }
}
int main() {
  double *in, *out;
  cudaMalloc(&in, n * n * 8), cudaMalloc(&out, n * n * 8), cudaMemset(in, 0, n * n * 8), cudaMemset(out, 0, n * n * 8);
  square_k<<<dim3(2, 2), dim3(32, 8)>>>((float*)out, (float*)in);
  padded_k<<<dim3(2, 2), dim3(32, 8)>>>((float*)out, (float*)in);
  wide_k<<<dim3(2, 2), dim3(32, 8)>>>(out, in);
  // opcount: kernel host_k
  for (int step = 0; step < 2; ++step) naive_k<<<dim3(2, 8), dim3(32, 8)>>>((float*)out, (float*)in);
  stride_k<<<1, 32>>>((float*)out, (float*)in);
})",
         "--cuda=host", "", "a.cu");
  const auto figures = [&](const std::string& name) {
    const Json warp = kernel(name, "--warp=32").at("warp");
    return std::vector<int>{warp["requests"], warp["sectors"], warp["shared_requests"],
                            warp["bank_conflicts"]};
  };
  using testing::ElementsAre;
  // A matrix is 128 requests of 4 sectors. A column of a square tile lies in one bank: 31 extra turns.
  EXPECT_THAT(figures("square"), ElementsAre(256, 256 * 4, 256, 128 * 31));
  EXPECT_THAT(figures("padded"), ElementsAre(256, 256 * 4, 256, 0));
  EXPECT_THAT(figures("wide"), ElementsAre(256, 256 * 8, 256, 0));
  EXPECT_THAT(figures("naive"), ElementsAre(2 * 256, 2 * 128 * (4 + 32), 0, 0));
  EXPECT_EQ(figures("host"), figures("naive"));
  // 32 lanes, and then 8.
  EXPECT_THAT(figures("stride"), ElementsAre(4, 4 + 1 + 1 + 1, 0, 0));

  const Json square = kernel("square", "--warp=32"), host = kernel("host", "--warp=32");
  EXPECT_EQ(square["iterations"], 4 * 256);
  EXPECT_EQ(square["warp"]["blocks"], 4);
  EXPECT_EQ(square["warp"]["block_bytes"], 4 * 2 * 4096);
  EXPECT_EQ(host["launches"], 2);
  EXPECT_EQ(host["iterations"], 2 * 4096);
  EXPECT_EQ(host["warp"]["private_accesses"], 2 * 2 * 4096);
  EXPECT_THAT(trace("--events --kernel=square_k").out, testing::HasSubstr("resume block 3, thread 255"));
}

}  // namespace
}  // namespace opcount::test
