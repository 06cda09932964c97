__global__ void mirror(const uchar4* in, uchar4* out, int width, int height,
                       int pitch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // TODO: read the pixel opposite, in rows that are pitch apart.
  out[y * width + x] = in[y * width + x];
}
