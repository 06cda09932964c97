#include "core/normals/pcl/pcl_worker.hpp"

#include "core/base/child_process.hpp"

#include <atomic>
#include <cstdlib>

namespace voxelscope {
namespace {

constexpr std::string_view kWorkerFlag = "--pcl-worker";
std::atomic<bool> workersEnabled = false;

enum class Request : std::uint8_t { Run, Voxels };

template <class T>
void sendArray(const Channel& channel, std::span<const T> values, const Task& task) {
  channel.sendValue(values.size(), task);
  channel.send(std::as_bytes(values), task);
}

template <class T>
std::vector<T> receiveArray(const Channel& channel, const Task& task) {
  std::vector<T> values(channel.receiveValue<std::size_t>(task));
  channel.receive(std::as_writable_bytes(std::span(values)), task);
  return values;
}

class WorkerSession final : public PclSession {
public:
  WorkerSession(std::span<const Vec3f> points, const Task& task) {
    sendArray(m_worker.channel(), points, task);
  }

  PclTimes run(const PclJob& job, const Task& task) override {
    m_worker.channel().sendValue(Request::Run, task);
    m_worker.channel().sendValue(job, task);
    return m_worker.channel().receiveValue<PclTimes>(task);
  }

  std::vector<PclVoxel> voxels(const Task& task) override {
    m_worker.channel().sendValue(Request::Voxels, task);
    return receiveArray<PclVoxel>(m_worker.channel(), task);
  }

private:
  ChildProcess m_worker{std::string(kWorkerFlag)};
};

[[noreturn]] void serveParent() {
  try {
    const Channel parent = ChildProcess::channelToParent();
    const std::vector<Vec3f> points = receiveArray<Vec3f>(parent, {});
    const auto session = openLocalPclSession(points);
    while (true) {
      if (parent.receiveValue<Request>() == Request::Run) {
        parent.sendValue(session->run(parent.receiveValue<PclJob>(), {}));
      } else {
        sendArray<PclVoxel>(parent, session->voxels({}), {});
      }
    }
  } catch (const std::exception&) {
    std::_Exit(EXIT_FAILURE);  // The parent, if there still is one, reports the closed connection.
  }
}

}  // namespace

void enablePclWorkers(int argc, const char* const* argv) {
  if (argc == 2 && argv[1] == kWorkerFlag) serveParent();
  workersEnabled = true;
}

std::unique_ptr<PclSession> openPclSession(std::span<const Vec3f> points, const Task& task) {
  if (workersEnabled) return std::make_unique<WorkerSession>(points, task);
  return openLocalPclSession(points);
}

}  // namespace voxelscope
