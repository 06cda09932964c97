__global__ void swap_channels(const uchar3* bgr, uchar3* rgb, int width,
                              int height) {
  const int x = threadIdx.x;  // TODO: this is the same in every block.
  const int y = 0;            // TODO
  if (x >= width || y >= height) return;

  rgb[y * width + x] = bgr[y * width + x];  // TODO: swap x and z.
}
