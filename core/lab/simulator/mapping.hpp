#pragma once

#include "core/base/error.hpp"

#include <sys/mman.h>

#include <memory>

namespace voxelscope::simulator {

/// Zeroed memory that costs nothing until it is touched, between margins that nothing else can be put in.
class Mapping {
public:
  /// `margin` is a whole number of pages. Throws Error if the process may not have so much.
  explicit Mapping(std::size_t bytes, std::size_t margin = 0) : m_margin(margin) {
    const std::size_t whole = bytes + 2 * margin + 1;
    void* start = mmap(nullptr, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED) m_whole = {static_cast<char*>(start), {whole}};
    if (start == MAP_FAILED || (bytes > 0 && mprotect(data(), bytes, PROT_READ | PROT_WRITE) != 0))
      throw Error("the kernel needs more memory than the simulator allows");
  }

  char* data() const { return m_whole.get() + m_margin; }

private:
  struct Unmap {
    std::size_t bytes;
    void operator()(char* start) const { munmap(start, bytes); }
  };

  std::unique_ptr<char, Unmap> m_whole;
  std::size_t m_margin;
};

}  // namespace voxelscope::simulator
