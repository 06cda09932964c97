#pragma once

#include "core/lab/simulator/mapping.hpp"
#include "core/lab/simulator/module.hpp"
#include "core/lab/simulator/race_detector.hpp"

namespace voxelscope::simulator {

/// An array or a variable that a kernel may touch.
struct Region {
  enum class Space { Argument, Shared, Device, ReadOnly };

  std::string name;
  Space space;
  char* start;
  std::size_t bytes;
  /// Of an element, where that is known. Otherwise 0.
  std::size_t elementBytes = 0;
  std::size_t argument = 0;
  Mapping histories = Mapping(bytes * sizeof(ByteHistory));

  std::ptrdiff_t offsetOf(const char* address) const {
    return static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(address) -
                                       reinterpret_cast<std::uintptr_t>(start));
  }
  bool holds(const char* address, std::size_t length) const {
    const auto offset = static_cast<std::size_t>(offsetOf(address));
    return offset <= bytes && length <= bytes - offset;
  }
  ByteHistory* historyAt(std::size_t offset) const {
    return reinterpret_cast<ByteHistory*>(histories.data()) + offset;
  }
  /// "out[12]", or for a shared array of any shape "element 12 of tile".
  std::string elementName(const char* address, std::size_t length) const;
  /// "it has 12 elements".
  std::string extentText(std::size_t length) const;
};

/// All the memory of one launch.
class Memory {
public:
  Memory(const Exercise& exercise, const Module& module, const Trial& trial);

  /// Pointers to the arguments' values, as cudaLaunchKernel takes them.
  void** arguments() { return m_arguments.data(); }
  /// The one that holds the address, or else the one that it most likely missed. Null if none is near.
  const Region* regionNear(const char* address) const;
  /// Whether the address is of the compiled code itself or of its constants, which may be read.
  bool isCode(const char* address) const { return address >= m_libraryStart && address < m_libraryEnd; }
  const char* libraryStart() const { return m_libraryStart; }
  /// A GPU does not clear it between blocks.
  void spoilShared() const;
  /// Copies the outputs to the trial, and who wrote them.
  void collect(Trial& trial) const;

private:
  void addArguments(const Trial& trial);
  void addVariables(std::size_t dynamicBytes);

  const Exercise& m_exercise;
  const Module& m_module;
  std::vector<Mapping> m_buffers;
  std::vector<char*> m_pointers;
  std::vector<void*> m_arguments;
  std::vector<Region> m_regions;
  char* m_libraryStart = nullptr;
  char* m_libraryEnd = nullptr;
};

}  // namespace voxelscope::simulator
