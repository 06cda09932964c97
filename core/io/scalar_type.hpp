#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace voxelscope {

enum class ScalarType { Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float32, Float64 };

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <class Visitor>
auto withScalarType(ScalarType type, const Visitor& visitor) {
  switch (type) {
    case ScalarType::Int8: return visitor(std::int8_t{});
    case ScalarType::UInt8: return visitor(std::uint8_t{});
    case ScalarType::Int16: return visitor(std::int16_t{});
    case ScalarType::UInt16: return visitor(std::uint16_t{});
    case ScalarType::Int32: return visitor(std::int32_t{});
    case ScalarType::UInt32: return visitor(std::uint32_t{});
    case ScalarType::Int64: return visitor(std::int64_t{});
    case ScalarType::UInt64: return visitor(std::uint64_t{});
    case ScalarType::Float32: return visitor(float{});
    case ScalarType::Float64: break;
  }
  return visitor(double{});
}

inline std::size_t sizeOf(ScalarType type) {
  return withScalarType(type, [](auto zero) { return sizeof zero; });
}

inline bool fitsFloat32(ScalarType type) {
  return type == ScalarType::Float32 || sizeOf(type) <= 2;
}

template <class T>
T loadScalar(const char* bytes, std::endian order) {
  std::array<char, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

inline double loadScalar(const char* bytes, ScalarType type, std::endian order) {
  return withScalarType(
      type, [&](auto zero) { return static_cast<double>(loadScalar<decltype(zero)>(bytes, order)); });
}

}  // namespace voxelscope
