__global__ void blend(const float* a, const float* b, float* out, int width,
                      int height) {
  // The block's threads fill its 32 x 8 pixels column by column.
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  const int x = blockIdx.x * blockDim.x + thread / blockDim.y;
  const int y = blockIdx.y * blockDim.y + thread % blockDim.y;
  if (x >= width || y >= height) return;

  const int i = y * width + x;
  out[i] = 0.75f * a[i] + 0.25f * b[i];
}
