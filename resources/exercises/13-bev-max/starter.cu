__global__ void bev_max(const float* features, const int* cells, float* map,
                        int channels, int samples) {
  const int channel = blockIdx.x * blockDim.x + threadIdx.x;
  const int sample = blockIdx.y * blockDim.y + threadIdx.y;
  if (channel >= channels || sample >= samples) return;

  // TODO: some samples miss the map, and several share a cell.
  float* best = &map[cells[sample] * channels + channel];
  *best = fmaxf(*best, features[sample * channels + channel]);
}
