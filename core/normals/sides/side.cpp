#include "core/normals/sides/side.hpp"

#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/mesh_reader.hpp"
#include "core/normals/motion/neighbour_frame.hpp"
#include "core/normals/sides/program.hpp"

#include <algorithm>

namespace voxelscope {

std::vector<std::string> NormalsSide::phrases(std::string_view unit) const {
  if (isProgram())
    return settingPhrases(
        {.voxel = settings.voxel, .radius = settings.radius, .orientation = Orientation::automatic()}, unit);
  if (kind == Kind::File) return {};
  std::vector<std::string> all = settingPhrases(settings, unit);
  if (!flips.empty()) all.push_back(formatCount(flips.size(), "flip") + " by hand");
  if (kind != Kind::Backend) all.resize(1);
  return all;
}

Side::Kind kindOfFile(const std::string& path) {
  if (hasExtension(path, ".normals")) return Side::Kind::PointNormals;
  return isMeshFile(path) ? Side::Kind::Mesh : Side::Kind::File;
}

std::vector<std::string> truthExtensions() {
  // GCC 14 warns of an overflow if the last is appended.
  std::vector<std::string> extensions(kMeshExtensions.size() + 1, ".normals");
  std::ranges::copy(kMeshExtensions, extensions.begin());
  return extensions;
}

NormalsSide parseSide(const std::string& name, const NormalsBackends& backends) {
  if (NormalsSide side{{Side::Kind::File, name}}; side.isProgram()) {
    programWords(name);
    side.allowedSeconds = kUsualProgramSeconds;
    return side;
  }
  if (name == "truth") return {Side::Kind::Truth, name};
  if (name == "stored") return {Side::Kind::Stored, name};
  if (name == "previous") return {Side::Kind::Previous, name};
  if (Side::named(name).isFile()) return {kindOfFile(name), name};
  if (backends.find(name) == nullptr) {
    throw UsageError("there is no backend " + inQuotes(name) + "; choose from " +
                     joined(backends.names(), ", ") +
                     ", or truth, stored, previous, a result file or run:COMMAND");
  }
  return {Side::Kind::Backend, name};
}

std::string whyNotInCloud(Side::Kind kind, const Cloud& cloud) {
  if (kind == Side::Kind::Truth && !hasTruth(cloud)) return "only the built-in samples have a ground truth";
  if (kind == Side::Kind::Stored && !PointNormals::of(cloud))
    return "the input has no normals (fields normal_x, normal_y, normal_z, or nx, ny, nz)";
  return kind == Side::Kind::Previous ? whyNoNeighbourFrame(cloud) : "";
}

std::string labelAgainst(const NormalsSide& side, const NormalsSide& other, std::string_view unit) {
  std::vector<std::string> parts{side.shortName()};
  const std::vector<std::string> shared = other.phrases(unit);
  for (const std::string& phrase : side.phrases(unit)) {
    const bool comparable =
        other.kind == Side::Kind::Backend || (phrase.starts_with("voxel") && !shared.empty());
    if (comparable && std::ranges::count(shared, phrase) == 0) parts.push_back(phrase);
  }
  return joined(parts, ", ");
}

}  // namespace voxelscope
