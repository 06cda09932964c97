// A warp takes eight votes, and eight of its lanes then store a whole
// sector together.
#pragma lab block(256) items(8)

__global__ void pack_mask(const float* heights, unsigned int* mask,
                          float ground, int count) {
  const int lane = threadIdx.x % 32;
  const int first = (blockIdx.x * blockDim.x + threadIdx.x - lane) * 8;
  bool above[8];
  for (int k = 0; k < 8; ++k) {
    const int i = first + 32 * k + lane;
    above[k] = (heights[min(i, count - 1)] > ground) & (i < count);
  }
  unsigned word = 0;
  for (int k = 0; k < 8; ++k) {
    const unsigned votes = __ballot_sync(0xffffffff, above[k]);
    if (lane == k) word = votes;
  }
  if (lane < 8 && first + 32 * lane < count) mask[first / 32 + lane] = word;
}
