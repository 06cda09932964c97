#include "core/sides/evaluator.hpp"

#include "core/cloud/point_normals.hpp"
#include "core/io/open_cloud.hpp"
#include "core/sides/given_normals.hpp"

namespace voxelscope {
namespace {

CloudPtr cloudOfCentroids(const Cloud& input, const NormalsResult& result) {
  Buffer<Vec3f> centroids(result.voxels.size());
  for (std::size_t i = 0; i < centroids.size(); ++i) centroids[i] = result.voxels[i].centroid;
  return withPoints(input, result.origin, std::move(centroids));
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

NormalsRun Evaluator::compute(const NormalsReport& report, std::size_t index, const NormalsResult* leader,
                              const Task& task) {
  const Side& side = report.sides[index].side;
  const CloudPtr& cloud = report.input.cloud;
  if (side.kind == Side::Kind::Backend) {
    if (leader == nullptr) return sessionFor(index, side.name, cloud).compute(side.settings, task);
    NormalsSettings settings = side.settings;
    settings.voxel = leader->settings.voxel;
    settings.keepsPoints = true;
    return sessionFor(index, side.name, cloudOfCentroids(*cloud, *leader)).compute(settings, task);
  }

  m_sessions.at(std::min<std::size_t>(index, 2)).reset();
  NormalsRun run{.backend = side.shortName()};
  if (side.kind == Side::Kind::File) {
    run.result = resultOfRows(*openCloud({side.name}, {.task = task}), side.settings.voxel);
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
    if (!run || !run->result->fitted()) return;
    run->timings =
        m_sessions.at(std::min<std::size_t>(side, 2))->time(run->result->settings, repetition, task);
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
