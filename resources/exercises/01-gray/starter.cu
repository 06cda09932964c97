__global__ void gray(const uchar3* rgb, unsigned char* out, int width,
                     int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;

  // TODO: some threads have no pixel.

  const uchar3 pixel = rgb[y * width + x];
  out[y * width + x] = pixel.x;  // TODO: weigh all three colours.
}
