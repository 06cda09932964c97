#include "core/bev/frame.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/bev/network/backbone.hpp"
#include "core/bev/placing.hpp"
#include "core/bev/rig_check.hpp"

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
  if (!frame.sources.backbone.empty()) return backboneInputSize(*frame.job.rig, frame.sources);
  return frame.sources.size.value_or(defaultSize(*frame.job.rig, frame.job.settings.method, frame.sources));
}

struct FeatureMaker {
  std::string stage;
  std::function<Tensor()> make;
};

FeatureMaker featureMaker(const BevFrame& frame, const Task& task) {
  const FrameSources& sources = frame.sources;
  const std::vector<Camera>& cameras = frame.job.rig->cameras;
  const PixelSize size = sizeOf(frame);
  if (!sources.backbone.empty())
    return {std::string(kBackboneStage), [&frame, &task] {
              return runBackbone(*frame.job.rig, frame.sources, frame.job.settings.depthSamples().size(),
                                 task);
            }};
  if (sources.colourAlone)
    return {"resizing", [size, &cameras, &task] { return colourFeatures(cameras, size, task); }};
  return {"filter bank", [size, &cameras, &task] { return filterBank(cameras, size, task); }};
}

std::string featureSourceOf(const FrameSources& sources) {
  if (!sources.features.empty()) return sources.features;
  if (!sources.backbone.empty())
    return sources.backbone + (sources.output.empty() ? "" : ", output " + sources.output);
  return sources.colourAlone ? "the images' colour" : "the images' colour and a fixed filter bank";
}

/// Whether the axes have an image's proportions as [h, w, C], and are far from them as [C, h, w].
bool looksChannelLast(const std::vector<std::size_t>& shape, const Optics& optics) {
  const auto stretch = [&](std::size_t rowAxis) {
    return std::abs(std::log(static_cast<double>(shape[rowAxis + 1]) / static_cast<double>(shape[rowAxis]) *
                             optics.view().height / optics.view().width));
  };
  return stretch(1) < std::log(1.7) && stretch(2) > std::log(2.5);
}

Tensor readFeatures(const Rig& rig, const std::string& path, const TensorFiles& files,
                    std::vector<std::string>& warnings) {
  Tensor features = files.readTensor(path, warnings, {"features", "feature", "feat", "feats", "context"});
  std::vector<std::size_t>& shape = features.shape;
  if (shape.size() == 5 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.size() != 4 || shape[0] != rig.cameras.size() || features.values.empty()) {
    throw Error(fmt::format("{}: its shape is {}, and features for this rig must be [{}, C, h, w]", path,
                            shapeText(shape), rig.cameras.size()));
  }
  if (looksChannelLast(shape, rig.cameras[0].optics))
    warnings.push_back(fmt::format("{}: its shape {} is read as [cameras, C, h, w], but looks channel-last.",
                                   path, shapeText(shape)));
  if (const auto odd =
          std::ranges::count_if(features.values, [](float value) { return !std::isfinite(value); }))
    warnings.push_back(path + ": it holds NaN or infinity in " + formatCount(odd, "value") +
                       ". lift-max passes over NaN.");
  return features;
}

/// All besides its file that decides what the backbone gives.
std::string recipeOf(const BevFrame& frame) {
  const FrameSources& sources = frame.sources;
  const BevSettings& settings = frame.job.settings;
  const CloudPtr& sweep = frame.job.rig->sweep;
  return pixelSizeText(sources.size.value_or(kBackboneInput)) + sources.output + sources.input +
         numbersText(settings.resize) + numbersText(settings.crop) +
         (sources.depthOutput.empty()
              ? ""
              : sources.depthOutput + std::to_string(settings.depthSamples().size())) +
         (sources.provider == Provider::Best ? "" : std::to_string(static_cast<int>(sources.provider))) +
         (sweep && sweep->sources.at(0).place ? sweep->sources[0].frameName() : "");
}

/// The backbone gives the weights as further channels.
void takeBackbonesWeights(BevFrame& frame) {
  BevJob& job = frame.job;
  const TensorPtr both = job.features;
  const std::size_t depths = job.settings.depthSamples().size();
  job.features = std::make_shared<const Tensor>(channelsOf(*both, 0, both->shape[1] - depths));
  job.weights = std::make_shared<const Tensor>(channelsOf(*both, both->shape[1] - depths, depths));
  frame.weightSource = frame.sources.backbone + ", output " + frame.sources.depthOutput;
  if (std::ranges::any_of(job.weights->values, [](float weight) { return weight < 0; }))
    frame.warnings.push_back(
        frame.weightSource +
        ": some of these weights are negative. If they are logits, end the model with its softmax.");
}

