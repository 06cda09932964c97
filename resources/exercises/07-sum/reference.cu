void reference(const int* values, int* total, int count) {
  for (int i = 0; i < count; ++i) *total += values[i];
}
