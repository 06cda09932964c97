#include "core/lab/simulator/memory.hpp"

#include "core/base/text.hpp"
#include "core/lab/kernel_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace voxelscope::simulator {
namespace {

using Space = Region::Space;

constexpr auto kOwnVariables = std::to_array<std::string_view>(
    {"voxelscope_calls", kDynamicShared, "threadIdx", "blockIdx", "blockDim", "gridDim"});

/// An access this near to an array is taken to be meant for it.
constexpr std::size_t kArgumentMargin = std::size_t{1} << 28U;
constexpr std::size_t kSharedMargin = std::size_t{1} << 20U;
/// Each byte has a history of 60.
constexpr std::size_t kMostVariableBytes = 16'000'000;

void checkVariables(const CodeMap& code, std::size_t dynamicBytes) {
  std::size_t sharedBytes = dynamicBytes;
  std::size_t otherBytes = 0;
  for (const auto& variable : code.variables()) {
    if (std::ranges::count(kOwnVariables, variable.name) == 0)
      (variable.shared ? sharedBytes : otherBytes) += variable.bytes;
  }
  if (sharedBytes > kMostSharedBytes)
    throw CompileFailure(0, fmt::format("A block may have {} of shared memory, and this one has {}.",
                                        formatCount(kMostSharedBytes, "byte"), formatCount(sharedBytes)));
  if (otherBytes > kMostVariableBytes)
    throw CompileFailure(
        0, fmt::format("The simulator allows {} of __device__ variables, and these take {}.",
                       formatBytes(kMostVariableBytes), formatBytes(static_cast<double>(otherBytes))));
}

}  // namespace

std::string Region::elementName(const char* address, std::size_t length) const {
  const auto size = static_cast<std::ptrdiff_t>(elementBytes > 0 ? elementBytes : length);
  // Rounded down, also below zero.
  const std::ptrdiff_t index = offsetOf(address) / size - (offsetOf(address) % size < 0 ? 1 : 0);
  if (space == Space::Argument) return fmt::format("{}[{}]", name, index);
  return index == 0 && length == bytes ? name : fmt::format("element {} of {}", index, name);
}

std::string Region::extentText(std::size_t length) const {
  return "it has " + formatCount(bytes / (elementBytes > 0 ? elementBytes : length), "element");
}

Memory::Memory(const Exercise& exercise, const Module& module, const Trial& trial)
    : m_exercise(exercise), m_module(module) {
  addArguments(trial);
  addVariables(trial.launch.sharedBytes);
}

void Memory::addArguments(const Trial& trial) {
  m_pointers.reserve(trial.values.size());
  for (std::size_t i = 0; i < trial.values.size(); ++i) {
    const KernelArgument& argument = m_exercise.arguments[i];
    const Buffer<std::uint8_t>& values = trial.values[i];
    char* start = m_buffers.emplace_back(values.size(), kArgumentMargin).data();
    std::memcpy(start, values.data(), values.size());
    if (argument.role == KernelArgument::Role::Number) {
      m_arguments.push_back(start);
      continue;
    }
    m_arguments.push_back(&m_pointers.emplace_back(start));
    m_regions.push_back({argument.name, Space::Argument, start, values.size(), argument.type.bytes(), i});
  }
}

void Memory::addVariables(std::size_t dynamicBytes) {
  const CodeMap& code = m_module.code;
  char* calls = m_module.library.symbol<char>("voxelscope_calls");
  char* dynamic = m_module.library.symbol<char*()>("voxelscope_dynamic_shared_start")();
  m_libraryStart = calls - code.offsetOf("voxelscope_calls");
  m_libraryEnd = calls + sizeof(Calls);
  char* sharedStart = dynamic - code.offsetOf(kDynamicShared);
  checkVariables(code, dynamicBytes);
  for (const auto& [name, offset, bytes, shared, writable] : code.variables()) {
    if (!shared) m_libraryEnd = std::max(m_libraryEnd, m_libraryStart + offset + bytes);
    if (std::ranges::count(kOwnVariables, name) > 0) continue;
    const Space space = writable ? Space::Device : Space::ReadOnly;
    m_regions.push_back(
        {name, shared ? Space::Shared : space, (shared ? sharedStart : m_libraryStart) + offset, bytes});
  }
  m_regions.push_back({"the dynamic shared memory", Space::Shared, dynamic, dynamicBytes});
}

const Region* Memory::regionNear(const char* address) const {
  const Region* nearest = nullptr;
  std::size_t least = SIZE_MAX;
  for (const Region& region : m_regions) {
    const std::ptrdiff_t offset = region.offsetOf(address);
    const auto unsignedOffset = static_cast<std::size_t>(offset);
    if (unsignedOffset < region.bytes) return &region;
    const std::size_t gap = offset < 0 ? -unsignedOffset : unsignedOffset - region.bytes;
    const std::size_t margin = region.space == Space::Argument ? kArgumentMargin : kSharedMargin;
    if (region.space <= Space::Shared && gap < std::min(least, margin) &&
        (region.bytes > 0 || gap < kMostSharedBytes / 8)) {
      nearest = &region;
      least = gap;
    }
  }
  return isCode(address) ? nullptr : nearest;
}

void Memory::spoilShared() const {
  for (const Region& region : m_regions) {
    if (region.space == Space::Shared) std::memset(region.start, kGarbageByte, region.bytes);
  }
}

void Memory::collect(Trial& trial) const {
  trial.writers.resize(trial.values.size());
  for (const Region& region : m_regions) {
    if (region.space != Space::Argument ||
        m_exercise.arguments[region.argument].role != KernelArgument::Role::Output)
      continue;
    std::memcpy(trial.values[region.argument].data(), region.start, region.bytes);
    for (std::size_t offset = 0; offset < region.bytes; offset += region.elementBytes) {
      const ByteHistory& history = *region.historyAt(offset);
      const Touch& last = history.atomics[0].time >= history.store.time ? history.atomics[0] : history.store;
      trial.writers[region.argument].push_back(
          last.time == 0 ? ElementWriter() : ElementWriter{last.thread, m_module.code.lineOf(last.site)});
    }
  }
}

}  // namespace voxelscope::simulator
