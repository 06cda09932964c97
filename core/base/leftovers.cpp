#include "core/base/leftovers.hpp"

#include <semaphore.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

namespace voxelscope {
namespace {

struct List {
  std::mutex mutex;
  std::set<const Leftover*> entries;

  void add(const Leftover* entry) {
    const std::lock_guard lock(mutex);
    entries.insert(entry);
  }
};

/// The list is never destroyed, since a signal can come while the program exits.
List& list() {
  static auto* const kList = new List;
  return *kList;
}

// A handler may not remove a folder, so it wakes a thread that does.
sem_t signalled;
std::atomic<int> signalNumber = 0;

void onSignal(int number) {
  signalNumber = number;
  sem_post(&signalled);
}

}  // namespace

Leftover::Leftover(std::string path) : m_path(std::move(path)) {
  list().add(this);
}

Leftover::Leftover(pid_t process) : m_process(process) {
  list().add(this);
}

Leftover::~Leftover() {
  const std::lock_guard lock(list().mutex);
  list().entries.erase(this);
}

bool killWithGroup(pid_t child) {
  return kill(-child, SIGKILL) == 0 || kill(child, SIGKILL) == 0;
}

void clearLeftovers() {
  list().mutex.lock();
  for (const Leftover* entry : list().entries) {
    if (entry->m_process > 0 && killWithGroup(entry->m_process)) waitpid(entry->m_process, nullptr, 0);
  }
  for (const Leftover* entry : list().entries) {
    // Another thread may still be adding a file to it.
    constexpr int kTries = 5;
    std::error_code failure;
    for (int i = 0; i < kTries && !entry->m_path.empty() && (i == 0 || failure); ++i)
      std::filesystem::remove_all(entry->m_path, failure);
  }
}

void clearLeftoversOnSignals() {
  sem_init(&signalled, 0, 0);
  std::thread([] {
    while (sem_wait(&signalled) != 0) {
    }
    clearLeftovers();
    // Ending by the signal itself tells a shell to stop its loop or script too.
    std::signal(signalNumber, SIG_DFL);
    std::raise(signalNumber);
  }).detach();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, onSignal) == SIG_IGN) std::signal(number, SIG_IGN);  // As under nohup.
  }
}

}  // namespace voxelscope
