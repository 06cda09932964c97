#include "core/bev/frame.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/npy.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

constexpr int kFeatureRows = 64;
/// fast-bev's cost does not grow with the pixels, and its top view is as sharp as they are.
constexpr int kTopViewRows = 450;
constexpr PixelSize kBackboneInput{256, 704};
/// Tables number samples, and kernels values, in 32 bits.
constexpr double kMostItems = 1e9;

constexpr std::string_view kDepthWeights = "depth weights";

PixelSize sizeOf(const BevFrame& frame) {
  return frame.sources.size.value_or(defaultSize(*frame.job.rig, frame.job.settings.method, frame.sources));
}

struct FeatureMaker {
  std::string stage;
  std::string source;
  std::function<Tensor()> make;
};

FeatureMaker featureMaker(const BevFrame& frame, const Task& task) {
  const FrameSources& sources = frame.sources;
  const std::vector<Camera>& cameras = frame.job.rig->cameras;
  if (!sources.backbone.empty()) {
    const auto backbone = std::make_shared<Backbone>(sources.backbone, sizeOf(frame));
    return {"backbone", sources.backbone + ", by OpenCV " + openCvVersion(),
            [backbone, &cameras, &task] { return backbone->run(cameras, task); }};
  }
  const PixelSize size = sizeOf(frame);
  if (sources.colourAlone)
    return {"resizing", "the images' colour",
            [size, &cameras, &task] { return colourFeatures(cameras, size, task); }};
  return {"filter bank", "the images' colour and a fixed filter bank",
          [size, &cameras, &task] { return filterBank(cameras, size, task); }};
}

/// What reading a file had to say still holds when its tensor is used again.
void repeatWarnings(BevFrame& frame, const BevFrame& earlier, const std::string& file) {
  for (const std::string& warning : earlier.warnings) {
    if (!file.empty() && warning.starts_with(file)) frame.warnings.push_back(warning);
  }
}

bool reuseFeatures(BevFrame& frame, const BevFrame& earlier) {
  FrameSources before = earlier.sources;
  before.weights = frame.sources.weights;

  if (!earlier.job.features || before != frame.sources || sizeOf(earlier) != sizeOf(frame)) return false;
  frame.job.features = earlier.job.features;
  frame.featureSource = earlier.featureSource;
  frame.preparation = earlier.preparation;
  std::erase_if(frame.preparation, [](const StageStatistics& stage) { return stage.name == kDepthWeights; });
  repeatWarnings(frame, earlier, before.features);
  return true;
}

TensorPtr readFeatures(BevFrame& frame, const std::string& path) {
  const std::size_t cameras = frame.job.rig->cameras.size();
  auto features = std::make_shared<Tensor>(readNpy(path, frame.warnings));
  std::vector<std::size_t>& shape = features->shape;
  if (shape.size() == 5 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.size() != 4 || shape[0] != cameras || features->values.empty()) {
    throw Error(fmt::format("{}: its shape is {}, and features for this rig must be [{}, C, h, w]", path,
                            shapeText(shape), cameras));
  }
  return features;
}

void addFeatures(BevFrame& frame, const BevFrame* earlier, const Task& task) {
  const Rig& rig = *frame.job.rig;
  const FrameSources& sources = frame.sources;
  if (rig.cameras.empty())
    throw Error(fmt::format("{}: it has no cameras, so the only method is lidar", rig.name));
  for (const Camera& camera : rig.cameras) {
    if (camera.image) continue;
    const std::string problem = fmt::format("{}: camera {}: {}", rig.name, camera.name, camera.imageFailure);
    if (sources.features.empty()) throw Error(problem);
    if (!camera.imagePath.empty()) frame.warnings.push_back(problem + ".");
  }
  if (earlier != nullptr && reuseFeatures(frame, *earlier)) return;
  if (!sources.features.empty()) {
    frame.featureSource = sources.features;
    frame.job.features = readFeatures(frame, sources.features);
    return;
  }
  task.report("Making features", 0);
  const FeatureMaker maker = featureMaker(frame, task);
  frame.featureSource = maker.source;
  frame.job.features = std::make_shared<const Tensor>(maker.make());
}

void addDepthWeights(BevFrame& frame, const BevFrame* earlier) {
  BevJob& job = frame.job;
  const FrameSources& sources = frame.sources;
  if (sources.weights.empty()) {
    if (!job.rig->sweep)
      throw Error(job.rig->sweepFailure + ". lift-sum needs a sweep, or a file of depth weights");
    frame.weightSource = "the sweep, projected into the images";
    job.weights = std::make_shared<const Tensor>(depthWeightsFromSweep(job));
    return;
  }
  frame.weightSource = sources.weights;
  const bool reused = earlier != nullptr && earlier->weightSource == sources.weights;
  if (reused) repeatWarnings(frame, *earlier, sources.weights);
  job.weights = reused ? earlier->job.weights
                       : std::make_shared<const Tensor>(readNpy(sources.weights, frame.warnings));
  std::vector<std::size_t> wanted = job.features->shape;
  wanted[1] = job.settings.depthSamples().size();
  if (job.weights->shape != wanted) {
    throw Error(fmt::format("{}: its shape is {}, and depth weights for these features and depths must be {}",
                            sources.weights, shapeText(job.weights->shape), shapeText(wanted)));
  }
}

