__constant__ int weights[5] = {1, 4, 6, 4, 1};

__device__ int clamped(int i, int size) {
  return min(max(i, 0), size - 1);
}

__global__ void blur(const unsigned char* in, unsigned char* out, int width,
                     int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int total = 128;
  for (int dy = 0; dy < 5; ++dy) {
    for (int dx = 0; dx < 5; ++dx) {
      // TODO: take this from a tile in shared memory.
      const int row = clamped(y + dy - 2, height);
      const int pixel = in[row * width + clamped(x + dx - 2, width)];
      total += weights[dy] * weights[dx] * pixel;
    }
  }
  out[y * width + x] = total >> 8;
}
