// computeNormals() has no object to keep buffers in, so its estimators wait here between calls.

#include "core/normals/estimator.hpp"

#include <list>
#include <map>
#include <mutex>

namespace voxelscope {
namespace {

/// A larger cloud's buffers would be a burden, and making them is a small part of its time.
constexpr std::size_t kMostPointsKeptFor = 4'000'000;
/// One for each thread that calls at the same moment, up to this.
constexpr std::size_t kMostKept = 8;

class IdleEstimators {
public:
  /// A list of one, which goes back with no allocation.
  std::list<NormalsEstimator> borrow(const NormalsBackend& asked) {
    std::list<NormalsEstimator> borrowed;
    std::unique_lock lock(m_mutex);
    const auto successor = m_successors.find(asked.name);
    const NormalsBackend& backend = successor != m_successors.end() ? successor->second : asked;
    const auto idle = std::ranges::find_if(m_idle, [&](const NormalsEstimator& estimator) {
      const NormalsBackend& its = estimator.backend();
      return its.name == backend.name && its.pairsPerSecond == backend.pairsPerSecond &&
             its.prepare.target_type() == backend.prepare.target_type();
    });
    if (idle != m_idle.end()) borrowed.splice(borrowed.end(), m_idle, idle);
    lock.unlock();
    if (borrowed.empty()) borrowed.emplace_back(backend);
    return borrowed;
  }

  void giveBack(std::list<NormalsEstimator>& borrowed) {
    const std::lock_guard lock(m_mutex);
    m_idle.splice(m_idle.begin(), borrowed);
    if (m_idle.size() > kMostKept) m_idle.pop_back();
  }

  /// From now on, calls for the lost backend go to the one that took over.
  void noteLoss(const std::string& lost, const NormalsBackend& successor) {
    const std::lock_guard lock(m_mutex);
    m_successors.try_emplace(lost, successor);
  }

  void clear() {
    const std::lock_guard lock(m_mutex);
    m_idle.clear();
  }

private:
  std::mutex m_mutex;
  std::list<NormalsEstimator> m_idle;
  std::map<std::string, NormalsBackend> m_successors;
};

/// Never destroyed, since CUDA and the threads may be gone by the time that statics are.
IdleEstimators& idleEstimators() {
  static auto* const idle = new IdleEstimators;
  return *idle;
}

}  // namespace

NormalsResultPtr computeNormals(const NormalsBackend& backend, const CloudPtr& cloud,
                                const NormalsSettings& settings) {
  std::list<NormalsEstimator> borrowed = idleEstimators().borrow(backend);
  NormalsResultPtr result = borrowed.front().compute(cloud, settings);
  if (const NormalsBackend& used = borrowed.front().backend(); used.name != backend.name)
    idleEstimators().noteLoss(backend.name, used);
  if (cloud->points.size() <= kMostPointsKeptFor) idleEstimators().giveBack(borrowed);
  return result;
}

void releaseIdleEstimators() {
  idleEstimators().clear();
}

}  // namespace voxelscope
