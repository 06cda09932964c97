#include "kernels/lab/lab_timing.hpp"

#include "core/lab/values.hpp"
#include "core/timing/bandwidth.hpp"
#include "kernels/lab/gpu_kernel.hpp"
#include "kernels/runtime/device_runner.hpp"
#include "kernels/runtime/host_input.hpp"

namespace voxelscope::gpu {
namespace {

using Role = KernelArgument::Role;

/// One set of arrays, which every side is timed on.
class LabRunner final : public DeviceRunner {
public:
  explicit LabRunner(const Exercise& exercise)
      : m_exercise(exercise),
        m_values(makeValues(exercise, exercise.timedSize)),
        m_device(exercise, m_values) {
    for (const Buffer<std::uint8_t>& values : m_values)
      m_pinned.emplace_back(values.begin(), values.end(), memoryFor(Transfer::PinnedCopies));
    forEach(Role::Input,
            [&](std::size_t i) { m_traffic.inputBytes += static_cast<double>(m_values[i].size()); });
    forEach(Role::Output,
            [&](std::size_t i) { m_traffic.resultBytes += static_cast<double>(m_values[i].size()); });
    CUDA_CALL(cudaMemset(m_copied.reserve(2 * copiedBytes()), 1, 2 * copiedBytes()));
  }

  /// With no job, a copy that moves as many bytes as a kernel must.
  void take(const LabJob* job) {
    m_kernel.reset();
    invalidate();
    if (job == nullptr) return;
    m_launch = job->launchAt(m_exercise.timedSize);
    m_kernel.emplace(m_exercise, job->source, KernelRole::Checked);
  }

  /// The outputs of one run, from a state in which no other side's answer is left.
  KernelValues answer() {
    forEach(Role::Output, [&](std::size_t i) {
      CUDA_CALL(cudaMemsetAsync(m_device.array(i), kGarbageByte, m_values[i].size(), timelineOf(0).stream()));
    });
    totalMs(Transfer::PinnedCopies, {});
    KernelValues outputs(m_values.size());
    forEach(Role::Output, [&](std::size_t i) { outputs[i].assign(m_pinned[i].begin(), m_pinned[i].end()); });
    return outputs;
  }

  Timings time(const std::string& name) {
    const Repetition repetition{.budgetMs = 60};
    Timings timings = PassTimer(name, this, repetition, {}).timings({});
    addBandwidths(timings, m_traffic, this, 0, repetition, {});
    return timings;
  }

private:
  template <class Visit>
  void forEach(Role role, const Visit& visit) const {
    for (std::size_t i = 0; i < m_values.size(); ++i) {
      if (m_exercise.arguments[i].role == role) visit(i);
    }
  }

  /// A copy both reads and writes each byte.
  std::size_t copiedBytes() const {
    return (static_cast<std::size_t>(m_traffic.inputBytes + m_traffic.resultBytes) / 512 + 1) * 256;
  }
  KernelValues& onHost(const Turn& turn) {
    return turn.transfer == Transfer::PageableCopies ? m_values : m_pinned;
  }

  void stageInput(Transfer) override {}

  void upload(const Turn& turn) override {
    forEach(Role::Input, [&](std::size_t i) {
      copyAsync(m_device.array(i), onHost(turn)[i].data(), m_values[i].size(), turn.timeline.stream());
    });
  }

  void compute(const Turn& turn) override {
    cudaStream_t stream = turn.timeline.stream();
    turn.timeline.beginStage(m_kernel ? "kernel" : "copy");
    if (m_kernel) {
      forEach(Role::Output, [&](std::size_t i) {
        if (m_exercise.arguments[i].fill == KernelArgument::Fill::Zeros)
          CUDA_CALL(cudaMemsetAsync(m_device.array(i), 0, m_values[i].size(), stream));
      });
      m_kernel->launch(m_launch, m_device.pointers(), stream);
    } else {
      copyAsync(m_copied.data() + copiedBytes(), m_copied.data(), copiedBytes(), stream);
    }
    turn.timeline.endStage();
  }

  void download(const Turn& turn) override {
    forEach(Role::Output, [&](std::size_t i) {
      copyAsync(onHost(turn)[i].data(), m_device.array(i), m_values[i].size(), turn.timeline.stream());
    });
  }

  std::string method() const override { return m_kernel ? m_launch.text() : "a copy on the device"; }

  const Exercise& m_exercise;
  KernelValues m_values;
  KernelValues m_pinned;
  DeviceArguments m_device;
  Array<char> m_copied;
  Traffic m_traffic;
  Launch m_launch;
  std::optional<LoadedKernel> m_kernel;
};

}  // namespace

void timeLabSides(LabReport& report, const std::function<void()>& onSide) {
  const Exercise& exercise = *report.job.exercise;
  const LabJob textbook{report.job.exercise, exercise.solution()};
  const LabJob tuned{report.job.exercise, exercise.tuned()};
  LabRunner runner(exercise);
  runner.take(&textbook);
  Trial trial{Launch(), {}, runner.answer()};
  for (const auto& [name, job] : {std::pair<std::string, const LabJob*>(kYourSide, &report.job),
                                  {kTextbookSide, &textbook},
                                  {kTunedSide, &tuned},
                                  {kCopySide, nullptr}}) {
    if (job != nullptr && job->source.empty()) continue;
    auto& outcome = report.add({Side::Kind::Backend, name});
    onSide();
    outcome.refusal = refusalOf([&, &side = name, &kernel = job] {
      const Stopwatch first;
      runner.take(kernel);
      trial.values = runner.answer();
      RunRecord run{side, 0, first.ms()};
      if (auto wrong = kernel != nullptr ? findWrongValues(exercise, trial) : std::nullopt) {
        wrong->message = "With " + exercise.timedSize.text() + ": " + wrong->message;
        if (side == kYourSide) report.checks = {{std::string(kLabGpuBackend), {*wrong}}};
        throw Error("its answer differs from the textbook's with " + exercise.timedSize.text());
      }
      run.timings = runner.time(side);
      outcome.run = run;
    });
    onSide();
  }
}

}  // namespace voxelscope::gpu
