#pragma once

#include "core/geometry/box.hpp"
#include "core/io/las/las_system.hpp"
#include "core/io/scalar_type.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace voxelscope {

/// One value of a point's record, besides its position.
struct LasField {
  std::string name;
  std::size_t offset;
  ScalarType type;
  /// For a field that is part of a byte, these say how many bits it has and where they start.
  unsigned bits = 0;
  unsigned firstBit = 0;
  double scale = 1;
  double shift = 0;
  /// The stored value that stands for none.
  std::optional<double> missing = {};

  double valueIn(const char* record) const;
};

/// What LAS and LAZ say before their points.
struct LasHeader {
  int minorVersion = 0;
  int pointFormat = 0;
  bool compressed = false;
  std::size_t points = 0;
  std::size_t recordBytes = 0;
  /// The points' records, and whatever follows them up to the next part of the file. It refers to the file.
  std::string_view data;
  std::string_view file;
  Vec3d scale{};
  Vec3d offset{};
  Box<double> bounds;
  /// The fields that the point format defines, and the file's own extra bytes.
  std::vector<LasField> fields;
  std::vector<LasField> extraFields;
  LasSystemRecords system;

  /// Throws Error with the cause.
  explicit LasHeader(std::string_view bytes);

  std::string description() const;
  /// Returns a phrase on the points that lie outside the bounds, which is empty if none does.
  std::string outsideBounds(std::span<const Vec3d> positions) const;
};

}  // namespace voxelscope
