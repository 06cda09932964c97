#include "core/base/parallel.hpp"
#include "core/bev/frame_tensors.hpp"
#include "core/bev/placing.hpp"

#include <fmt/core.h>

namespace voxelscope {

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