TensorPtr featuresOf(BevFrame& frame, const BevFrame* earlier, TensorFiles& files, const Task& task) {
  const FrameSources& sources = frame.sources;
  const Rig& rig = *frame.job.rig;
  if (const std::string path = fileForFrame(sources.features, rig); !path.empty())
    return files.get(
        path, "features", [&](auto& warnings) { return readFeatures(rig, path, files, warnings); },
        frame.warnings);
  const auto make = [&](std::vector<std::string>&) {
    task.report("Making features", 0);
    const Stopwatch watch;
    Tensor features = featureMaker(frame, task).make();
    frame.backboneMs = sources.backbone.empty() ? NAN : watch.ms();
    return features;
  };
  if (!sources.backbone.empty()) return files.get(sources.backbone, recipeOf(frame), make, frame.warnings);
  if (earlier != nullptr && earlier->job.features && earlier->featureSource == frame.featureSource &&
      sizeOf(*earlier) == sizeOf(frame) && earlier->job.settings.resize == frame.job.settings.resize &&
      earlier->job.settings.crop == frame.job.settings.crop)
    return earlier->job.features;
  return std::make_shared<const Tensor>(make(frame.warnings));
}

/// A network's features are often of a crop, and are then put in the wrong place by spanning the whole image.
void warnOfStretching(BevFrame& frame) {
  const FrameSources& sources = frame.sources;
  const std::vector<std::size_t>& shape = frame.job.features->shape;
  const bool given = !sources.features.empty();
  if (!given && sources.backbone.empty() && !sources.size) return;
  const PixelSize size =
      given ? PixelSize{static_cast<int>(shape[2]), static_cast<int>(shape[3])} : sizeOf(frame);
  for (const Camera& camera : frame.job.rig->cameras) {
    const InputView optics = camera.optics.view();
    const double rows = 1.0 * size.columns * optics.height / optics.width;
    // A stride rounds each axis by up to one feature.
    if (std::abs(size.rows - rows) <= 1 + 1.0 * optics.height / optics.width + 0.02 * rows) continue;
    const std::string shapes =
        fmt::format("{} rows by {} columns, where the {} x {} image of camera {} would give {:.0f} rows",
                    size.rows, size.columns, optics.width, optics.height, camera.name, rows);
    frame.warnings.push_back(
        given ? sources.features + ": its features are " + shapes +
                    ". They are stretched over the whole image. If they are of a crop, the map is wrong: "
                    "give --resize and --crop."
              : fmt::format("The images are stretched to {}. A size of {:.0f}x{} keeps their shape.", shapes,
                            rows, size.columns));
    return;
  }
}

void addFeatures(BevFrame& frame, const BevFrame* earlier, TensorFiles& files, const Task& task) {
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
  frame.featureSource = featureSourceOf(sources);
  frame.job.features = featuresOf(frame, earlier, files, task);
  if (!sources.backbone.empty() && !sources.depthOutput.empty()) takeBackbonesWeights(frame);
  if (!sources.backbone.empty() && !fileIsGone(sources.backbone))
    withModel(sources.backbone, sources.provider, [&](const Model& model) {
      frame.backboneRunner = model.runner;
      if (!model.note.empty()) frame.warnings.push_back(model.note);
    });
  warnOfStretching(frame);
  if (earlier == nullptr || earlier->job.features != frame.job.features) return;
  frame.preparation = earlier->preparation;
  std::erase_if(frame.preparation, [](const StageStatistics& stage) { return stage.name == kDepthWeights; });
}

void addDepthWeights(BevFrame& frame, TensorFiles& files) {
  BevJob& job = frame.job;
  const FrameSources& sources = frame.sources;
  if (job.weights) return;
  if (sources.weights.empty()) {
    if (!job.rig->sweep)
      throw Error(job.rig->sweepFailure + ". lift-sum needs a sweep, or a file of depth weights");
    frame.weightSource = "the sweep, projected into the images";
    job.weights = std::make_shared<const Tensor>(depthWeightsFromSweep(job));
    return;
  }
  frame.weightSource = sources.weights;
  const std::string path = fileForFrame(sources.weights, *job.rig);
  const auto read = [&](std::vector<std::string>& warnings) {
    Tensor weights =
        files.readTensor(path, warnings, {"weights", "depth", "depths", "depth_weights", "depth_probs"});
    if (weights.shape.size() == 5 && weights.shape[0] == 1) weights.shape.erase(weights.shape.begin());
    return weights;
  };
  job.weights = files.get(path, "weights", read, frame.warnings);
  std::vector<std::size_t> wanted = job.features->shape;
  wanted[1] = job.settings.depthSamples().size();
  if (job.weights->shape != wanted) {
    throw Error(fmt::format("{}: its shape is {}, and depth weights for these features and depths must be {}",
                            path, shapeText(job.weights->shape), shapeText(wanted)));
  }
}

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

PixelSize defaultSize(const Rig& rig, BevMethod method, const FrameSources& sources) {
  const InputView first = rig.cameras.at(0).optics.view();
  if (!sources.backbone.empty())
    return rig.cameras[0].optics.crop.width > 0
               ? PixelSize{static_cast<int>(first.height), static_cast<int>(first.width)}
               : kBackboneInput;
  const int rows = sources.colourAlone && method == BevMethod::FastBev
                       ? std::min(static_cast<int>(first.height), kTopViewRows)
                       : kFeatureRows;
  const auto columns = static_cast<int>(std::lround(1.0 * rows * first.width / first.height));
  return {rows, std::clamp(columns, 1, 64 * kFeatureRows)};
}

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
      const auto [column, row] = optics.featureAt(seen->pixel, shape.rows, shape.columns);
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
