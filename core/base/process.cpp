#include "core/base/process.hpp"

#include "core/base/leftovers.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace voxelscope {

Process::Process(std::vector<std::string> command, const Streams& streams, const std::string& title,
                 bool leadsGroup) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (streams.input) posix_spawn_file_actions_adddup2(&actions, *streams.input, STDIN_FILENO);
  if (streams.output) posix_spawn_file_actions_adddup2(&actions, *streams.output, STDOUT_FILENO);
  if (streams.errors) posix_spawn_file_actions_adddup2(&actions, *streams.errors, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (leadsGroup) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int failure =
      posix_spawnp(&m_id, command.at(0).c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == 0) return;

  const std::string message = "cannot start " + title + ": " + std::generic_category().message(failure);
  if (failure == ENOENT) throw ProgramMissing(message);
  throw Error(message);
}

Process::~Process() {
  kill();
  wait();
}

void Process::kill() const {
  if (!m_exitCode) killWithGroup(m_id);
}

bool Process::hasEnded() const {
  siginfo_t ended{};
  return m_exitCode || waitid(P_PID, m_id, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0;
}

int Process::wait() {
  if (!m_exitCode) {
    int status = 0;
    while (waitpid(m_id, &status, 0) < 0 && errno == EINTR) {
    }
    m_exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return *m_exitCode;
}

}  // namespace voxelscope
