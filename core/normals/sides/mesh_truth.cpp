#include "core/normals/sides/mesh_truth.hpp"

#include "core/base/text.hpp"
#include "core/io/mesh_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// A mesh is in the coordinates of the input's file.
std::shared_ptr<const Mesh> openFor(const std::string& path, const Cloud& cloud, const Task& task) {
  const auto mesh = std::make_shared<Mesh>(openMesh(path, task));
  cloud.coordinates.fromFile(mesh->vertices);
  std::erase_if(mesh->faces, [&](const Mesh::Face& face) { return !(length(mesh->normalOf(face)) > 0); });
  if (mesh->faces.empty()) throw Error(path + ": the mesh is not in the coordinates of " + cloud.name());
  return mesh;
}

std::string shiftText(Vec3d shift, std::string_view unit) {
  return fmt::format("its middle is ({:.4g}, {:.4g}, {:.4g}) {} from the cloud's", shift.x, shift.y, shift.z,
                     unit);
}

/// Why a mesh that misses the cloud does so.
std::string causeOfMiss(const Box<double>& mesh, const Box<double>& cloud, std::string_view unit) {
  const double ratio = length(mesh.size()) / length(cloud.size());
  const std::string size = fmt::format("it is {} times the cloud's size", formatNumber(ratio));
  if (ratio > 0.5 && ratio < 2)
    return "the mesh is in another place, or is turned: " + shiftText(mesh.centre() - cloud.centre(), unit);
  std::string guess;
  double closest = std::log(1.15);
  for (const LengthUnitInfo& ofCloud : kLengthUnits) {
    for (const LengthUnitInfo& ofMesh : kLengthUnits) {
      const double miss = std::abs(std::log(ratio * ofMesh.metres / ofCloud.metres));
      // Of pairs that fit about as well, the first has the commoner units.
      if (miss > closest - 1e-3) continue;
      closest = miss;
      guess = fmt::format(", as {} are against {}", ofMesh.plural, ofCloud.plural);
    }
  }
  return (guess.empty() ? "the mesh is in another unit or place: "
                        : "the mesh seems to be in another unit: ") +
         size + guess;
}

}  // namespace

MeshTruth::MeshTruth(const std::string& path, const Input& input, const Task& task)
    : m_mesh(openFor(path, *input.cloud, task)), m_tree(*m_mesh) {
  const Cloud& cloud = *input.cloud;
  const Box<double>& bounds = m_tree.bounds();
  const Box<double> bulk{cloud.origin + input.survey.bulk.min, cloud.origin + input.survey.bulk.max};
  const double size = std::min(length(bounds.size()), length(bulk.size()));
  const Vec3d margin = Vec3d{1, 1, 1} * (0.05 * size);
  // The mesh may be of one object in a larger scene, so only the points around it are asked.
  std::vector<double> distances;
  for (const Vec3f landmark : input.survey.landmarks) {
    const Vec3d position = cloud.origin + landmark.as<double>();
    if (!Box<double>{bounds.min - margin, bounds.max + margin}.contains(position)) continue;
    if (const auto hit = m_tree.nearest(position, INFINITY)) distances.push_back(hit->distance);
  }
  std::ranges::sort(distances);
  const bool tooFew = distances.size() <= input.survey.landmarks.size() / 100;
  if (tooFew || distances[distances.size() / 2] > 0.02 * size)
    throw Error(path + ": " + causeOfMiss(bounds, bulk, input.unit()));
  // For Gaussian noise the lower quartile is 0.32 standard deviations, so this is about five.
  m_reach = std::max({2 * input.survey.spacing, 15 * distances[distances.size() / 4], 1e-6 * size});

  const Vec3d shift = bounds.centre() - cloud.bounds.centre();
  if (length(bounds.size() - cloud.bounds.size()) < length(shift) / 2 &&
      length(shift) > std::max(0.005 * size, input.survey.spacing))
    m_doubt = path + ": the mesh has the cloud's size and seems to be in another place: " +
              shiftText(shift, input.unit()) + ".";
}

std::optional<Vec3f> MeshTruth::normalAt(Vec3d position) const {
  const auto hit = m_tree.nearest(position, m_reach);
  if (!hit) return std::nullopt;
  return normalized(m_mesh->normalOf(m_mesh->faces[hit->face])).as<float>();
}

}  // namespace voxelscope