void addIntensities(BevFrame& frame) {
  const Rig& rig = *frame.job.rig;
  if (!rig.sweep) throw Error(rig.sweepFailure);
  const Field* field = rig.sweep->field("intensity");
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

PixelSize defaultSize(const Rig& rig, BevMethod method, const FrameSources& sources) {
  if (!sources.backbone.empty()) return kBackboneInput;
  const Optics& first = rig.cameras.at(0).optics;
  const int rows = sources.colourAlone && method == BevMethod::FastBev ? std::min(first.height, kTopViewRows)
                                                                       : kFeatureRows;
  const auto columns = static_cast<int>(std::lround(1.0 * rows * first.width / first.height));
  return {rows, std::clamp(columns, 1, 64 * kFeatureRows)};
}

BevFrame prepareFrame(RigPtr rig, BevSettings settings, const FrameSources& sources, const Task& task,
                      const BevFrame* earlier) {
  validate(settings);
  if (rig->cameras.empty() && rig->sweep) settings.centre = rig->sweep->origin;
  if (settings.method == BevMethod::FastBev && settings.heights.empty() && !rig->cameras.empty()) {
    const auto ground = rig->groundHeight();
    if (!ground)
      throw Error(rig->name +
                  ": the ground's height is unknown without lidar_to_ego or a sweep; give it with --heights");
    settings.heights = {*ground};
  }
  BevFrame frame{{std::move(rig), std::move(settings)}, sources};
  const Rig& opened = *frame.job.rig;
  if (opened.sweep) frame.warnings = opened.sweep->warnings;
  if (frame.job.settings.method == BevMethod::Lidar) {
    addIntensities(frame);
    return frame;
  }
  if (!opened.sweep && !opened.sweepPath.empty()) frame.warnings.push_back(opened.sweepFailure + ".");
  addFeatures(frame, earlier, task);
  checkSize(frame.job);
  if (frame.job.settings.method == BevMethod::LiftSum) addDepthWeights(frame, earlier);
  return frame;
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
  if (frame.job.features && frame.sources.features.empty() && frame.preparation.empty()) {
    const FeatureMaker maker = featureMaker(frame, task);
    maker.make();  // A network's first run allocates.
    time(maker.stage, maker.make);
  }
  if (frame.job.settings.method == BevMethod::LiftSum && frame.job.weights && frame.sources.weights.empty())
    time(std::string(kDepthWeights), [&] { return depthWeightsFromSweep(frame.job); });
}

Tensor depthWeightsFromSweep(const BevJob& job) {
  const FeatureShape shape = job.shape();
  const std::vector<double> depths = job.settings.depthSamples();
  const Cloud& sweep = *job.rig->sweep;
  Tensor weights =
      Tensor::ofShape({shape.cameras, depths.size(), job.features->shape[2], job.features->shape[3]});
  parallelFor(shape.cameras, [&](std::size_t camera) {
    const Optics& optics = job.rig->cameras[camera].optics;
    const Projector project(optics);
    std::vector<double> nearest(shape.perCamera(), INFINITY);
    for (std::size_t i = 0; i < sweep.points.size(); ++i) {
      const auto seen = project(sweep.position(i));
      if (!seen || std::ranges::none_of(job.settings.depths, [&](const DepthSegment& s) {
            return seen->depth >= s.from && seen->depth < s.to;
          }))
        continue;
      const double column = std::floor((seen->pixel.u + 0.5) / optics.width * shape.columns);
      const double row = std::floor((seen->pixel.v + 0.5) / optics.height * shape.rows);
      if (!(column >= 0 && column < shape.columns && row >= 0 && row < shape.rows)) continue;
      double& depth = nearest[static_cast<std::size_t>(row * shape.columns + column)];
      depth = std::min(depth, seen->depth);
    }
    const std::span own =
        std::span(weights.values)
            .subspan(camera * depths.size() * nearest.size(), depths.size() * nearest.size());
    std::ranges::fill(own, 0);
    for (std::size_t pixel = 0; pixel < nearest.size(); ++pixel) {
      if (std::isinf(nearest[pixel])) continue;
      const auto next =
          static_cast<std::size_t>(std::ranges::lower_bound(depths, nearest[pixel]) - depths.begin());
      const std::size_t below = std::max<std::size_t>(next, 1) - 1;
      const std::size_t above = std::min(next, depths.size() - 1);
      const double share =
          above == below ? 1 : (nearest[pixel] - depths[below]) / (depths[above] - depths[below]);
      own[below * nearest.size() + pixel] += static_cast<float>(1 - share);
      own[above * nearest.size() + pixel] += static_cast<float>(share);
    }
  });
  return weights;
}

}  // namespace voxelscope
