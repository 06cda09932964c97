#include "core/suite/pytorch.hpp"

#include "core/base/text.hpp"
#include "core/bev/traits.hpp"
#include "core/io/npy.hpp"
#include "core/io/pytorch_baseline.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/sparse/tensor_io.hpp"
#include "core/sparse/traits.hpp"

namespace voxelscope {
namespace {

using SaveArrays = std::function<void(const TemporaryFolder&)>;

/// `tolerance` is on the norm of the difference over the norm of our answer.
void timeStep(const std::string& step, double tolerance, const SaveArrays& save, const SuiteContext& context,
              WorkloadResult& result) {
  if (!context.wants(kPytorch)) return;
  attempt(result, kPytorch, context.normals.find("cuda")->unavailable(), [&] {
    const PytorchTimes times = timeInPytorch(step, save);
    result.description += "; PyTorch " + times.version;
    for (const auto& [measure, ms] : times.ms) result.add(kPytorch, measure, summarise(ms));
    for (const double difference : times.differences) {
      if (difference > tolerance)
        result.faults.push_back("PyTorch's answer differs from ours by a relative " +
                                formatNumber(difference) + ".");
    }
  });
}

void savePoints(std::span<const Vec3f> points, const std::string& path) {
  saveNpy("<f4", {points.size(), 3}, std::as_bytes(points), path);
}

/// Each sample's cell and feature pixel.
std::vector<std::array<std::uint32_t, 2>> samplesOf(const BevJob& job, const BevGrid& grid) {
  std::vector<std::array<std::uint32_t, 2>> samples;
  const std::vector<double> depths = job.settings.depthSamples();
  const FeatureShape shape = job.shape();
  for (std::uint32_t pixel = 0; pixel < shape.pixels(); ++pixel) {
    const Pose& toLidar = job.rig->cameras[pixel / shape.perCamera()].optics.toLidar;
    const Vec3d ray = job.rayOf(pixel);
    for (const double depth : depths) {
      if (const std::uint32_t cell = grid.cellOf(sampleAt(toLidar, ray, depth)); cell != BevGrid::kOutside)
        samples.push_back({cell, pixel});
    }
  }
  return samples;
}

}  // namespace

void timePytorchVoxels(const CloudPtr& cloud, double voxel, const SuiteContext& context,
                       WorkloadResult& result) {
  const auto save = [&](const TemporaryFolder& folder) {
    const Lattice lattice(voxel, cloud->origin);
    std::vector<Vec3f> centroids;
    for (const Voxel& ours : voxelise(cloud->points, lattice, {})) centroids.push_back(ours.centroid);
    savePoints(cloud->points, folder / "points.npy");
    savePoints(centroids, folder / "expected.npy");
    saveNpy({{1}, {lattice.voxel()}}, folder / "voxel.npy");
  };
  timeStep("voxels", 1e-5, save, context, result);
}

void timePytorchNearest(const NormalsResult& ours, const SuiteContext& context, WorkloadResult& result) {
  constexpr std::size_t kMostVoxels = 200'000;
  const auto save = [&](const TemporaryFolder& folder) {
    if (ours.voxels.size() > kMostVoxels) throw Declined("it compares all pairs, which are too many here");
    std::vector<Vec3f> centroids;
    Tensor curvatures{{ours.voxels.size()}, {}};
    for (const Voxel& voxel : ours.voxels) {
      centroids.push_back(voxel.centroid);
      curvatures.values.push_back(voxel.curvature);
    }
    savePoints(centroids, folder / "points.npy");
    saveNpy(curvatures, folder / "expected.npy");
    saveNpy({{1}, {static_cast<float>(ours.settings.neighbours)}}, folder / "neighbours.npy");
  };
  timeStep("nearest", 0.05, save, context, result);
}

void timePytorchSums(const BevJob& job, const SuiteContext& context, WorkloadResult& result) {
  const auto save = [&](const TemporaryFolder& folder) {
    const BevMapPtr ours = BevHarness(context.bev.require("cpu"), context.threads).compute(job).map;
    const FeatureShape shape = job.shape();
    std::vector<Vec3d> lines;
    for (std::uint32_t pixel = 0; pixel < shape.pixels(); ++pixel) {
      const Pose& toLidar = job.rig->cameras[pixel / shape.perCamera()].optics.toLidar;
      lines.insert(lines.end(), {toLidar({}), toLidar(job.rayOf(pixel)) - toLidar({})});
    }
    const BevGrid& grid = ours->grid;
    const double zMin = grid.truncates ? 2 * grid.zMin - grid.zMax : grid.zMin;
    const std::array numbers{grid.xMin, grid.yMin, grid.cell, zMin, grid.zMax, grid.truncates ? 1.0 : 0.0};
    const std::vector<double> depths = job.settings.depthSamples();
    saveNpy("<f8", {shape.cameras, shape.perCamera(), 2, 3}, std::as_bytes(std::span(lines)),
            folder / "lines.npy");
    saveNpy("<f8", {numbers.size()}, std::as_bytes(std::span(numbers)), folder / "grid.npy");
    saveNpy("<f8", {depths.size()}, std::as_bytes(std::span(depths)), folder / "depths.npy");
    saveNpy(*job.features, folder / "features.npy");
    saveNpy(*job.weights, folder / "weights.npy");
    saveNpy(ours->features, folder / "expected.npy");
  };
  timeStep("sums", 1e-4, save, context, result);
}

void timePytorchPool(const BevJob& job, const SuiteContext& context, WorkloadResult& result) {
  const auto save = [&](const TemporaryFolder& folder) {
    const BevMapPtr ours = BevHarness(context.bev.require("cpu"), context.threads).compute(job).map;
    const auto samples = samplesOf(job, ours->grid);
    saveNpy("<i4", {samples.size(), 2}, std::as_bytes(std::span(samples)), folder / "samples.npy");
    saveNpy(*job.features, folder / "features.npy");
    saveNpy(ours->features, folder / "expected.npy");
  };
  timeStep("pool", 0, save, context, result);
}

void timePytorchLayer(const SparseJob& job, const SuiteContext& context, WorkloadResult& result) {
  const auto save = [&](const TemporaryFolder& folder) {
    const SparseRun ours = SparseHarness(context.sparse.require("cpu"), context.threads).compute(job);
    saveIndices(*job.input, folder / "indices.npy");
    saveNpy(*job.input->features, folder / "features.npy");
    saveNpy(*job.steps.at(0).weights, folder / "weights.npy");
    saveNpy({{1}, {static_cast<float>(job.steps[0].window.stride.x)}}, folder / "stride.npy");
    const Vec3f shape = job.steps[0].out.shape.as<float>();
    saveNpy({{3}, {shape.z, shape.y, shape.x}}, folder / "shape.npy");
    saveNpy(*ours.outputs.at(0)->features, folder / "expected.npy");
  };
  timeStep("layer", 5e-3, save, context, result);
}

}  // namespace voxelscope
