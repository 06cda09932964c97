#pragma once

#include "core/normals/backend.hpp"
#include "core/run/sides.hpp"

namespace voxelscope {

struct NormalsSide : Side {
  /// A backend uses all of them, and the others the voxel size alone. For a file that may be 0: unknown.
  NormalsSettings settings = {};

  /// A file's rows as a study holds them, for when the file is not on this machine.
  NormalsResultPtr savedRows = {};
  /// After a backend's normals are oriented, the patch at each of these places is turned over, in order.
  std::vector<Vec3d> flips = {};
  /// How long a program may run. Only the user sets it: a study does not hold it, so that its command cannot
  /// run until they have agreed.
  std::optional<double> allowedSeconds = {};
  /// Rows that are in memory, and in no file.
  CloudPtr givenRows = {};

  /// The settings that it uses, in words.
  std::vector<std::string> phrases(std::string_view unit) const;

  friend bool operator==(const NormalsSide&, const NormalsSide&) = default;
};

/// Tells a mesh, a list of normals and a result apart.
Side::Kind kindOfFile(const std::string& path);
/// Those of meshes and of lists of normals.
std::vector<std::string> truthExtensions();

/// A command after "run:" is allowed its usual time. Anything else with a dot or a slash in it is a file.
/// Throws UsageError for any other name that it does not know.
NormalsSide parseSide(const std::string& name, const NormalsBackends& backends);

/// Why the cloud cannot supply the truth, stored normals or a previous frame; empty if it can.
std::string whyNotInCloud(Side::Kind kind, const Cloud& cloud);

/// Its short name, and those of its settings that `other` does not share.
std::string labelAgainst(const NormalsSide& side, const NormalsSide& other, std::string_view unit);

}  // namespace voxelscope
