#include "core/io/open_cloud.hpp"

#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/drive/poses.hpp"
#include "core/io/point_table.hpp"
#include "core/io/read_input.hpp"

namespace voxelscope {
namespace {

/// A recording or a KITTI drive stands for its first frame. Any other folder may be tiles that are meant to
/// be merged, so one of its files cannot pass for it.
RawCloud readFirstFrame(const std::string& input, const ReadOptions& options) {
  if (!hasFrames(input)) return readInput(input, options);
  const Drive drive({input}, options.import, FrameKind::Clouds, options.task);
  if (!drive.partOf(0).recording && !drive.partOf(0).kitti)
    throw Error(input + ": it is a folder of " + formatCount(drive.size(), "frame") +
                "; take one with --frame N or all in turn with --sequence, or name its files to merge them");
  return drive.read(0, options);
}

/// PCD calls them normal_x, and PLY nx. Merged, they must be one field.
void nameNormalsAlike(std::vector<RawCloud>& parts, PointTable& ofLast) {
  const auto own = PointNormals::of(parts.back());
  if (!own) return;
  const auto first =
      std::ranges::find_if(parts, [](const RawCloud& part) { return PointNormals::of(part).has_value(); });
  const PointNormals wanted = PointNormals::of(*first).value_or(*own);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string& name = wanted.nameOf(axis);
    if (parts.back().field(name) != nullptr) continue;
    if (TypedColumn* column = ofLast.find(own->nameOf(axis))) column->name = name;
    std::ranges::find(parts.back().fields, own->nameOf(axis), &Field::name)->name = name;
  }
}

std::vector<RawCloud> readParts(const std::vector<std::string>& inputs, const ReadOptions& options) {
  std::vector<RawCloud> parts;
  for (const std::string& input : inputs) {
    PointTable ofPart;
    ReadOptions own = options;
    if (options.table != nullptr && !parts.empty()) own.table = &ofPart;
    parts.push_back(readFirstFrame(input, own));
    nameNormalsAlike(parts, ofPart);
    if (own.table == &ofPart) options.table->append(std::move(ofPart));
  }
  return parts;
}

}  // namespace

CloudPtr openCloud(const std::vector<std::string>& inputs, const ReadOptions& options) {
  const ImportChoices& import = options.import;
  if (!import.accumulate && !import.frame) return joinParts(readParts(inputs, options), options);
  const Drive drive(inputs, import, FrameKind::Clouds, options.task);
  if (!import.accumulate) return drive.cloud(import.frame.value_or(0), options);
  std::vector<RawCloud> map;
  map.push_back(accumulate(drive, options));
  if (options.table != nullptr) *options.table = tableOf(map[0]);
  return joinParts(std::move(map), options);
}

}  // namespace voxelscope
