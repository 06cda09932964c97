#include "core/base/child_process.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>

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
  // Whatever a library prints must stay out of the parent's JSON.
  const Process::Streams streams{.input = childEnd.get(), .output = STDERR_FILENO};
  m_process.emplace(std::move(command), streams, "a worker process");
}

Channel ChildProcess::channelToParent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return Channel(Descriptor(STDIN_FILENO));
}

}  // namespace voxelscope
