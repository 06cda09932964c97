#include "core/io/normals_writer.hpp"

#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace voxelscope {
namespace {

static_assert(std::endian::native == std::endian::little, "binary output is written as it lies in memory");

constexpr std::size_t kVoxelsPerWrite = 1U << 15U;

/// Other tools read float32 positions best, so float64 is used only where float32 would lose precision.
bool needsDoubles(const NormalsResult& result) {
  return !(result.origin == Vec3d{});
}

template <class T>
void append(std::string& out, const T& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void binaryRow(std::string& out, const NormalsResult& result, const Voxel& voxel) {
  needsDoubles(result) ? append(out, result.position(voxel)) : append(out, voxel.centroid);
  append(out, voxel.normal);
  append(out, voxel.curvature);
  append(out, voxel.points);
  append(out, voxel.neighbours());
  append(out, voxel.status());
}

void csvRow(std::string& out, const NormalsResult& result, const Voxel& voxel) {
  // Positions get a double's digits, since the readers of a CSV file parse doubles.
  const Vec3d p = result.position(voxel);
  const Vec3f n = voxel.normal;
  fmt::format_to(std::back_inserter(out), "{},{},{},{},{},{},{},{},{},{}\n", p.x, p.y, p.z, n.x, n.y, n.z,
                 voxel.curvature, voxel.points, voxel.neighbours(), statusName(voxel.status()));
}

std::string csvHeader(const NormalsResult&) {
  return "x,y,z,nx,ny,nz,curvature,points,neighbours,status\n";
}

std::string pcdHeader(const NormalsResult& result) {
  return fmt::format(
      "# .PCD v0.7 - Point Cloud Data file format\n"
      "# Voxelscope normals: voxel {5}, radius {6}; status 0 ok, 1 unstable, 2 none\n"
      "VERSION 0.7\n"
      "FIELDS x y z normal_x normal_y normal_z curvature points neighbours status\n"
      "SIZE {0} {0} {0} 4 4 4 4 4 4 1\n"
      "TYPE F F F F F F F U U U\n"
      "COUNT 1 1 1 1 1 1 1 1 1 1\n"
      "WIDTH {1}\n"
      "HEIGHT 1\n"
      "VIEWPOINT {2} {3} {4} 1 0 0 0\n"
      "POINTS {1}\n"
      "DATA binary\n",
      needsDoubles(result) ? 8 : 4, result.voxels.size(), result.viewpoint.x, result.viewpoint.y,
      result.viewpoint.z, result.settings.voxel, result.settings.radius);
}

/// PLY has no viewpoint of its own. This is how PCL stores one.
bool plyNeedsCamera(const NormalsResult& result) {
  return !(result.viewpoint == Vec3d{});
}

void plyEnding(std::string& out, const NormalsResult& result) {
  if (!plyNeedsCamera(result)) return;
  needsDoubles(result) ? append(out, result.viewpoint) : append(out, result.viewpoint.as<float>());
}

std::string plyHeader(const NormalsResult& result) {
  const char* type = needsDoubles(result) ? "double" : "float";
  const std::string camera = fmt::format(
      "element camera 1\nproperty {0} view_px\nproperty {0} view_py\nproperty {0} view_pz\n", type);
  return fmt::format(
      "ply\n"
      "format binary_little_endian 1.0\n"
      "comment Voxelscope normals: voxel {2}, radius {3}; status 0 ok, 1 unstable, 2 none\n"
      "element vertex {1}\n"
      "property {0} x\nproperty {0} y\nproperty {0} z\n"
      "property float nx\nproperty float ny\nproperty float nz\n"
      "property float curvature\nproperty uint points\nproperty uint neighbours\nproperty uchar status\n"
      "{4}end_header\n",
      type, result.voxels.size(), result.settings.voxel, result.settings.radius,
      plyNeedsCamera(result) ? camera : "");
}

struct Format {
  std::string_view extension;
  std::string (*header)(const NormalsResult&);
  void (*row)(std::string&, const NormalsResult&, const Voxel&);
  void (*ending)(std::string&, const NormalsResult&) = nullptr;
};

const Format& formatOf(const std::string& path) {
  static constexpr std::array kFormats{Format{".pcd", pcdHeader, binaryRow},
                                       Format{".ply", plyHeader, binaryRow, plyEnding},
                                       Format{".csv", csvHeader, csvRow}};
  for (const Format& format : kFormats) {
    if (lowerCase(path).ends_with(format.extension)) return format;
  }
  throw UsageError(path + ": normals are saved as .pcd, .ply or .csv");
}

}  // namespace

void checkNormalsPath(const std::string& path) {
  formatOf(path);
  const AtomicFile trial(path);
}

void saveNormals(const NormalsResult& result, const std::string& path, const Task& task) {
  const Format& format = formatOf(path);
  AtomicFile file(path);
  file.write(format.header(result));
  const std::size_t count = result.voxels.size();
  std::string rows;
  for (std::size_t begin = 0; begin < count; begin += kVoxelsPerWrite) {
    task.report("Saving", static_cast<double>(begin) / static_cast<double>(count));
    rows.clear();
    for (std::size_t i = begin; i < std::min(count, begin + kVoxelsPerWrite); ++i)
      format.row(rows, result, result.voxels[i]);
    file.write(rows);
  }
  rows.clear();
  if (format.ending != nullptr) format.ending(rows, result);
  file.write(rows);
  file.commit();
}

}  // namespace voxelscope
