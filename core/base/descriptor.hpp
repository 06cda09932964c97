#pragma once

#include <unistd.h>

#include <utility>

namespace voxelscope {

/// Owns a POSIX file descriptor.
class Descriptor {
public:
  explicit Descriptor(int descriptor = -1) : m_descriptor(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(m_descriptor, other.m_descriptor);
    return *this;
  }
  ~Descriptor() {
    if (valid()) ::close(m_descriptor);
  }

  bool valid() const { return m_descriptor >= 0; }
  int get() const { return m_descriptor; }

private:
  int m_descriptor;
};

}  // namespace voxelscope
