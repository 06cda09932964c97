#include "core/bench/normals_timing.hpp"

#include "core/base/text.hpp"
#include "core/bench/bandwidth.hpp"
#include "core/normals/workload.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

PassStatistics timeGpuPass(const std::function<Lap()>& run, const Repetition& repetition,
                           const std::string& activity, const Task& task) {
  run();  // Each pass has buffers of its own to allocate first.
  return repeat(run, repetition, activity, task);
}

std::pair<Statistics, Transfer> fastestTotal(GpuPasses& gpu, const NormalsSettings& settings,
                                             const Repetition& repetition, const std::string& activity,
                                             const Task& task) {
  std::pair fastest(summarise({}), Transfer::PinnedCopies);
  for (const Transfer transfer : gpu.pinnedTransfers()) {
    const Statistics total = timeGpuPass(
                                 [&] {
                                   return Lap{gpu.totalMs(settings, transfer, task), {}};
                                 },
                                 repetition, activity, task)
                                 .ms;
    if (fastest.first.count == 0 || total.median < fastest.first.median) fastest = {total, transfer};
  }
  return fastest;
}

Timings timeOnGpu(GpuPasses& gpu, const NormalsSettings& settings, const Repetition& repetition,
                  const std::string& activity, const Task& task) {
  const auto pass = [&](const std::function<Lap()>& run) {
    return timeGpuPass(run, repetition, activity, task);
  };
  const auto timePass = [&](const std::function<double()>& run) {
    return pass([&] { return Lap{run(), {}}; }).ms;
  };

  const auto [total, fastest] = fastestTotal(gpu, settings, repetition, activity, task);
  PassStatistics staged = pass([&] { return gpu.stages(settings, task); });
  Timings timings{total, std::move(staged.stages), std::nullopt, std::move(staged.trace)};
  timings.gpu = {timePass([&] { return gpu.deviceMs(settings, task); }),
                 timePass([&] { return gpu.totalMs(settings, Transfer::PageableCopies, task); }),
                 timePass([&] { return gpu.copiesMs(); }), fastest, gpu.route()};
  return timings;
}

Speedup speedup(const NormalsRun& a, double msA, const NormalsRun& b, double msB, std::string kind,
                std::string boundary) {
  const double ratio = msB / msA;
  const std::string factor = formatNumber(std::max(ratio, 1 / ratio));
  return {ratio, std::move(kind), std::move(boundary),
          factor == "1" ? fmt::format("{} is as fast as {}", a.backend, b.backend)
                        : fmt::format("{} is {}× {} than {}", a.backend, factor,
                                      ratio >= 1 ? "faster" : "slower", b.backend)};
}

}  // namespace

BackendSession::BackendSession(NormalsBackend backend, CloudPtr cloud, int threads)
    : m_backend(std::move(backend)), m_cloud(std::move(cloud)), m_threads(threads) {
  if (m_backend.processor == NormalsBackend::Processor::OneThread) m_threads = 1;
  if (m_backend.processor == NormalsBackend::Processor::Gpu) m_threads = 0;
}

NormalsRun BackendSession::compute(const NormalsSettings& settings, const Task& task) {
  validate(settings);
  requireTimely(m_backend, m_threads, *m_cloud, settings);
  task.report("Running " + m_backend.name, 0);
  const Stopwatch watch;
  if (!m_runner) m_runner = m_backend.prepare(m_cloud, m_threads);
  m_runner->run(settings, task);
  const double firstCallMs = watch.ms();
  NormalsResultPtr result = m_runner->result(task);
  m_voxels = result->voxels.size();
  return {m_backend.name, m_threads, std::move(result), firstCallMs, std::nullopt};
}

Timings BackendSession::time(const NormalsSettings& settings, const Repetition& repetition,
                             const Task& task) {
  if (!m_runner) compute(settings, task);
  const std::string activity = "Timing " + m_backend.name;
  GpuPasses* gpu = m_runner->gpuPasses();
  Timings timings{};
  if (gpu != nullptr) {
    timings = timeOnGpu(*gpu, settings, repetition, activity, task);
  } else {
    PassStatistics pass = repeat([&] { return m_runner->run(settings, task); }, repetition, activity, task);
    timings = {pass.ms, std::move(pass.stages), std::nullopt, std::move(pass.trace)};
  }
  const Traffic traffic{static_cast<double>(m_cloud->points.size() * sizeof(Vec3f)),
                        static_cast<double>(m_voxels * sizeof(Voxel))};
  addBandwidths(timings, traffic, gpu, m_threads, repetition, task);
  return timings;
}

Statistics BackendSession::timeTotal(const NormalsSettings& settings, const Repetition& repetition,
                                     const Task& task) {
  GpuPasses* gpu = m_runner ? m_runner->gpuPasses() : nullptr;
  if (gpu == nullptr) return time(settings, repetition, task).total;
  return fastestTotal(*gpu, settings, repetition, "Timing " + m_backend.name, task).first;
}

std::vector<Speedup> speedups(const NormalsRun& a, const NormalsRun& b) {
  for (const NormalsRun* run : {&a, &b}) {
    if (run->result && run->result->settings.keepsPoints) return {};
  }
  if (!a.timings || !b.timings) return {};
  const Timings& ta = *a.timings;
  const Timings& tb = *b.timings;
  if (!(ta.total.median > 0 && tb.total.median > 0)) return {};
  std::vector<Speedup> result{
      speedup(a, ta.total.median, b, tb.total.median, "total", "host input to host result")};
  const double deviceA = ta.gpu ? ta.gpu->device.median : ta.total.median;
  const double deviceB = tb.gpu ? tb.gpu->device.median : tb.total.median;
  if ((ta.gpu || tb.gpu) && deviceA > 0 && deviceB > 0) {
    result.push_back(
        speedup(a, deviceA, b, deviceB, "device",
                ta.gpu && tb.gpu ? "GPU work alone, no transfers" : "GPU without transfers, CPU in full"));
  }
  return result;
}

std::string_view transferName(Transfer transfer) {
  if (transfer == Transfer::Mapped) return "mapped pinned memory";
  return transfer == Transfer::PinnedCopies ? "pinned copies" : "pageable copies";
}

}  // namespace voxelscope
