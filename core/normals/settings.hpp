#pragma once

#include "core/base/parameter.hpp"
#include "core/normals/orientation.hpp"

#include <array>
#include <vector>

namespace voxelscope {

/// How a voxel's neighbours are chosen.
enum class Method { Radius, Nearest, Capped, Growing, MultiScale, Auto };

using MethodInfo = Choice<Method>;

inline constexpr std::array kMethods{
    MethodInfo{Method::Radius, "radius", "Radius", "Every centroid within the radius."},
    MethodInfo{Method::Nearest, "knn", "k nearest", "The k nearest centroids, however far."},
    MethodInfo{Method::Capped, "capped", "Radius, up to k", "The k nearest of those within the radius."},
    MethodInfo{Method::Growing, "growing", "Growing radius",
               "A radius that grows with distance from the sensor, for scans that thin out."},
    MethodInfo{Method::MultiScale, "multi-scale", "Multi-scale", "The most planar of several radii."},
    MethodInfo{Method::Auto, "auto", "Automatic",
               "A scale for each point from the noise, with sharp edges kept."}};

inline const MethodInfo& infoOf(Method method) {
  return kMethods.at(static_cast<std::size_t>(method));
}

/// Throws UsageError for an unknown key.
Method parseMethod(std::string_view key);

/// Lengths are in the cloud's own unit.
struct NormalsSettings {
  /// 0 asks for a fit at every point.
  double voxel = 0.05;
  double radius = 0.15;
  Method method = Method::Radius;
  double neighbours = 30;
  double growth = 0.02;
  double scales = 4;
  double scaleStep = 1.5;
  Orientation orientation = {};
  /// The points are centroids already, so those in one cell are not merged.
  bool keepsPoints = false;
  /// Only a run sets this, in place of a voxel size of 0: see settingsToRun().
  bool everyPoint = false;

  /// The voxel size as it was asked for.
  double askedVoxel() const { return everyPoint ? 0 : voxel; }
  bool isGivenCentroids() const { return keepsPoints && !everyPoint; }

  friend bool operator==(const NormalsSettings&, const NormalsSettings&) = default;
};

using NormalsParameter = BoundParameter<NormalsSettings>;

inline constexpr unsigned kMostNearest = 256;
inline constexpr unsigned kMostScales = 6;
/// A growing radius stops at this many times its starting value.
inline constexpr double kMostGrowth = 10;
/// A few points always lie near some plane, so a scale with fewer neighbours cannot win for being planar.
inline constexpr unsigned kFewestForScale = 8;

template <Method... kUsers>
bool hasMethod(const NormalsSettings& settings) {
  return ((settings.method == kUsers) || ...);
}

inline constexpr NormalsParameter kVoxelParameter{
    {"voxel",
     "--voxel",
     "Voxel size",
     "m",
     1e-6,
     1e6,
     "Edge of the cubic cells. The points in a cell are averaged into one centroid. 0 fits at every point.",
     Parameter::Steps::Any,
     {},
     true},
    &NormalsSettings::voxel};

inline constexpr NormalsParameter kRadiusParameter{
    {"normal_radius", "--normal-radius", "Normal radius", "m", 1e-6, 1e9,
     "A normal is fitted to the centroids closer than this. Growing and multi-scale start from it."},
    &NormalsSettings::radius,
    hasMethod<Method::Radius, Method::Capped, Method::Growing, Method::MultiScale>};

inline constexpr NormalsParameter kNeighboursParameter{
    {"neighbours", "--neighbours", "Neighbours, k", "", 3, kMostNearest,
     "The most centroids that a normal is fitted to, the voxel's own included.", Parameter::Steps::Whole},
    &NormalsSettings::neighbours,
    hasMethod<Method::Nearest, Method::Capped>};

inline constexpr NormalsParameter kGrowthParameter{
    {"growth", "--growth", "Growth", "m/m", 0, 1,
     "The share of the distance from the sensor that is added to the radius, up to ten times the radius."},
    &NormalsSettings::growth,
    hasMethod<Method::Growing>};

inline constexpr NormalsParameter kScalesParameter{{"scales", "--scales", "Scales", "", 2, kMostScales,
                                                    "How many radii are tried.", Parameter::Steps::Whole},
                                                   &NormalsSettings::scales,
                                                   hasMethod<Method::MultiScale>};

inline constexpr NormalsParameter kScaleStepParameter{
    {"scale_step", "--scale-step", "Scale step", "×", 1.1, 3, "Each radius over the one before."},
    &NormalsSettings::scaleStep,
    hasMethod<Method::MultiScale>};

/// The numbers. A sweep can vary them. core/normals/parameters.hpp has the other kinds.
inline constexpr std::array kNormalsParameters{kVoxelParameter,  kRadiusParameter, kNeighboursParameter,
                                               kGrowthParameter, kScalesParameter, kScaleStepParameter};

bool uses(Method method, const NormalsParameter& parameter);
std::vector<NormalsParameter> parametersOf(Method method);

/// Whether the two would choose the same neighbours from the same centroids.
bool sameNeighbourRule(const NormalsSettings& a, const NormalsSettings& b);

/// The usual radius: about 28 neighbours on a well-sampled surface.
inline constexpr double kRadiusInVoxels = 3;

/// Throws UsageError for a value outside its range.
void validate(const NormalsSettings& settings);

/// The radius that goes with `voxel`, and the reverse.
NormalsSettings settingsForVoxel(double voxel, double radiusInVoxels = kRadiusInVoxels);
NormalsSettings settingsForRadius(double radius);

/// A round voxel size of two to three point spacings. The defaults if the spacing is unknown (0).
NormalsSettings suggestSettings(double spacing);

/// Backends need cells to search by. So a voxel size of 0 becomes about the points' `spacing` (0 if that is
/// unknown), with nothing merged. Other settings stay as they are.
NormalsSettings settingsToRun(NormalsSettings asked, double spacing);

/// Layers of cells that the radius reaches: 0.15 / 0.05 is 3, although it divides to slightly under or over.
double searchRings(const NormalsSettings& settings);

/// No neighbour is farther than this. It is infinite for a method that has no radius.
double largestRadius(const NormalsSettings& settings);

/// A phrase for each setting that the method uses, as in "voxel 0.05 m" and "radius 0.15 m".
std::vector<std::string> settingPhrases(const NormalsSettings& settings, std::string_view unit = "m");

}  // namespace voxelscope
