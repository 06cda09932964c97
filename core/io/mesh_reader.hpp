#pragma once

#include "core/base/task.hpp"
#include "core/geometry/mesh.hpp"

#include <span>
#include <string>

// Assimp would read these formats in float32, which moves a georeferenced mesh by decimetres.
namespace voxelscope {

inline constexpr auto kMeshExtensions = std::to_array<std::string_view>({".obj", ".stl", ".off", ".ply"});

/// By its name, and for a PLY by whether it has faces.
bool isMeshFile(const std::string& path);

/// Faces without an area are left out. Throws Error naming the file and the cause.
Mesh openMesh(const std::string& path, const Task& task = {});

/// The corners of faces with any number of sides, end to end.
struct Polygons {
  std::vector<std::uint32_t> corners;
  std::vector<std::size_t> ends;

  /// Throws Error unless `vertex` can be an index.
  void addCorner(double vertex);
  void close() { ends.push_back(corners.size()); }
};

/// A mesh as its file has it.
struct MeshFile {
  /// Its vertices, and its polygons cut into triangles.
  Mesh mesh;
  std::size_t polygons = 0;
  /// Each is empty unless the file has one for every vertex. Colours run to 1 or to 255.
  std::vector<Vec3d> normals = {};
  std::vector<Vec3d> colours = {};
};

enum class MeshFormat { Obj, Stl, Off, Ply };

/// It may have no faces. Throws Error with the cause.
MeshFile readMesh(MeshFormat format, std::string_view bytes, const Task& task = {});

// These two are in ply_reader.cpp.
bool plyHasFaces(std::string_view bytes);
Buffer<Vec3d> readPlyMesh(std::string_view bytes, Polygons& polygons, const Task& task);

}  // namespace voxelscope
