// Four pixels a thread, as three words whose bytes __byte_perm rearranges.
#pragma lab block(256) items(4)

__global__ void swap_channels(const uchar3* bgr, uchar3* rgb, int width,
                              int height) {
  const int quad =
      (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  const int pixels = width * height;
  if (4 * quad + 4 <= pixels) {
    const uint3 in = reinterpret_cast<const uint3*>(bgr)[quad];
    const unsigned middle =
        __byte_perm(__byte_perm(in.y, in.x, 0x3070), in.z, 0x3410);
    reinterpret_cast<uint3*>(rgb)[quad] =
        make_uint3(__byte_perm(in.x, in.y, 0x5012), middle,
                   __byte_perm(in.z, in.y, 0x1236));
    return;
  }
  for (int i = 4 * quad; i < pixels; ++i)
    rgb[i] = make_uchar3(bgr[i].z, bgr[i].y, bgr[i].x);
}
