#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/readers.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

RawCloud readSweep(std::string_view bytes, const std::string& kind, const std::vector<std::string>& names,
                   const ReadOptions& options) {
  std::vector<Column> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back({name, ScalarType::Float32});
  const std::size_t stride = recordSize(columns);
  const std::string layout = "float32 " + joined(names, " ");
  if (bytes.size() % stride != 0) {
    throw Error(fmt::format(
        "its {} are not a whole number of {}-byte {} points ({}); it is truncated or has another layout",
        formatCount(bytes.size(), "byte"), stride, kind, layout));
  }
  CloudBuilder builder(columns, bytes.size() / stride, CloudBuilder::Encoding::Binary, options.memory);
  builder.readBinary(packedRecords(columns, bytes.data()), std::endian::little, options.task);
  RawCloud cloud = std::move(builder).finish(kind + " sweep, " + layout);
  cloud.up = UpAxis::PlusZ;
  return cloud;
}

// These files have no header. Under the wrong layout coordinates land in the last column, where they stand
// out.
template <class Plausible>
bool lastColumnIs(const RawCloud& cloud, const Plausible& plausible) {
  const auto& values = std::get<Buffer<float>>(cloud.fields.back().values);
  return static_cast<std::size_t>(std::count_if(values.begin(), values.end(), plausible)) >=
         values.size() - values.size() / 100;
}

}  // namespace

RawCloud readKittiSweep(std::string_view bytes, const ReadOptions& options) {
  RawCloud cloud = readSweep(bytes, "KITTI", {"x", "y", "z", "intensity"}, options);
  if (!lastColumnIs(cloud, [](float intensity) { return intensity >= 0; })) {
    cloud.warnings.emplace_back(
        "many intensities are negative, so it may not have KITTI's four values a point "
        "(a nuScenes sweep, with five, needs a name ending in .pcd.bin)");
  }
  return cloud;
}

RawCloud readNuScenesSweep(std::string_view bytes, const ReadOptions& options) {
  RawCloud cloud = readSweep(bytes, "nuScenes", {"x", "y", "z", "intensity", "ring"}, options);
  if (!lastColumnIs(cloud, [](float ring) { return ring >= 0 && ring == std::floor(ring); })) {
    cloud.warnings.emplace_back(
        "its ring numbers are not whole, so it may not have nuScenes' five values a point");
  }
  return cloud;
}

}  // namespace voxelscope
