#pragma once

namespace voxelscope {

struct ViewOptions {
  int pointSize = 2;
  bool eyeDome = true;
  bool axes = true;
  bool scaleBar = true;

  friend bool operator==(const ViewOptions&, const ViewOptions&) = default;
};

enum class Glyph { Points, Discs, Cubes };

}  // namespace voxelscope
