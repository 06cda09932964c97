// Four samples a thread, whose loads are all under way before the first
// atomic. The BEV workspace goes further: it sorts the samples by cell
// once, and then needs no atomics.
#pragma lab block(32, 8) items(1, 4)

__global__ void bev_max(const float* features, const int* cells, float* map,
                        int channels, int samples) {
  const int channel = blockIdx.x * blockDim.x + threadIdx.x;
  const int first = 4 * (blockIdx.y * blockDim.y + threadIdx.y);
  if (channel >= channels) return;

  int cell[4];
  int bits[4];
  for (int k = 0; k < 4; ++k) {
    const int sample = min(first + k, samples - 1);
    cell[k] = cells[sample];
    bits[k] = __float_as_int(features[sample * channels + channel]);
  }
  for (int k = 0; k < 4; ++k) {
    if (cell[k] >= 0)
      atomicMax(reinterpret_cast<int*>(map) + cell[k] * channels + channel,
                bits[k]);
  }
}
