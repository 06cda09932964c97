void reference(const unsigned char* in, unsigned char* out, int width,
               int height) {
  const int weights[5] = {1, 4, 6, 4, 1};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      int total = 128;
      for (int dy = 0; dy < 5; ++dy) {
        for (int dx = 0; dx < 5; ++dx) {
          const int row = min(max(y + dy - 2, 0), height - 1);
          const int column = min(max(x + dx - 2, 0), width - 1);
          total += weights[dy] * weights[dx] * in[row * width + column];
        }
      }
      out[y * width + x] = total >> 8;
    }
  }
}
