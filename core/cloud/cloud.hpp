#pragma once

#include "core/base/box.hpp"
#include "core/base/buffer.hpp"
#include "core/cloud/import_choices.hpp"
#include "core/cloud/up_axis.hpp"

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

/// Where some of a cloud's points came from.
struct CloudSource {
  std::string name;
  std::string format;
  std::size_t points = 0;
  /// Of x and y, where the file names one other than metres: "degrees", "feet" or "millimetres".
  std::string unit = {};
  ImportChoices import = {};
};

/// Everything about a cloud but its positions.
struct CloudAttributes {
  /// Empty, or one for each point.
  Buffer<Colour> colours;
  std::vector<Field> fields;
  /// In the file's coordinates.
  Vec3d viewpoint{};
  /// Rows of an organized cloud; 1 otherwise.
  std::size_t rows = 1;
  /// Set where the format or sample defines it.
  std::optional<UpAxis> up;
  std::vector<CloudSource> sources;
  std::vector<std::string> warnings;

  std::vector<std::string> sourceNames() const;
  /// Ignores case. Null if there is none.
  const Field* field(std::string_view name) const;
};

/// Point i lies at `origin + points[i]` in the file's coordinates. Non-finite points keep their place.
struct Cloud : CloudAttributes {
  /// Zero for ordinary data; a round number near the bulk of georeferenced data.
  Vec3d origin{};
  Buffer<Vec3f> points;
  std::size_t finitePoints = 0;
  /// Of the finite points, in the file's coordinates.
  Box<double> bounds;

  Vec3d position(std::size_t point) const { return origin + points[point].as<double>(); }
  /// The first source's file name, and how many more there are.
  std::string name() const;
};

using CloudPtr = std::shared_ptr<const Cloud>;

}  // namespace voxelscope
