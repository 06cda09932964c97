#include "core/io/mapped_file.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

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
  [[maybe_unused]] static const int installed = [] {
    struct sigaction action {};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO;
    return sigaction(SIGBUS, &action, &earlierAction);
  }();
  for (std::size_t i = 0; i < kMostOpen; ++i) {
    if (char* none = nullptr; !guards[i].start.compare_exchange_strong(none, start)) continue;
    guards[i].lost = false;
    guards[i].size = size;
    return i;
  }
  return kMostOpen;
}

std::int64_t modifiedAt(const struct stat& status) {
  return status.st_mtim.tv_sec % 1'000'000'000 * 1'000'000'000 + status.st_mtim.tv_nsec;
}

}  // namespace

// O_NONBLOCK: opening a pipe that has no writer would otherwise wait for ever.
MappedFile::MappedFile(const std::string& path)
    : m_file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status {};
  if (!m_file.valid() || fstat(m_file.get(), &status) != 0) throw Error("cannot open it: " + systemReason());
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder, not a file");
  if (!S_ISREG(status.st_mode)) throw Error("it is a pipe or a device, not a regular file");
  if (status.st_size == 0) throw Error("the file is empty");
  m_size = static_cast<std::size_t>(status.st_size);
  m_modified = modifiedAt(status);
  m_data = mmap(nullptr, m_size, PROT_READ, MAP_PRIVATE, m_file.get(), 0);
  if (m_data == MAP_FAILED) throw Error("cannot read it: " + systemReason());
  m_guard = takeGuard(static_cast<char*>(m_data), m_size);
  if (m_guard < kMostOpen) return;
  munmap(m_data, m_size);
  throw Error("too many files are open at once");
}

MappedFile::~MappedFile() {
  guards[m_guard].size = 0;
  guards[m_guard].start = nullptr;
  munmap(m_data, m_size);
}

void MappedFile::requireUnchanged() const {
  struct stat status {};
  if (guards[m_guard].lost || fstat(m_file.get(), &status) != 0 ||
      std::cmp_not_equal(status.st_size, m_size) || modifiedAt(status) != m_modified)
    throw Error("it changed or went away while it was being read; open it again once it is complete");
}

}  // namespace voxelscope
