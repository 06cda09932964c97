#include "core/normals/report/frame_values.hpp"

#include "core/base/share.hpp"

namespace voxelscope {

FrameValues frameValuesOf(const Cloud& cloud, const NormalsResult& result) {
  using Unit = FrameFigure::Unit;
  return {{{"points", "points"}, static_cast<double>(cloud.points.size())},
          {{"voxels", "voxels"}, static_cast<double>(result.voxels.size())},
          {{"valid_normals", "with a normal", Unit::Count, true},
           static_cast<double>(result.counts.validNormals)},
          {{"valid_share", "share with a normal", Unit::Share, true},
           shareOf(result.counts.validNormals, result.voxels.size())}};
}

FrameValues::value_type stabilityValue(double meanDegrees) {
  return {{"stability_deg", "angle to the frame before", FrameFigure::Unit::Degrees}, meanDegrees};
}

FrameValues frameValuesOf(const NormalsReport& report) {
  if (report.run(0) == nullptr) return {};
  FrameValues values = frameValuesOf(*report.input.cloud, *report.run(0)->result);
  if (!report.comparison) return values;
  const double mean = report.comparison->all.mean;
  values.push_back(
      report.sides[1].side.kind == Side::Kind::Previous
          ? stabilityValue(mean)
          : FrameValues::value_type{{"mean_deg", "mean angle to B", FrameFigure::Unit::Degrees}, mean});
  return values;
}

}  // namespace voxelscope
