#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

// Marks arithmetic that the CPU and the GPU share. Such code uses only IEEE operations and is compiled
// without fused multiply-adds, so both produce the same bits.
#ifdef __CUDACC__
#define VOXELSCOPE_SHARED __host__ __device__ __forceinline__
#else
#define VOXELSCOPE_SHARED inline
#endif

namespace voxelscope {

VOXELSCOPE_SHARED std::int32_t floatBits(float value) {
  std::int32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

VOXELSCOPE_SHARED float floatFromBits(std::int32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

VOXELSCOPE_SHARED float quietNan() {
  return floatFromBits(0x7fc00000);
}

/// floor(log2(|value|)) for a normal number, and -127 for zero.
VOXELSCOPE_SHARED int binaryExponent(float value) {
  return ((floatBits(value) >> 23) & 0xff) - 127;
}

/// Returns 2 to this power, which must lie from -126 to 127.
VOXELSCOPE_SHARED float powerOfTwo(int exponent) {
  return floatFromBits((exponent + 127) << 23);
}

template <class T>
VOXELSCOPE_SHARED T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
VOXELSCOPE_SHARED T greater(T a, T b) {
  return a < b ? b : a;
}

}  // namespace voxelscope
