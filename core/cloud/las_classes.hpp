#pragma once

#include "core/cloud/cloud.hpp"

#include <array>
#include <string_view>

namespace voxelscope {

struct LasClass {
  /// It is empty for a code that the specification reserves.
  std::string_view name;
  std::uint32_t colour;
};

/// By code, as LAS 1.4 defines them. 8 and 12 have the meanings of the older point formats.
inline constexpr auto kLasClasses = std::to_array<LasClass>({{"never classified", 0xb8b8b8},
                                                             {"unclassified", 0x8d97a5},
                                                             {"ground", 0xb5793a},
                                                             {"low vegetation", 0xbfe37a},
                                                             {"medium vegetation", 0x62c254},
                                                             {"high vegetation", 0x1d8a4b},
                                                             {"building", 0xe8553d},
                                                             {"low noise", 0xf05ad8},
                                                             {"model key point", 0xffffff},
                                                             {"water", 0x3b8cf0},
                                                             {"rail", 0x9a6bd6},
                                                             {"road surface", 0x5f6670},
                                                             {"overlap", 0xf0e442},
                                                             {"wire guard", 0xffd27f},
                                                             {"wire conductor", 0xffa600},
                                                             {"transmission tower", 0x2ee6d6},
                                                             {"wire connector", 0xcc79a7},
                                                             {"bridge deck", 0x8fd0f5},
                                                             {"high noise", 0xb0309a},
                                                             {"overhead structure", 0xd9b38c},
                                                             {"ignored ground", 0x7a5630},
                                                             {"snow", 0xe6f4ff},
                                                             {"temporal exclusion", 0x6c6c2e}});

/// Null if the cloud has no classes.
inline const Field* classesOf(const CloudAttributes& cloud) {
  return cloud.field("classification");
}

}  // namespace voxelscope
