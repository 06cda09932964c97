__global__ void blend(const float* a, const float* b, float* out, int width,
                      int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const int i = y * width + x;
  out[i] = 0.75f * a[i] + 0.25f * b[i];
}
