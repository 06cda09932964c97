#pragma once

#include <cstdint>
#include <string>

namespace voxelscope::test {

/// Ends each whole page of 1,024 bytes in the CRC-32C of the rest, with its highest byte first.
inline std::string withE57Checksums(std::string file) {
  for (std::size_t page = 0; page + 1024 <= file.size(); page += 1024) {
    std::uint32_t sum = ~0U;
    for (std::size_t i = 0; i < 1020; ++i) {
      sum ^= static_cast<unsigned char>(file[page + i]);
      for (int bit = 0; bit < 8; ++bit) sum = sum >> 1U ^ (sum % 2 == 1 ? 0x82F63B78U : 0);
    }
    for (unsigned i = 0; i < 4; ++i) file[page + 1020 + i] = static_cast<char>(~sum >> (24 - 8 * i));
  }
  return file;
}

}  // namespace voxelscope::test
