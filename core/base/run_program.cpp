#include "core/base/run_program.hpp"

#include "core/base/descriptor.hpp"
#include "core/base/leftovers.hpp"
#include "core/base/process.hpp"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <ctime>

namespace voxelscope {

namespace {

class IdleWatch {
public:
  explicit IdleWatch(pid_t process) : m_known(clock_getcpuclockid(process, &m_clock) == 0) {}

  /// Returns how long it is since the process was last seen to work.
  std::chrono::steady_clock::duration idle() {
    timespec used{};
    if (!m_known || clock_gettime(m_clock, &used) != 0 || used.tv_sec != m_used.tv_sec ||
        used.tv_nsec != m_used.tv_nsec)
      m_since = std::chrono::steady_clock::now();
    m_used = used;
    return std::chrono::steady_clock::now() - m_since;
  }

private:
  clockid_t m_clock{};
  bool m_known;
  timespec m_used{};
  std::chrono::steady_clock::time_point m_since = std::chrono::steady_clock::now();
};

/// Reads its output until the process ends, and kills it if it is stuck or the task is cancelled.
ProgramEnd watch(Process& process, const Descriptor& pipe, const Task& task, const ProgramLimits& limits) {
  constexpr int kCancelPollMs = 20;
  const auto start = std::chrono::steady_clock::now();
  const Leftover leftover(process.id());
  std::string output;
  std::array<char, 4096> piece{};
  IdleWatch idleWatch(process.id());
  bool stuck = false;
  for (pollfd request{pipe.get(), POLLIN, 0}; !task.stop.stop_requested() && !stuck;) {
    stuck =
        idleWatch.idle() > limits.longestIdle || std::chrono::steady_clock::now() - start > limits.longest;
    // It may close its output and go on, or end while something that it started holds its output open.
    const bool ended = process.hasEnded();
    if (poll(&request, 1, ended ? 0 : (request.fd < 0 ? 1 : kCancelPollMs)) <= 0) {
      if (ended) break;
      continue;
    }
    const ssize_t count = read(pipe.get(), piece.data(), piece.size());
    if (count == 0 || (count < 0 && errno != EINTR)) request.fd = -1;
    if (count > 0 && output.size() < limits.mostOutput) output.append(piece.data(), count);
  }
  if (idleWatch.idle() > limits.longestIdle) output.insert(0, "it stopped working, and was ended. ");
  if (stuck || task.stop.stop_requested()) process.kill();
  const int exitCode = process.wait();
  return {exitCode == 0 && !stuck, std::move(output), exitCode, stuck};
}

}  // namespace

std::optional<ProgramEnd> runToEnd(std::vector<std::string> command, const Task& task,
                                   const ProgramLimits& limits) {
  const std::string name = command.at(0);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot start " + name + ": " + systemReason());
  const Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);
  const Descriptor noInput(open("/dev/null", O_RDONLY | O_CLOEXEC));
  try {
    Process process(std::move(command), {noInput.get(), writing.get(), writing.get()}, name,
                    limits.withItsChildren);
    writing = Descriptor();  // The pipe ends only once no copy of this end is open.
    ProgramEnd end = watch(process, reading, task, limits);
    task.throwIfCancelled();
    return end;
  } catch (const ProgramMissing&) {
    return std::nullopt;
  }
}

}  // namespace voxelscope
