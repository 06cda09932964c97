__global__ void transpose(const float* in, float* out, int width,
                          int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // TODO: each lane of a warp stores to another row.
  out[x * height + y] = in[y * width + x];
}
