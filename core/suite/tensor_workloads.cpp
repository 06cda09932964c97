#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/bev/frame.hpp"
#include "core/bev/placing.hpp"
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

/// Computes and times the job, and adds the figures that every pipeline has. `bytes` must be read or written.
template <class P>
typename P::Run measured(const typename P::Backend& backend, const typename P::Job& job,
                         const SuiteContext& context, WorkloadResult& result, std::size_t bytes) {
  Harness<P> harness(backend, context.threads);
  typename P::Run run = harness.compute(job);
  harness.time(run, context.repetitionAfter(run.firstCallMs));
  addTimings(result, backend.name, run.timings.value());
  if (bytes > 0) addDeviceCopy(result, backend.name, harness.runner().gpuPasses(), bytes);
  return run;
}

constexpr const char* kRigFile = "nuscenes/calibration.json";

void measureBev(const BevJob& job, const SuiteContext& context, WorkloadResult& result) {
  const BevMethod method = job.settings.method;
  const std::size_t values =
      job.inputs()[0].size() + job.inputs()[1].size() + job.blankMap().features.values.size();
  forEachBackend(
      context.bev, context, result, [&](const BevBackend& backend) { return backend.has(method); },
      [&](const BevBackend& backend) {
        const BevRun run = measured<BevTraits>(backend, job, context, result, values * sizeof(float));
        if (run.poolMs) result.add(backend.name, "pool", *run.poolMs);
        if (run.tableMs) result.add(backend.name, "table", *run.tableMs);
      });
  if (method == BevMethod::LiftMax) timePytorchPool(job, context, result);
  if (method == BevMethod::LiftSum) timePytorchSums(job, context, result);
}

Workload bevWorkload(const std::string& name, BevMethod method, const std::string& depths = {}) {
  const auto measure = [=](const SuiteContext& context, WorkloadResult& result) {
    BevSettings settings{method};
    if (!depths.empty()) settings.depths = parseDepths(depths);
    const BevFrame frame =
        prepareFrame(openBevInput(context.realFile(kRigFile)).rig, settings, {.size = PixelSize{64, 176}});
    result.description = std::string(kRigFile) +
                         (method == BevMethod::Lidar ? ", its sweep" : ", 6 x 64 x 64 x 176 features") +
                         (settings.lifts() ? ", depths " + depthsText(settings.depths) : "");
    measureBev(frame.job, context, result);
  };
  return {"bev/" + name, measure};
}

void measureBevFusion(const SuiteContext& context, WorkloadResult& result) {
  BevSettings settings = settingsOf(Convention::BevFusion);
  std::tie(settings.resize, settings.crop) =
      std::pair<std::vector<double>, std::vector<double>>({0.48}, {32, 176, 704, 256});
  Random random(1);
  const auto filled = [&random](std::vector<std::size_t> shape) {
    Tensor tensor = Tensor::ofShape(std::move(shape));
    for (float& value : tensor.values) value = random.between(-1, 1);
    return std::make_shared<const Tensor>(std::move(tensor));
  };
  const RigPtr rig = placedRig(openBevInput(context.realFile(kRigFile)).rig, settings);
  result.description =
      std::string(kRigFile) + ", BEVFusion's 6 x 80 x 32 x 88 features, 118 depths and 360 x 360 cells";
  measureBev({rig, settings, filled({6, 80, 32, 88}), filled({6, settings.depthSamples().size(), 32, 88})},
             context, result);
}

SparseJob jobOf(const SparseTensorPtr& input, const std::string& net) {
  std::vector<std::string> warnings;
  const SparseNet opened = openNet(net, warnings);
  SparseTensor deepened = *input;
  deepened.space.shape.z += opened.extraZ;
  return planJob(std::make_shared<const SparseTensor>(deepened), opened);
}

SparseTensorPtr sitesOf(const std::string& file, const SuiteContext& context) {
  const std::vector frames{openCloud({context.realFile(file)})};
  if (file == kScanFile) return voxelise(frames, {{0.05, 0.05, 0.1}, {{-5, -40, -3}, {65.4, 40, 1}}}).tensor;
  const Vec3d voxel{0.01, 0.01, 0.01};
  return voxelise(frames, {voxel, suggestRange(frames, voxel)}).tensor;
}

void measureBackbone(const SuiteContext& context, WorkloadResult& result) {
  const SparseJob job = jobOf(sitesOf(kScanFile, context), "preset:second");
  result.description =
      fmt::format("{}, {}, preset:second", kScanFile, formatCount(job.input->size(), "site"));
  forEachBackend(
      context.sparse, context, result, std::not_fn(&SparseBackend::dense),
      [&](const SparseBackend& backend) { measured<SparseTraits>(backend, job, context, result, 0); });
}

/// One 3 x 3 x 3 layer, on the features that a first one gives.
Workload layerWorkload(const std::string& name, const std::string& file, LayerType type, int channels) {
  const auto measure = [=](const SuiteContext& context, WorkloadResult& result) {
    SparseHarness cpu(context.sparse.require("cpu"), context.threads);
    const SparseJob job =
        planJob(cpu.compute(planJob(sitesOf(file, context), {{usualLayer(LayerType::Submanifold, channels)}}))
                    .outputs.at(0),
                {{usualLayer(type)}});
    const std::size_t outputs = cpu.compute(job).outputs.at(0)->size();
    result.description =
        fmt::format("{}, {} in {}, {} of {} channels", file, formatCount(job.input->size(), "site"),
                    zyxText(job.input->space.shape), layerText(usualLayer(type)), channels);
    // On this grid a dense layer takes a CPU minutes, and a GPU long enough to be timed once.
    const auto suits = [&](const SparseBackend& backend) {
      return !backend.dense() || (name == "submanifold" && backend.onGpu());
    };
    forEachBackend(context.sparse, context, result, suits, [&](const SparseBackend& backend) {
      const std::size_t bytes =
          backend.dense() ? 0 : (job.input->size() + outputs) * channels * (backend.half() ? 2 : 4);
      const LayerTimes times = measured<SparseTraits>(backend, job, context, result, bytes).layerTimes.at(0);
      if (times.book && !backend.dense()) result.add(backend.name, "rule book", *times.book);
      result.add(backend.name, "layer", times.compute);
    });
    timePytorchLayer(job, context, result);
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
      const ImageRun run = measured<ImageTraits>(backend, job, context, result,
                                                 (job.input().bytes() + job.output().bytes()) * frames);
      if (run.uploadsMs) result.add(backend.name, "uploads", *run.uploadsMs);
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
          {"bev/lift-sum/bevfusion", measureBevFusion},
          bevWorkload("fast-bev", FastBev),
          bevWorkload("lidar", Lidar),
          layerWorkload("submanifold", kScanFile, LayerType::Submanifold, 64),
          layerWorkload("submanifold/128", kScanFile, LayerType::Submanifold, 128),
          layerWorkload("submanifold/256", kRoomFile, LayerType::Submanifold, 256),
          layerWorkload("stride-2", kScanFile, LayerType::Convolution, 64),
          {"sparse/second", measureBackbone},
          imageWorkload("1080p", "1080p", 1),
          imageWorkload("8k", "8k", 1),
          imageWorkload("8k/blur", "8k", 1, ImageOp::Blur),
          imageWorkload("8k/sobel", "8k", 1, ImageOp::Sobel),
          imageWorkload("8k/histogram", "8k", 1, ImageOp::Histogram),
          imageWorkload("batch", "1080p", 100)};
}

}  // namespace voxelscope
