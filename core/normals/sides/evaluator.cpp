#include "core/normals/sides/evaluator.hpp"

#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/sides/given_normals.hpp"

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

NormalsResultPtr readRows(const Side& side, const Cloud& input, const Task& task) {
  if (std::error_code unreadable; side.savedRows && !std::filesystem::exists(side.name, unreadable))
    return withNote(*side.savedRows,
                    side.name + " is not here, so its rows are those saved with the earlier run.");
  try {
    return resultOfRows(*openCloud({side.name}, {.task = task, .coordinates = &input.coordinates}),
                        side.settings.voxel);
  } catch (const AmbiguousInput& doubt) {
    throw Error(doubt.cause() + "; give a result file a first row such as x,y,z,nx,ny,nz");
  }
}

/// Fitting at a file's centroids never looks at the input, so a file of another scan would agree perfectly.
NormalsResultPtr checkedAgainstInput(const NormalsResult& rows, const Side& side, const Cloud& cloud,
                                     const Task& task) {
  constexpr double kNearlyAll = 0.95;
  const double voxel = rows.settings.voxel;
  const NormalsResultPtr input =
      makeResult(cloud, {.voxel = voxel}, voxelise(cloud.points, Lattice(voxel, cloud.origin), task));
  const auto missing = [](double share) { return formatNumber(100 * (1 - share)) + "%"; };
  if (const double share = shareNear(rows, *input, task); share < kNearlyAll)
    throw Error(side.name + ": it is not a result for this input: " + missing(share) +
                " of its rows are near none of the points");
  const double covered = shareNear(*input, rows, task);
  return withNote(rows, covered < kNearlyAll
                            ? side.name + " has no rows near " + missing(covered) + " of the input's voxels."
                            : "");
}

}  // namespace

BackendSession& Evaluator::sessionFor(std::size_t side, const std::string& backend, const CloudPtr& cloud) {
  auto& session = m_sessions.at(std::min<std::size_t>(side, 2));
  if (!session || !session->isFor(backend, cloud)) {
    session.reset();
    session = std::make_unique<BackendSession>(m_backends.require(backend), cloud, m_threads);
  }
  return *session;
}

std::optional<OrientStage> Evaluator::orientStage(const CloudPtr& cloud, const Orientation& orientation,
                                                  const Task& task) {
  if (std::exchange(m_planned, cloud) != cloud) m_plans.clear();
  if (!m_plans.contains(orientation.kind))
    m_plans[orientation.kind] = planOrientation(*cloud, orientation, task);
  const auto& plan = m_plans[orientation.kind];
  return plan ? std::optional(OrientStage{cloud, *plan}) : std::nullopt;
}

NormalsRun Evaluator::compute(const NormalsReport& report, std::size_t index, const NormalsResult* leader,
                              const Task& task) {
  const Side& side = report.sides[index].side;
  const CloudPtr& cloud = report.input.cloud;
  if (side.kind == Side::Kind::Backend) {
    const auto orient = orientStage(cloud, side.settings.orientation, task);
    if (leader == nullptr) return sessionFor(index, side.name, cloud).compute(side.settings, task, orient);
    NormalsSettings settings = side.settings;
    settings.voxel = leader->settings.voxel;
    settings.keepsPoints = true;
    return sessionFor(index, side.name, cloudOfCentroids(*cloud, *leader)).compute(settings, task, orient);
  }

  m_sessions.at(std::min<std::size_t>(index, 2)).reset();
  NormalsRun run{.backend = side.shortName()};
  if (side.kind == Side::Kind::File) {
    run.result = readRows(side, *cloud, task);
    if (report.follower()) run.result = checkedAgainstInput(*run.result, side, *cloud, task);
    return run;
  }
  if (const std::string reason = whyNotInCloud(side.kind, *cloud); !reason.empty()) throw Declined(reason);
  task.report("Averaging normals", 0);
  run.result = leader != nullptr ? averageAtCentroids(*cloud, *leader, task)
                                 : averageInVoxels(*cloud, side.settings.voxel, task);
  return run;
}

void Evaluator::computeOrRefuse(NormalsReport& report, std::size_t side, const Task& task) {
  report.sides[side].refusal = refusalOf([&] {
    const bool follows = report.follower() == side;
    const NormalsRun* leader = follows ? report.run(1 - side) : nullptr;
    if (follows && leader == nullptr) throw Declined("the other side has no centroids to give it");
    report.sides[side].run = compute(report, side, follows ? leader->result.get() : nullptr, task);
  });
}

void Evaluator::answer(NormalsReport& report, const Repetition& repetition, const Task& task,
                       const std::function<void()>& onUpdate) {
  const auto time = [&](std::size_t side) {
    auto& run = report.sides[side].run;
    if (!run || report.sides[side].side.kind != Side::Kind::Backend) return;
    report.sides[side].refusal = refusalOf([&] {
      run->timings =
          m_sessions.at(std::min<std::size_t>(side, 2))->time(run->result->settings, repetition, task);
    });
  };

  const std::size_t first = report.follower() == 0U ? 1 : 0;
  computeOrRefuse(report, first, task);
  onUpdate();
  if (report.sides.size() > 1) {
    computeOrRefuse(report, 1 - first, task);
    report.compare(task);
    onUpdate();
  }
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    if (side > 1) computeOrRefuse(report, side, task);
    time(side);
    m_sessions.back().reset();
    onUpdate();
  }
}

}  // namespace voxelscope
