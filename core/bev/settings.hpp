#pragma once

#include "core/base/parameter.hpp"
#include "core/map/grid.hpp"

#include <array>
#include <vector>

namespace voxelscope {

enum class BevMethod { LiftMax, LiftSum, FastBev, Lidar };

inline constexpr std::array<std::string_view, 4> kBevMethodKeys{"lift-max", "lift-sum", "fast-bev", "lidar"};

inline std::string_view keyOf(BevMethod method) {
  return kBevMethodKeys.at(static_cast<std::size_t>(method));
}

/// Throws UsageError for an unknown key.
BevMethod parseBevMethod(std::string_view key);

/// Reads "-1.8,0,1.5". Throws UsageError.
std::vector<double> parseHeights(std::string_view text);
std::string heightsText(const std::vector<double>& heights);

/// Samples at the middles of `count` equal steps. Depth is the camera's z, not the length of the ray.
struct DepthSegment {
  double from;
  double to;
  std::size_t count;

  friend bool operator==(const DepthSegment&, const DepthSegment&) = default;
};

/// Reads "0:50:100,50:100:25". Throws UsageError.
std::vector<DepthSegment> parseDepths(std::string_view text);
std::string depthsText(const std::vector<DepthSegment>& segments);

/// The same segments with `samples` among them, shared as before. Each keeps at least one.
std::vector<DepthSegment> withSampleCount(std::vector<DepthSegment> segments, std::size_t samples);

struct BevSettings {
  BevMethod method = BevMethod::LiftMax;
  double range = 50;
  double cell = 0.5;
  double zMin = -10;
  double zMax = 10;
  /// What the range and the height limits are measured from: the LiDAR, or the origin of a georeferenced
  /// cloud.
  Vec3d centre{};
  std::vector<DepthSegment> depths{{0, 50, 100}, {50, 100, 25}};
  /// For fast-bev: the z of each level of voxels, at the LiDAR.
  std::vector<double> heights = {};
  /// For fast-bev: project a cell's centre and take the feature that covers it. Fast-BEV itself projects the
  /// corner, and rounds as if features sat at their top left, which shifts its map against the other
  /// methods'.
  bool centred = false;
  /// For fast-bev: the levels lie parallel to the ground, as the default one does, and not to the LiDAR's x
  /// and y.
  bool alongGround = false;
  /// Of the levels, as Ground has it. It follows from the rig.
  Vec3d slope{};

  bool lifts() const { return method == BevMethod::LiftMax || method == BevMethod::LiftSum; }
  BevGrid grid() const;
  std::vector<double> depthSamples() const;

  friend bool operator==(const BevSettings&, const BevSettings&) = default;
};

using BevParameter = BoundParameter<BevSettings>;

inline constexpr std::array kBevParameters{
    BevParameter{{"range", "--range", "Range", "m", 1e-3, 1e6,
                  "The grid reaches this far from the LiDAR along x and y."},
                 &BevSettings::range},
    BevParameter{{"cell", "--cell", "Cell size", "m", 1e-5, 1e6, "Edge of the square cells."},
                 &BevSettings::cell},
    BevParameter{
        {"z_min", "--z-min", "Lowest z", "m", -1e6, 1e6, "Samples and points below this are left out."},
        &BevSettings::zMin},
    BevParameter{
        {"z_max", "--z-max", "Highest z", "m", -1e6, 1e6, "Samples and points from here up are left out."},
        &BevSettings::zMax}};

inline constexpr std::size_t kMostDepths = 4096;
inline constexpr std::size_t kMostHeights = 64;

/// Throws UsageError.
void validate(const BevSettings& settings);

}  // namespace voxelscope
