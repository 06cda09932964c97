#include "core/base/run_program.hpp"

#include "core/base/descriptor.hpp"
#include "core/base/leftovers.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>

namespace voxelscope {

namespace {

class IdleWatch {
public:
  explicit IdleWatch(pid_t process) : m_known(clock_getcpuclockid(process, &m_clock) == 0) {}

  /// For how long the process has not been seen to work.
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

}  // namespace

std::optional<ProgramEnd> runToEnd(std::vector<std::string> command, const Task& task,
                                   std::chrono::milliseconds longestIdle) {
  constexpr int kCancelPollMs = 20;
  constexpr std::size_t kMostOutput = 1U << 16U;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error("cannot start " + command.at(0) + ": " + systemReason());
  const Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);

  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, writing.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, writing.get(), STDERR_FILENO);
  pid_t child = 0;
  errno = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  const int failure = errno;
  const std::string reason = systemReason();
  posix_spawn_file_actions_destroy(&actions);
  if (failure == ENOENT) return std::nullopt;
  if (failure != 0) throw Error("cannot start " + command[0] + ": " + reason);
  std::optional<Leftover> leftover(std::in_place, child);
  writing = Descriptor();

  std::string output;
  std::array<char, 4096> piece{};
  IdleWatch watch(child);
  bool stuck = false;
  for (pollfd request{reading.get(), POLLIN, 0}; !task.stop.stop_requested() && !stuck;) {
    stuck = watch.idle() > longestIdle;
    if (poll(&request, 1, kCancelPollMs) <= 0) continue;
    const ssize_t count = read(reading.get(), piece.data(), piece.size());
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    if (count > 0 && output.size() < kMostOutput) output.append(piece.data(), count);
  }
  if (stuck) output.insert(0, "it stopped working, and was ended. ");
  if (stuck || task.stop.stop_requested()) kill(child, SIGKILL);
  leftover.reset();  // Once it is reaped, its number may become another process's.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  task.throwIfCancelled();
  return ProgramEnd{WIFEXITED(status) && WEXITSTATUS(status) == 0, std::move(output)};
}

}  // namespace voxelscope
