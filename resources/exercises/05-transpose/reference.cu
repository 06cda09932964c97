void reference(const float* in, float* out, int width, int height) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) out[x * height + y] = in[y * width + x];
  }
}
