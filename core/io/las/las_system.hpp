#pragma once

#include "core/cloud/coordinates.hpp"

#include <vector>

namespace voxelscope {

/// The records in which a LAS file states its coordinate system. They refer to the file, and any may be
/// empty.
struct LasSystemRecords {
  std::string_view geoKeys;
  std::string_view geoDoubles;
  std::string_view wkt;
  /// The header says that the WKT counts, and not the keys.
  bool prefersWkt = false;

  /// What one kind of record leaves open, the other may say. Adds a phrase to `warnings` if they cannot be
  /// understood.
  StatedCoordinates stated(std::vector<std::string>& warnings) const;
};

}  // namespace voxelscope
