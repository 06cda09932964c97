#include "tests/support/sparse.hpp"

#include "core/sparse/traits.hpp"
#include "kernels/sparse_backends.hpp"

namespace voxelscope::test {
namespace {

/// An inactive cell has no values.
struct Volume {
  int batches;
  std::array<int, 3> size;
  std::vector<std::vector<double>> cells =
      std::vector<std::vector<double>>(batches * size[0] * size[1] * size[2]);

  std::vector<double>& at(int b, int z, int y, int x) {
    return cells[((b * size[0] + z) * size[1] + y) * size[2] + x];
  }

  template <class Visit>
  void forEach(const Visit& visit) {
    for (int i = 0; i < std::ssize(cells); ++i)
      visit(Site{i / (size[0] * size[1] * size[2]), i / (size[1] * size[2]) % size[0], i / size[2] % size[1],
                 i % size[2]},
            cells[i]);
  }
};

std::array<int, 3> zyx(Vec3i v) {
  return {v.z, v.y, v.x};
}

void addTap(const SparseStep& step, std::size_t tap, std::size_t taps, const std::vector<double>& x,
            std::vector<double>& y) {
  for (std::size_t to = 0; to < y.size(); ++to) {
    if (!step.weights) y[to] = std::max(y[to], x[to]);
    for (std::size_t from = 0; step.weights && from < x.size(); ++from)
      y[to] += x[from] * step.weights->values[(to * taps + tap) * x.size() + from];
  }
}

void normalise(Volume& volume, const Normalisation& norm) {
  volume.forEach([&](Site, std::vector<double>& values) {
    for (std::size_t c = 0; c < values.size(); ++c)
      values[c] = (values[c] - norm.mean->values[c]) / std::sqrt(norm.variance->values[c] + norm.eps) *
                      norm.gamma->values[c] +
                  norm.beta->values[c];
  });
}

Volume apply(Volume& in, const NetLayer& layer, const SparseStep& step) {
  const bool subm = layer.type == LayerType::Submanifold;
  const auto k = zyx(layer.window.kernel);
  const auto d = zyx(layer.window.dilation);
  const auto s = subm ? std::array{1, 1, 1} : zyx(layer.window.stride);
  auto p = zyx(layer.window.padding);
  std::array<int, 3> size{};
  for (int a = 0; a < 3; ++a) {
    if (subm) p[a] = k[a] / 2 * d[a];
    size[a] = (in.size[a] + 2 * p[a] - d[a] * (k[a] - 1) - 1) / s[a] + 1;
  }
  Volume out{in.batches, size};
  out.forEach([&](Site o, std::vector<double>& values) {
    if (subm && in.at(o.batch, o.z, o.y, o.x).empty()) return;
    for (int tap = 0; tap < k[0] * k[1] * k[2]; ++tap) {
      const int z = o.z * s[0] - p[0] + tap / (k[1] * k[2]) * d[0];
      const int y = o.y * s[1] - p[1] + tap / k[2] % k[1] * d[1];
      const int x = o.x * s[2] - p[2] + tap % k[2] * d[2];
      if (std::min({z, y, x}) < 0 || z >= in.size[0] || y >= in.size[1] || x >= in.size[2] ||
          in.at(o.batch, z, y, x).empty())
        continue;
      if (values.empty() && step.bias) values.assign(step.bias->values.begin(), step.bias->values.end());
      values.resize(step.outChannels);
      addTap(step, tap, k[0] * k[1] * k[2], in.at(o.batch, z, y, x), values);
    }
  });
  return out;
}

}  // namespace

std::vector<SparseTensorPtr> outputsOf(const std::string& backend, const SparseJob& job) {
  return SparseHarness(sparseBackends().require(backend), 2).compute(job).outputs;
}

SparseTensorPtr tensorOf(SiteSpace space, const std::vector<Site>& sites,
                         const std::vector<float>& features) {
  return makeSparseTensor(space, std::make_shared<Buffer<Site>>(sites.begin(), sites.end()),
                          {{sites.size(), sites.empty() ? 1 : features.size() / sites.size()},
                           {features.begin(), features.end()}});
}

std::vector<SparseTensorPtr> maskedDense(const SparseJob& job, const SparseNet& net) {
  const SparseTensor& input = *job.input;
  Volume volume{input.space.batches, zyx(input.space.shape)};
  for (std::size_t i = 0; i < input.size(); ++i) {
    const Site s = (*input.sites)[i];
    volume.at(s.batch, s.z, s.y, s.x).assign(input.row(i).begin(), input.row(i).end());
  }
  std::vector<SparseTensorPtr> outputs;
  for (const NetLayer& layer : net.layers) {
    const SparseStep& step = job.steps[outputs.size()];
    if (step.norm) {
      normalise(volume, *step.norm);
    } else {
      // A ReLU is a pool of one cell, since the maximum starts from 0.
      volume = apply(volume, layer, step);
    }
    std::vector<Site> sites;
    std::vector<float> features;
    volume.forEach([&](Site site, const std::vector<double>& values) {
      if (!values.empty()) sites.push_back(site);
      features.insert(features.end(), values.begin(), values.end());
    });
    outputs.push_back(
        tensorOf({volume.batches, {volume.size[2], volume.size[1], volume.size[0]}}, sites, features));
  }
  return outputs;
}

}  // namespace voxelscope::test
