#pragma once

#include "core/image/job.hpp"
#include "core/run/backend.hpp"

namespace voxelscope {

/// It takes any image of the same size, with the same settings.
class ImageRunner : public Runner<ImageJob> {
public:
  /// The whole batch, from host input to host result.
  virtual Lap run(const Task& task) = 0;
  /// The same, with the start and end of every step.
  virtual Trace trace(const Task& task) = 0;
  /// The first frame of the last run, once the others have been checked against it.
  virtual Converted result() = 0;
  /// On a GPU, the wall clock of the batch's uploads with nothing else.
  virtual std::optional<double> uploadsMs() { return std::nullopt; }
};

struct ImageBackend : Backend<ImageRunner> {
  /// Whether it equals OpenCV on every colour.
  bool exact = true;
  /// The operations that it has.
  enum class Scope { All, Conversions, Neighbourhoods } scope = Scope::All;

  bool has(ImageOp op) const {
    return scope == Scope::All || isConversion(op) == (scope == Scope::Conversions);
  }
};

using ImageBackends = Backends<ImageBackend>;

/// The backends that need no GPU, from the fastest.
std::vector<ImageBackend> hostImageBackends();

}  // namespace voxelscope
