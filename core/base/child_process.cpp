#include "core/base/child_process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace voxelscope {
namespace {

constexpr int kCancelPollMs = 20;

std::size_t transferred(ssize_t result) {
  if (result > 0) return static_cast<std::size_t>(result);
  if (result < 0 && (errno == EINTR || errno == EAGAIN)) return 0;
  throw Error("its worker process ended unexpectedly; it may have crashed or run out of memory");
}

}  // namespace

void Channel::waitFor(short event, const Task& task) const {
  pollfd request{m_socket.get(), event, 0};
  do {
    task.throwIfCancelled();
  } while (poll(&request, 1, kCancelPollMs) == 0);
}

void Channel::send(std::span<const std::byte> bytes, const Task& task) const {
  while (!bytes.empty()) {
    waitFor(POLLOUT, task);
    bytes = bytes.subspan(
        transferred(::send(m_socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)));
  }
}

void Channel::receive(std::span<std::byte> bytes, const Task& task) const {
  while (!bytes.empty()) {
    waitFor(POLLIN, task);
    bytes = bytes.subspan(transferred(recv(m_socket.get(), bytes.data(), bytes.size(), MSG_DONTWAIT)));
  }
}

ChildProcess::ChildProcess(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot connect to a worker process: " + systemReason());
  }
  m_channel = Channel(Descriptor(ends[0]));
  const Descriptor childEnd(ends[1]);

  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, childEnd.get(), STDIN_FILENO);
  // Whatever a library prints must stay out of the parent's JSON.
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  const int failure = posix_spawnp(&m_id, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    errno = failure;
    throw Error("cannot start a worker process: " + systemReason());
  }
}

ChildProcess::~ChildProcess() {
  kill(m_id, SIGKILL);
  while (waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Channel ChildProcess::channelToParent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return Channel(Descriptor(STDIN_FILENO));
}

}  // namespace voxelscope
