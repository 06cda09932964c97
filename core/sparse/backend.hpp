#pragma once

#include "core/run/backend.hpp"
#include "core/sparse/schedule.hpp"

namespace voxelscope {

enum class LayerPart { Book, Forward, BackwardBook, Backward };

/// The name of the stage that is this part of one layer's work.
std::string layerStage(std::size_t step, LayerPart part);
std::optional<Statistics> timeOfPart(const std::vector<StageStatistics>& stages, std::size_t step,
                                     LayerPart part);

/// A layer's weights and bias, or a batch norm's gamma and beta.
using ParameterGradients = std::array<TensorPtr, 2>;

/// Each is null where the last layer does not depend on it.
struct Gradients {
  /// By value, as [sites, channels].
  std::vector<TensorPtr> ofValues;
  std::vector<ParameterGradients> ofSteps;
};

/// It takes any frame for the same net on the same grid, and keeps the weights.
class SparseRunner : public Runner<SparseJob> {
public:
  explicit SparseRunner(SparseJob job) : m_job(std::move(job)) {}

  bool take(const SparseJob& job) override;

  /// From host input to the last layer's output on the host, rule books included. On a CPU its stages
  /// include the layerStage()s.
  virtual Lap run(const Task& task) = 0;
  /// The last layer's output of the last run. Later runs leave it as it is.
  virtual SparseTensorPtr result() const = 0;
  /// Runs too, and keeps every layer's output.
  virtual std::vector<SparseTensorPtr> outputs(const Task& task) = 0;
  /// A layerStage() for each rule book and each layer. A GPU times each alone, with the L2 cache flushed.
  virtual Lap layerStages(const Task& task) { return run(task); }

  /// Runs forward with nothing folded, and then backward from this gradient of the last layer's features.
  virtual Gradients gradients(const Tensor& seed, const Task& task) = 0;
  /// The same, for each layerStage().
  virtual Lap trainingStages(const Tensor& seed, const Task& task) = 0;

protected:
  SparseJob m_job;
};

/// By its name, since a study may hold a backend that this machine lacks.
inline bool keepsHalves(std::string_view backend) {
  return backend.ends_with("fp16");
}

struct SparseBackend : Backend<SparseRunner> {
  /// The dense backend of the same processor and precision, which a dense one is itself.
  std::string rival;

  bool dense() const { return rival == name; }
  bool half() const { return keepsHalves(name); }
  /// Whether its values have ten bits of mantissa.
  bool rounds() const { return half() || name.ends_with("tf32"); }
  bool goesBackward() const { return purpose != Purpose::Teaching; }
};

using SparseBackends = Backends<SparseBackend>;

/// The backends that need no GPU, from the fastest.
std::vector<SparseBackend> hostSparseBackends();

/// Throws Declined, with the memory that it would need, unless two dense volumes fit in `available` bytes.
/// Returns the most values that one holds. `padded` gives the channels that are stored for so many.
std::size_t requireDenseRoom(const SparseJob& job, std::size_t valueBytes, std::size_t (*padded)(std::size_t),
                             double available);

}  // namespace voxelscope
