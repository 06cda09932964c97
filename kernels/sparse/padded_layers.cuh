#pragma once

#include "kernels/sparse/elementwise.cuh"
#include "kernels/sparse/pipeline.hpp"
#include "kernels/sparse/tf32.cuh"

namespace voxelscope::gpu {

inline RowPlaces placesOf(std::size_t count, std::size_t channels, const Site* sites = nullptr,
                          SiteSpace space = {}) {
  return {count, static_cast<std::uint32_t>(channels), static_cast<std::uint32_t>(gpuRowLength(channels)),
          sites, space};
}

/// Owns padded rows.
template <class T>
class RowBuffer {
public:
  /// A new shape loses the contents.
  const RowsOf<T>& reshape(std::size_t count, std::size_t channels) {
    const RowPlaces places = placesOf(count, channels);
    return m_rows = {m_memory.reserve(count * places.length), static_cast<std::uint32_t>(count),
                     places.channels, places.length};
  }

  /// Where `places` names sites, the other of the `count` rows are cleared.
  void load(const float* features, const RowPlaces& places, std::size_t count, cudaStream_t stream) {
    T* padded = reshape(count, places.channels).values;
    if (places.count < count)
      CUDA_CALL(cudaMemsetAsync(padded, 0, count * places.length * sizeof(T), stream));
    launch(padRows<T>, places.count * places.length / Piece<T>::kValues, stream, features, places, padded);
  }

  /// As float32 with no padding, in `spare` unless it is that already.
  const float* unload(const RowPlaces& places, Array<float>& spare, cudaStream_t stream) const {
    if constexpr (sizeof(T) == sizeof(float)) {
      if (places.sites == nullptr && places.channels == places.length)
        return reinterpret_cast<const float*>(m_rows.values);
    }
    const std::size_t values = places.count * places.channels;
    launch(unpadRows<T>, values, stream, m_rows.values, places, spare.reserve(values));
    return spare.data();
  }

  const RowsOf<T>& rows() const { return m_rows; }
  std::size_t bytes() const { return m_memory.bytes(); }

private:
  Array<T> m_memory;
  RowsOf<T> m_rows{};
};

/// One step's trained values on the device.
template <class T>
class DeviceWeights {
public:
  DeviceWeights(const SparseStep& step, Instructions instructions) : m_instructions(instructions) {
    const std::size_t inLength = gpuRowLength(step.inChannels);
    const std::size_t outLength = gpuRowLength(step.outChannels);
    if (step.norm) upload(m_vectors, step.norm->table(outLength));
    if (!step.weights) return;
    std::vector<T> padded(step.window.taps() * outLength * inLength, T(0.0F));
    for (std::size_t row = 0; row < step.window.taps() * step.outChannels; ++row) {
      const std::size_t tap = row / step.outChannels, to = row % step.outChannels;
      for (std::size_t from = 0; from < step.inChannels; ++from)
        padded[(tap * outLength + to) * inLength + from] = step.weight(to, tap, from);
    }
    upload(m_weights, padded);
    upload(m_vectors, step.paddedBias(outLength));
  }

  template <class Rows>
  void multiply(const Rows& rows, const RowsOf<T>& in, const RowsOf<T>& out, const Finish& finish,
                cudaStream_t stream) const {
    // Pieces are multiplied in pairs. Were a pair of two taps, the rounding would depend on a row's tile.
    constexpr unsigned kTogether = 2;
    const unsigned pieces = (in.channels - 1) / (kTogether * Piece<T>::kValues) * kTogether + kTogether;
    const Product<T> product{in.values,
                             m_weights.data(),
                             m_vectors.data(),
                             out.values,
                             in.count,
                             static_cast<int>(pieces),
                             static_cast<int>(in.length),
                             static_cast<int>(out.length),
                             finish};
    launchProduct(rows, product, m_instructions, stream);
  }

  const float* norm() const { return m_vectors.data(); }
  std::size_t bytes() const { return m_weights.bytes(); }

private:
  Instructions m_instructions;
  Array<T> m_weights;
  /// The bias, or a batch norm's table.
  Array<float> m_vectors;
};

/// A net's weights and its padded features in one precision, with rows for the active sites or for every
/// cell.
template <class T>
struct PaddedLayers {
  std::vector<DeviceWeights<T>> weights;
  /// See Operation.
  std::vector<RowBuffer<T>> buffers;
  Array<float> unpadded;

  Instructions instructions;

  explicit PaddedLayers(const SparseJob& job, Instructions allowed = Instructions::Fastest)
      : buffers(job.steps.size() + 1), instructions(allowed) {
    for (const SparseStep& step : job.steps) weights.emplace_back(step, instructions);
  }

  template <class Rows>
  void compute(const Operation& operation, const SparseStep& step, const Rows& rows, cudaStream_t stream) {
    const RowsOf<T>& in = buffers[operation.in].rows();
    const RowsOf<T>& out = buffers[operation.out].reshape(rows.count, step.outChannels);
    const Finish finish{operation.norm ? weights[*operation.norm].norm() : nullptr, out.length,
                        operation.rectifies};
    if (step.weights) return weights[operation.step].multiply(rows, in, out, finish, stream);
    if (step.type != LayerType::MaxPool)
      return launch(mixRows<T, Rows>, out.pieces(), stream, rows, step.type, in,
                    buffers[operation.other].rows(), out, finish);
    launch(maxPool<T, Rows>, out.pieces(), stream, rows, reinterpret_cast<const Piece<T>*>(in.values),
           out.length / Piece<T>::kValues, reinterpret_cast<Piece<T>*>(out.values));
  }

  std::size_t memoryBytes() const {
    std::size_t bytes = unpadded.bytes();
    for (const RowBuffer<T>& buffer : buffers) bytes += buffer.bytes();
    for (const DeviceWeights<T>& each : weights) bytes += each.bytes();
    return bytes;
  }
};

}  // namespace voxelscope::gpu
