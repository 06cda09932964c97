#include "core/sparse/evaluator.hpp"

#include "core/io/npy.hpp"
#include "core/run/backend_list.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

class Evaluation {
public:
  Evaluation(SparseReport& report, const std::vector<SparseBackend>& backends, const SparseEvaluation& how,
             const Task& task)
      : m_report(report), m_backends(backends), m_how(how), m_task(task) {}

  void run() {
    m_report.inputRefusal = refusalOf([&] { prepare(); });
    if (!m_report.inputRefusal.empty()) {
      m_how.onAnswer();
      throw Error(m_report.inputRefusal);
    }
    std::unique_ptr<SparseSession> a = compute(0);
    m_report.findFacts(m_task);
    m_how.onAnswer();
    // A is timed first, since B may be dense and take minutes.
    time(0, std::exchange(a, nullptr));
    std::unique_ptr<SparseSession> b = compute(1);
    m_report.compare();
    m_how.onAnswer();
    time(1, std::exchange(b, nullptr));
    for (std::size_t side = 2; side < m_report.sides.size(); ++side) time(side, compute(side));
    m_how.onAnswer();
  }

private:
  NamedTensor read(const std::string& path) {
    return {path,
            m_report.files.get(
                path, "", [&](auto& warnings) { return readNpy(path, warnings); }, m_report.fileWarnings)};
  }

  SparseTensorPtr givenTensor() const {
    const SparseInput& input = *m_report.input;
    SparseTensorPtr tensor;
    const std::string failure = refusalOf([&] {
      tensor = joinTensor({spaceAround(*input.sites).batches, m_report.request.shape}, input.sites,
                          input.indicesPath, input.features);
    });
    if (!tensor)
      throw Error("the input of " + layerName(0, m_report.request.net.layers.at(0).type) + ": " + failure);
    return tensor;
  }

  /// Voxels are kept from one net to the next, so this goes by the range and not by their present space.
  void setDepth() {
    const SparseRequest& request = m_report.request;
    SparseTensor tensor = *m_report.voxels.tensor;
    const int inRange = request.grid.shape().z;
    const int asked = std::min(inRange + request.net.extraZ, kMostCellsAlong);
    // A net that asks for empty layers has a grid of its own in mind, and a shallow scan should still run.
    const int depth = request.net.extraZ > 0 ? std::max(asked, leastDepth(request.net)) : asked;
    if (depth > asked)
      m_report.fileWarnings.push_back(
          fmt::format("The net needs {} cells along z, and the range has {}. Empty ones were added on top.",
                      depth, inRange));
    if (std::exchange(tensor.space.shape.z, depth) != depth)
      m_report.voxels.tensor = std::make_shared<const SparseTensor>(tensor);
  }

  void prepare() {
    const SparseInput& input = *m_report.input;
    requireAllWeightsOrNone(m_report.request.net);
    if (!m_report.voxels.tensor)
      m_report.voxels =
          input.given() ? Voxelised{givenTensor()} : voxelise(input.frames, m_report.request.grid, m_task);
    if (!input.given()) setDepth();
    m_report.job = planJob(m_report.voxels.tensor, m_report.request.net,
                           [this](const std::string& path) { return read(path).tensor; });
  }

  SparseTensorPtr savedTensor(std::size_t layer) {
    const SavedOutput& saved = m_report.request.saved;
    const SparseStep& step = m_report.job.steps[layer];
    const NamedTensor features = read(saved.features);
    if (!saved.indices.empty())
      return joinTensor(step.out, sitesOf(read(saved.indices)), saved.indices, features);
    if (features.tensor->shape.size() > 2) return sparsify(features, *m_report.tensorAfter(layer + 1));
    if (step.outLevel() > 0 || !m_report.input->given())
      throw Error(saved.features + ": its rows could be in any order, so its indices are needed too");
    return joinTensor(step.out, m_report.input->sites, m_report.input->indicesPath, features);
  }

  SparseRun readSaved() {
    const SavedOutput& saved = m_report.request.saved;
    const std::size_t layer = saved.layer.value_or(m_report.layers() - 1);
    if (layer >= m_report.layers())
      throw Error(fmt::format("{}: it is for layer {}, and the net has {}", saved.features, layer + 1,
                              m_report.layers()));
    if (m_report.run(0) == nullptr) throw Error(saved.features + ": side A gave nothing to match it with");
    const SparseStep& step = m_report.job.steps[layer];
    SparseRun run{std::string(kFileSide), 0, std::vector<SparseTensorPtr>(m_report.layers())};
    const std::string failure = refusalOf([&] {
      run.outputs[layer] = savedTensor(layer);
      if (run.outputs[layer]->channels() != step.outChannels)
        throw Error(fmt::format("{}: it has {} channels, and the layer {}", saved.features,
                                run.outputs[layer]->channels(), step.outChannels));
    });
    if (!failure.empty()) throw Error("side B for " + layerName(layer, step.type) + ": " + failure);
    return run;
  }

  std::unique_ptr<SparseSession> start(std::size_t side) const {
    const SparseBackend& backend = requireBackend(m_backends, m_report.sides[side].name);
    const double mostUnasked =
        backend.processor == SparseBackend::Processor::Gpu ? 2e13 : 2e10 * m_how.threads;
    if (const double work = m_report.job.denseMultiplyAdds();
        side > 1 && backend.dense() && work > mostUnasked)
      throw Declined(
          fmt::format("its {:.2g} multiply-adds would take long. Choose it as a side to run it", work));
    return std::make_unique<SparseSession>(backend, m_report.job, m_how.threads, m_task);
  }

  /// Null for a side that is not to be timed.
  std::unique_ptr<SparseSession> compute(std::size_t side) {
    SparseOutcome& outcome = m_report.sides.at(side);
    std::unique_ptr<SparseSession> session;
    if (outcome.name.empty()) return session;
    outcome.refusal = refusalOf([&] {
      if (!outcome.isFile()) session = start(side);
      outcome.run = session ? session->run() : readSaved();
    });
    return session;
  }

  void time(std::size_t side, const std::unique_ptr<SparseSession>& session) {
    if (!session) return;
    SparseOutcome& outcome = m_report.sides[side];
    outcome.refusal = refusalOf([&] { session->time(m_how.repetition, m_task); });
    SparseRun timed = session->run();
    if (side > 1) timed.outputs.assign(timed.outputs.size(), nullptr);
    outcome.run = std::move(timed);
    m_how.onAnswer();
  }

  SparseReport& m_report;
  const std::vector<SparseBackend>& m_backends;
  const SparseEvaluation& m_how;
  const Task& m_task;
};

}  // namespace

void answer(SparseReport& report, const std::vector<SparseBackend>& backends, const SparseEvaluation& how,
            const Task& task) {
  Evaluation(report, backends, how, task).run();
}

void addEveryBackend(SparseReport& report, const std::vector<SparseBackend>& backends) {
  for (const SparseBackend& backend : backends) {
    if (backend.unavailable.empty() && std::ranges::count(report.request.sides, backend.name) == 0)
      report.sides.push_back({backend.name});
  }
}

}  // namespace voxelscope
