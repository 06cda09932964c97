#include "core/io/guarded_mapping.hpp"

#include "core/base/error.hpp"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <csignal>

namespace voxelscope {
namespace {

/// A mapping that the signal handler knows of. It can take no lock, so these are atomics in a fixed table.
struct Guard {
  std::atomic<char*> start;
  std::atomic<std::size_t> size;
  std::atomic<bool> lost;
};

constexpr std::size_t kMostOpen = 1024;

std::array<Guard, kMostOpen> guards;
struct sigaction earlierAction;
std::atomic<bool> enabled = false;

/// Touching a page that the file no longer has raises SIGBUS. Zeros take the mapping's place, and the reader
/// carries on to its end.
void onBusError(int signal, siginfo_t* info, void* /*context*/) {
  const char* address = static_cast<const char*>(info->si_addr);
  for (Guard& guard : guards) {
    char* start = guard.start;
    const std::size_t size = guard.size;
    if (start == nullptr || address < start || address >= start + size) continue;
    guard.lost = true;
    if (mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) return;
  }
  sigaction(signal, &earlierAction, nullptr);
  if (info->si_code <= 0) static_cast<void>(raise(signal));  // A real fault comes again by itself.
}

/// Returns the guard's index, or kMostOpen if none is free.
std::size_t takeGuard(char* start, std::size_t size) {
  for (std::size_t i = 0; i < kMostOpen; ++i) {
    if (char* none = nullptr; !guards[i].start.compare_exchange_strong(none, start)) continue;
    guards[i].lost = false;
    guards[i].size = size;
    return i;
  }
  return kMostOpen;
}

}  // namespace

void enableFileMapping() {
  if (enabled) return;
  struct sigaction action {};
  action.sa_sigaction = onBusError;
  action.sa_flags = SA_SIGINFO;
  enabled = sigaction(SIGBUS, &action, &earlierAction) == 0;
}

bool fileMappingEnabled() {
  return enabled;
}

GuardedMapping::GuardedMapping(int descriptor, std::size_t size)
    : m_start(static_cast<char*>(mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0))), m_size(size) {
  if (m_start == MAP_FAILED) throw Error("cannot read it: " + systemReason());
  m_guard = takeGuard(m_start, m_size);
  if (m_guard < kMostOpen) return;
  munmap(m_start, m_size);
  throw Error("too many files are open at once");
}

GuardedMapping::~GuardedMapping() {
  guards[m_guard].size = 0;
  guards[m_guard].start = nullptr;
  munmap(m_start, m_size);
}

bool GuardedMapping::lost() const {
  return guards[m_guard].lost;
}

}  // namespace voxelscope
