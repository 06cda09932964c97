#include "core/io/mesh_reader.hpp"

#include "core/base/text.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/scalar_type.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// Passes over comments.
bool nextLine(LineReader& lines, const Task& task) {
  task.throwIfCancelled();
  while (lines.next()) {
    if (!lines.words()[0].starts_with('#')) return true;
  }
  return false;
}

/// Exporters that follow the locale write decimal commas.
Vec3d positionAt(const LineReader& lines, std::size_t firstWord) {
  Vec3d position{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t word = firstWord + axis;
    std::string text(word < lines.words().size() ? lines.words()[word] : "");
    std::ranges::replace(text, ',', '.');
    const auto value = parseNumber(text);
    position[axis] = value ? *value : lines.number(word);
  }
  return position;
}

void readObj(LineReader lines, Polygons& polygons, MeshFile& file, const Task& task) {
  Buffer<Vec3d>& vertices = file.mesh.vertices;
  bool normalsGoWithVertices = true;
  while (nextLine(lines, task)) {
    const std::string key = lowerCase(lines.words()[0]);
    if (key == "v") vertices.push_back(positionAt(lines, 1));
    if (key == "v" && lines.words().size() >= 7 && parseNumber(lines.words()[4]))
      file.colours.push_back(positionAt(lines, 4));
    if (key == "vn") file.normals.push_back(positionAt(lines, 1));
    if (key != "f") continue;
    for (std::size_t word = 1; word < lines.words().size() && !lines.words()[word].starts_with('#'); ++word) {
      const std::string_view corner = lines.words()[word];
      if (corner == "\\" && nextLine(lines, task)) {
        word = SIZE_MAX;  // The face goes on from the next line's first word.
        continue;
      }
      const double index = parseNumber(corner.substr(0, corner.find('/'))).value_or(0);
      if (index == 0) lines.fail(inQuotes(corner) + " is not the number of a vertex");
      polygons.addCorner(index > 0 ? index - 1 : static_cast<double>(vertices.size()) + index);
      if (std::ranges::count(corner, '/') == 2 && parseNumber(corner.substr(corner.rfind('/') + 1)) != index)
        normalsGoWithVertices = false;
    }
    polygons.close();
  }
  if (!normalsGoWithVertices) file.normals.clear();
}

void readOff(LineReader lines, Polygons& polygons, MeshFile& file, const Task& task) {
  const auto requireLine = [&] {
    if (!nextLine(lines, task))
      throw Error("the file is truncated: it ends before the last face that it promises");
  };
  requireLine();
  // ModelNet's files have the counts on the first line, with no space before them.
  const std::size_t signature = lowerCase(lines.line()).find("off");
  const std::string prefix =
      signature == std::string::npos ? "" : lowerCase(lines.line().substr(0, signature));
  const bool hasNormals = prefix.ends_with('n');
  const bool hasColours = prefix.find('c') != std::string::npos;
  LineReader counts(signature == std::string::npos ? lines.line() : lines.line().substr(signature + 3));
  if (!nextLine(counts, task)) {
    requireLine();
    counts = lines;
  }
  for (std::size_t left = counts.count(0); left > 0; --left) {
    requireLine();
    file.mesh.vertices.push_back(positionAt(lines, 0));
    if (hasNormals) file.normals.push_back(positionAt(lines, 3));
    if (hasColours && lines.words().size() >= (hasNormals ? 9 : 6))
      file.colours.push_back(positionAt(lines, hasNormals ? 6 : 3));
  }
  for (std::size_t left = counts.count(1); left > 0; --left) {
    requireLine();
    for (std::size_t word = 1; word <= lines.count(0); ++word) polygons.addCorner(lines.number(word));
    polygons.close();
  }
}

/// A binary file may start with "solid" too, so its size decides. The normals that it stores are often zero.
Buffer<Vec3d> readStl(std::string_view bytes, Polygons& polygons, const Task& task) {
  constexpr std::size_t kHeader = 84;
  constexpr std::size_t kFace = 50;
  Buffer<Vec3d> vertices;
  const std::size_t faces =
      bytes.size() >= kHeader ? loadScalar<std::uint32_t>(&bytes[80], std::endian::little) : 0;
  if (faces > 0 && bytes.size() >= kHeader + faces * kFace &&
      bytes.size() < kHeader + (faces + 100) * kFace) {
    for (std::size_t i = 0; i < 3 * faces; ++i)
      vertices.push_back(loadScalar<Vec3f>(&bytes[kHeader + i / 3 * kFace + (1 + i % 3) * sizeof(Vec3f)],
                                           std::endian::native)
                             .as<double>());
  } else {
    const Utf8Text text(bytes);
    bool ended = false;
    for (LineReader lines(text.view()); nextLine(lines, task);) {
      const std::string key = lowerCase(lines.words()[0]);
      if (key == "vertex") vertices.push_back(positionAt(lines, 1));
      ended = key.starts_with("endsolid") || (ended && key != "vertex");
    }
    if (!ended || vertices.size() % 3 != 0) throw Error("the file is truncated, or is no STL file");
  }
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    polygons.addCorner(static_cast<double>(i));
    if (i % 3 == 2) polygons.close();
  }
  return vertices;
}

