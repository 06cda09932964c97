#pragma once

#include "core/bev/display/camera_pictures.hpp"
#include "core/bev/report/report.hpp"
#include "core/display/annotation.hpp"

namespace voxelscope {

/// What a cell is made of, or where a pixel goes. Positions are in the LiDAR's frame.
struct BevProbe {
  std::string title;
  std::string detail;
  /// A value for each channel: of the cell on each side, or of the pixel. Empty where there is none.
  std::array<std::vector<float>, 2> vectors = {};
  std::vector<MapChannel> channels = {};
  std::vector<ImagePatch> patches = {};
  std::vector<Stroke> strokes = {};
  std::vector<Dots> dots = {};
  /// The middle of the cell.
  std::optional<Vec3d> cell = {};
};

using BevProbePtr = std::shared_ptr<const BevProbe>;

/// Answers for one side of a report, which must have a map. It works from the definitions and not from any
/// backend's table.
class BevProber {
public:
  BevProber(BevReportPtr report, std::size_t side);

  /// Null outside the grid.
  BevProbePtr cellAt(Vec3d place) const;
  BevProbePtr pixelAt(ImagePlace place) const;

  /// The feature pixels that feed a cell, in order. For lift-sum, those with a weight there.
  std::vector<std::uint32_t> feeders(std::uint32_t cell) const;

private:
  bool computed() const { return !m_report->sides[m_side].side.isFile(); }
  ImagePatch patchOf(std::uint32_t pixel) const;
  void addFeeders(BevProbe& probe, std::uint32_t cell) const;
  void addPoints(BevProbe& probe, std::uint32_t cell) const;
  /// Returns the depth to which the ray is drawn.
  double addLandings(BevProbe& probe, std::uint32_t pixel) const;

  BevReportPtr m_report;
  std::size_t m_side;
  BevJob m_job;
  std::vector<double> m_depths;
  /// Of every feature pixel, for the lifting methods.
  std::vector<Vec3d> m_rays;
};

}  // namespace voxelscope
