#include "core/bev/network/backbone.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

PixelSize sizeFor(const Model::Input& input, const Rig& rig, const FrameSources& sources) {
  const InputView& crop = rig.cameras.at(0).optics.crop;
  const std::vector<std::int64_t>& shape = input.shape;
  if (sources.size) return *sources.size;
  if (crop.width > 0) return {static_cast<int>(crop.height), static_cast<int>(crop.width)};
  const bool stated = shape.size() >= 4 && shape.back() > 0 && shape[shape.size() - 2] > 0;
  return stated ? PixelSize{static_cast<int>(shape[shape.size() - 2]), static_cast<int>(shape.back())}
                : kUsualBackboneInput;
}

Tensor normalised(Tensor images) {
  constexpr std::array kMeans{0.485F, 0.456F, 0.406F};
  constexpr std::array kDeviations{0.229F, 0.224F, 0.225F};
  const std::size_t plane = images.shape[2] * images.shape[3];
  for (std::size_t first = 0; first < images.values.size(); first += plane) {
    const std::size_t channel = first / plane % 3;
    for (float& value : std::span(images.values).subspan(first, plane))
      value = (value - kMeans.at(channel)) / kDeviations.at(channel);
  }
  return images;
}

/// As [images, C, h, w].
void requirePlanes(Tensor& output, const std::string& name, std::size_t images) {
  std::vector<std::size_t>& shape = output.shape;
  if (shape.size() == 5 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.size() != 4 || shape[0] != images || output.values.empty())
    throw Error(fmt::format("its output {} is {}, and a backbone's must be [{}, C, h, w]", inQuotes(name),
                            shapeText(shape), images));
}

/// Adds each image's features, and then its weights.
void append(Tensor& all, const std::vector<Tensor>& outputs, std::size_t depths) {
  const std::vector<std::size_t>& shape = outputs[0].shape;
  const std::vector ofWeights{shape[0], depths, shape[2], shape[3]};
  if (outputs.size() > 1 && outputs[1].shape != ofWeights)
    throw Error(fmt::format("its depth weights are {}, and for its features and these depths they must be {}",
                            shapeText(outputs[1].shape), shapeText(ofWeights)));
  all.shape = {all.shape[0] + shape[0], shape[1] + (outputs.size() > 1 ? depths : 0), shape[2], shape[3]};
  for (std::size_t image = 0; image < shape[0]; ++image) {
    for (const Tensor& output : outputs) {
      const std::span part =
          std::span(output.values)
              .subspan(image * output.values.size() / shape[0], output.values.size() / shape[0]);
      all.values.insert(all.values.end(), part.begin(), part.end());
    }
  }
}

}  // namespace

PixelSize backboneInputSize(const Rig& rig, const FrameSources& sources) {
  PixelSize size = sizeFor({}, rig, sources);
  if (!fileIsGone(sources.backbone))
    withModel(sources.backbone, sources.provider, [&](const Model& model) {
      size = sizeFor(model.inputCalled(sources.input, "--backbone-input"), rig, sources);
    });
  return size;
}

Tensor runBackbone(const Rig& rig, const FrameSources& sources, std::size_t depths, const Task& task) {
  Tensor all{{0}, {}};
  withModel(sources.backbone, sources.provider, [&](Model& model) {
    const Model::Input& input = model.inputCalled(sources.input, "--backbone-input");
    std::vector<std::string> others = model.outputs;
    std::erase(others, sources.depthOutput);
    std::vector wanted{model.outputCalled(
        sources.output.empty() && others.size() == 1 ? others[0] : sources.output, "--backbone-output")};
    if (!sources.depthOutput.empty())
      wanted.push_back(model.outputCalled(sources.depthOutput, "--backbone-weights"));
    // One that is made for the whole rig takes it at once, and any other an image at a time.
    const bool together = input.shape.size() == 5 || (input.shape.size() == 4 && input.shape[0] > 1);
    const std::size_t batch = together ? rig.cameras.size() : 1;
    for (auto first = rig.cameras.begin(); first != rig.cameras.end();
         first += static_cast<std::ptrdiff_t>(batch)) {
      Tensor images = normalised(colourFeatures({first, first + static_cast<std::ptrdiff_t>(batch)},
                                                sizeFor(input, rig, sources), task));
      if (input.shape.size() == 5) images.shape.insert(images.shape.begin(), 1);
      std::vector<Tensor> outputs = model.run(input, images, wanted);
      for (std::size_t i = 0; i < outputs.size(); ++i) requirePlanes(outputs[i], wanted[i], batch);
      append(all, outputs, depths);
    }
  });
  return all;
}

}  // namespace voxelscope
