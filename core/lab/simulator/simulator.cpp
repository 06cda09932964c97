#include "core/lab/simulator/simulator.hpp"

#include "core/base/run_program.hpp"
#include "core/base/text.hpp"
#include "core/lab/kernel_text.hpp"
#include "core/lab/simulator/multiprocessor.hpp"

#include <algorithm>
#include <csignal>

namespace voxelscope {
namespace {

using namespace simulator;

constexpr std::uint64_t kMostThreads = 1U << 24U;

/// For the handler of signals.
CheckProgress* progressOfRun = nullptr;
const Launch* launchOfRun = nullptr;

// The signal comes from the kernel's own code, so no lock of the C library is held, and the handler may
// allocate.
void endWithCrash(int number) {
  const std::optional<Party> party = Multiprocessor::running();
  if (!party) std::_Exit(EXIT_FAILURE);
  Finding finding{number == SIGFPE ? Finding::Kind::WrongValue : Finding::Kind::OutOfBounds, party->line,
                  launchOfRun->threadName(party->thread)};
  finding.message += number == SIGFPE ? " divides a whole number by zero, on this line or just after it."
                                      : " crashed on this line or just after it. It may have overrun its " +
                                            std::to_string(Thread::kStackBytes / 1024) + " KB of stack.";
  finding.threads = {party->thread};
  progressOfRun->endWith(finding);
}

void catchCrashes() {
  static std::array<char, std::size_t{1} << 20U> stack;
  const stack_t own{stack.data(), 0, stack.size()};
  struct sigaction action {};
  action.sa_handler = endWithCrash;
  action.sa_flags = SA_ONSTACK;
  bool caught = sigaltstack(&own, nullptr) == 0;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP})
    caught &= sigaction(number, &action, nullptr) == 0;
  if (!caught) throw Error("cannot watch for crashes: " + systemReason());
}

class SimulatedKernel final : public CompiledKernel {
public:
  SimulatedKernel(ExercisePtr exercise, Module module, CheckProgress& progress)
      : m_exercise(std::move(exercise)), m_module(std::move(module)), m_progress(progress) {}

  Findings run(Trial& trial) override {
    if (trial.launch.grid.count() > kMostThreads / trial.launch.block.count())
      throw CompileFailure(0, "The simulator runs at most " + formatCount(kMostThreads, "thread") +
                                  ", and not " + trial.launch.text() + ".");
    progressOfRun = &m_progress;
    launchOfRun = &trial.launch;
    Memory memory(*m_exercise, m_module, trial);
    Findings findings = Multiprocessor(m_module, trial.launch, memory, m_progress.deadline()).run(trial);
    memory.collect(trial);
    m_usable = std::ranges::count(findings, Finding::Kind::Timeout, &Finding::kind) == 0;
    return findings;
  }

  bool usable() const override { return m_usable; }

private:
  ExercisePtr m_exercise;
  Module m_module;
  CheckProgress& m_progress;
  bool m_usable = true;
};

}  // namespace

std::string whyNoSimulator() {
  for (const std::string& program : {compilerName(), std::string("objdump"), std::string("nm")}) {
    if (!runToEnd({program, "--version"}, {}))
      return "it needs the compiler " + compilerName() + " with binutils, and " + program +
             " cannot be found; install the package g++, or name one in VOXELSCOPE_CXX";
  }
  return {};
}

CompileKernel simulatorCompiler(const ExercisePtr& exercise, const std::string& folder,
                                CheckProgress& progress) {
  catchCrashes();
  return [exercise, folder, &progress](const std::string& source, KernelRole role) {
    const std::string own = folder + (role == KernelRole::Checked ? "/checked" : "/reference");
    return std::make_unique<SimulatedKernel>(exercise, compileModule(*exercise, source, role, own), progress);
  };
}

}  // namespace voxelscope
