#include "core/sparse/tensor_io.hpp"

#include "core/base/error.hpp"
#include "core/io/npy.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

bool isWhole(float value) {
  return value == std::floor(value) && std::abs(value) < 2e9F;
}

}  // namespace

bool looksLikeIndices(const Tensor& tensor) {
  return tensor.shape.size() == 2 && tensor.shape[1] == 4 && std::ranges::all_of(tensor.values, isWhole);
}

SitesPtr sitesOf(const NamedTensor& indices) {
  const auto& [shape, values] = *indices.tensor;
  if (shape.size() != 2 || shape[1] != 4)
    throw Error(fmt::format("{}: its shape is {}, and indices must be [N, 4] as (batch, z, y, x)",
                            indices.path, shapeText(shape)));
  if (const auto odd = std::ranges::find_if_not(values, isWhole); odd != values.end())
    throw Error(fmt::format("{}: row {} holds {}, which is {}", indices.path, (odd - values.begin()) / 4,
                            *odd, std::abs(*odd) >= 2e9F ? "out of range" : "not a whole number"));
  auto sites = std::make_shared<Buffer<Site>>(shape[0]);
  const auto at = [data = values.data()](std::size_t i) { return static_cast<std::int32_t>(data[i]); };
  for (std::size_t i = 0; i < sites->size(); ++i)
    (*sites)[i] = {at(4 * i), at(4 * i + 1), at(4 * i + 2), at(4 * i + 3)};
  return sites;
}

SiteSpace spaceAround(const Buffer<Site>& sites) {
  SiteSpace space;
  for (const Site site : sites) {
    space.batches = std::clamp(site.batch + 1, space.batches, kMostCellsAlong);
    for (int axis = 0; axis < 3; ++axis)
      space.shape[axis] = std::clamp(site.cell()[axis] + 1, space.shape[axis], kMostCellsAlong);
  }
  return space;
}

SparseTensorPtr joinTensor(const SiteSpace& space, SitesPtr sites, const std::string& sitesPath,
                           const NamedTensor& features) {
  if (space.cells() > kMostSparseCells)
    throw Error(fmt::format("{}: the grid has over {:.0e} cells", sitesPath, kMostSparseCells));
  if (const std::string failure = refusalOf([&] { checkSites(*sites, space); }); !failure.empty())
    throw Error(sitesPath + ": " + failure);
  const std::vector<std::size_t>& shape = features.tensor->shape;
  if (shape.size() != 2 || shape[0] != sites->size() || shape[1] == 0 || shape[1] > kMostChannels)
    throw Error(
        fmt::format("{}: its shape is {}, and features for these sites must be [{}, C], with C up to {}",
                    features.path, shapeText(shape), sites->size(), kMostChannels));
  return std::make_shared<const SparseTensor>(SparseTensor{space, std::move(sites), features.tensor});
}

SparseTensorPtr sparsify(const NamedTensor& dense, const SparseTensor& like) {
  const SiteSpace& space = like.space;
  const auto extent = space.shape.as<std::size_t>();
  const std::size_t channels = like.channels();
  const std::vector<std::size_t> wanted{static_cast<std::size_t>(space.batches), channels, extent.z, extent.y,
                                        extent.x};
  std::vector<std::size_t> shape = dense.tensor->shape;
  if (shape.size() == 4) shape.insert(shape.begin(), 1);
  if (shape != wanted)
    throw Error(fmt::format("{}: its shape is {}, and this layer's dense output is {}", dense.path,
                            shapeText(dense.tensor->shape), shapeText(wanted)));
  const std::size_t volume = extent.z * extent.y * extent.x;
  const Buffer<float>& values = dense.tensor->values;
  std::vector<bool> active(volume * wanted[0]);
  for (const Site site : *like.sites) active[space.keyOf(site)] = true;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) active[i / (volume * channels) * volume + i % volume] = true;
  }
  auto sites = std::make_shared<Buffer<Site>>();
  Buffer<float> features;
  for (std::size_t cell = 0; cell < active.size(); ++cell) {
    if (!active[cell]) continue;
    sites->push_back(space.siteOf(cell));
    for (std::size_t channel = 0; channel < channels; ++channel)
      features.push_back(values[(cell / volume * channels + channel) * volume + cell % volume]);
  }
  return makeSparseTensor(space, sites, {{sites->size(), channels}, std::move(features)});
}

void saveIndices(const SparseTensor& tensor, const std::string& path) {
  saveNpy("<i4", {tensor.size(), 4}, std::as_bytes(std::span(*tensor.sites)), path);
}

}  // namespace voxelscope
