#pragma once

#include "core/base/buffer.hpp"
#include "core/cloud/coordinates.hpp"
#include "core/cloud/import_choices.hpp"
#include "core/cloud/scan.hpp"
#include "core/cloud/up_axis.hpp"
#include "core/geometry/box.hpp"

#include <memory>
#include <optional>
#include <string>
#include <variant>

namespace voxelscope {

struct Colour {
  std::uint8_t r, g, b;
  /// In a cloud, 0 marks a point whose file had no colour.
  std::uint8_t a;

  friend bool operator==(Colour, Colour) = default;
};

/// One more value for each point: float32 where that is exact, float64 otherwise. NaN is a missing value.
struct Field {
  std::string name;
  std::variant<Buffer<float>, Buffer<double>> values;

  double operator[](std::size_t point) const {
    return std::visit([point](const auto& buffer) -> double { return buffer[point]; }, values);
  }
};

/// Where a frame stands among those of a folder or a recording.
struct FramePlace {
  /// What was opened.
  std::vector<std::string> inputs;
  std::size_t frame = 0;
  std::size_t frames = 1;
};

/// Where some of a cloud's points came from.
struct CloudSource {
  std::string name;
  std::string format;
  std::size_t points = 0;
  /// Of x and y, in words, where the file names one other than metres: "degrees", "feet" and so on.
  std::string unit = {};
  ImportChoices import = {};
  /// Of a mesh, as its file counts them.
  std::size_t faces = 0;
  std::optional<FramePlace> place = {};

  /// Its name, and which of its frames, where it has several.
  std::string frameName() const;
};

/// Points that are not computed. They keep their place in a cloud, as NaN.
struct LeftOutPoints {
  /// Flagged so in a LAS file.
  std::size_t withheld = 0;
  /// Written for a ray that met nothing.
  std::size_t noReturn = 0;
  /// Passed over by the user's filter.
  std::size_t filtered = 0;

  std::size_t total() const { return withheld + noReturn + filtered; }
  void add(const LeftOutPoints& more) {
    withheld += more.withheld;
    noReturn += more.noReturn;
    filtered += more.filtered;
  }
};

/// Everything about a cloud but its positions.
struct CloudAttributes {
  /// Empty, or one for each point.
  Buffer<Colour> colours;
  std::vector<Field> fields;
  Vec3d viewpoint{};
  /// Rows of an organized cloud; 1 otherwise.
  std::size_t rows = 1;
  /// Set where the format or sample defines it.
  std::optional<UpAxis> up;
  std::vector<CloudSource> sources;
  std::vector<std::string> warnings;
  /// Of the sensor at the viewpoint.
  Rotation viewRotation = {};
  /// Empty unless the file says more than its viewpoint and rows do: see scansOf().
  std::vector<Scan> scans = {};
  /// What every position here is in.
  Coordinates coordinates = {};
  LeftOutPoints leftOut = {};

  std::vector<std::string> sourceNames() const;
  /// Ignores case. Null if there is none.
  const Field* field(std::string_view name) const;
  /// Under any of its usual names, or as the fourth of four columns with no names. Null if there is none.
  const Field* intensity() const;
  /// `scans`, or else one scan of all the points.
  std::vector<Scan> scansOf(std::size_t points) const;
};

/// Point i lies at `origin + points[i]`, in the file's own coordinates unless `coordinates` converts them.
/// Non-finite points keep their place.
struct Cloud : CloudAttributes {
  /// Zero for ordinary data; a round number near the bulk of georeferenced data.
  Vec3d origin{};
  Buffer<Vec3f> points;
  std::size_t finitePoints = 0;
  /// Of the finite points.
  Box<double> bounds;

  Vec3d position(std::size_t point) const { return origin + points[point].as<double>(); }
  /// Those that the file itself has no finite position for.
  std::size_t nonFinitePoints() const { return points.size() - finitePoints - leftOut.total(); }
  /// `bounds`, in the file's own coordinates.
  const Box<double>& fileBounds() const {
    return coordinates.fileBounds.empty() ? bounds : coordinates.fileBounds;
  }
  /// The first source's file name, and how many more there are.
  std::string name() const;
};

using CloudPtr = std::shared_ptr<const Cloud>;

}  // namespace voxelscope
