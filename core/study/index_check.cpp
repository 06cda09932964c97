#include "core/study/index_check.hpp"

#include "core/base/error.hpp"

#include <cstdint>
#include <vector>

namespace voxelscope {

std::string_view checkedIndex(std::string_view cbor) {
  constexpr std::size_t kDeepest = 100;
  enum Major : unsigned { kBytes = 2, kText = 3, kArray = 4, kMap = 5, kTag = 6 };
  const auto require = [](bool sound) {
    if (!sound) throw Error("the study is damaged: its index is not valid");
  };
  std::string_view rest = cbor;
  const auto takeByte = [&]() -> unsigned {
    require(!rest.empty());
    const auto byte = static_cast<unsigned char>(rest[0]);
    rest.remove_prefix(1);
    return byte;
  };
  for (std::vector<std::uint64_t> unread{1}; !unread.empty();) {
    if (unread.back()-- == 0) {
      unread.pop_back();
      continue;
    }
    const unsigned head = takeByte();
    const unsigned major = head >> 5U;
    const unsigned size = head & 31U;
    require(size < 28 && major != kTag);  // No study has tags, or items of unstated length.
    std::uint64_t count = size < 24 ? size : 0;
    for (unsigned i = 0; size >= 24 && i < 1U << (size - 24); ++i) count = count << 8U | takeByte();
    if (major < kBytes || major > kMap) continue;
    require(count <= rest.size() && unread.size() < kDeepest);
    if (major <= kText) {
      rest.remove_prefix(count);
    } else {
      unread.push_back(major == kMap ? 2 * count : count);
    }
  }
  return cbor;
}

}  // namespace voxelscope
