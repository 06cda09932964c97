__global__ void bev_max(const float* features, const int* cells, float* map,
                        int channels, int samples) {
  const int channel = blockIdx.x * blockDim.x + threadIdx.x;
  const int sample = blockIdx.y * blockDim.y + threadIdx.y;
  if (channel >= channels || sample >= samples) return;
  const int cell = cells[sample];
  if (cell < 0) return;

  int* best = reinterpret_cast<int*>(&map[cell * channels + channel]);
  atomicMax(best, __float_as_int(features[sample * channels + channel]));
}
