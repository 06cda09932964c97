#include "core/io/format_table.hpp"

#include "core/io/las/las_header.hpp"
#include "core/io/pdal_reader.hpp"
#include "core/io/record_table.hpp"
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

CloudFormat sweep(const std::string& extension, SweepKind kind) {
  return {.name = "headerless .bin",
          .extensions = {extension},
          .read = fromBytes(kind == SweepKind::Kitti ? readKittiSweep : readNuScenesSweep),
          .layout = Layout::Raw,
          .preview = [kind](std::string_view bytes, ImportPreview& preview) {
            previewRecords(rawTable(bytes, kind, preview.choices), preview);
          }};
}

}  // namespace

std::span<const CloudFormat> cloudFormats() {
  // Help texts, messages and dialogs list the formats in this order.
  static const std::vector<CloudFormat> kFormats{
      {.name = "PCD",
       .extensions = {".pcd"},
       .signatures = {"# .PCD"},
       .mime = {"application/x-pcl-point-cloud", "PCD point cloud", "FIELDS "},  // Photo CD is .pcd too.
       .read = fromBytes(readPcd),
       .usualForNormals = true},
      {.name = "PLY",
       .extensions = {".ply"},
       .signatures = {"ply\n", "ply\r"},
       .mime = {"model/x-ply", "PLY point cloud or mesh"},
       .read = fromBytes(readPly),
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
      text({.extensions = {".csv"}, .usualForNormals = true}),
      text({.extensions = {".xyz", ".asc", ".tsv"}}),
      text({.extensions = {".xyzn"}, .kind = TextKind::Xyzn, .usualForNormals = true}),
      text({.extensions = {".xyzrgb"}, .kind = TextKind::XyzRgb}),
      text({.extensions = {".pts"}, .kind = TextKind::Pts}),
      text({.extensions = {".txt"}, .holdsCloud = textHoldsCloud}),
      {.name = ".npy",
       .extensions = {".npy"},
       .signatures = {"\x93NUMPY"},
       .read = fromBytes(readNpyCloud),
       .layout = Layout::Array,
       .preview = previewArray,
       .holdsCloud = npyHoldsCloud},
      sweep(".bin", SweepKind::Kitti),
      sweep(".pcd.bin", SweepKind::NuScenes)};
  return kFormats;
}

}  // namespace voxelscope
