__constant__ int weights[5] = {1, 4, 6, 4, 1};

__device__ int clamped(int i, int size) {
  return min(max(i, 0), size - 1);
}

__global__ void blur(const unsigned char* in, unsigned char* out, int width,
                     int height) {
  __shared__ unsigned char tile[20][20];

  const int left = blockIdx.x * 16;
  const int top = blockIdx.y * 16;
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 20 * 20; i += 256) {
    const int row = clamped(top + i / 20 - 2, height);
    const int column = clamped(left + i % 20 - 2, width);
    tile[i / 20][i % 20] = in[row * width + column];
  }
  __syncthreads();

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (x >= width || y >= height) return;

  int total = 128;
  for (int dy = 0; dy < 5; ++dy) {
    for (int dx = 0; dx < 5; ++dx)
      total += weights[dy] * weights[dx] *
               tile[threadIdx.y + dy][threadIdx.x + dx];
  }
  out[y * width + x] = total >> 8;
}
