#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace voxelscope {

/// What is wanted of a folder or a recording.
enum class FrameKind { Clouds, Pictures };

/// Frames `first` to `last`, both included, in steps.
struct FrameRange {
  std::size_t first = 0;
  std::size_t last = SIZE_MAX;
  std::size_t step = 1;

  friend bool operator==(const FrameRange&, const FrameRange&) = default;
};

/// What the user says of a file that does not describe itself. Whatever is left empty is worked out.
struct ImportChoices {
  /// The columns' names in the file's order; "_" passes one over. In a .bin, a name can bring its type, as in
  /// "ring:uint16".
  std::vector<std::string> columns = {};
  /// What separates the cells of text. A space stands for any run of blanks.
  char separator = 0;
  /// The decimal mark of text: '.' or ','. The other may then group thousands.
  char decimal = 0;
  /// Lines of text, or bytes of a .bin, to pass over first.
  std::size_t skip = 0;
  /// The type of the values in a .bin.
  std::string type = {};
  /// x and y are longitude and latitude, and are projected to UTM, in which the result is saved too.
  bool fromDegrees = false;
  /// The symbol of the unit that x, y and z are in, whatever the file says. With `fromDegrees` it applies to
  /// z alone.
  std::string unit = {};

  /// A recording's topic, or the array of an .npz that holds the points.
  std::string topic = {};
  /// For a depth image: "FX,FY,CX,CY" or a file, and its values in a metre. 0 leaves that to be assumed.
  std::string intrinsics = {};
  double depthScale = 0;
  /// So many points are spread over a mesh's faces, in place of its vertices.
  std::size_t surfacePoints = 0;

  /// One frame of a recording or a folder, from 0.
  std::optional<std::size_t> frame = {};
  /// The frames of a sequence or a map.
  FrameRange frames = {};
  /// A file with a pose for each frame, in place of any that the input has.
  std::string poses = {};
  /// The frames are put into one map, each by its pose.
  bool accumulate = false;

  friend bool operator==(const ImportChoices&, const ImportChoices&) = default;
};

}  // namespace voxelscope
