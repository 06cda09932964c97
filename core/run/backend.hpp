#pragma once

#include "core/base/error.hpp"
#include "core/timing/passes.hpp"

#include <algorithm>
#include <memory>

namespace voxelscope {

/// A backend at work. It outlives its input: buffers, tables and streams stay from frame to frame, and grow
/// when a frame is larger. One thread at a time may use it. Each pipeline adds how to run it and what it
/// gives.
template <class InputType>
class Runner {
public:
  using Input = InputType;

  virtual ~Runner() = default;

  /// Takes the next frame in place of the last. False if it was prepared for something too different, such as
  /// another net or calibration; a new runner is then needed.
  virtual bool take(const Input&) { return false; }
  /// Null for a runner on the CPU.
  virtual GpuPasses* gpuPasses() { return nullptr; }
  /// The size of its buffers, on the device for a GPU runner. 0 if it does not count them.
  virtual std::size_t memoryBytes() const { return 0; }
};

/// What a backend is for. `bench` chooses by this.
enum class Purpose { Tuned, Teaching, Library, Definition };

inline std::string alwaysAvailable() {
  return {};
}

/// One way to compute a pipeline's result. Each pipeline adds what its backends differ in.
template <class RunnerType>
struct Backend {
  using Processor = voxelscope::Processor;

  using Prepare =
      std::function<std::unique_ptr<RunnerType>(const typename RunnerType::Input& input, int threads)>;

  // Default member initialisers would do, but GCC 12 crashes on them here.
  Backend() : Backend({}, {}, Processor::OneThread, {}) {}
  Backend(std::string itsName, std::string itsDescription, Processor itsProcessor, Prepare makeRunner,
          Purpose itsPurpose = Purpose::Tuned, std::function<std::string()> whyUnavailable = alwaysAvailable)
      : name(std::move(itsName)),
        description(std::move(itsDescription)),
        processor(itsProcessor),
        prepare(std::move(makeRunner)),
        purpose(itsPurpose),
        unavailable(std::move(whyUnavailable)) {}

  std::string name;
  std::string description;
  Processor processor;
  /// Makes a runner for a first frame. Throws Declined if this backend cannot do such a job.
  Prepare prepare;
  Purpose purpose;
  /// Says why it cannot run on this machine, or nothing if it can. The first call may take a moment.
  std::function<std::string()> unavailable;

  bool available() const { return unavailable().empty(); }
  bool onGpu() const { return processor == Processor::Gpu; }

  /// Throws Error with the reason.
  void requireAvailable() const {
    if (!available()) throw Error("the " + name + " backend is unavailable: " + unavailable());
  }
};

/// Throws UsageError.
[[noreturn]] void refuseBackendName(std::string_view name, const std::vector<std::string>& known);

/// A pipeline's backends, from the fastest to the slowest.
template <class B>
class Backends {
public:
  explicit Backends(std::vector<B> backends) : m_backends(std::move(backends)) {}

  const std::vector<B>& all() const { return m_backends; }
  auto begin() const { return m_backends.begin(); }
  auto end() const { return m_backends.end(); }
  std::size_t size() const { return m_backends.size(); }
  bool empty() const { return m_backends.empty(); }
  const B& operator[](std::size_t index) const { return m_backends.at(index); }

  std::vector<std::string> names() const {
    std::vector<std::string> names(size());
    std::ranges::transform(m_backends, names.begin(), &B::name);
    return names;
  }

  /// The first that is available.
  const B& fastest() const {
    const auto found = std::ranges::find_if(m_backends, &B::available);
    if (found == end()) throw Error("no backend is available");
    return *found;
  }

  /// Null if there is none.
  const B* find(std::string_view name) const {
    const auto found = std::ranges::find(m_backends, name, &B::name);
    return found != end() ? &*found : nullptr;
  }

  /// Throws UsageError for an unknown name, and Error with the reason for one that is unavailable.
  const B& require(std::string_view name) const {
    const B* backend = find(name);
    if (backend == nullptr) refuseBackendName(name, names());
    backend->requireAvailable();
    return *backend;
  }

  /// The named one, or with no name the fastest.
  const B& choose(const std::optional<std::string>& name) const { return name ? require(*name) : fastest(); }

private:
  std::vector<B> m_backends;
};

}  // namespace voxelscope
