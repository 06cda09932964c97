#include "core/base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

namespace voxelscope {

int availableThreads() {
  return tbb::info::default_concurrency();
}

int currentThreads() {
  return tbb::this_task_arena::max_concurrency();
}

struct ThreadLimit::Arena {
  // Without this TBB would quietly use fewer threads than a report then states.
  std::optional<tbb::global_control> oversubscription;
  tbb::task_arena arena;
};

ThreadLimit::ThreadLimit(int threads) : m_arena(std::make_unique<Arena>()) {
  if (threads > availableThreads()) {
    m_arena->oversubscription.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  m_arena->arena.initialize(threads);
}

ThreadLimit::~ThreadLimit() = default;

void ThreadLimit::run(const std::function<void()>& work) {
  // Threads take a moment to move between arenas, so work stays in one that has the right size.
  if (currentThreads() == m_arena->arena.max_concurrency()) return work();
  m_arena->arena.execute(work);
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);
  tbb::parallel_for(std::size_t{0}, count, body);
}

}  // namespace voxelscope
