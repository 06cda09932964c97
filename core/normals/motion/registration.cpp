#include "core/normals/motion/registration.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/estimator.hpp"

namespace voxelscope {
namespace {

/// Under this share of paired voxels, a wrong minimum is likelier than a small overlap.
constexpr double kLeastPaired = 0.3;

Statistics timesOf(const std::function<void()>& work, const Repetition& repetition,
                   const std::string& activity, const Task& task) {
  const auto lap = [&] {
    const Stopwatch watch;
    work();
    return Lap{watch.ms(), {}};
  };
  return repeat(lap, repetition, activity, task).ms;
}

}  // namespace

RegistrationReport RegistrationReport::against(const std::string& target, const ImportChoices& import,
                                               Machine machine, Input source, const Task& task) {
  CloudPtr cloud =
      openCloud({target}, {.task = task, .import = import, .coordinates = &source.cloud->coordinates});
  if (!source.filter.empty()) cloud = filterCloud(*cloud, source.filter);
  return {std::move(machine), std::move(source), std::move(cloud)};
}

RegistrationReport RegistrationReport::againstNeighbour(NeighbourFrame& neighbour, Machine machine,
                                                        Input source, const Task& task) {
  neighbour.follow(source, task);
  RegistrationReport report{std::move(machine), std::move(source), neighbour.cloud()};
  report.ofOneDrive = true;
  // Poses are only a check here, so their absence is no fault unless they were named.
  const std::string failure = refusalOf([&] {
    report.byPoses = neighbour.fromInput();
    report.posesSource = neighbour.poses().source;
  });
  if (!failure.empty() && !report.source.cloud->sources[0].import.poses.empty()) throw Error(failure);
  return report;
}

void RegistrationReport::answer(const NormalsBackend& normalsBackend, int threadCount,
                                const Repetition& repetition, const Task& task) {
  NormalsEstimator estimator(normalsBackend, threadCount);
  // ICP ignores signs, so no time goes into choosing them.
  NormalsSettings fitAlone = settingsToRun(settings, source.survey.spacing);
  fitAlone.orientation = NormalsSettings().orientation;
  const auto fit = [&] {
    sourceVoxels = targetVoxels = nullptr;
    sourceVoxels = estimator.compute(source.cloud, fitAlone);
    task.throwIfCancelled();
    targetVoxels = estimator.compute(target, fitAlone);
  };
  fit();
  normalsMs = timesOf(fit, repetition, "Timing the normals", task);
  backend = estimator.backend().name;
  threads = threadCount;
  ThreadLimit(threads).run([&] {
    icpMs = timesOf([&] { found = registerVoxels(*sourceVoxels, *targetVoxels, options, task); }, repetition,
                    "Registering", task);
  });
  before = residualsOf(*sourceVoxels, *targetVoxels, options.start, found.lastReach, task);
  after = residualsOf(*sourceVoxels, *targetVoxels, found.transform, found.lastReach, task);
}

void RegistrationReport::askPcl(const Repetition& repetition) {
  // It has one reach for all iterations, which must be wide enough to start and narrow enough to end well.
  const double reach = std::sqrt(found.firstReach * found.lastReach);
  const auto lap = [&] {
    return Lap{pcl.emplace(registerWithPcl(*sourceVoxels, *targetVoxels, options.start, reach)).ms, {}};
  };
  pclMs = repeat(lap, repetition, "Timing PCL", {}).ms;
}

std::vector<std::string> RegistrationReport::doubts() const {
  std::vector<std::string> all;
  std::vector<std::string> loose;
  std::ranges::transform(found.unconstrained, std::back_inserter(loose), looseText);
  if (!loose.empty())
    all.emplace_back("The geometry leaves " + formatCount(loose.size(), "direction") + " unconstrained: " +
                     listed(loose, "and") + ". The transform says nothing of that motion.");
  if (sourceVoxels->counts.ok == 0 || targetVoxels->counts.ok == 0) {
    all.emplace_back("No voxel of the " + std::string(sourceVoxels->counts.ok == 0 ? "source" : "target") +
                     " has a stable normal, so nothing was registered. Try a larger radius.");
  } else if (found.iterations == 0) {
    all.emplace_back("The clouds start too far apart to be paired. Give a first guess, or a larger reach.");
  } else if (!found.converged) {
    all.emplace_back("The ICP did not converge. Give a first guess, or try other sizes.");
  } else if (after.paired < kLeastPaired) {
    all.emplace_back(
        "Only " + formatShare(after.paired) +
        " of the source's voxels lie on the target. Unless the clouds overlap that little, the transform is "
        "wrong: give a first guess.");
  }
  if (source.cloud->coordinates.converts())
    all.emplace_back("The transform is in the converted coordinates: " + source.cloud->coordinates.change +
                     ".");
  return all;
}

std::vector<std::string> RegistrationReport::warnings() const {
  std::vector<std::string> all = doubts();
  const auto add = [&](const std::string& warning) {
    if (std::ranges::count(all, warning) == 0) all.push_back(warning);
  };
  std::ranges::for_each(source.cloud->warnings, add);
  std::ranges::for_each(target->warnings, add);
  for (const std::string& warning : resultWarnings(*sourceVoxels)) add("Source: " + warning);
  for (const std::string& warning : resultWarnings(*targetVoxels)) add("Target: " + warning);
  return all;
}

}  // namespace voxelscope
