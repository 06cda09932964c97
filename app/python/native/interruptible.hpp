#pragma once

#include "app/python/native/bindings.hpp"
#include "core/base/task.hpp"

#include <future>
#include <thread>

namespace voxelscope::python {

/// Runs `work(task)` without the GIL. Python sees Ctrl+C only on its main thread and between instructions, so
/// the work goes on another thread while this one asks.
template <class Work>
auto interruptibly(const Work& work) {
  constexpr auto kPoll = std::chrono::milliseconds(20);
  using Result = decltype(work(Task()));
  std::packaged_task<Result(std::stop_token)> job([&work](std::stop_token stop) {
    return work(Task{std::move(stop), {}});
  });
  std::future<Result> answer = job.get_future();
  {
    const py::gil_scoped_release released;
    const std::jthread worker(std::move(job));  // On any way out it is stopped and joined, without the GIL.
    while (answer.wait_for(kPoll) != std::future_status::ready) {
      const py::gil_scoped_acquire held;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
  }
  return answer.get();
}

}  // namespace voxelscope::python
