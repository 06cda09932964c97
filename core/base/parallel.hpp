#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

namespace voxelscope {

/// Threads that this process may use.
int availableThreads();

/// Threads that a parallel loop started here would use.
int currentThreads();

/// Runs work with its parallel loops held to a number of threads.
class ThreadLimit {
public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit();
  void run(const std::function<void()>& work);

private:
  struct Arena;
  std::unique_ptr<Arena> m_arena;
};

/// Calls `body(0)` to `body(count - 1)` in parallel. An exception stops the loop and reaches the caller.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

/// A range cut into nearly equal parts.
class Chunks {
public:
  /// Parts of at most `largest` items.
  static Chunks ofSize(std::size_t items, std::size_t largest) {
    return {items, (items + largest - 1) / largest};
  }

  /// A part for each thread, or fewer if they would hold under `smallest` items.
  static Chunks perThread(std::size_t items, std::size_t smallest) {
    return {items, std::min(items / smallest, static_cast<std::size_t>(currentThreads()))};
  }

  Chunks(std::size_t items, std::size_t count) : m_items(items), m_count(std::max<std::size_t>(count, 1)) {}

  std::size_t count() const { return m_count; }
  std::size_t begin(std::size_t chunk) const { return m_items * chunk / m_count; }
  std::size_t end(std::size_t chunk) const { return begin(chunk + 1); }

  /// Calls `body(chunk, begin, end)` for every part in parallel.
  template <class Body>
  void forEach(const Body& body) const {
    parallelFor(m_count, [&](std::size_t chunk) { body(chunk, begin(chunk), end(chunk)); });
  }

private:
  std::size_t m_items;
  std::size_t m_count;
};

/// Calls `body(i)` for every item, in parallel runs of `grain`: for bodies too cheap to schedule singly.
template <class Body>
void parallelForItems(std::size_t items, const Body& body, std::size_t grain = 16384) {
  Chunks::ofSize(items, grain).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

}  // namespace voxelscope
