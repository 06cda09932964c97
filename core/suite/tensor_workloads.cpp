#include "core/base/text.hpp"
#include "core/bev/frame.hpp"
#include "core/bev/request.hpp"
#include "core/bev/traits.hpp"
#include "core/image/test_images.hpp"
#include "core/image/traits.hpp"
#include "core/io/open_cloud.hpp"
#include "core/sparse/net_file.hpp"
#include "core/sparse/traits.hpp"
#include "core/sparse/voxel_grid.hpp"
#include "core/suite/pytorch.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

/// Computes and times the job, and adds the figures that every pipeline has.
template <class P>
typename P::Run measured(const typename P::Backend& backend, const typename P::Job& job,
                         const SuiteContext& context, WorkloadResult& result) {
  Harness<P> harness(backend, context.threads);
  typename P::Run run = harness.compute(job);
  harness.time(run, context.repetitionAfter(run.firstCallMs));
  addTimings(result, backend.name, run.timings.value());
  return run;
}

Workload bevWorkload(const std::string& name, BevMethod method, const std::string& depths = {}) {
  const auto measure = [=](const SuiteContext& context, WorkloadResult& result) {
    const std::string file = "nuscenes/calibration.json";
    BevSettings settings{method};
    if (!depths.empty()) settings.depths = parseDepths(depths);
    const BevFrame frame =
        prepareFrame(openBevInput(context.realFile(file)).rig, settings, {.size = PixelSize{64, 176}});
    result.description = file +
                         (method == BevMethod::Lidar ? ", its sweep" : ", 6 x 64 x 64 x 176 features") +
                         (settings.lifts() ? ", depths " + depthsText(settings.depths) : "");
    forEachBackend(
        context.bev, context, result, [&](const BevBackend& backend) { return backend.has(method); },
        [&](const BevBackend& backend) {
          const BevRun run = measured<BevTraits>(backend, frame.job, context, result);
          if (run.poolMs) result.add(backend.name, "pool", *run.poolMs);
          if (run.tableMs) result.add(backend.name, "table", *run.tableMs);
        });
    if (method == BevMethod::LiftMax) timePytorchPool(frame.job, context, result);
  };
  return {"bev/" + name, measure};
}

SparseJob jobOf(const SparseTensorPtr& input, const std::string& net) {
  std::vector<std::string> warnings;
  const SparseNet opened = openNet(net, warnings);
  SparseTensor deepened = *input;
  deepened.space.shape.z += opened.extraZ;
  return planJob(std::make_shared<const SparseTensor>(deepened), opened);
}

Workload sparseWorkload(const std::string& name, bool backbone) {
  const auto measure = [=](const SuiteContext& context, WorkloadResult& result) {
    const VoxelGrid grid{{0.05, 0.05, 0.1}, {{-5, -40, -3}, {65.4, 40, 1}}};
    SparseTensorPtr input = voxelise({openCloud({context.realFile(kScanFile)})}, grid).tensor;
    const std::string layer = R"({"layers": [{"type": "subm", "out_channels": 64}]})";
    if (!backbone)
      input = SparseHarness(context.sparse.require("cpu"), context.threads)
                  .compute(jobOf(input, layer))
                  .outputs.at(0);
    const SparseJob job = jobOf(input, backbone ? "preset:second" : layer);
    result.description = fmt::format("{}, {} in {}, {}", kScanFile, formatCount(input->size(), "site"),
                                     zyxText(job.input->space.shape),
                                     backbone ? "preset:second" : "one 3 x 3 x 3 layer of 64 channels");
    // On this grid a dense layer takes a CPU minutes.
    const auto suits = [&](const SparseBackend& backend) {
      return !backend.dense() || (!backbone && backend.onGpu());
    };
    forEachBackend(context.sparse, context, result, suits, [&](const SparseBackend& backend) {
      const SparseRun run = measured<SparseTraits>(backend, job, context, result);
      if (backbone) return;
      const LayerTimes& times = run.layerTimes.at(0);
      if (times.book && !backend.dense()) result.add(backend.name, "rule book", *times.book);
      result.add(backend.name, "layer", times.compute);
    });
    if (!backbone) timePytorchLayer(job, context, result);
  };
  return {"sparse/" + name, measure};
}

Workload imageWorkload(const std::string& name, const std::string& size, int frames,
                       ImageOp op = ImageOp::Gray) {
  const auto measure = [=](const SuiteContext& context, WorkloadResult& result) {
    const std::string sample = "sample:chart?size=" + size;
    const ImageJob job{std::make_shared<const Image>(openImage(sample)), {.op = op, .frames = frames}};
    result.description = sample + ", " + settingsText(job.settings, false);
    const auto suits = [op](const ImageBackend& backend) { return backend.exact && backend.has(op); };
    forEachBackend(context.image, context, result, suits, [&](const ImageBackend& backend) {
      const ImageRun run = measured<ImageTraits>(backend, job, context, result);
      if (run.uploadsMs) result.add(backend.name, "uploads", *run.uploadsMs);
      // How long the card's own copy would take to read and write as many bytes.
      const auto bytes = static_cast<double>((job.input().bytes() + job.output().bytes()) * frames);
      if (run.gpuCeilings.device > 0)
        result.add(backend.name, "device copy", summarise({bytes / run.gpuCeilings.device / 1e6}));
    });
  };
  return {"image/" + name, measure};
}

}  // namespace

std::vector<Workload> tensorWorkloads() {
  using enum BevMethod;
  return {bevWorkload("lift-max/4-depths", LiftMax, "0:50:2,50:100:2"),
          bevWorkload("lift-max/32-depths", LiftMax, "0:50:24,50:100:8"),
          bevWorkload("lift-max/125-depths", LiftMax),
          bevWorkload("lift-sum", LiftSum),
          bevWorkload("fast-bev", FastBev),
          bevWorkload("lidar", Lidar),
          sparseWorkload("submanifold", false),
          sparseWorkload("second", true),
          imageWorkload("1080p", "1080p", 1),
          imageWorkload("8k", "8k", 1),
          imageWorkload("8k/blur", "8k", 1, ImageOp::Blur),
          imageWorkload("8k/sobel", "8k", 1, ImageOp::Sobel),
          imageWorkload("8k/histogram", "8k", 1, ImageOp::Histogram),
          imageWorkload("batch", "1080p", 100)};
}

}  // namespace voxelscope
