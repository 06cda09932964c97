// The weights are separable. A thread walks down a column and keeps five
// rows in registers, and shuffles bring the sums of the columns beside it.
// Two lanes at each end of a warp are its halo.
#pragma lab block(32) items(1, 32)

__device__ int clamped(int i, int size) {
  return min(max(i, 0), size - 1);
}

__device__ int beside(int sum, int step) {
  return __shfl_up_sync(0xffffffff, sum, step) +
         __shfl_down_sync(0xffffffff, sum, step);
}

__global__ void blur(const unsigned char* in, unsigned char* out, int width,
                     int height) {
  const int top = blockIdx.y * 32;
  for (int left = blockIdx.x * 28; left < width; left += gridDim.x * 28) {
    const int x = left + threadIdx.x - 2;
    const bool owns = threadIdx.x >= 2 && threadIdx.x < 30 && x < width;
    int rows[36];
#pragma unroll
    for (int i = 0; i < 36; ++i)
      rows[i] =
          in[clamped(top + i - 2, height) * width + clamped(x, width)];
#pragma unroll
    for (int i = 0; i < 32; ++i) {
      const int sum = rows[i] + rows[i + 4] +
                      4 * (rows[i + 1] + rows[i + 3]) + 6 * rows[i + 2];
      const int total = beside(sum, 2) + 4 * beside(sum, 1) + 6 * sum + 128;
      if (owns && top + i < height) out[(top + i) * width + x] = total >> 8;
    }
  }
}
