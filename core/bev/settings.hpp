#pragma once

#include "core/base/parameter.hpp"
#include "core/map/grid.hpp"

#include <array>
#include <optional>
#include <vector>

namespace voxelscope {

enum class BevMethod { LiftMax, LiftSum, FastBev, Lidar };

inline constexpr auto kBevMethods = std::to_array<Choice<BevMethod>>(
    {{BevMethod::LiftMax, "lift-max", "lift-max", "Depth samples along each ray, max-pooled into the grid."},
     {BevMethod::LiftSum, "lift-sum", "lift-sum",
      "Depth samples along each ray, weighted and summed, as in LSS and BEVPool."},
     {BevMethod::FastBev, "fast-bev", "fast-bev",
      "Each cell copies the one pixel that sees it on a plane, by default the ground."},
     {BevMethod::Lidar, "lidar", "lidar", "Pillars of the sweep: height, intensity, density and slope."}});

inline std::string_view keyOf(BevMethod method) {
  return kBevMethods.at(static_cast<std::size_t>(method)).key;
}

/// Reads "-1.8,0,1.5". Throws UsageError.
std::vector<double> parseNumbers(std::string_view text);
std::string numbersText(const std::vector<double>& numbers);

enum class Convention { Own, Lss, BevDet, BevFusion, FastBev };
enum class DepthRule { Middle, Start };
enum class PixelRule { Middle, Ends };
enum class MapFrame { Lidar, Ego };
enum class CellRounding { Floor, Truncate };
enum class MapAxes { YX, XY };

/// A sample for each of `count` equal steps. Depth is the camera's z, not the length of the ray.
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
  /// Where the settings below, and the grid, started from. It decides nothing itself.
  Convention convention = Convention::Own;
  /// Empty, or the least and most x and then y, in place of the range.
  std::vector<double> extent = {};
  DepthRule depthRule = DepthRule::Middle;
  PixelRule pixelRule = PixelRule::Middle;
  MapFrame frame = MapFrame::Lidar;
  CellRounding rounding = CellRounding::Floor;
  /// Of maps in files and networks. In memory they are always [C, y, x].
  MapAxes axes = MapAxes::YX;
  /// Empty, or a factor for all cameras or for each.
  std::vector<double> resize = {};
  /// Likewise, with four numbers each: left, top, width and height in the resized image.
  std::vector<double> crop = {};

  bool lifts() const { return method == BevMethod::LiftMax || method == BevMethod::LiftSum; }
  BevGrid grid() const;
  /// From the centre to the grid's farthest side.
  double reach() const;
  std::vector<double> depthSamples() const;

  friend bool operator==(const BevSettings&, const BevSettings&) = default;
};

/// A framework's own rules and usual grid.
BevSettings settingsOf(Convention convention);

inline constexpr std::size_t kMostDepths = 4096;
inline constexpr std::size_t kMostHeights = 64;

/// Throws UsageError.
void validate(const BevSettings& settings);

}  // namespace voxelscope
