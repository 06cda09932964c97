__global__ void swap_channels(const uchar3* bgr, uchar3* rgb, int width,
                              int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const uchar3 pixel = bgr[y * width + x];
  rgb[y * width + x] = make_uchar3(pixel.z, pixel.y, pixel.x);
}
