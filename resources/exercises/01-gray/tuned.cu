// Four pixels a thread: three words in, and one out. Rows lie end to end,
// so the threads are simply numbered through.
#pragma lab block(256) items(4)

__device__ unsigned grey(unsigned pixel) {
  return (9798 * (pixel & 255) + 19235 * (pixel >> 8 & 255) +
          3735 * (pixel >> 16 & 255) + 16384) >>
         15;
}

__global__ void gray(const uchar3* rgb, unsigned char* out, int width,
                     int height) {
  const int quad =
      (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  const int pixels = width * height;
  if (4 * quad + 4 <= pixels) {
    const uint3 words = reinterpret_cast<const uint3*>(rgb)[quad];
    reinterpret_cast<unsigned*>(out)[quad] =
        grey(words.x) | grey(__funnelshift_r(words.x, words.y, 24)) << 8 |
        grey(__funnelshift_r(words.y, words.z, 16)) << 16 |
        grey(words.z >> 8) << 24;
    return;
  }
  for (int i = 4 * quad; i < pixels; ++i)
    out[i] = grey(rgb[i].x | rgb[i].y << 8 | rgb[i].z << 16);
}
