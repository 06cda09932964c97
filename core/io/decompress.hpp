#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace voxelscope {

/// Lz4 is the frame format, and not a bare block.
enum class Codec { None, Bz2, Lz4, Zstd };

struct Unpacked {
  std::string bytes;
  /// False if the input ends or is damaged before its stream does. `bytes` then has what came before that.
  bool whole = false;
};

/// Stops, as at damage, beyond `most` bytes. Memory grows with what is really there, whatever a header
/// claims.
Unpacked decompress(Codec codec, std::string_view packed, std::size_t most);

}  // namespace voxelscope
