void reference(const int* values, int* sums, int count) {
  for (int i = 0; i < count; ++i)
    sums[i] = values[i] + (i % 256 == 0 ? 0 : sums[i - 1]);
}
