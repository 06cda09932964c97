#include "core/sparse/occupancy.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/io/npy.hpp"
#include "core/io/pytorch_baseline.hpp"
#include "core/sparse/traits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

constexpr std::array kOccupancies{0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0};
/// Large enough to fill the processor, and small enough to be swept in seconds.
constexpr Vec3i kGpuShape{200, 200, 16};
constexpr Vec3i kCpuShape{48, 48, 16};

/// cuDNN's time takes the place of our own dense rival's where it is shorter, and PyTorch is there to run it.
void tryCudnn(OccupancySweep& sweep, const SparseBackend& sparse, const Task& task) {
  const auto save = [&](const TemporaryFolder& folder) {
    const Vec3f shape = sweep.shape.as<float>();
    saveNpy({{4}, {static_cast<float>(sweep.channels), shape.z, shape.y, shape.x}}, folder / "shape.npy");
  };
  task.report("Timing cuDNN", 1);
  sweep.whyNoCudnn = refusalOf([&] {
    const char* step = sparse.half() ? "dense-fp16" : (sparse.rounds() ? "dense-tf32" : "dense");
    const double ms = summarise(timeInPytorch(step, save, task).ms.at(0).second).median;
    if (ms >= sweep.points.front().dense) return;
    sweep.rival = "cuDNN";
    for (OccupancySweep::Point& point : sweep.points) point.dense = ms;
  });
}

}  // namespace

std::optional<double> OccupancySweep::crossover(bool withBook) const {
  const auto lag = [withBook](const Point& p) {
    return std::log((p.sparse + (withBook ? p.book : 0)) / p.dense);
  };
  std::size_t first = points.size();
  while (first > 0 && lag(points[first - 1]) > 0) --first;
  if (first == points.size()) return std::nullopt;
  if (first == 0) return 0;
  const Point& below = points[first - 1];
  const Point& above = points[first];
  return below.occupancy *
         std::pow(above.occupancy / below.occupancy, lag(below) / (lag(below) - lag(above)));
}

std::string OccupancySweep::method() const {
  return fmt::format(
      "One 3 x 3 x 3 submanifold layer of {} channels on random sites in {}; {}. Surfaces have more pairs "
      "than random sites of the same occupancy.{}",
      channels, zyxText(shape), onGpu ? "device time" : "wall time",
      whyNoCudnn.empty() ? ""
                         : " cuDNN, whose dense layer may be faster, was not timed: " + whyNoCudnn + ".");
}

std::string OccupancySweep::verdict() const {
  const auto where = [&](bool withBook) -> std::string {
    const std::optional<double> at = crossover(withBook);
    if (!at) return "even on a full grid";
    return *at == 0 ? "at no occupancy that was tried"
                    : "below " + formatNumber(100 * *at, 2) + "% occupancy";
  };
  return fmt::format("{} beats {} {} with its rule book, and {} with the book reused.", backend, rival,
                     where(true), where(false));
}

OccupancySweep sweepOccupancy(const SparseBackends& backends, const std::string& backend,
                              std::size_t channels, int threads, const Repetition& repetition,
                              const Task& task) {
  const SparseBackend& named = backends.require(backend);
  const SparseBackend& dense = backends.require(named.rival);
  const SparseBackend& sparse =
      named.dense() ? *std::ranges::find(backends, backend, &SparseBackend::rival) : named;
  const bool onGpu = sparse.onGpu();
  OccupancySweep sweep{sparse.name, dense.name, onGpu, onGpu ? kGpuShape : kCpuShape, channels};
  const Task quiet{task.stop, {}};
  for (const double occupancy : kOccupancies) {
    task.report("Timing sparse against dense",
                static_cast<double>(sweep.points.size()) / kOccupancies.size());
    const SparseJob job = planJob(randomSparseTensor({1, sweep.shape}, occupancy, channels, 1),
                                  {{usualLayer(LayerType::Submanifold)}});
    const auto time = [&](const SparseBackend& timed) {
      SparseHarness harness(timed, threads);
      harness.compute(job, quiet);
      return timeLayers(harness.runner(), 1, harness.timer(repetition, quiet))[0];
    };
    const LayerTimes times = time(sparse);
    sweep.points.push_back({static_cast<double>(job.input->size()) / job.input->space.cells(),
                            times.book ? times.book->median : 0, times.compute.median,
                            time(dense).compute.median});
  }
  if (onGpu) tryCudnn(sweep, sparse, task);
  return sweep;
}

SparseTensorPtr randomSparseTensor(const SiteSpace& space, double occupancy, std::size_t channels,
                                   std::uint64_t seed) {
  Random random(seed);
  auto sites = std::make_shared<Buffer<Site>>();
  for (std::size_t cell = 0; cell < static_cast<std::size_t>(space.cells()); ++cell) {
    if (random.unit() < occupancy) sites->push_back(space.siteOf(cell));
  }
  Tensor features = Tensor::ofShape({sites->size(), channels});
  for (float& value : features.values) value = random.between(-1, 1);
  return makeSparseTensor(space, sites, std::move(features));
}

}  // namespace voxelscope
