#include "core/io/format_table.hpp"

#include "core/io/depth_image.hpp"
#include "core/io/las/las_header.hpp"
#include "core/io/mesh_cloud.hpp"
#include "core/io/pdal_reader.hpp"
#include "core/io/record_table.hpp"
#include "core/io/recording/bag_file.hpp"
#include "core/io/sweep_labels.hpp"
#include "core/io/text/table_reader.hpp"

namespace voxelscope {
namespace {

using Layout = ImportPreview::Kind;

/// Most readers have no use for the file's path.
CloudFormat::Reader fromBytes(RawCloud (*read)(std::string_view, const ReadOptions&)) {
  return [read](const std::string&, std::string_view bytes, const ReadOptions& options) {
    return read(bytes, options);
  };
}

/// The header says whether the points are compressed, whatever the file is called.
RawCloud readLasOrLaz(const std::string& path, std::string_view bytes, const ReadOptions& options) {
  return LasHeader(bytes).compressed ? readLaz(path, bytes, options) : readLas(bytes, options);
}

void previewArray(std::string_view bytes, ImportPreview& preview) {
  previewRecords(npyTable(bytes, preview.choices), preview);
}

struct TextRow {
  std::vector<std::string> extensions;
  TextKind kind = TextKind::Any;
  bool (*holdsCloud)(std::string_view) = nullptr;
  bool usualForNormals = false;
};

CloudFormat text(const TextRow& row) {
  const TextKind kind = row.kind;
  return {.name = "text",
          .extensions = row.extensions,
          .read = [kind](const std::string&, std::string_view bytes,
                         const ReadOptions& options) { return readTextTable(bytes, kind, options); },
          .layout = Layout::Text,
          .preview = [kind](std::string_view bytes,
                            ImportPreview& preview) { previewText(bytes, kind, preview); },
          .holdsCloud = row.holdsCloud,
          .usualForNormals = row.usualForNormals};
}

CloudFormat pointsWithNormals() {
  CloudFormat format = text({.extensions = {".pwn"}, .kind = TextKind::Xyzn});
  format.read = fromBytes(readPwn);
  return format;
}

RawCloud readPlyOrItsFaces(std::string_view bytes, const ReadOptions& options) {
  return options.import.surfacePoints > 0 ? readMeshAsCloud(MeshFormat::Ply, bytes, options)
                                          : readPly(bytes, options);
}

CloudFormat mesh(const std::string& name, const std::string& extension, MeshFormat format) {
  return {.name = name,
          .extensions = {extension},
          .read = [format](const std::string&, std::string_view bytes,
                           const ReadOptions& options) { return readMeshAsCloud(format, bytes, options); },
          .layout = Layout::Mesh,
          .findsMissingReturns = true,  // A vertex at zero is a true one.
          .givesWayInFolders = true};
}

CloudFormat recording(const std::string& name, const std::string& extension, std::string_view signature,
                      const MimeType& mime = {}) {
  return {.name = name,
          .extensions = {extension},
          .signatures = {std::string(signature)},
          .mime = mime,
          .layout = Layout::Recording,
          .givesWayInFolders = true};
}

CloudFormat sweep(const std::string& extension, SweepKind kind) {
  return {.name = "headerless .bin",
          .extensions = {extension},
          .read =
              [kind](const std::string& path, std::string_view bytes, const ReadOptions& options) {
                RawCloud cloud =
                    (kind == SweepKind::Kitti ? readKittiSweep : readNuScenesSweep)(bytes, options);
                addLabelsBeside(path, cloud, options);
                return cloud;
              },
          .layout = Layout::Raw,
          .preview =
              [kind](std::string_view bytes, ImportPreview& preview) {
                previewRecords(rawTable(bytes, kind, preview.choices), preview);
              }};
}

}  // namespace

std::span<const CloudFormat> cloudFormats() {
  // Help texts, messages and dialogs list the formats in this order.
  static const std::vector<CloudFormat> kFormats{
      {.name = "PCD",
       .extensions = {".pcd"},
       .signatures = {"# .PCD", "VERSION 0.7", "VERSION .7"},
       .mime = {"application/x-pcl-point-cloud", "PCD point cloud", "FIELDS "},  // Photo CD is .pcd too.
       .read = fromBytes(readPcd),
       .usualForNormals = true},
      {.name = "PLY",
       .extensions = {".ply"},
       .signatures = {"ply\n", "ply\r"},
       .mime = {"model/x-ply", "PLY point cloud or mesh"},
       .read = fromBytes(readPlyOrItsFaces),
       .usualForNormals = true},
      {.name = "LAS",
       .extensions = {".las"},
       .signatures = {"LASF"},
       .mime = {"application/vnd.las", "LAS point cloud"},
       .read = readLasOrLaz},
      {.name = "LAZ",
       .extensions = {".laz"},
       .mime = {"application/vnd.laszip", "LAZ point cloud"},
       .read = readLasOrLaz},
      {.name = "E57",
       .extensions = {".e57"},
       .signatures = {"ASTM-E57"},
       .mime = {"model/e57", "E57 scan"},
       .read = fromBytes(readE57),
       .findsMissingReturns = true},  // It must do so before it applies each scan's pose.
      {.name = "PTX", .extensions = {".ptx"}, .read = fromBytes(readPtx), .findsMissingReturns = true},
      {.name = "VTK",
       .extensions = {".vtk"},
       .signatures = {"# vtk DataFile"},
       .read = fromBytes(readLegacyVtk),
       .givesWayInFolders = true},
      {.name = "VTK",
       .extensions = {".vtp", ".vtu"},
       .read = fromBytes(readXmlVtk),
       .givesWayInFolders = true},
      text({.extensions = {".csv"}, .usualForNormals = true}),
      text({.extensions = {".xyz", ".asc", ".tsv"}}),
      text({.extensions = {".xyzn"}, .kind = TextKind::Xyzn, .usualForNormals = true}),
      text({.extensions = {".xyzrgb"}, .kind = TextKind::XyzRgb}),
      text({.extensions = {".pts"}, .kind = TextKind::Pts}),
      pointsWithNormals(),
      text({.extensions = {".txt"}, .holdsCloud = textHoldsCloud}),
      {.name = ".npy",
       .extensions = {".npy"},
       .signatures = {"\x93NUMPY"},
       .read = fromBytes(readNpyCloud),
       .layout = Layout::Array,
       .preview = previewArray,
       .holdsCloud = npyHoldsCloud},
      {.name = ".npz",
       .extensions = {".npz"},
       .read = fromBytes(readNpz),
       .layout = Layout::Archive,
       .preview = previewNpz,
       .givesWayInFolders = true},
      sweep(".bin", SweepKind::Kitti),
      sweep(".pcd.bin", SweepKind::NuScenes),
      mesh("OBJ", ".obj", MeshFormat::Obj),
      mesh("STL", ".stl", MeshFormat::Stl),
      mesh("OFF", ".off", MeshFormat::Off),
      {.name = "depth image",
       .extensions = {".png", ".tif", ".tiff"},
       .read = readDepthFile,
       .layout = Layout::Depth,
       .preview = previewDepth,
       .holdsCloud = holdsDepthImage,
       .findsMissingReturns = true,
       .givesWayInFolders = true},
      recording("ROS 1 bag", ".bag", kRos1Signature,
                {"application/x-ros-bag", "ROS 1 recording", "#ROSBAG V"}),
      recording("ROS 2 bag", ".db3", kSqliteSignature),
      recording("MCAP", ".mcap", kMcapSignature, {"application/x-mcap", "MCAP recording"})};
  return kFormats;
}

}  // namespace voxelscope
