// Eight rows a thread, so that more loads are under way for each barrier.
#pragma lab block(32, 4) items(1, 8)

__global__ void transpose(const float* in, float* out, int width,
                          int height) {
  __shared__ float tile[32][33];

  const int left = blockIdx.x * 32;
  const int top = blockIdx.y * 32;
  for (int i = 0; i < 8; ++i) {
    const int row = threadIdx.y + 4 * i;
    tile[row][threadIdx.x] = in[min(top + row, height - 1) * width +
                                min(left + threadIdx.x, width - 1)];
  }
  __syncthreads();

  for (int i = 0; i < 8; ++i) {
    const int row = threadIdx.y + 4 * i;
    if (top + threadIdx.x < height && left + row < width)
      out[(left + row) * height + top + threadIdx.x] =
          tile[threadIdx.x][row];
  }
}
