__global__ void pack_mask(const float* heights, unsigned int* mask,
                          float ground, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  // TODO: 32 threads store to each word, and one of them wins.
  mask[i / 32] = (heights[i] > ground ? 1u : 0u) << i % 32;
}
