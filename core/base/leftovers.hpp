#pragma once

#include <sys/types.h>

#include <string>

// A signal ends a program without running its destructors, so what they would clear away is listed here.

namespace voxelscope {

/// Lists a temporary file or folder, or a process that may be writing into one, for as long as it lives.
class Leftover {
public:
  explicit Leftover(std::string path);
  explicit Leftover(pid_t process);
  Leftover(const Leftover&) = delete;
  Leftover& operator=(const Leftover&) = delete;
  ~Leftover();

private:
  friend void clearLeftovers();

  std::string m_path;
  pid_t m_process = 0;
};

/// Kills a child, and if it leads a process group, what it has started. Returns whether it was there.
bool killWithGroup(pid_t child);

/// Kills the listed processes and removes the listed paths. The program must end next: whoever makes or
/// destroys a Leftover afterwards waits for ever.
void clearLeftovers();

/// Makes SIGINT, SIGTERM and SIGHUP call clearLeftovers() before they end the program. It installs handlers
/// for the whole process, so only main() may call it.
void clearLeftoversOnSignals();

}  // namespace voxelscope
