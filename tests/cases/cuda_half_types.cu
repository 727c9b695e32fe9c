// Half types count as fp16 and bf16, a pair as two lanes, and they round as a GPU does.
// expect-kernel scale: flops=128 by_rep.read=96 by_rep.written=192
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cassert>

__global__ void scale(__half* x, __half2* pairs, __nv_bfloat16* y, float* wide, float a) {
  const int i = threadIdx.x;
  const half factor = __float2half(a);            // expect: only fp16.convert=16 fp16.copy=16
  x[i] += factor * x[i];                          // expect: fp16.mult=16 fp16.add=16 fp16.load=32 fp16.store=16
  const half2 both = __half2half2(factor);        // expect: fp16.convert=0
  pairs[i] = __hfma2(pairs[i], both, both);       // expect: fp16.fma=32 fp16.load=32 fp16.store=32 fp16.assign=32
  y[i] = __float2bfloat16(a) + nv_bfloat16(a);    // expect: bf16.convert=32 bf16.add=16 bf16.store=16
  wide[i] = __expf(a) * (float)x[i];              // expect: fp32.exp=16 fp32.convert=16 fp32.mult=16 fp16.load=16
}

int main() {
  __half* x;
  __half2* pairs;
  __nv_bfloat16* y;
  float* wide;
  cudaMallocManaged(&x, 32), cudaMallocManaged(&pairs, 64), cudaMallocManaged(&y, 32), cudaMallocManaged(&wide, 64);
  for (int i = 0; i < 16; ++i) x[i] = i, pairs[i] = __floats2half2_rn(i, 1);
  scale<<<1, 16>>>(x, pairs, y, wide, 2);
  cudaDeviceSynchronize();
  assert(__half2float(x[5]) == 15 && __low2float(pairs[5]) == 12 && __bfloat162float(y[0]) == 4);
  assert(__half_as_ushort(__float2half(2049)) == 0x6800 && __half_as_ushort(__float2half(2051)) == 0x6802);
  assert(__half_as_ushort(__float2half(65520)) == 0x7c00 && __half_as_ushort(__float2half(-6e-8f)) == 0x8001);
  assert(__bfloat16_as_ushort(__float2bfloat16(3.14159f)) == 0x4049);
}
