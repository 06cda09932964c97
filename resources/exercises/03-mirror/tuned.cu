// Four rows a thread. All four loads are under way before the first store
// waits for one.
#pragma lab block(128, 2) items(1, 4)

__global__ void mirror(const uchar4* in, uchar4* out, int width, int height,
                       int pitch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = 4 * (blockIdx.y * blockDim.y + threadIdx.y);
  if (x >= width) return;

  uchar4 pixels[4];
  for (int i = 0; i < 4; ++i)
    pixels[i] = in[min(top + i, height - 1) * pitch + width - 1 - x];
  for (int i = 0; i < 4; ++i) {
    if (top + i < height) out[(top + i) * width + x] = pixels[i];
  }
}
