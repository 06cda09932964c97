#pragma once

#include "core/base/error.hpp"

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace voxelscope {

/// There is no program of that name.
class ProgramMissing : public Error {
public:
  using Error::Error;
};

/// A running program. Every program that we start is started here, from the PATH and with no shell.
/// Destruction kills it, unless it was waited for.
class Process {
public:
  /// The descriptors that become the program's standard streams. It inherits those that are left out.
  struct Streams {
    std::optional<int> input = {};
    std::optional<int> output = {};
    std::optional<int> errors = {};
  };

  /// Throws ProgramMissing or another Error, whose message calls the program `title`.
  Process(std::vector<std::string> command, const Streams& streams, const std::string& title,
          bool leadsGroup = false);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return m_id; }
  void kill() const;
  bool hasEnded() const;
  /// Waits for the end, and returns the exit code. As in a shell, a signal gives 128 plus its number.
  int wait();

private:
  pid_t m_id = 0;
  /// Once this is set, the id may be another process's.
  std::optional<int> m_exitCode;
};

}  // namespace voxelscope
