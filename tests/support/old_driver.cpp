// Stands in for the library of an NVIDIA driver that is older than any CUDA we build with.

extern "C" int cuDriverGetVersion(int* version) {
  *version = 11040;
  return 0;
}
