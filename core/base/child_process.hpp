#pragma once

#include "core/base/descriptor.hpp"
#include "core/base/process.hpp"
#include "core/base/task.hpp"

#include <span>
#include <string>
#include <vector>

namespace voxelscope {

/// One end of the connection between a program and its worker. Throws Error when the other end has gone.
class Channel {
public:
  explicit Channel(Descriptor socket = Descriptor()) : m_socket(std::move(socket)) {}

  void send(std::span<const std::byte> bytes, const Task& task = {}) const;
  void receive(std::span<std::byte> bytes, const Task& task = {}) const;

  template <class T>
  void sendValue(const T& value, const Task& task = {}) const {
    send(std::as_bytes(std::span(&value, 1)), task);
  }

  template <class T>
  T receiveValue(const Task& task = {}) const {
    T value{};
    receive(std::as_writable_bytes(std::span(&value, 1)), task);
    return value;
  }

  /// Its size in bytes, and then the bytes.
  template <class T>
  void sendArray(std::span<const T> values, const Task& task = {}) const {
    sendValue<std::uint64_t>(values.size_bytes(), task);
    send(std::as_bytes(values), task);
  }

  template <class T>
  std::vector<T> receiveArray(const Task& task = {}) const {
    std::vector<T> values(receiveValue<std::uint64_t>(task) / sizeof(T));
    receive(std::as_writable_bytes(std::span(values)), task);
    return values;
  }

private:
  void waitFor(short event, const Task& task) const;
  Descriptor m_socket;
};

/// A worker for what cannot be interrupted. Its standard input is the channel, in both directions.
/// Destruction kills it.
class ChildProcess {
public:
  static constexpr const char* kThisProgram = "/proc/self/exe";

  explicit ChildProcess(std::vector<std::string> command);

  const Channel& channel() const { return m_channel; }

  /// The child's end. From this call on the child dies with its parent.
  static Channel channelToParent();

private:
  Channel m_channel;
  /// It comes last, so that the worker is killed before it can see its channel close.
  std::optional<Process> m_process;
};

}  // namespace voxelscope
