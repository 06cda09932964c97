#include "core/normals/pcl/pcl_worker.hpp"

#include "core/base/child_process.hpp"

#include <atomic>
#include <cstdlib>

namespace voxelscope {
namespace {

constexpr std::string_view kWorkerFlag = "--pcl-worker";
std::atomic<bool> workersEnabled = false;

enum class Request : std::uint8_t { Run, Voxels };

class WorkerSession final : public PclSession {
public:
  WorkerSession(std::span<const Vec3f> points, const Task& task) {
    m_worker.channel().sendArray(points, task);
  }

  PclTimes run(const PclJob& job, const Task& task) override {
    m_worker.channel().sendValue(Request::Run, task);
    m_worker.channel().sendValue(job, task);
    return m_worker.channel().receiveValue<PclTimes>(task);
  }

  std::vector<PclVoxel> voxels(const Task& task) override {
    m_worker.channel().sendValue(Request::Voxels, task);
    return m_worker.channel().receiveArray<PclVoxel>(task);
  }

private:
  ChildProcess m_worker{{ChildProcess::kThisProgram, std::string(kWorkerFlag)}};
};

[[noreturn]] void serveParent() {
  try {
    const Channel parent = ChildProcess::channelToParent();
    const std::vector<Vec3f> points = parent.receiveArray<Vec3f>();
    const auto session = openLocalPclSession(points);
    while (true) {
      if (parent.receiveValue<Request>() == Request::Run) {
        parent.sendValue(session->run(parent.receiveValue<PclJob>(), {}));
      } else {
        parent.sendArray<PclVoxel>(session->voxels({}));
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
