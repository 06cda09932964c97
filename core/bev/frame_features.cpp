#include "core/base/text.hpp"
#include "core/bev/frame_tensors.hpp"
#include "core/bev/network/backbone.hpp"
#include "core/bev/placing.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

constexpr int kFeatureRows = 64;
/// fast-bev's cost does not grow with the pixels, and its top view is as sharp as they are.
constexpr int kTopViewRows = 450;

PixelSize sizeOf(const BevFrame& frame) {
  if (!frame.sources.backbone.empty()) return backboneInputSize(*frame.job.rig, frame.sources);
  return frame.sources.size.value_or(defaultSize(*frame.job.rig, frame.job.settings.method, frame.sources));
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
  const bool followsView = !sources.size && frame.job.rig->cameras[0].optics.crop.width > 0;
  const std::size_t depths = settings.depthSamples().size();
  const std::string others =
      joined({followsView ? "view" : "", sources.output, sources.input, numbersText(settings.resize),
              numbersText(settings.crop), sources.depthOutput,
              sources.depthOutput.empty() ? "" : std::to_string(depths),
              sources.provider == Provider::Best ? "" : std::to_string(static_cast<int>(sources.provider)),
              sweep && sweep->sources.at(0).place ? sweep->sources[0].frameName() : ""},
             "\n");
  // Studies of format 1 hold their features under the size alone.
  return pixelSizeText(sources.size.value_or(kUsualBackboneInput)) +
         std::string(trimmed(others).empty() ? "" : "\n" + others);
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
                    "set Resize and Crop (--resize and --crop)."
              : fmt::format("The images are stretched to {}. A size of {:.0f}x{} keeps their shape.", shapes,
                            rows, size.columns));
    return;
  }
}

}  // namespace

PixelSize defaultSize(const Rig& rig, BevMethod method, const FrameSources& sources) {
  const InputView first = rig.cameras.at(0).optics.view();
  if (!sources.backbone.empty())
    return rig.cameras[0].optics.crop.width > 0
               ? PixelSize{static_cast<int>(first.height), static_cast<int>(first.width)}
               : kUsualBackboneInput;
  const int rows = sources.colourAlone && method == BevMethod::FastBev
                       ? std::min(static_cast<int>(first.height), kTopViewRows)
                       : kFeatureRows;
  const auto columns = static_cast<int>(std::lround(1.0 * rows * first.width / first.height));
  return {rows, std::clamp(columns, 1, 64 * kFeatureRows)};
}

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
}

}  // namespace voxelscope
