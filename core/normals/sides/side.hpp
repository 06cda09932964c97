#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

/// Where one side of a comparison gets its normals.
struct Side {
  enum class Kind { Backend, Truth, Stored, File };

  Kind kind = Kind::Backend;
  /// A backend's name, "truth", "stored", or a file's path.
  std::string name;
  /// A backend uses all of them, and the others the voxel size alone. For a file that may be 0: unknown.
  NormalsSettings settings = {};

  /// A file's rows as a study holds them, for when the file is not on this machine.
  NormalsResultPtr savedRows = {};

  /// Its name, without a file's folder.
  std::string shortName() const;
  /// The settings that it uses, in words.
  std::vector<std::string> phrases(std::string_view unit) const;

  friend bool operator==(const Side&, const Side&) = default;
};

/// Anything with a dot or a slash in it is a file. Throws UsageError for any other name that it does not
/// know.
Side parseSide(const std::string& name, const NormalsBackends& backends);

/// Why the cloud cannot supply the truth, or stored normals; empty if it can.
std::string whyNotInCloud(Side::Kind kind, const Cloud& cloud);

/// Its short name, and those of its settings that `other` does not share.
std::string labelAgainst(const Side& side, const Side& other, std::string_view unit);

}  // namespace voxelscope
