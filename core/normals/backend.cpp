#include "core/normals/backend.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/normals/cpu/cpu_runner.hpp"
#include "core/normals/open3d/open3d_runner.hpp"
#include "core/normals/open3d/python.hpp"
#include "core/normals/orient/orient.hpp"
#include "core/normals/pcl/pcl_runner.hpp"
#include "core/normals/reference.hpp"
#include "core/normals/workload.hpp"

namespace voxelscope {

std::vector<NormalsBackend> hostNormalsBackends() {
  using enum Processor;
  using enum Method;
  NormalsBackend cpu{"cpu", "Tuned for the CPU: threads, and SIMD chosen at run time.", Threads, prepareCpu};
  cpu.pairsPerSecond = 7e8;
  return {
      cpu,
      {"pcl-omp", "PCL's VoxelGrid and NormalEstimationOMP.", Threads, preparePclOmp, {Radius, Nearest}},
      {"open3d",
       "Open3D's voxel_down_sample and estimate_normals, through Python.",
       Threads,
       prepareOpen3d,
       {Radius, Nearest, Capped},
       [] { return open3dPython().unavailable; }},
      {"pcl",
       "PCL's VoxelGrid and NormalEstimation, on one thread.",
       OneThread,
       preparePcl,
       {Radius, Nearest}},
      {"reference", "Serial and in float64: short enough to learn from.", OneThread, prepareReference},
  };
}

std::vector<std::string> NormalsBackends::names() const {
  std::vector<std::string> names;
  names.reserve(m_backends.size());
  for (const NormalsBackend& backend : m_backends) names.push_back(backend.name);
  return names;
}

const NormalsBackend& NormalsBackends::fastest() const {
  for (const NormalsBackend& backend : m_backends) {
    if (backend.available()) return backend;
  }
  throw Error("no backend is available");
}

const NormalsBackend* NormalsBackends::find(std::string_view name) const {
  const auto found = std::ranges::find(m_backends, name, &NormalsBackend::name);
  return found != m_backends.end() ? &*found : nullptr;
}

const NormalsBackend& NormalsBackends::require(std::string_view name) const {
  const NormalsBackend* backend = find(name);
  if (backend == nullptr)
    throw UsageError("there is no backend " + inQuotes(name) + "; choose from " + joined(names(), ", "));
  if (!backend->available())
    throw Error("the " + backend->name + " backend is unavailable: " + backend->unavailable());
  return *backend;
}

NormalsResultPtr computeNormals(const NormalsBackend& backend, const CloudPtr& cloud,
                                const NormalsSettings& settings) {
  validate(settings);
  requireTimely(backend, backend.processor == NormalsBackend::Processor::Threads ? availableThreads() : 1,
                *cloud, settings);
  const auto runner = backend.prepare(cloud, availableThreads());
  runner->run(settings, {});
  const auto plan = planOrientation(*cloud, settings.orientation);
  if (!plan) return runner->result({});
  const auto result = std::make_shared<NormalsResult>(*runner->result({}));
  orientNormals(*result, *cloud, *plan);
  return result;
}

}  // namespace voxelscope
