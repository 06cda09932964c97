#include "core/bev/evaluator.hpp"

#include "core/bev/map_file.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

class Evaluation {
public:
  Evaluation(BevReport& report, const std::vector<BevBackend>& backends, const BevEvaluation& how,
             const Task& task)
      : m_report(report), m_backends(backends), m_how(how), m_task(task) {}

  void run() {
    prepare();
    std::unique_ptr<BevSession> a = compute(0);
    stack();
    m_how.onAnswer();
    std::unique_ptr<BevSession> b = compute(1);
    m_report.compare();
    m_how.onAnswer();
    // B goes first when A is to soak, so that the memory in use is A's alone.
    if (m_how.soakFrames > 0) time(1, std::exchange(b, nullptr));
    time(0, std::exchange(a, nullptr));
    time(1, std::exchange(b, nullptr));
    for (std::size_t side = 2; side < m_report.sides.size(); ++side) time(side, compute(side));

    timePreparation(m_report.frame, Repetition::brief(m_how.repetition.redraws), m_task);
    m_how.onAnswer();
  }

private:
  void warn(const std::string& warning) {
    std::vector<std::string>& warnings = m_report.frame.warnings;
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }

  void prepare() {
    if (!m_report.computed()) return;
    const BevRequest& request = m_report.request;
    m_report.inputRefusal = refusalOf([&] {
      m_report.frame = prepareFrame(m_report.frame.job.rig, request.settings, request.sources, m_task,
                                    m_how.earlier ? &m_how.earlier->frame : nullptr, &m_report.files);
    });
    if (m_report.inputRefusal.empty()) return;
    m_how.onAnswer();
    throw Error(m_report.inputRefusal);
  }

  BevMapPtr readMap(const std::string& path) {
    const TensorPtr features = m_report.files.get(
        path, "map", [&](auto& warnings) { return readMapTensor(path, warnings); }, m_report.frame.warnings);
    const BevSettings& settings = m_report.frame.job.settings;
    auto map = std::make_shared<const BevMap>(finishedMap(*features, settings));
    if (const BevGrid& grid = map->grid; grid.rows != grid.columns) {
      warn(fmt::format(
          "{}: its {} x {} cells are not a square, and the file does not say where they lie. They are "
          "placed around the LiDAR, {:.6g} m each; the cell size sets that.",
          path, grid.columns, grid.rows, grid.cell));
    } else if (grid.columns != settings.grid().columns) {
      warn(
          fmt::format("{0}: its {1} x {1} cells are not the grid's {2} x {2}. The file has no scale, so it "
                      "is stretched to span the range, "
                      "at {3:.6g} m a cell.",
                      path, grid.columns, settings.grid().columns, grid.cell));
    }
    return map;
  }

  std::unique_ptr<BevSession> start(const std::string& backend, const BevJob& job) const {
    return std::make_unique<BevSession>(requireBackend(m_backends, backend), job, m_how.threads, m_task);
  }

  /// Null for a side that is not to be timed.
  std::unique_ptr<BevSession> compute(std::size_t side) {
    BevOutcome& outcome = m_report.sides.at(side);
    std::unique_ptr<BevSession> session;
    if (outcome.name.empty()) return session;
    outcome.refusal = refusalOf([&] {
      if (!outcome.isFile()) session = start(outcome.name, m_report.job(side));
      outcome.run = session ? session->run() : BevRun{outcome.name, 0, readMap(outcome.name)};
    });
    return session;
  }

  void stack() {
    const std::string& other = m_report.request.fuseWith;
    if (other.empty() || m_report.run(0) == nullptr) return;
    m_report.fusionRefusal =
        refusalOf([&] { m_report.stacked = other == kFuseLidar ? pillars() : readMap(other); });
    m_report.fuse();
  }

  BevMapPtr pillars() {
    BevSettings settings = m_report.request.settings;
    settings.method = BevMethod::Lidar;
    const BevFrame frame = prepareFrame(m_report.input.rig, settings);
    for (const std::string& warning : frame.warnings) warn(warning);
    const BevOutcome& a = m_report.sides[0];
    const bool hasPillars = !a.isFile() && requireBackend(m_backends, a.name).has(BevMethod::Lidar);
    return start(hasPillars ? a.name : requireBackend(m_backends, {}).name, frame.job)->run().map;
  }

  void time(std::size_t side, const std::unique_ptr<BevSession>& session) {
    if (!session) return;
    BevOutcome& outcome = m_report.sides[side];
    outcome.refusal = refusalOf([&] {
      session->time(m_how.repetition, m_task);
      if (side == 0 && m_how.soakFrames > 0)
        session->soak(m_how.soakFrames, m_how.repetition.redraws, m_task);
    });
    outcome.run = session->run();
    m_how.onAnswer();
  }

  BevReport& m_report;
  const std::vector<BevBackend>& m_backends;
  const BevEvaluation& m_how;
  const Task& m_task;
};

}  // namespace

void answer(BevReport& report, const std::vector<BevBackend>& backends, const BevEvaluation& how,
            const Task& task) {
  Evaluation(report, backends, how, task).run();
}

}  // namespace voxelscope
