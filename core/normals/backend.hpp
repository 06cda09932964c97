#pragma once

#include "core/base/task.hpp"
#include "core/normals/result.hpp"
#include "core/timing/timings.hpp"

#include <algorithm>

namespace voxelscope {

/// The separate passes that a GPU backend is measured in. Each does all of the work afresh.
class GpuPasses : public CeilingSource {
public:
  virtual std::vector<Transfer> pinnedTransfers() const = 0;
  /// Wall clock from host input to host result.
  virtual double totalMs(const NormalsSettings& settings, Transfer transfer, const Task& task) = 0;
  /// By CUDA events, with input and result on the device and the L2 cache flushed.
  virtual double deviceMs(const NormalsSettings& settings, const Task& task) = 0;
  /// Upload, each device stage and download, with pinned copies.
  virtual Lap stages(const NormalsSettings& settings, const Task& task) = 0;
  /// Plain pinned copies of the input and the last result, with no computing.
  virtual double copiesMs() = 0;
  /// The method that the last run used.
  virtual std::string route() const = 0;
};

/// A backend bound to one cloud. Allocations survive between runs; bounds, occupancy and answers do not.
/// One thread at a time may use it.
class NormalsRunner {
public:
  virtual ~NormalsRunner() = default;

  /// From host input to host result. Throws Declined if this backend cannot do it. An orientation that takes
  /// a stage of its own is left to orientNormals(), and the normals here then face the viewpoint.
  virtual Lap run(const NormalsSettings& settings, const Task& task) = 0;
  /// The answer of the last run, which must have succeeded.
  virtual NormalsResultPtr result(const Task& task) = 0;
  /// Null for a backend that runs on the CPU.
  virtual GpuPasses* gpuPasses() { return nullptr; }
};

struct NormalsBackend {
  using Processor = voxelscope::Processor;

  std::string name;
  std::string description;
  Processor processor = Processor::OneThread;
  std::function<std::unique_ptr<NormalsRunner>(CloudPtr cloud, int threads)> prepare;
  /// Those that it does not decline; empty for all.
  std::vector<Method> methods = {};
  /// Says why it cannot run on this machine, or nothing if it can. The first call may take a moment.
  std::function<std::string()> unavailable = [] { return std::string(); };

  /// Neighbours that one thread, or the GPU, gets through in a second. It only has to tell minutes from
  /// hours.
  double pairsPerSecond = processor == Processor::Gpu ? 1e11 : 5e7;

  bool has(Method method) const { return methods.empty() || std::ranges::count(methods, method) > 0; }
  bool available() const { return unavailable().empty(); }
};

/// Backends from the fastest to the slowest.
class NormalsBackends {
public:
  explicit NormalsBackends(std::vector<NormalsBackend> backends) : m_backends(std::move(backends)) {}

  const std::vector<NormalsBackend>& all() const { return m_backends; }
  std::vector<std::string> names() const;
  const NormalsBackend& fastest() const;
  /// Null if there is none.
  const NormalsBackend* find(std::string_view name) const;
  /// Throws UsageError for an unknown name, and Error with the reason for one that is unavailable.
  const NormalsBackend& require(std::string_view name) const;

private:
  std::vector<NormalsBackend> m_backends;
};

/// The backends that need no GPU.
std::vector<NormalsBackend> hostNormalsBackends();

/// One untimed run, for programs that only want the answer. It gives any orientation.
NormalsResultPtr computeNormals(const NormalsBackend& backend, const CloudPtr& cloud,
                                const NormalsSettings& settings);

}  // namespace voxelscope
