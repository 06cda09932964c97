#pragma once

#include "core/normals/result.hpp"
#include "core/run/backend.hpp"

namespace voxelscope {

class InPlaceNormals;
class Orienter;

/// Its allocations survive between runs and clouds; bounds, occupancy and answers do not.
class NormalsRunner : public Runner<CloudPtr> {
public:
  /// From host input to host result. Throws Declined if this backend cannot do it. An orientation that takes
  /// a stage of its own is left to orientNormals(), and the normals here then face the viewpoint.
  virtual Lap run(const NormalsSettings& settings, const Task& task) = 0;
  /// The answer of the last run, which must have succeeded. Later runs leave it as it is.
  virtual NormalsResultPtr result(const Task& task) = 0;
  /// Null unless it can take points that are in no cloud.
  virtual InPlaceNormals* inPlace() { return nullptr; }
  /// Null unless it can do most of orientNormals() on a GPU.
  virtual Orienter* orienter() { return nullptr; }
};

struct NormalsBackend : Backend<NormalsRunner> {
  /// The methods this backend supports. Empty means all of them.
  std::vector<Method> methods = {};
  /// Neighbours that one thread, or the GPU, gets through in a second. It only has to tell minutes from
  /// hours.
  double pairsPerSecond = onGpu() ? 1e11 : 5e7;

  bool has(Method method) const { return methods.empty() || std::ranges::count(methods, method) > 0; }
};

using NormalsBackends = Backends<NormalsBackend>;

/// The backends that need no GPU.
std::vector<NormalsBackend> hostNormalsBackends();

/// One untimed run, for programs that only want the answer. It gives any orientation, and any thread may call
/// it. The buffers for a cloud of up to four million points are kept for the next call.
NormalsResultPtr computeNormals(const NormalsBackend& backend, const CloudPtr& cloud,
                                const NormalsSettings& settings);

/// Frees the runners that computeNormals() has kept. Programs call releaseKeptBuffers() in kernels/gpu.hpp.
void releaseIdleEstimators();

}  // namespace voxelscope
