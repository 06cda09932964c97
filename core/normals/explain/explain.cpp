#include "core/normals/explain/explain.hpp"

#include "core/base/share.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/explain/gaps.hpp"
#include "core/normals/explain/positions.hpp"
#include "core/normals/explain/signs.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using namespace explaining;

Points centroidsOf(const NormalsResult& result, Vec3d origin) {
  Points points;
  points.reserve(result.voxels.size());
  for (const Voxel& voxel : result.voxels) points.push_back(result.position(voxel) - origin);
  return points;
}

Rows rowsOf(const Suspect& suspect, Vec3d origin) {
  Rows rows;
  const std::optional<PointNormals> normals =
      suspect.rows != nullptr ? PointNormals::of(*suspect.rows) : std::nullopt;
  if (!normals) {
    rows.positions = centroidsOf(suspect.result, origin);
    for (const Voxel& voxel : suspect.result.voxels) rows.normals.push_back(voxel.normal);
    return rows;
  }
  for (std::size_t i = 0; i < suspect.rows->points.size(); ++i) {
    rows.positions.push_back(suspect.rows->position(i) - origin);
    rows.normals.push_back((*normals)[i].value_or(Vec3f{quietNan(), quietNan(), quietNan()}));
  }
  return rows;
}

/// Of the rows at one of our stable voxels, the share with our normal. It serves any method.
double shareWithOurNormals(const Reference& reference, const Rows& rows) {
  std::size_t judged = 0;
  std::size_t same = 0;
  for (const std::size_t i : sampleOf(rows.positions.size(), 20000)) {
    const auto nearest = reference.centroids.nearest(rows.positions[i], reference.samePlace());
    if (!nearest || !isFinite(rows.normals[i]) || reference.result.voxels[*nearest].status() != Status::Ok)
      continue;
    ++judged;
    same +=
        signFreeAngle(reference.result.voxels[*nearest].normal, rows.normals[i]) < kRoundingDegrees ? 1 : 0;
  }
  return shareOf(same, std::max(judged, std::min<std::size_t>(rows.positions.size(), 20000) / 10 + 1));
}

Explanations explainNormals(const Reference& reference, const Rows& rows, const Points& absent, Vec3d zero,
                            bool hasBlanks) {
  const NormalsSettings& settings = reference.result.settings;
  const bool statesOurs = settings.method <= Method::Capped;
  Points all = rows.positions;
  all.insert(all.end(), absent.begin(), absent.end());
  Places centroids(std::move(all), reference.voxel());
  const bool asOurs = !statesOurs && shareWithOurNormals(reference, rows) >= 0.99;
  FitFindings fits = asOurs ? FitFindings{{}, {}, true} : explainFits(reference, rows, centroids, zero);
  Explanations causes;
  if (const auto unwritten = explainAbsentRows(reference, absent, centroids, fits.rule);
      unwritten && !hasBlanks)
    causes.push_back(*unwritten);
  // Voxels that have no row may have been nobody's neighbours either.
  if (fits.share < 0.99 && !asOurs && !absent.empty()) {
    Places own(rows.positions, reference.voxel());
    if (FitFindings without = explainFits(reference, rows, own, zero); without.share > fits.share) {
      fits = std::move(without);
      centroids = std::move(own);
    }
  }
  causes.insert(causes.end(), fits.causes.begin(), fits.causes.end());
  const bool comparable =
      fits.explained && fits.rule.axis == FitRule::Axis::Least && fits.rule.centre != FitRule::Centre::Origin;
  if (const auto signs = fits.explained ? explainSigns(reference, rows, comparable) : std::nullopt)
    causes.push_back(*signs);
  if (fits.explained && !asOurs)
    std::ranges::copy(explainGaps(reference, rows, centroids, fits), std::back_inserter(causes));
  const bool namesTail = std::ranges::count(causes, Cause::UnwrittenRows, &Explanation::cause) > 0;
  if (!fits.explained || (fits.share < 0.97 && fits.degrees > 0 && fits.causes.empty() && !namesTail))
    causes.push_back(
        {Cause::Unexplained,
         fmt::format(
             "No other radius, count of neighbours, eigenvector or covariance gives {}'s normals at its own "
             "centroids. The best rule that was tried gives {} of them.",
             reference.suspect, percent(fits.share))});
  return causes;
}

}  // namespace

Explanations explainDifference(const Cloud& cloud, const NormalsResult& trusted, const Suspect& suspect,
                               const Task& task) {
  task.report("Looking for the cause", 0);
  Rows rows = rowsOf(suspect, cloud.origin);
  const std::optional<Explanation> blanks = dropBlankRows(suspect.letter, rows, -cloud.origin);
  Explanations causes;
  if (!rows.positions.empty() && !trusted.voxels.empty()) {
    const Reference reference{cloud, trusted,
                              Places(centroidsOf(trusted, cloud.origin), trusted.settings.voxel),
                              suspect.letter, task};
    // A backend's voxel size need not be searched for.
    const double theirs = suspect.result.settings.askedVoxel();
    const double ours = trusted.settings.askedVoxel();
    const bool resized = suspect.result.fitted() && theirs != ours &&
                         !suspect.result.settings.isGivenCentroids() && !trusted.settings.isGivenCentroids();
    const PositionFindings positions =
        resized ? PositionFindings{-cloud.origin,
                                   {{Cause::VoxelSize,
                                     fmt::format("{} was asked for voxels of {} in place of {:g}.",
                                                 suspect.letter, reference.length(theirs), ours)}}}
                : explainPositions(reference, rows.positions);
    causes = positions.causes;
    if (positions.ofThisInput)
      std::ranges::copy(explainNormals(reference, rows, positions.absent, positions.zero, blanks.has_value()),
                        std::back_inserter(causes));
  }
  if (blanks) causes.push_back(*blanks);
  // What is no fault goes after what is.
  std::ranges::stable_sort(causes, {}, [](const Explanation& each) {
    return std::pair(each.cause == Cause::BorderRounding, each.cause == Cause::Unexplained);
  });
  return causes;
}

}  // namespace voxelscope
