// A warp scans a whole stretch by shuffles, 32 values at a time, and needs
// no barrier.
#pragma lab block(256) items(8)

__global__ void scan(const int* values, int* sums, int count) {
  const int lane = threadIdx.x % 32;
  const int first =
      (blockIdx.x * blockDim.x + threadIdx.x - lane) * 8 + lane;
  int own[8];
  for (int k = 0; k < 8; ++k)
    own[k] = values[min(first + 32 * k, count - 1)];

  int carried = 0;
  for (int k = 0; k < 8; ++k) {
    for (int step = 1; step < 32; step *= 2) {
      const int earlier = __shfl_up_sync(0xffffffff, own[k], step);
      if (lane >= step) own[k] += earlier;
    }
    if (first + 32 * k < count) sums[first + 32 * k] = carried + own[k];
    carried += __shfl_sync(0xffffffff, own[k], 31);
  }
}
