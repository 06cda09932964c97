#include "core/bev/network/head.hpp"

#include "core/base/text.hpp"
#include "core/bev/map_file.hpp"

namespace voxelscope {

HeadRun runHead(const BevMap& map, MapAxes axes, const FrameSources& sources, const Repetition& repetition,
                const Task& task) {
  HeadRun head;
  withModel(sources.head, sources.provider, [&](Model& model) {
    const Model::Input& input = model.inputCalled(sources.headInput, "--head-input");
    std::vector<std::string> wanted;
    for (const std::string_view name : split(sources.headOutputs, ',')) {
      if (!trimmed(name).empty())
        wanted.push_back(model.outputCalled(std::string(trimmed(name)), "--head-output"));
    }
    if (wanted.empty()) wanted = model.outputs;
    std::vector<Tensor> outputs;
    const auto lap = [&] {
      const Stopwatch watch;
      Tensor values = inAxes(map.features, axes);
      values.shape.insert(values.shape.begin(), 1);
      outputs = model.run(input, values, wanted);
      return Lap{watch.ms(), {}};
    };
    const double firstMs = lap().ms;
    head.ms =
        repetition.answerAlone ? summarise({firstMs}) : repeat(lap, repetition, "Timing the head", task).ms;
    head.runner = model.runner;
    for (std::size_t i = 0; i < wanted.size(); ++i)
      head.outputs.push_back({wanted[i], std::make_shared<const Tensor>(std::move(outputs[i]))});
  });
  return head;
}

std::vector<HeadPlane> planesOf(const HeadRun& head) {
  std::vector<HeadPlane> planes;
  for (std::size_t i = 0; i < head.outputs.size(); ++i) {
    const auto& [name, tensor] = head.outputs[i];
    const std::vector<std::size_t>& shape = tensor->shape;
    if (shape.size() != 4 || shape[0] != 1 || tensor->values.empty()) continue;
    for (std::size_t channel = 0; channel < shape[1]; ++channel)
      planes.push_back({shape[1] > 1 ? name + " " + std::to_string(channel) : name, i, channel});
  }
  return planes;
}

Tensor valuesOf(const HeadRun& head, const HeadPlane& plane, MapAxes axes) {
  const Tensor& whole = *head.outputs.at(plane.output).tensor;
  const std::span part =
      std::span(whole.values)
          .subspan(plane.channel * whole.shape[2] * whole.shape[3], whole.shape[2] * whole.shape[3]);
  return inAxes({{whole.shape[2], whole.shape[3]}, {part.begin(), part.end()}}, axes);
}

}  // namespace voxelscope
