#include "core/bev/frame.hpp"

#include "core/bev/frame_tensors.hpp"
#include "core/bev/network/backbone.hpp"
#include "core/bev/placing.hpp"
#include "core/bev/rig_check.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

/// Tables number samples, and kernels values, in 32 bits.
constexpr double kMostItems = 1e9;

constexpr std::string_view kDepthWeights = "depth weights";

void addIntensities(BevFrame& frame) {
  const Rig& rig = *frame.job.rig;
  if (!rig.sweep) throw Error(rig.sweepFailure);
  const Field* field = rig.sweep->intensity();
  if (field == nullptr)
    frame.warnings.push_back(rig.sweep->name() + " has no intensity, so that channel is 0.");
  Tensor values = Tensor::ofShape({rig.sweep->points.size()});
  for (std::size_t i = 0; i < values.values.size(); ++i)
    values.values[i] = field != nullptr ? static_cast<float>((*field)[i]) : NAN;
  frame.job.weights = std::make_shared<const Tensor>(std::move(values));
}

void checkSize(const BevJob& job) {
  const std::vector<std::size_t>& shape = job.features->shape;
  const double pixels = static_cast<double>(job.features->values.size()) / static_cast<double>(shape[1]);
  const double samples =
      job.settings.lifts() ? pixels * static_cast<double>(job.settings.depthSamples().size()) : 0;
  const double mapValues = static_cast<double>(shape[1]) * job.levels() * job.settings.grid().cells();
  if (std::max({samples, mapValues, static_cast<double>(job.features->values.size())}) > kMostItems)
    throw Error(fmt::format("{}: features of {} make over {:.0e} samples or values on this grid",
                            job.rig->name, shapeText(shape), kMostItems));
}

}  // namespace

BevFrame prepareFrame(RigPtr rig, BevSettings settings, const FrameSources& sources, const Task& task,
                      const BevFrame* earlier, TensorFiles* files) {
  validate(settings);
  if (rig->cameras.empty() && rig->sweep) settings.centre = rig->sweep->origin;
  if (const std::string refusal = settings.method == BevMethod::Lidar ? "" : refusalFor(*rig);
      !refusal.empty())
    throw Error(refusal);
  const bool usesCameras = settings.method != BevMethod::Lidar && !rig->cameras.empty();
  if (usesCameras) requireViews(*rig, settings);
  const bool stretches = usesCameras && !sources.backbone.empty();
  rig = placedRig(rig, settings, stretches ? std::optional(backboneInputSize(*rig, sources)) : std::nullopt);
  if (settings.method == BevMethod::FastBev && (settings.heights.empty() || settings.alongGround) &&
      !rig->cameras.empty()) {
    const auto ground = rig->ground();
    if (!ground)
      throw Error(rig->name +
                  (rig->lidarToEgo
                       ? ": its LiDAR lies on its side, so the ground is no plane over x and y"
                       : ": the ground's height is unknown without lidar_to_ego or a sweep that shows it") +
                  "; give the plane's z (--heights)");
    if (settings.heights.empty()) settings.heights = {ground->height};
    settings.slope = ground->slope;
  }

  BevFrame frame{{std::move(rig), std::move(settings)}, sources};
  const Rig& opened = *frame.job.rig;
  if (frame.job.settings.method != BevMethod::LiftSum) frame.sources.depthOutput.clear();
  if (opened.sweep) frame.warnings = opened.sweep->warnings;
  frame.warnings.insert(frame.warnings.end(), opened.warnings.begin(), opened.warnings.end());
  if (frame.job.settings.frame == MapFrame::Ego && !opened.lidarToEgo)
    frame.warnings.push_back(opened.name +
                             " has no lidar_to_ego, so the LiDAR's frame stands in for the ego frame.");
  if (frame.job.settings.method == BevMethod::Lidar) {
    addIntensities(frame);
    return frame;
  }
  if (!opened.sweep && !opened.sweepPath.empty()) frame.warnings.push_back(opened.sweepFailure + ".");
  TensorFiles noneYet;
  if (files == nullptr) files = &noneYet;
  addFeatures(frame, earlier, *files, task);
  if (earlier != nullptr && earlier->job.features == frame.job.features) {
    frame.preparation = earlier->preparation;
    std::erase_if(frame.preparation,
                  [](const StageStatistics& stage) { return stage.name == kDepthWeights; });
  }
  checkSize(frame.job);
  if (frame.job.settings.method == BevMethod::LiftSum) addDepthWeights(frame, *files);
  return frame;
}

bool BevFrame::weightsAreSweeps() const {
  return job.settings.method == BevMethod::LiftSum && job.features && sources.weights.empty() &&
         (sources.backbone.empty() || sources.depthOutput.empty());
}

void timePreparation(BevFrame& frame, const Repetition& repetition, const Task& task) {
  const auto time = [&](const std::string& name, const std::function<Tensor()>& make) {
    const auto lap = [&] {
      const Stopwatch watch;
      make();
      return Lap{watch.ms(), {}};
    };
    frame.preparation.push_back({name, repeat(lap, repetition, "Timing the " + name, task).ms});
  };
  if (frame.job.features && frame.sources.features.empty() && frame.preparation.empty() &&
      !fileIsGone(frame.sources.backbone)) {
    const FeatureMaker maker = featureMaker(frame, task);
    maker.make();  // A network's first run allocates.
    time(maker.stage, maker.make);
  }
  if (frame.weightsAreSweeps())
    time(std::string(kDepthWeights), [&] { return depthWeightsFromSweep(frame.job); });
}

}  // namespace voxelscope
