// A user's program on every public header. It must keep compiling and passing as it is: add to it, and change
// nothing that is here.

#include "core/base/error.hpp"
#include "core/cloud/cloud.hpp"
#include "core/cloud/raw_cloud.hpp"
#include "core/io/normals_writer.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/backend.hpp"
#include "core/normals/estimator.hpp"
#include "core/normals/pcl_clouds.hpp"
#include "core/normals/result.hpp"
#include "core/normals/settings.hpp"
#include "core/normals/voxel.hpp"
#include "kernels/bev_pooler.hpp"
#include "kernels/gpu.hpp"

#include <cmath>
#include <iostream>

using namespace voxelscope;

namespace {

void expect(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("no longer true: " + promise);
}

template <class Exception, class Action>
void expectThrows(const Action& action, const std::string& promise) {
  try {
    action();
  } catch (const Exception&) {
    return;
  }
  expect(false, promise);
}

/// A ceiling of 40 x 40 points, 2 m above the origin.
CloudPtr ownCloud() {
  Buffer<Vec3f> positions;
  for (int i = 0; i < 1600; ++i)
    positions.push_back(Vec3d{i % 40 * 0.025 + 0.01, std::floor(i / 40.0) * 0.025 + 0.01, 2}.as<float>());
  RawCloud raw;
  raw.positions = std::move(positions);
  raw.sources.push_back({"own points", "made", raw.size()});
  raw.fields.push_back({"intensity", Buffer<float>(raw.size(), 7.0F)});
  const CloudPtr cloud = std::make_shared<const Cloud>(localise(std::move(raw), fastestHostMemory()));
  expect(cloud->finitePoints == 1600 && cloud->position(0).z == 2 && cloud->bounds.max.z == 2,
         "a cloud's points");
  expect((*cloud->field("Intensity"))[3] == 7 && cloud->name() == "own points", "a cloud's fields and name");
  return cloud;
}

void useResult(const NormalsResult& result) {
  expect(result.voxels.size() == 400 && result.counts.ok == 400 && result.counts.validNormals == 400,
         "counts of voxels");
  expect(result.points.used == 1600 && result.points.nonFinite + result.points.outOfRange == 0,
         "counts of points");
  const Voxel& voxel = result.voxels[0];
  expect(voxel.hasNormal() && voxel.normal.z < -0.999F, "normals face the viewpoint by default");
  expect(voxel.points == 4 && voxel.neighbours() >= 3 && voxel.curvature < 1e-6F, "a voxel's values");
  expect(voxel.status() == Status::Ok && statusName(voxel.status()) == "ok", "a voxel's status");
  expect(std::abs(result.position(voxel).x - 0.0225) < 1e-5 && findCell(result.voxels, voxel.cell) == 0U,
         "a voxel's place");
  expect(result.settings.voxel == 0.05 && resultWarnings(result).empty(), "a result's settings and warnings");
}

void useRunner(const CloudPtr& cloud) {
  const std::unique_ptr<NormalsRunner> runner = normalsBackends().require("cpu").prepare(cloud, 2);
  for (const NormalsSettings& settings :
       {settingsForVoxel(0.1), NormalsSettings{.voxel = 0.1, .method = Method::Nearest, .neighbours = 9},
        NormalsSettings{.voxel = 0.1, .radius = 0.3, .method = parseMethod("capped")}}) {
    runner->run(settings, {});
    expect(runner->result({})->voxels.size() == 100, "a runner takes several settings");
  }
  for (const Orientation& up : {Orientation::along(UpAxis::PlusZ), parseOrientation("0,0,9")}) {
    runner->run({.orientation = up}, {});
    expect(runner->result({})->voxels[0].normal.z > 0.999F, "normals face an axis or a point");
  }
}

void useEstimator(const CloudPtr& cloud) {
  NormalsEstimator estimator(normalsBackends().fastest());
  const std::vector<Vec3f> sweep(cloud->points.begin(), cloud->points.end());
  useResult(*estimator.compute(sweep, {.voxel = 0.05, .radius = 0.15}));
  useResult(*estimator.compute(cloud, {}));
  const auto everyOther =
      estimator.compute(StridedPoints{&sweep[0].x, sweep.size() / 2, 2 * sizeof(Vec3f)}, {});
  expect(everyOther->points.used == 800 && estimator.backend().name == normalsBackends().fastest().name,
         "an estimator takes strided points");
  expectThrows<UsageError>(
      [&] {
        estimator.computeOnDevice(DevicePoints{&sweep[0].x, 1, 12, nullptr}, {});
      },
      "points on the host are not taken for a device's");
  releaseKeptBuffers();
}

void useFiles(const NormalsResult& result) {
  checkNormalsPath("normals.ply");
  saveNormals(result, "normals.ply");
  const CloudPtr merged =
      openCloud({"normals.ply", "sample:room?points=100"}, {.memory = fastestHostMemory(), .task = {}});
  expect(merged->points.size() == 500 && merged->field("nz") != nullptr,
         "files are saved, opened and merged");
  expectThrows<Error>([] { openCloud({"absent.pcd"}); }, "a missing file is an Error");
  expectThrows<UsageError>([] { validate(NormalsSettings{.voxel = -1}); }, "a bad setting is a UsageError");
  expectThrows<Declined>(
      [] { computeNormals(normalsBackends().require("pcl"), ownCloud(), {.method = Method::Growing}); },
      "a method that a backend lacks is Declined");
}

void useMachine() {
  expect(normalsBackends().require("cpu").available() && normalsBackends().find("none") == nullptr,
         "backends by name");
  expect(normalsBackends().find("cuda")->available() == gpuInfo().usable(), "the GPU's description");
  expect(limitGpuMemory(1U << 30U) == 0 && limitGpuMemory(0) == 1U << 30U, "the limit on the GPU's memory");
  expect(peakGpuMemory() < 1U << 30U && !bevBackends().empty(), "the GPU's peak, and the BEV backends");
}

void usePooler() {
  BevSettings settings = settingsOf(Convention::Lss);
  settings.resize = {0.5};
  settings.crop = {0, 20, 352, 128};
  const auto make = [&] { return BevPooler(openRig("sample:street?points=100"), settings, {6, 4, 8, 22}); };
  if (!gpuInfo().usable()) return expectThrows<Error>(make, "a BevPooler needs a GPU");
  expect(make().mapShape() == std::array<std::size_t, 3>{4, 200, 200}, "the shape of LSS's map");
}

}  // namespace

int main() {
  try {
    const CloudPtr cloud = ownCloud();
    const NormalsResultPtr result =
        computeNormals(normalsBackends().fastest(), cloud, {.voxel = 0.05, .radius = 0.15});
    useResult(*result);
    useRunner(cloud);
    useEstimator(cloud);
    useFiles(*result);
    useMachine();
    usePooler();
  } catch (const std::exception& failure) {
    std::cerr << explain(failure) << '\n';
    return 1;
  }
}
