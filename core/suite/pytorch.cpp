#include "core/suite/pytorch.hpp"

#include "core/base/python.hpp"
#include "core/base/resources.hpp"
#include "core/base/run_program.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/bev/traits.hpp"
#include "core/io/json_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/npy.hpp"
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
    static const Python python = findPython("torch", "PyTorch", "pip install torch");
    if (!python.unavailable.empty()) throw Declined(python.unavailable);
    const TemporaryFolder folder;
    save(folder);
    const auto end = runToEnd(
        {python.program, "-W", "ignore", resourceFolder() / "baselines" / "pytorch.py", step, folder / ""},
        {});
    if (!end) throw Declined("there is no " + python.program);
    if (!end->succeeded) throw Error(printable(split(trimmed(end->output), '\n').back()));

    const auto json = parseUsersJson(MappedFile(folder / "times.json").bytes());
    result.description += "; PyTorch " + json.at("version").get<std::string>();
    for (const auto& [measure, times] : json.at("ms").items())
      result.add(kPytorch, measure, summarise(times.get<std::vector<double>>()));
    for (const double difference : json.at("differences")) {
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
    saveNpy(*ours.outputs.at(0)->features, folder / "expected.npy");
  };
  timeStep("layer", 5e-3, save, context, result);
}

}  // namespace voxelscope
