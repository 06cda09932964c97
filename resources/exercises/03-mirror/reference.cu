void reference(const uchar4* in, uchar4* out, int width, int height,
               int pitch) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      out[y * width + x] = in[y * pitch + width - 1 - x];
  }
}
