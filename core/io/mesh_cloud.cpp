#include "core/io/mesh_cloud.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"

#include <set>

namespace voxelscope {
namespace {

/// An STL repeats a vertex for each face that meets there.
void mergeCorners(Buffer<Vec3d>& corners) {
  std::set<std::array<std::uint64_t, 3>> seen;
  // Adding zero turns -0 into 0.
  std::erase_if(corners, [&](Vec3d corner) {
    return !seen.insert(std::bit_cast<std::array<std::uint64_t, 3>>(corner + Vec3d{})).second;
  });
}

/// Each point has its own stretch of the total area, so no face gets more than its share by chance.
MeshFile sampleSurface(const Mesh& mesh, std::size_t count) {
  if (mesh.faces.empty()) throw Error("it has no faces to spread points over");
  requireRoomForPoints(count, 5 * sizeof(Vec3d));
  std::vector<double> areaUpTo;
  for (const Mesh::Face& face : mesh.faces)
    areaUpTo.push_back((areaUpTo.empty() ? 0 : areaUpTo.back()) + length(mesh.normalOf(face)));

  MeshFile samples{{Buffer<Vec3d>(count), {}}, 0, std::vector<Vec3d>(count)};
  parallelForItems(count, [&](std::size_t i) {
    Random random(1, i);
    const double area =
        (static_cast<double>(i) + random.unit()) / static_cast<double>(count) * areaUpTo.back();
    const Mesh::Face& face =
        mesh.faces[std::upper_bound(areaUpTo.begin(), areaUpTo.end() - 1, area) - areaUpTo.begin()];
    const double out = std::sqrt(random.unit());
    const double across = random.unit();
    const Vec3d corner = mesh.vertices[face[0]];
    samples.mesh.vertices[i] = corner + (mesh.vertices[face[1]] - corner) * (out * (1 - across)) +
                               (mesh.vertices[face[2]] - corner) * (out * across);
    samples.normals[i] = normalized(mesh.normalOf(face));
  });
  return samples;
}

/// As in a CAD part, where a few long faces span each flat side.
bool hasUnevenFaces(const Mesh& mesh) {
  std::vector<double> edges;
  for (const Mesh::Face& face : mesh.faces)
    edges.push_back(length(mesh.vertices[face[1]] - mesh.vertices[face[0]]));
  std::ranges::sort(edges);
  return !edges.empty() &&
         (edges.size() < 100 || edges[edges.size() * 95 / 100] > 8 * edges[edges.size() / 4]);
}

RawCloud cloudOfVertices(const MeshFile& file, ScalarType positionType, const ReadOptions& options,
                         const std::string& format) {
  std::vector<Column> columns{{"x", positionType}, {"y", positionType}, {"z", positionType}};
  std::vector<std::span<const Vec3d>> triples{file.mesh.vertices};
  const auto add = [&](const std::vector<Vec3d>& values, std::initializer_list<const char*> names) {
    if (values.empty()) return;
    for (const char* name : names) columns.push_back({name, ScalarType::Float32});
    triples.emplace_back(values);
  };
  add(file.normals, {"nx", "ny", "nz"});
  add(file.colours, {"red", "green", "blue"});
  CloudBuilder builder(columns, file.mesh.vertices.size(), CloudBuilder::Encoding::Text, options);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t i = 0; i < file.mesh.vertices.size(); ++i)
      builder.set(column, i, triples[column / 3][i][static_cast<int>(column % 3)]);
  }
  RawCloud cloud = std::move(builder).finish(format);
  cloud.declaresDoubles = false;
  return cloud;
}

}  // namespace

RawCloud readMeshAsCloud(MeshFormat format, std::string_view bytes, const ReadOptions& options) {
  MeshFile file = readMesh(format, bytes, options.task);
  if (file.mesh.vertices.empty()) throw Error("it has no vertices");
  const std::size_t faces = file.polygons;
  const std::size_t samples = options.import.surfacePoints;
  const bool uneven = samples == 0 && hasUnevenFaces(file.mesh);
  if (samples > 0) file = sampleSurface(file.mesh, samples);
  if (samples == 0 && format == MeshFormat::Stl) mergeCorners(file.mesh.vertices);

  const std::string name = std::array{"OBJ", "STL", "OFF", "PLY"}.at(static_cast<std::size_t>(format));
  RawCloud cloud = cloudOfVertices(
      file, format == MeshFormat::Stl ? ScalarType::Float32 : ScalarType::Float64, options,
      name + (samples > 0 ? " mesh, with points spread over its faces" : " mesh, its vertices"));
  cloud.sources.front().faces = faces;
  if (uneven)
    cloud.warnings.emplace_back(
        "its vertices are too few or too uneven to stand for its surface. --surface-points 200000 spreads "
        "points over its faces");
  return cloud;
}

}  // namespace voxelscope
