#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

namespace voxelscope {

/// Results that callers may keep for as long as they like. One that nobody holds any more is written again,
/// so a stream of frames needs no new buffers and no copy.
template <class T>
class Recycler {
public:
  /// A value that nobody else holds, with whatever it held last. `make` gives a new one if there is none.
  template <class Make>
  T& next(const Make& make) {
    const auto unheld = std::ranges::find_if(m_values, isUnheld);
    if (unheld != m_values.end()) {
      // The thread that let go of it may have been reading it until then.
      std::atomic_thread_fence(std::memory_order_acquire);
      std::swap(*unheld, m_values.back());
      return *m_values.back();
    }
    if (m_values.size() == kMost) m_values.erase(m_values.begin());
    return *m_values.emplace_back(std::make_shared<T>(make()));
  }

  /// What next() gave last.
  std::shared_ptr<T> last() const { return m_values.empty() ? nullptr : m_values.back(); }

  /// The caller is keeping every result, so none comes back.
  bool exhausted() const { return m_values.size() == kMost && std::ranges::none_of(m_values, isUnheld); }

private:
  /// One being written, the last answer, and one that another thread is still reading.
  static constexpr std::size_t kMost = 3;

  static bool isUnheld(const std::shared_ptr<T>& value) { return value.use_count() == 1; }

  std::vector<std::shared_ptr<T>> m_values;
};

}  // namespace voxelscope