/// Cuts off ears, since a fan would cover the notch of a polygon that is not convex.
void addTriangles(std::vector<std::uint32_t> ring, Mesh& mesh) {
  constexpr std::size_t kMostForEars = 256;
  Vec3d normal{};
  for (std::size_t i = 2; i < ring.size(); ++i)
    normal = normal + mesh.normalOf({ring[0], ring[i - 1], ring[i]});
  const auto turnsLeft = [&](const Mesh::Face& face) { return dot(mesh.normalOf(face), normal) >= 0; };
  const auto isEar = [&](const Mesh::Face& ear) {
    return turnsLeft(ear) && std::ranges::none_of(ring, [&](std::uint32_t other) {
             return std::ranges::count(ear, other) == 0 && turnsLeft({ear[0], ear[1], other}) &&
                    turnsLeft({ear[1], ear[2], other}) && turnsLeft({ear[2], ear[0], other});
           });
  };
  while (ring.size() >= 3) {
    const auto earAt = [&](std::size_t tip) {
      return Mesh::Face{ring[tip - 1], ring[tip], ring[(tip + 1) % ring.size()]};
    };
    std::size_t tip = ring.size() - 1;
    while (ring.size() > 3 && ring.size() <= kMostForEars && tip > 1 && !isEar(earAt(tip))) --tip;
    if (const double area = length(mesh.normalOf(earAt(tip))); area > 0 && std::isfinite(area))
      mesh.faces.push_back(earAt(tip));
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
  }
}

MeshFormat formatOfMesh(const std::string& path) {
  if (hasExtension(path, ".ply")) return MeshFormat::Ply;
  if (hasExtension(path, ".stl")) return MeshFormat::Stl;
  return hasExtension(path, ".off") ? MeshFormat::Off : MeshFormat::Obj;
}

}  // namespace

MeshFile readMesh(MeshFormat format, std::string_view bytes, const Task& task) {
  MeshFile file;
  Mesh& mesh = file.mesh;
  Polygons polygons;
  if (format == MeshFormat::Ply) {
    mesh.vertices = readPlyMesh(bytes, polygons, task);
  } else if (format == MeshFormat::Stl) {
    mesh.vertices = readStl(bytes, polygons, task);
  } else {
    (format == MeshFormat::Off ? readOff : readObj)(LineReader(Utf8Text(bytes).view()), polygons, file, task);
  }
  if (file.normals.size() != mesh.vertices.size()) file.normals.clear();
  if (file.colours.size() != mesh.vertices.size()) file.colours.clear();
  for (const std::uint32_t corner : polygons.corners) {
    if (corner >= mesh.vertices.size())
      throw Error(fmt::format("a face uses vertex {}, and there are only {}", formatCount(corner + 1ULL),
                              formatCount(mesh.vertices.size())));
  }
  std::size_t begin = 0;
  for (const std::size_t end : polygons.ends) {
    addTriangles({polygons.corners.data() + begin, polygons.corners.data() + end}, mesh);
    begin = end;
  }
  file.polygons = polygons.ends.size();
  return file;
}

void Polygons::addCorner(double vertex) {
  if (!(vertex >= 0 && vertex < 0x1p32 && vertex == std::floor(vertex)))
    throw Error("a face uses a vertex that does not exist");
  corners.push_back(static_cast<std::uint32_t>(vertex));
}

bool isMeshFile(const std::string& path) {
  if (!hasExtension(path, ".ply"))
    return std::ranges::any_of(kMeshExtensions,
                               [&](std::string_view extension) { return hasExtension(path, extension); });
  try {
    return plyHasFaces(MappedFile(path).bytes());
  } catch (const Error&) {
    return false;  // It is then opened as points, whose reader gives the reason.
  }
}

Mesh openMesh(const std::string& path, const Task& task) {
  Mesh mesh;
  const std::string failure = refusalOf([&] {
    mesh = MappedFile(path).read(
        [&](std::string_view bytes) { return readMesh(formatOfMesh(path), bytes, task).mesh; });
    if (mesh.faces.empty()) throw Error("it has no faces");
  });
  if (!failure.empty()) throw Error(path + ": " + failure);
  return mesh;
}

}  // namespace voxelscope
