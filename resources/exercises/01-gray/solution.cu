__global__ void gray(const uchar3* rgb, unsigned char* out, int width,
                     int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const uchar3 pixel = rgb[y * width + x];
  out[y * width + x] =
      (9798 * pixel.x + 19235 * pixel.y + 3735 * pixel.z + 16384) >> 15;
}
