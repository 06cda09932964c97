#pragma once

#include "kernels/sparse/elementwise.cuh"
#include "kernels/sparse/float_product.cuh"
#include "kernels/sparse/half_product.cuh"
#include "kernels/sparse/pipeline.hpp"

namespace voxelscope::gpu {

/// A net's weights and its padded features in one precision, with rows for the active sites or for every
/// cell.
template <class T>
class PaddedLayers {
public:
  explicit PaddedLayers(const SparseJob& job) : m_weights(job.steps.size()), m_biases(job.steps.size()) {
    for (std::size_t i = 0; i < job.steps.size(); ++i) {
      const SparseStep& step = job.steps[i];
      if (!step.weights) continue;
      const std::size_t inLength = gpuRowLength(step.inChannels);
      const std::size_t outLength = gpuRowLength(step.outChannels);
      if constexpr (kHalf) {
        upload(m_weights[i], halfWeights(step, inLength, outLength));
      } else {
        upload(m_weights[i], step.weightMatrices(inLength, outLength));
      }
      upload(m_biases[i], step.paddedBias(outLength));
    }
  }

  /// Where `places` names sites, the other of the `rows` are cleared.
  void load(const float* features, const RowPlaces& places, std::size_t rows, cudaStream_t stream) {
    m_current = 0;
    m_rows = rows;
    T* padded = m_features[0].reserve(rows * places.length);
    if (places.count < rows) CUDA_CALL(cudaMemsetAsync(padded, 0, rows * places.length * sizeof(T), stream));
    launch(padRows<T>, places.count * places.length / Piece<T>::kValues, stream, features, places, padded);
  }

  template <class Rows>
  void compute(std::size_t index, const SparseStep& step, const Rows& rows, cudaStream_t stream) {
    const auto length = static_cast<std::uint32_t>(gpuRowLength(step.outChannels));
    const std::uint32_t piecesInRow = length / Piece<T>::kValues;
    const std::size_t pieces = std::size_t{rows.count} * piecesInRow;
    T* in = m_features[m_current].data();
    if (step.type == LayerType::Relu) return launch(rectify<T>, pieces, stream, piecesOf(in), pieces);
    m_current = 1 - m_current;
    T* out = m_features[m_current].reserve(std::size_t{rows.count} * length);
    const auto inRows = static_cast<std::uint32_t>(std::exchange(m_rows, rows.count));
    if (step.type == LayerType::MaxPool)
      return launch(maxPool<T, Rows>, pieces, stream, rows, piecesOf(in), piecesInRow, piecesOf(out));
    const Product<T> product{in,
                             m_weights[index].data(),
                             m_biases[index].data(),
                             out,
                             inRows,
                             static_cast<int>(step.inChannels),
                             static_cast<int>(gpuRowLength(step.inChannels)),
                             static_cast<int>(length)};
    if (length == 16) return multiply<16>(rows, product, stream);
    if (length == 32) return multiply<32>(rows, product, stream);
    multiply<64>(rows, product, stream);
  }

  /// As float32 with no padding.
  const float* unload(const RowPlaces& places, cudaStream_t stream) {
    const T* padded = m_features[m_current].data();
    if constexpr (!kHalf) {
      if (places.sites == nullptr && places.channels == places.length) return padded;
    }
    const std::size_t values = places.count * places.channels;
    launch(unpadRows<T>, values, stream, padded, places, m_unpadded.reserve(values));
    return m_unpadded.data();
  }

  std::size_t memoryBytes() const {
    std::size_t bytes = m_features[0].bytes() + m_features[1].bytes() + m_unpadded.bytes();
    for (const Array<T>& weights : m_weights) bytes += weights.bytes();
    return bytes;
  }

private:
  static constexpr bool kHalf = std::is_same_v<T, __half>;

  static Piece<T>* piecesOf(T* values) { return reinterpret_cast<Piece<T>*>(values); }

  template <int kColumns, class Rows>
  static void multiply(const Rows& rows, const Product<T>& product, cudaStream_t stream) {
    if (rows.count == 0) return;
    if constexpr (!kHalf) {
      launchFloatProduct<kColumns>(rows, product, stream);
    } else if (product.inLength == 16) {
      launchHalfProduct<1, kColumns / 16>(rows, product, stream);
    } else if (product.inLength == 32) {
      launchHalfProduct<2, kColumns / 16>(rows, product, stream);
    } else {
      launchHalfProduct<4, kColumns / 16>(rows, product, stream);
    }
    check(cudaGetLastError(), "a kernel launch");
  }

  std::vector<Array<T>> m_weights;
  std::vector<Array<float>> m_biases;
  std::array<Array<T>, 2> m_features;
  std::size_t m_current = 0;
  std::size_t m_rows = 0;
  Array<float> m_unpadded;
};

inline RowPlaces placesOf(std::size_t count, std::size_t channels, const Site* sites = nullptr,
                          SiteSpace space = {}) {
  return {count, static_cast<std::uint32_t>(channels), static_cast<std::uint32_t>(gpuRowLength(channels)),
          sites, space};
}

}  // namespace voxelscope::gpu
