#include "core/normals/save/save_points.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/save/column_changes.hpp"
#include "core/normals/save/point_formats.hpp"

#include <cstring>
#include <numbers>

namespace voxelscope {
namespace {

const PointFormat& pointFormatOf(const std::string& path) {
  for (const PointFormat& format : pointFormats()) {
    if (hasExtension(path, format.extension)) return format;
  }
  throw UsageError(path + ": points are saved as " + pointExtensionsText());
}

std::vector<TypedColumn> resultColumns(const Cloud& cloud, const NormalsResult& result,
                                       const PointFormat& format, const Task& task) {
  const std::vector<std::uint32_t> owners = voxelsOfPoints(cloud, result, task);
  std::vector<TypedColumn> columns;
  for (const char* name : {format.normal[0], format.normal[1], format.normal[2], "curvature"})
    columns.emplace_back(name, ScalarType::Float32, owners.size());
  columns.emplace_back("status", ScalarType::UInt8, owners.size());
  Voxel none{};
  none.setNoNormal(0);
  parallelForItems(owners.size(), [&](std::size_t i) {
    const Voxel& voxel = owners[i] == kNoVoxel ? none : result.voxels[owners[i]];
    const Vec3d normal = result.coordinates.normalToFile(voxel.normal.as<double>());
    for (int axis = 0; axis < 3; ++axis) columns[axis].set(i, normal[axis]);
    columns[3].set(i, voxel.curvature);
    columns[4].set(i, static_cast<double>(voxel.status()));
  });
  return columns;
}

}  // namespace

std::vector<std::uint32_t> voxelsOfPoints(const Cloud& cloud, const NormalsResult& result, const Task& task) {
  const double size = result.settings.voxel;
  const Lattice lattice(size, cloud.origin);
  const bool hasCells = result.gridCorner && result.source != NormalsSource::File;
  // Open3D's grid starts elsewhere, and its rule is in float64.
  const bool onLattice = hasCells && result.gridCorner == result.origin;
  const PointTree tree = onLattice ? PointTree() : PointTree(result.voxels, size);
  const Vec3f shift = (Lattice::frameOrigin(size, cloud.origin) - result.origin).as<float>();
  std::vector<std::uint32_t> owners(cloud.points.size(), kNoVoxel);
  const auto find = [&](std::size_t i) {
    task.throwIfCancelled();
    const Voxel alone = voxelAt(lattice.toFrame(cloud.points[i]), lattice);
    if (alone.points == 0) return;
    if (hasCells) {
      const Vec3d index = (cloud.position(i) - *result.gridCorner) / size;
      const Cell cell =
          onLattice ? alone.cell
                    : cellFromIndex(
                          Vec3d{std::floor(index.x), std::floor(index.y), std::floor(index.z)}.as<float>());
      owners[i] = findCell(result.voxels, cell).value_or(kNoVoxel);
    }
    if (owners[i] != kNoVoxel || onLattice) return;
    if (const auto nearest = tree.closest(alone.centroid + shift, std::numbers::sqrt3 * size))
      owners[i] = nearest->index();
  };
  parallelForItems(owners.size(), find, 4096);
  return owners;
}

std::string pointExtensionsText() {
  std::vector<std::string> extensions;
  for (const PointFormat& format : pointFormats()) extensions.emplace_back(format.extension);
  return listed(extensions, "or");
}

void checkPointsPath(const std::string& path) {
  pointFormatOf(path);
  const AtomicFile trial(path);
}

PointTable readTableOf(const Input& input, const Task& task) {
  const Cloud& cloud = *input.unfiltered();
  PointTable table;
  const CloudPtr again =
      openCloud(cloud.sourceNames(), {.task = task, .import = cloud.sources.at(0).import, .table = &table});
  const auto bytesOf = [](const Cloud& of) {
    return std::string_view(reinterpret_cast<const char*>(of.points.data()),
                            of.points.size() * sizeof(Vec3f));
  };
  if (bytesOf(*again) != bytesOf(cloud) || !(again->origin == cloud.origin))
    throw Error(cloud.name() + ": it has changed since it was opened; open it again");
  return table;
}

std::vector<std::string> savePoints(const Input& input, PointTable table, const NormalsResult& result,
                                    const std::string& path, const Task& task) {
  const PointFormat& format = pointFormatOf(path);
  const Cloud& cloud = *input.cloud;
  const bool georeferenced = !(cloud.origin == Vec3d{}) || cloud.coordinates.projects();
  if (hasExtension(path, ".pcd") && georeferenced && !narrowPositions(table))
    throw Error(path +
                ": these coordinates need float64, and PCL and Open3D read a PCD's as float32 alone. Save as "
                ".ply, .las or another format");
  for (TypedColumn& column : table.columns) column.name = nameBesideResults(column.name);
  for (WordColumn& column : table.words) column.name = nameBesideResults(column.name);
  const bool keepsSystem = table.las && std::string_view(format.name).starts_with("LA");
  PointsToSave points{std::move(table),   resultColumns(cloud, result, format, task),
                      cloud.rows,         cloud.viewpoint,
                      cloud.viewRotation, cloud.colours};
  if (cloud.coordinates.converts() && !keepsSystem)
    points.losses.push_back(
        "it does not state its units. The positions are as they came, and the normals are those of the true "
        "shape (" +
        cloud.coordinates.change + ")");
  const CloudSource& source = cloud.sources.at(0);
  if (!cloud.coordinates.converts() && !keepsSystem && !source.unit.empty() && source.import.unit.empty())
    points.losses.push_back("it does not state that its positions are in " + source.unit +
                            ", so open it with --unit");
  if (!(points.viewpoint == Vec3d{})) cloud.coordinates.toFile({&points.viewpoint, 1});

  AtomicFile file(path);
  const std::string failure = refusalOf([&] {
    format.write(
        points, [&](std::string_view bytes) { file.write(bytes); }, task);
  });
  if (!failure.empty()) throw Error(failure.starts_with(path) ? failure : path + ": " + failure);
  file.commit();
  for (std::string& loss : points.losses) loss.insert(0, path + ": ").append(".");
  return points.losses;
}

}  // namespace voxelscope
