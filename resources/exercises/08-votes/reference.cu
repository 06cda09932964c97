void reference(const float* heights, unsigned int* mask, float ground,
               int count) {
  for (int i = 0; i < count; ++i) {
    if (i % 32 == 0) mask[i / 32] = 0;
    if (heights[i] > ground) mask[i / 32] |= 1u << i % 32;
  }
}
