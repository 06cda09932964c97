#pragma once

#include "core/base/parameter.hpp"

#include <array>

namespace voxelscope {

/// Lengths are in the cloud's own unit, which is shown as metres.
struct NormalsSettings {
  double voxel = 0.05;
  double radius = 0.15;

  friend bool operator==(const NormalsSettings&, const NormalsSettings&) = default;
};

using NormalsParameter = BoundParameter<NormalsSettings>;

inline constexpr NormalsParameter kVoxelParameter{
    {"voxel", "--voxel", "Voxel size", "m", 1e-6, 1e6,
     "Edge of the cubic cells. The points in a cell are averaged into one centroid."},
    &NormalsSettings::voxel};

inline constexpr NormalsParameter kRadiusParameter{
    {"normal_radius", "--normal-radius", "Normal radius", "m", 1e-6, 1e9,
     "A normal is fitted to the centroids closer than this."},
    &NormalsSettings::radius};

inline constexpr std::array kNormalsParameters{kVoxelParameter, kRadiusParameter};

/// The usual radius: about 28 neighbours on a well-sampled surface.
inline constexpr double kRadiusInVoxels = 3;

/// Throws UsageError for a value outside its range.
void validate(const NormalsSettings& settings);

/// The radius that goes with `voxel`, and the reverse.
NormalsSettings settingsForVoxel(double voxel, double radiusInVoxels = kRadiusInVoxels);
NormalsSettings settingsForRadius(double radius);

/// A round voxel size of two to three point spacings. The defaults if the spacing is unknown (0).
NormalsSettings suggestSettings(double spacing);

/// Layers of cells that the radius reaches: 0.15 / 0.05 is 3, although it divides to slightly under or over.
double searchRings(const NormalsSettings& settings);

}  // namespace voxelscope
