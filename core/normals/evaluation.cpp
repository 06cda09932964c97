#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/sides/given_normals.hpp"
#include "core/normals/sides/normals_list.hpp"
#include "core/normals/traits.hpp"

#include <filesystem>

namespace voxelscope {
namespace {

CloudPtr cloudOfCentroids(const Cloud& input, const NormalsResult& result) {
  Buffer<Vec3f> centroids(result.voxels.size());
  for (std::size_t i = 0; i < centroids.size(); ++i) centroids[i] = result.voxels[i].centroid;
  return withPoints(input, result.origin, std::move(centroids));
}

NormalsResultPtr withNote(NormalsResult result, std::string note) {
  if (!note.empty() && std::ranges::count(result.notes, note) == 0) result.notes.push_back(std::move(note));
  return std::make_shared<const NormalsResult>(std::move(result));
}

CloudPtr readRows(const NormalsSide& side, const Cloud& input, const Task& task) {
  try {
    return openCloud({side.name}, {.task = task, .coordinates = &input.coordinates});
  } catch (const AmbiguousInput& doubt) {
    throw Error(doubt.cause() + "; give a result file a first row such as x,y,z,nx,ny,nz");
  }
}

/// Fills in the run of a file, of rows in memory or of a program. Those of a study stand in for what cannot
/// be had.
void takeRows(NormalsRun& run, const NormalsSide& side, const Input& input, const Task& task) {
  std::error_code unreadable;
  if (side.isProgram() && !side.allowedSeconds) {
    if (!side.savedRows) throw Declined("it comes from a study, and runs only once you have agreed to it");
    run.result = withNote(
        *side.savedRows,
        "The study's command has not been run, so these are its saved rows, at the settings of then.");
    return;
  }
  if (side.isProgram()) {
    ProgramAnswer answer =
        runProgramSide(side.name, *input.cloud, settingsToRun(side.settings, input.survey.spacing),
                       side.allowedSeconds.value_or(0), task);
    run.rows = answer.rows;
    run.program = std::move(answer.times);
  } else if (side.savedRows && !side.givenRows && !std::filesystem::exists(side.name, unreadable)) {
    run.result = withNote(*side.savedRows,
                          side.name + " is not here, so its rows are those saved with the earlier run.");
    return;
  } else {
    run.rows = side.givenRows ? side.givenRows : readRows(side, *input.cloud, task);
  }
  run.result = resultOfRows(*run.rows, side.settings.voxel);
}

/// Fitting at a file's centroids never looks at the input, so a file of another scan would agree perfectly.
void checkAgainstInput(NormalsRun& run, const NormalsSide& side, const Cloud& cloud, const Task& task) {
  constexpr double kNearlyAll = 0.95;
  const NormalsResult& rows = *run.result;
  const double voxel = rows.settings.voxel;
  const NormalsResultPtr input =
      makeResult(cloud, {.voxel = voxel}, voxelise(cloud.points, Lattice(voxel, cloud.origin), task));
  const auto missing = [](double share) { return formatNumber(100 * (1 - share)) + "%"; };
  if (const double share = shareNear(rows, *input, task); share < kNearlyAll)
    throw Error(side.name + ": it is not a result for this input: " + missing(share) +
                " of its rows are near none of the points");
  const double covered = shareNear(*input, rows, task);
  run.uncoveredShare = 1 - covered;
  run.result = withNote(rows, covered < kNearlyAll ? side.name + " has no rows near " + missing(covered) +
                                                         " of the input's voxels."
                                                   : "");
}

/// The result whose centroids this side is given; null if it finds its own.
const NormalsResult* leaderOf(const NormalsReport& report, std::size_t side) {
  if (report.follower() != side) return nullptr;
  if (report.run(1 - side) == nullptr) throw Declined("the other side has no centroids to give it");
  return report.run(1 - side)->result.get();
}

}  // namespace

NormalsJob NormalsTraits::jobOf(const Report& report, std::size_t side, const How& how) {
  const CloudPtr& cloud = report.input.cloud;
  NormalsJob job{cloud,
                 settingsToRun(report.sides[side].side.settings, report.input.survey.spacing),
                 {},
                 report.sides[side].side.flips};
  if (const NormalsResult* leader = leaderOf(report, side)) {
    job.cloud = cloudOfCentroids(*cloud, *leader);
    job.settings.voxel = leader->settings.voxel;
    job.settings.keepsPoints = true;
    job.settings.everyPoint = false;
  }
  const Orientation& orientation = job.settings.orientation;
  if (std::exchange(m_planned, cloud) != cloud) m_plans.clear();
  if (!m_plans.contains(orientation.kind))
    m_plans[orientation.kind] = planOrientation(*cloud, orientation, how.task);
  if (const auto& plan = m_plans[orientation.kind]) job.orient = {cloud, *plan, how.threads};
  return job;
}

NormalsResultPtr NormalsTraits::previousFrame(const Report& report, const How& how) {
  const NormalsSide& a = report.sides[0].side;
  if (!a.isBackend()) throw Declined("it is for side B, with a backend as side A");
  const NormalsResult& leader = *leaderOf(report, 1);
  m_neighbour.follow(report.input, how.task);
  const Pose toOther = m_neighbour.fromInput();
  how.task.report("Fitting the frame before", 0);
  const CloudPtr& cloud = m_neighbour.cloud();
  NormalsJob job{cloud, settingsToRun(a.settings, report.input.survey.spacing)};
  if (const auto plan = planOrientation(*cloud, job.settings.orientation, how.task))
    job.orient = {cloud, *plan, how.threads};
  const NormalsResultPtr other =
      NormalsHarness(how.backends.require(a.name), how.threads).compute(job, how.task).result;
  return withNote(normalsOfOtherFrame(*other, toOther, *report.input.cloud, leader, how.task),
                  report.input.cloud->sources[0].place.value().frame == 0
                      ? "The first frame has none before it, so frame 1 stands in."
                      : "");
}

NormalsRun NormalsTraits::read(Report& report, std::size_t index, const How& how) {
  const NormalsSide& side = report.sides[index].side;
  const Cloud& cloud = *report.input.cloud;
  NormalsRun run{{side.shortName()}};
  if (side.kind == Side::Kind::Previous) {
    run.result = previousFrame(report, how);
    return run;
  }
  std::error_code unreadable;
  const bool gone = side.savedRows && !std::filesystem::exists(side.name, unreadable);
  if (gone || side.kind == Side::Kind::File) {
    takeRows(run, side, report.input, how.task);
    if (report.follower()) checkAgainstInput(run, side, cloud, how.task);
    return run;
  }
  const NormalsResult* leader = leaderOf(report, index);
  if (const std::string reason = whyNotInCloud(side.kind, cloud); !reason.empty()) throw Declined(reason);
  const NormalsSettings grid = settingsToRun({.voxel = side.settings.voxel}, report.input.survey.spacing);
  how.task.report("Reading normals", 0);
  if (side.kind == Side::Kind::Mesh) {
    const MeshTruth truth(side.name, report.input, how.task);
    run.mesh = truth.mesh();
    run.result = normalsOfMesh(truth, cloud, grid, leader, how.task);
    return run;
  }
  const CloudPtr given = side.isFile() ? withNormalsFrom(side.name, cloud, how.task) : report.input.cloud;
  if (leader != nullptr) {
    run.result = averageAtCentroids(*given, *leader, how.task);
  } else {
    run.result =
        grid.everyPoint ? normalsOfPoints(*given, grid) : averageInVoxels(*given, grid.voxel, how.task);
  }
  return run;
}

}  // namespace voxelscope
