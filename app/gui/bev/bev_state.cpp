#include "app/gui/bev/bev_state.hpp"

#include "app/gui/import/import_memory.hpp"
#include "core/base/text.hpp"
#include "core/bev/parameters.hpp"
#include "core/bev/report/frame_values.hpp"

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
      {name},
      [name, overrides](const Task& task) {
        return BevOpening{openBevInput(name, overrides, task), {}, driveOfRig(name, overrides, task)};
      },
      [this](const BevOpening& mended) { take(mended); });
}

FrameHost::Read BevState::frameReader() {
  return [this, name = m_report->input.rig->name, overrides = m_report->input.overrides](
             const Drive& drive, std::size_t frame, const Task& task) -> Show {
    return [this, input = openBevFrame(drive, frame, name, overrides, task)](bool playing) {
      BevRequest request = m_report->request;
      // A camera of a recording may start late, or end early.
      request.nudges.assign(input.rig->cameras.size(), {});
      const std::vector<Camera>& before = m_report->input.rig->cameras;
      for (std::size_t i = 0; i < request.nudges.size(); ++i) {
        const auto same = std::ranges::find(before, input.rig->cameras[i].name, &Camera::name);
        if (same != before.end()) request.nudges[i] = m_report->request.nudges[same - before.begin()];
      }
      replaceMissing(request.sides, usualSides());
      m_work = Work::Rerun;
      askForFrame(BevReport::blank(m_machine, input, request, m_report->files), playing);
    };
  };
}

std::string BevState::frameName() const {
  return m_report && m_report->input.rig->sweep ? m_report->input.rig->sweep->sources.at(0).frameName() : "";
}

std::string BevState::conditionsOf(const BevReport& report) const {
  const BevRequest& request = report.request;
  std::string text = joined(nudgeTexts(*report.input.rig, request.nudges), " ");
  forEachParameter(kBevParameters,
                   [&](const auto& parameter) { text += "\n" + parameter.textIn(request.settings); });
  return text + joined(request.boxes, "\n") + request.sources.head + "\n" + report.frame.featureSource +
         "\n" + request.sources.weights +
         (report.frame.job.features ? shapeText(report.frame.job.features->shape) : "");
}

FrameValues BevState::valuesOf(const BevReport& report) const {
  return frameValuesOf(report);
}

std::array<std::string, 2> BevState::usualSides() const {
  const BevBackend& fastest = m_backends.fastest();
  return {fastest.name, fastest.onGpu() ? "cpu" : "reference"};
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
  emit framesOpened(opening.drive);
  askFor(opening.input, request, Work::Edit);
}

void BevState::take(const BevStudy& study) {
  showStudy(std::make_shared<const BevReport>(study.report), study.history, study.sequence);
  emit studyOpened(study);
}

void BevState::show(const BevReportPtr& report) {
  m_earlier = {report, &report->frame};
  RequestState::show(report);
}

void BevState::adopt(const std::shared_ptr<BevReport>& report) {
  if (report->frame.job.features) m_earlier = {report, &report->frame};
}

void BevState::edit(const std::function<void(BevRequest&)>& change) {
  if (!m_report) return;
  BevRequest request = m_report->request;
  if (accepts([&] {
        change(request);
        validate(request.settings);
      }))
    changeTo(request, Work::Edit);
}

void BevState::changeTo(const BevRequest& request, Work work) {
  noteEdit(m_report->request, request, [this](BevRequest noted, bool) {
    // Another frame of a recording may have other cameras.
    if (noted.nudges.size() != m_report->request.nudges.size()) noted.nudges = m_report->request.nudges;
    askFor(m_report->input, noted, Work::Edit);
  });
  askFor(m_report->input, request, work);
}

void BevState::applyCorrection(std::size_t camera) {
  BevRequest request = m_report->request;
  const Alignment& found = m_report->alignments.at(camera);
  Nudge correction = found.correction();
  for (std::size_t axis = 0; axis < kNudgeParameters.size(); ++axis) {
    double& part = *partsOf(request.nudges.at(camera)).at(axis);
    part = std::round(1e6 * (part + *partsOf(correction).at(axis))) / 1e6;
  }
  changeTo(request, found.frames > 1 ? Work::CheckDrive : Work::Check);
}

void BevState::start(Work work) {
  if (!m_report || m_loading) return;
  if (!m_report->input.lacksFiles()) return askFor(m_report->input, m_report->request, work);
  const auto reopen = [before = m_report->input](const Task& task) {
    try {
      BevInput input = openBevInput(before.rig->name, before.overrides, task);
      // A study's copy must not give way to a rig that has lost more, or has become another.
      return input.lacksFiles() || input.rig->source != before.rig->source ? before : input;
    } catch (const Error&) {
      return before;  // Nor to a rig that is gone.
    }
  };
  loadWith(reopen, [this, work](const BevInput& input) {
    m_earlier.reset();
    askFor(input, m_report->request, work);
  });
}

void BevState::askFor(const BevInput& input, BevRequest request, Work work) {
  replaceMissing(request.sides, usualSides());
  m_work = work;
  const bool sameInput = m_report && m_report->input.rig == input.rig;
  BevReport blank = BevReport::blank(m_machine, input, request, sameInput ? m_report->files : TensorFiles());
  if (work == Work::Soak) blank.soakFrames = kSoakFrames;
  if (work == Work::Check) blank.checksAlignment = BevReport::Check::ThisFrame;
  if (work == Work::CheckDrive) blank.checksAlignment = BevReport::Check::Drive;
  if (work == Work::Edit) blank.earlierFrame = m_earlier;
  ask(blank, work == Work::Benchmark);
}

}  // namespace voxelscope
