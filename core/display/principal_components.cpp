#include "core/display/principal_components.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/subset.hpp"

#include <opencv2/core.hpp>

namespace voxelscope {
namespace {

/// Returns a matrix with a row for each sampled cell.
cv::Mat sampleOf(const BevMap& map, std::span<const std::uint32_t> cells) {
  // The matrix to be solved is as wide as the fewer of cells and channels.
  constexpr std::size_t kWidest = 256;
  constexpr std::size_t kMostCells = 4000;
  const Subset subset(cells.size(), map.channels() > kWidest ? kWidest : kMostCells);
  cv::Mat sample;
  cv::Mat row(1, static_cast<int>(map.channels()), CV_64F);
  for (std::size_t i = 0; i < subset.size(); ++i) {
    for (int channel = 0; channel < row.cols; ++channel)
      row.at<double>(channel) =
          map.features.values[static_cast<std::size_t>(channel) * map.grid.cells() + cells[subset[i]]];
    if (cv::checkRange(row)) sample.push_back(row);
  }
  return sample;
}

}  // namespace

PrincipalComponents principalComponents(const BevMap& map, std::span<const std::uint32_t> cells) {
  PrincipalComponents result;
  result.scores.fill(std::vector<float>(map.grid.cells()));
  const cv::Mat sample = sampleOf(map, cells);
  if (sample.rows < 2) return result;
  const cv::PCA pca(sample, cv::noArray(), cv::PCA::DATA_AS_ROW);
  const double variance = cv::sum(pca.eigenvalues)[0];
  parallelFor(std::min(3, pca.eigenvalues.rows), [&](std::size_t k) {
    const double share = pca.eigenvalues.at<double>(static_cast<int>(k)) / variance;
    if (!(share > 1e-12)) return;  // Stretched to full colour, rounding would pass for a pattern.
    result.varianceShares[k] = share;
    const std::span loadings(pca.eigenvectors.ptr<double>(static_cast<int>(k)), map.channels());
    const double sign =
        std::copysign(1.0, std::ranges::max(loadings, {}, [](double value) { return std::abs(value); }));
    std::vector<float>& scores = result.scores[k];
    for (std::size_t channel = 0; channel < loadings.size(); ++channel) {
      const auto loading = static_cast<float>(sign * loadings[channel]);
      const auto mean = static_cast<float>(pca.mean.at<double>(static_cast<int>(channel)));
      const float* plane = &map.features.values[channel * scores.size()];
      for (std::size_t cell = 0; cell < scores.size(); ++cell) scores[cell] += loading * (plane[cell] - mean);
    }
  });
  return result;
}

}  // namespace voxelscope
