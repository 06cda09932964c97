#include "app/gui/bev/bev_state.hpp"

#include "app/gui/import/import_memory.hpp"
#include "core/base/parallel.hpp"
#include "core/bev/evaluator.hpp"

namespace voxelscope {

void BevState::open(const std::vector<std::string>& names) {
  const auto taker = [this](const auto& loaded) { take(loaded); };
  if (names.size() == 1 && isStudyName(names[0]))
    return openWith(
        names, [names](const Task& task) { return loadBevStudy(names[0], task); }, taker);
  openWith(
      names,
      [names, import = rememberedImport(names)](const Task& task) {
        return openTogether(names, task, import);
      },
      taker);
}

void BevState::mendRig() {
  const std::string name = m_report->input.rig->name;
  RigOverrides overrides = m_report->input.overrides;
  overrides.mend = true;
  openWith(
      {name}, [name, overrides](const Task& task) { return openBevInput(name, overrides, task); },
      [this](const BevInput& mended) {
        take(BevOpening{mended, {}});
      });
}

std::array<std::string, 2> BevState::usualSides() const {
  const BevBackend& fastest = requireBackend(m_backends, {});
  return {fastest.name, fastest.processor == BevBackend::Processor::Gpu ? "cpu" : "reference"};
}

void BevState::take(const BevOpening& opening) {
  const Rig& rig = *opening.input.rig;
  // The method and the backends are the user's habit; the rest belonged to the last input.
  BevMethod method = m_report && !m_report->input.rig->cameras.empty() ? m_report->request.settings.method
                                                                       : BevMethod::FastBev;
  if (method == BevMethod::FastBev && (!rig.ground() || !opening.maps.empty())) method = BevMethod::LiftMax;
  BevRequest request = suggestRequest(rig, rig.cameras.empty() ? BevMethod::Lidar : method);
  request.sides = m_report && std::ranges::none_of(m_report->request.sides, isMapFile)
                      ? m_report->request.sides
                      : usualSides();
  if (!opening.maps.empty())
    request.sides = {opening.maps[0], opening.maps.size() > 1 ? opening.maps[1] : ""};
  m_earlier.reset();
  ask(opening.input, request, Work::Edit);
}

void BevState::take(const BevStudy& study) {
  showSaved(study.report);
  m_earlier = m_report;
  emit studyOpened(study);
}

void BevState::edit(const std::function<void(BevRequest&)>& change) {
  if (!m_report) return;
  BevRequest request = m_report->request;
  if (accepts([&] {
        change(request);
        validate(request.settings);
      }))
    ask(m_report->input, request, Work::Edit);
}

void BevState::start(Work work) {
  if (!m_report || m_loading) return;
  if (!m_report->input.lacksFiles()) return ask(m_report->input, m_report->request, work);
  m_loading = true;
  m_jobs.submit([this, work, before = m_report](const Job& job) {
    const Rig& rig = *before->input.rig;
    BevInput input = before->input;
    refusalOf([&] { input = openBevInput(rig.name, input.overrides, job.task); });
    // A study's copy must not give way to a rig that has lost more, or has become another.
    if (input.lacksFiles() || input.rig->source != rig.source) input = before->input;
    job.deliver([this, work, input] {
      m_loading = false;
      m_earlier.reset();
      ask(input, m_report->request, work);
    });
  });
  emit stateChanged();
}

void BevState::ask(const BevInput& input, BevRequest request, Work work) {
  replaceMissing(request.sides, usualSides());
  m_work = work;
  const bool sameInput = m_report && m_report->input.rig == input.rig;
  BevReport blank = BevReport::blank(m_machine, input, request, sameInput ? m_report->files : TensorFiles());
  for (const BevBackend& backend : m_backends) {
    if (work == Work::Benchmark && !input.empty() && backend.unavailable.empty() &&
        backend.has(request.settings.method) && std::ranges::count(request.sides, backend.name) == 0)
      blank.sides.push_back({backend.name});
  }
  const BevEvaluation plan{availableThreads(), Repetition::whileWaitedFor(m_redraws),
                           work == Work::Soak ? kSoakFrames : 0, work == Work::Edit ? m_earlier : nullptr};
  const auto evaluate = [this, plan](BevReport& report, const auto& onAnswer, const Task& task) {
    BevEvaluation how = plan;
    how.onAnswer = onAnswer;
    answer(report, m_backends, how, task);
  };
  answerWith(blank, sameInput, evaluate, [this](const BevReportPtr& taken) {
    if (taken->frame.job.features) m_earlier = taken;
  });
}

}  // namespace voxelscope
