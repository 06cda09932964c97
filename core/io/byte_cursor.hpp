#pragma once

#include "core/base/error.hpp"
#include "core/io/scalar_type.hpp"

#include <string>
#include <string_view>

namespace voxelscope {

/// Takes values off the front of some bytes. Running out throws Error with `whenShort`.
class ByteCursor {
public:
  ByteCursor(std::string_view bytes, const char* whenShort, std::endian order = std::endian::little)
      : m_rest(bytes), m_whenShort(whenShort), m_order(order) {}

  std::string_view take(std::uint64_t count) {
    if (count > m_rest.size()) throw Error(m_whenShort);
    const std::string_view taken = m_rest.substr(0, count);
    m_rest.remove_prefix(count);
    return taken;
  }
  template <class T>
  T get() {
    return loadScalar<T>(take(sizeof(T)).data(), m_order);
  }
  /// Bytes that follow their count, which has 32 bits.
  std::string_view counted() { return take(get<std::uint32_t>()); }

  std::string_view rest() const { return m_rest; }
  bool done() const { return m_rest.empty(); }
  std::endian order() const { return m_order; }

private:
  std::string_view m_rest;
  const char* m_whenShort;
  std::endian m_order;
};

}  // namespace voxelscope
