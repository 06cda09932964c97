#include "core/cloud/cloud.hpp"

#include "core/base/text.hpp"

namespace voxelscope {

std::string CloudSource::frameName() const {
  if (import.accumulate) return name + ", as a map";
  return import.frame ? name + ", frame " + std::to_string(*import.frame) : name;
}

const Field* CloudAttributes::field(std::string_view name) const {
  const std::string wanted = lowerCase(name);
  for (const Field& candidate : fields) {
    if (lowerCase(candidate.name) == wanted) return &candidate;
  }
  return nullptr;
}

const Field* CloudAttributes::intensity() const {
  for (const char* name :
       {"intensity", "intensities", "scalar_intensity", "i", "reflectance", "reflectivity", "remission"}) {
    if (const Field* found = field(name)) return found;
  }
  return fields.size() == 1 ? field("column 4") : nullptr;
}

std::vector<Scan> CloudAttributes::scansOf(std::size_t points) const {
  if (!scans.empty()) return scans;
  SensorClue clue = SensorClue::None;
  if (leftOut.noReturn > 0) clue = SensorClue::MissingReturns;
  if (rows > 1 && points > rows) clue = SensorClue::Organized;
  if (!(viewpoint == Vec3d{}) || viewRotation != Rotation()) clue = SensorClue::Viewpoint;
  return {{0, points, viewpoint, clue}};
}

std::vector<std::string> CloudAttributes::sourceNames() const {
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (const CloudSource& source : sources) names.push_back(source.name);
  return names;
}

std::string Cloud::name() const {
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (const CloudSource& source : sources) names.push_back(source.frameName());
  return names.empty() ? "cloud" : nameOfFiles(names);
}

}  // namespace voxelscope
