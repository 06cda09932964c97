__global__ void pack_mask(const float* heights, unsigned int* mask,
                          float ground, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const bool above = i < count && heights[i] > ground;
  const unsigned votes = __ballot_sync(0xffffffff, above);
  if (i % 32 == 0 && i < count) mask[i / 32] = votes;
}
