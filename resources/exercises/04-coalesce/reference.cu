void reference(const float* a, const float* b, float* out, int width,
               int height) {
  for (int i = 0; i < width * height; ++i)
    out[i] = 0.75f * a[i] + 0.25f * b[i];
}
