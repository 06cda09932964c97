#include "core/lab/worker.hpp"

#include "core/base/child_process.hpp"
#include "core/base/run_program.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/lab/kernel_text.hpp"
#include "core/lab/simulator/simulator.hpp"
#include "core/lab/study.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>

namespace voxelscope {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view kWorkerFlag = "--lab-worker";
constexpr const char* kRequest = "request.vxs";
constexpr const char* kAnswer = "answer.vxs";
constexpr std::size_t kMostPrinted = 16'000;

Clock::duration durationOf(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

/// The compiler inherits these. Memory counts from what is mapped already, which a sanitizer makes vast.
void limitThisProcess(LabWork work, double seconds) {
  const rlim_t gigabytes = work == LabWork::Simulate ? 2 : 16;
  std::array<rlim_t, 6> pages{};
  std::ifstream usage("/proc/self/statm");
  for (rlim_t& field : pages) usage >> field;
  const auto lower = [](int resource, rlim_t most) {
    rlimit limit{};
    const bool known = getrlimit(resource, &limit) == 0;
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, most);
    if (!known || setrlimit(resource, &limit) != 0) throw Error("cannot limit the kernel: " + systemReason());
  };
  lower(RLIMIT_DATA, pages.back() * sysconf(_SC_PAGESIZE) + (gigabytes << 30U));
  lower(RLIMIT_CORE, 0);
  if (work == LabWork::Simulate) lower(RLIMIT_CPU, static_cast<rlim_t>(2 * seconds) + 10);
}

/// Keeps what is known so far, so that it can be saved whenever the work has to end.
class Worker final : public CheckProgress {
public:
  Worker(LabWork work, std::string folder) : m_work(work), m_folder(std::move(folder)) {}

  [[noreturn]] void serve(const LabGpu& gpu) {
    m_report = loadLabStudy(m_folder + "/" + kRequest);
    const LabJob job = m_report.job;
    if (m_work != LabWork::TimeOnGpu)
      m_report.checks = {{std::string(m_work == LabWork::Simulate ? kSimulatorBackend : kLabGpuBackend)}};
    const std::string failure = refusalOf([&] {
      limitThisProcess(m_work, job.seconds);
      const CompileKernel compile = m_work == LabWork::Simulate
                                        ? simulatorCompiler(job.exercise, m_folder, *this)
                                        : gpu.compiler(job.exercise);
      startClock();
      std::thread([this] { watchClock(); }).detach();
      if (m_work != LabWork::TimeOnGpu) return checkKernel(job, compile, *this);
      LabReport timed{{}, job};
      gpu.time(timed, [&] {
        startClock();
        const std::lock_guard lock(m_mutex);
        m_report.sides = timed.sides;
        m_report.checks = timed.checks;
      });
    });
    m_mutex.lock();
    m_report.inputRefusal = failure;
    finish();
  }

  void startKernel() override {
    const std::lock_guard lock(m_mutex);
    m_kernelStarted = true;
  }

  void add(const Findings& findings, std::optional<Trial> trial) override {
    const std::lock_guard lock(m_mutex);
    mergeFindings(m_report.checks[0].findings, findings);
    if (trial) m_report.checks[0].trials.push_back(std::move(*trial));
  }

  [[noreturn]] void endWith(Finding finding) override {
    m_mutex.lock();
    const Exercise& exercise = *m_report.job.exercise;
    if (m_work == LabWork::TimeOnGpu) {
      if (!m_report.sides.empty()) m_report.sides.back().refusal = "it passed the time limit";
    } else if (m_kernelStarted) {
      KernelCheck& check = m_report.checks[0];
      finding.size = std::min(check.trials.size(), exercise.sizes.size() - 1);
      finding.message = "With " + exercise.sizes[finding.size].text() + ": " + finding.message;
      mergeFindings(check.findings, {finding});
    } else {
      m_report.inputRefusal = "the reference.cu of " + exercise.name + " failed: " + finding.message;
    }
    finish();
  }

  Clock::time_point deadline() const override { return m_deadline; }

private:
  void startClock() { m_deadline = Clock::now() + durationOf(m_report.job.seconds); }

  /// The simulator stops itself a moment sooner, and can then name the line.
  [[noreturn]] void watchClock() {
    constexpr std::chrono::milliseconds kGrace(500);
    while (Clock::now() < deadline() + kGrace) std::this_thread::sleep_until(deadline() + kGrace);
    endWith({Finding::Kind::Timeout, 0,
             fmt::format("it had not finished at the time limit of {} s. Does each loop end?",
                         m_report.job.seconds)});
  }

  /// The mutex stays locked, so that nothing changes or saves the report again.
  [[noreturn]] void finish() {
    const std::string failure = refusalOf([&] { saveLabStudy(m_report, m_folder + "/" + kAnswer); });
    std::fputs(failure.c_str(), stderr);
    // The compiler may still be at work, and a GPU's kernel cannot be waited for.
    kill(0, SIGKILL);
    std::_Exit(EXIT_FAILURE);
  }

  LabWork m_work;
  std::string m_folder;
  std::mutex m_mutex;
  LabReport m_report;
  bool m_kernelStarted = false;
  std::atomic<Clock::time_point> m_deadline = Clock::time_point::max();
};

}  // namespace

void askLabWorker(LabWork work, LabReport& report, const Task& task) {
  // The worker keeps its own time. This is for a GPU that does not start, with four sides to time.
  const double mostSeconds = 5 * report.job.seconds + 60;
  const TemporaryFolder folder;
  saveLabStudy({{report.machine}, report.job}, folder / kRequest);
  const std::optional<ProgramEnd> end =
      runToEnd({ChildProcess::kThisProgram, std::string(kWorkerFlag), std::to_string(static_cast<int>(work)),
                folder / ""},
               task, {.longest = durationOf(mostSeconds), .mostOutput = kMostPrinted});
  const std::string output = end ? printableLines(end->output.substr(0, kMostPrinted)) : "";
  if (!std::filesystem::exists(folder / kAnswer))
    throw Error("the process that ran the kernel ended with no answer. " + onOneLine(output));
  LabReport answer = loadLabStudy(folder / kAnswer, task);
  if (!answer.inputRefusal.empty()) throw Error(answer.inputRefusal);
  if (work == LabWork::TimeOnGpu) {
    report.sides = std::move(answer.sides);
    // The size that is timed may show a fault that the GPU's check, which came last, did not.
    if (!answer.checks.empty()) report.checks.back().findings = answer.checks[0].findings;
  } else {
    report.checks.emplace_back(std::move(answer.checks.at(0))).printed = output;
  }
  for (Finding& finding : report.checks.back().findings) {
    if (finding.line == 0)
      finding.line = std::max(1, lineOfKernel(report.job.source, report.job.exercise->kernel));
  }
}

void serveLabWork(int argc, const char* const* argv, const LabGpu& gpu) {
  if (argc != 4 || argv[1] != kWorkerFlag) return;
  // In a group of its own, it and its compiler can be killed together.
  if (setpgid(0, 0) != 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0) std::_Exit(EXIT_FAILURE);
  setenv("LC_ALL", "C", 1);
  setenv("TMPDIR", argv[3], 1);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  Worker(static_cast<LabWork>(parseCount(argv[2]).value_or(0)), argv[3]).serve(gpu);
}

}  // namespace voxelscope
