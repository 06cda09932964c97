void reference(const unsigned char* values, unsigned int* bins, int count) {
  for (int i = 0; i < count; ++i) bins[values[i]] += 1;
}
