#pragma once

#include <string_view>

namespace voxelscope {

/// Returns `cbor` if it is safe to parse: the parser recurses, and trusts the sizes that it reads. Throws
/// Error.
std::string_view checkedIndex(std::string_view cbor);

}  // namespace voxelscope
