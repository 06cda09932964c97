#pragma once

#include "core/sparse/backend.hpp"
#include "kernels/runtime/timeline.hpp"

namespace voxelscope::gpu {

struct DeviceSites {
  const Site* sites;
  std::uint32_t count;
};

/// With float32 features as [count, channels].
struct DeviceTensor : DeviceSites {
  const float* features;
};

/// It follows a forward pass that was Watched::ForBackward. All that goes in or comes out is unpadded float32
/// on the device.
class DeviceBackward {
public:
  virtual ~DeviceBackward() = default;

  virtual void seed(const float* gradient, Timeline& timeline) = 0;
  virtual void prepareBook(std::size_t step, Timeline& timeline) = 0;
  /// Returns where its ParameterGradients will be, until the next call.
  virtual std::array<const float*, 2> reverse(const Reversal& reversal, Timeline& timeline) = 0;
  /// It lasts until the next call.
  virtual DeviceTensor gradientOf(std::size_t value, Timeline& timeline) = 0;
};

/// The device work of one backend, in the order that the runner calls for it. Transfers and timing passes are
/// the runner's. Work is queued, and waited for only where the host must learn a count.
class SparsePipeline {
public:
  virtual ~SparsePipeline() = default;

  /// Takes the input into its own layout.
  virtual void begin(const DeviceTensor& input, Timeline& timeline) = 0;
  virtual void buildBook(std::size_t step, Timeline& timeline) = 0;
  virtual void compute(const Operation& operation, Timeline& timeline) = 0;
  /// Of the one that was computed last.
  virtual DeviceTensor output(const Operation& operation, Timeline& timeline) = 0;
  /// Null if it has none. It lasts as long as the pipeline.
  virtual DeviceBackward* backward() { return nullptr; }
  virtual std::size_t memoryBytes() const = 0;
  virtual const char* route() const = 0;
};

enum class Precision { Float32, Tf32, Float16 };
/// With Portable, a card runs the kernels that every card has, so that they can be tested on any.
enum class Instructions { Fastest, Portable };

std::unique_ptr<SparsePipeline> makeFusedPipeline(const SparseJob& job, Precision precision,
                                                  Instructions instructions = Instructions::Fastest);
std::unique_ptr<SparsePipeline> makeDensePipeline(const SparseJob& job, Precision precision);
std::unique_ptr<SparsePipeline> makeTapByTapPipeline(const SparseJob& job);

std::unique_ptr<SparseRunner> makeSparseRunner(const SparseJob& job,
                                               std::unique_ptr<SparsePipeline> pipeline);

/// Waits for the copy.
template <class T, class Values>
void upload(Array<T>& to, const Values& values) {
  const Stream stream;
  copyAsync(to.reserve(values.size()), values.data(), values.size(), stream.get());
  stream.wait();
}

}  // namespace voxelscope::gpu
