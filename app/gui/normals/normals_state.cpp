#include "app/gui/normals/normals_state.hpp"

#include "app/gui/import/import_memory.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/normals/report/frame_values.hpp"
#include "core/normals/report/tables.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope {
namespace {

Side usualB(const Cloud& cloud) {
  return hasTruth(cloud) ? Side{Side::Kind::Truth, "truth"} : Side();
}

struct Opening {
  Input input;
  DrivePtr drive;
};

}  // namespace

NormalsState::NormalsState(const NormalsBackends& backends, Machine machine, RedrawWatch& redraws)
    : RequestState(backends, std::move(machine), redraws),
      m_request{{NormalsSide{{Side::Kind::Backend, backends.fastest().name}}, NormalsSide()}} {
  m_report = std::make_shared<NormalsReport>();
  // With nothing open, the sidebar shows the rule that any input will get.
  for (NormalsSide& side : m_request.sides) side.settings.orientation = Orientation::automatic();
}

void NormalsState::open(const std::vector<std::string>& names) {
  if (names.size() == 1 && isStudyName(names[0])) {
    return openWith(
        names, [names](const Task& task) { return loadStudy(names[0], task); },
        [this](const Study& study) {
          showStudy(study.report, study.history, study.sequence);
          emit studyOpened(study);
        });
  }
  const auto load = [names, import = rememberedImport(names)](const Task& task) {
    const DrivePtr drive = driveToPlay(names, import, FrameKind::Clouds, task);
    const ReadOptions options{fastestHostMemory(), task, import};
    if (!drive) return Opening{openInput(names, options), nullptr};
    const std::size_t frame = drive->firstWithPoints(task);
    const Stopwatch loading;
    const CloudPtr first = drive->cloud(frame, options);
    return Opening{inputOf(first, loading.ms()), drive};
  };
  openWith(names, load, [this](const Opening& opening) {
    emit framesOpened(opening.drive);
    takeInput(opening.input);
  });
}

void NormalsState::takeInput(const Input& input) {
  startAfresh();
  m_input = input;
  m_report = std::make_shared<NormalsReport>();
  emit inputChanged();

  // The method and a program are the user's habit; sizes, and a result file, belonged to the last input.
  NormalsRequest request = m_request;
  const NormalsSettings suggested = suggestSettings(input);
  for (std::size_t i = 0; i < request.sides.size(); ++i) {
    NormalsSide& side = request.sides[i];
    const bool keepsProgram = side.isProgram() && side.allowedSeconds;
    const bool gone = (side.isFile() && !keepsProgram) || !whyNotInCloud(side.kind, *input.cloud).empty();
    if (i == 0 && gone) side = {{Side::Kind::Backend, m_backends.fastest().name}, side.settings};
    if (i == 1 && gone) request.bIsChosen = false;
    if (i == 1 && !request.bIsChosen) side = {usualB(*input.cloud), request.sides[0].settings};
    side.flips.clear();
    side.settings.voxel = suggested.voxel;
    side.savedRows.reset();
    side.settings.radius = suggested.radius;
    side.settings.orientation = suggested.orientation;
  }
  request.bHasOwnSettings = request.sides[0].settings != request.sides[1].settings;
  applyRequest(request);
}

FrameHost::Read NormalsState::frameReader() {
  return [this, filter = m_input.filter, radius = m_input.radius](const Drive& drive, std::size_t frame,
                                                                  const Task& task) -> Show {
    const Stopwatch loading;
    const CloudPtr cloud = drive.cloud(frame, {fastestHostMemory(), task});
    const double loadMs = loading.ms();
    // The noise is the sensor's, so it is not measured again.
    return [this, input = withFilter({cloud, surveyCloud(*cloud), loadMs, radius}, filter)](bool playing) {
      NormalsReport blank = blankReport();
      blank.input = input;
      blank.sides[0].side.flips.clear();
      askForFrame(blank, playing);
    };
  };
}

void NormalsState::followFrame() {
  m_input = m_report->input;
  m_request.sides[0].flips.clear();  // They were places in another frame.
}

std::string NormalsState::frameName() const {
  return m_input.cloud ? m_input.cloud->sources.at(0).frameName() : "";
}

std::string NormalsState::conditionsOf(const NormalsReport& report) const {
  std::string conditions = report.input.filter.text();
  // A side's text shortens its name.
  for (std::size_t side = 0; side < report.sides.size(); ++side)
    conditions += "\n" + report.sides[side].side.name + "\n" + sideText(report, side);
  return conditions;
}

FrameValues NormalsState::valuesOf(const NormalsReport& report) const {
  return frameValuesOf(report);
}

void NormalsState::adopt(const std::shared_ptr<NormalsReport>& report) {
  if (!report->gpuFault.empty()) replaceMissingSides();
}

void NormalsState::show(const ReportPtr& report) {
  const bool sameInput = isOpen(*report);
  startAfresh();
  m_loading = false;
  m_report = report;
  const NormalsSide& a = report->sides[0].side;
  m_request = {{a, report->sides.size() > 1 ? report->sides[1].side : NormalsSide{{}, a.settings}},
               false,
               report->sameCentroids,
               report->has(1) && report->sides[1].side.kind != Side::Kind::Truth};
  for (std::size_t i = 0; i < m_request.sides.size(); ++i) {
    NormalsSide& side = m_request.sides[i];
    if (side.isFile() && report->run(i) != nullptr) side.savedRows = report->run(i)->result;
    // Two files may have been compared with no voxel size, which the sliders cannot show.
    if (side.settings.voxel == 0 && side.kind == Side::Kind::File && !a.isBackend())
      side.settings = suggestSettings(report->input);
  }
  m_request.bHasOwnSettings = m_request.sides[0].settings != m_request.sides[1].settings;
  const bool samePoints = std::exchange(m_input, report->input).cloud == report->input.cloud;
  if (!samePoints) emit inputChanged(sameInput);
  emit requestChanged();
  emit stateChanged();
}

void NormalsState::setRequest(NormalsRequest request) {
  noteEdit(m_request, request, [this](NormalsRequest noted, bool otherFrame) {
    if (otherFrame) noted.sides[0].flips.clear();
    applyRequest(std::move(noted));
  });
  applyRequest(std::move(request));
}

void NormalsState::applyRequest(NormalsRequest request) {
  if (!request.bHasOwnSettings) request.sides[1].settings = request.sides[0].settings;
  m_request = std::move(request);
  start(false);
  emit requestChanged();
}

void NormalsState::setSettings(std::size_t side, const NormalsSettings& settings) {
  NormalsRequest request = m_request;
  // Where B lacks A's new method it keeps the old one, which makes the comparison that is most likely wanted.
  const NormalsBackend* b = m_backends.find(request.sides[1].name);
  if (side == 0 && b != nullptr && !b->has(settings.method)) request.bHasOwnSettings = true;
  if (settings.orientation != request.sides.at(side).settings.orientation) request.sides[side].flips.clear();
  request.sides[side].settings = settings;
  setRequest(request);
}

void NormalsState::setSource(std::size_t side, const Side& source, std::optional<double> seconds) {
  NormalsRequest request = m_request;
  NormalsSide& chosen = request.sides.at(side);
  chosen = {source, chosen.settings, {}, source.isBackend() ? chosen.flips : std::vector<Vec3d>(), seconds};
  if (side == 1) request.bIsChosen = true;
  if (side == 1 && !source.isBackend()) request.bHasOwnSettings = false;
  setRequest(request);
}

void NormalsState::setFilter(const PointFilter& filter) {
  applyFilter(filter, true);
}

void NormalsState::applyFilter(const PointFilter& filter, bool undoable) {
  if (!m_input.cloud || m_loading || filter == m_input.filter) return;
  loadWith([input = m_input, filter](const Task&) { return withFilter(input, filter); },
           [this, undoable](const Input& filtered) {
             if (undoable)
               noteEdit(m_input.filter, filtered.filter,
                        [this](const PointFilter& noted, bool) { applyFilter(noted, false); });
             m_input = filtered;
             emit inputChanged(true);
             start(false);
           });
}

void NormalsState::flipAt(Vec3d place) {
  NormalsRequest request = m_request;
  request.sides[0].flips.push_back(place);
  setRequest(request);
}

void NormalsState::undoFlip() {
  NormalsRequest request = m_request;
  if (request.sides[0].flips.empty()) return;
  request.sides[0].flips.pop_back();
  setRequest(request);
}

void NormalsState::run() {
  startAfresh();
  start(false);
}

void NormalsState::benchmark() {
  startAfresh();
  start(true);
}

const NormalsBackend& NormalsState::backendOfA() const {
  const NormalsBackend* ofA = m_backends.find(m_request.sides[0].name);
  return ofA != nullptr && ofA->available() ? *ofA : m_backends.fastest();
}

void NormalsState::replaceMissingSides() {
  bool replaced = false;
  for (NormalsSide& side : m_request.sides) {
    if (!isMissing(side.name)) continue;
    side.name = m_backends.fastest().name;
    replaced = true;
  }
  if (replaced) emit requestChanged();
}

NormalsReport NormalsState::blankReport() {
  keepIfFromElsewhere();
  replaceMissingSides();
  return NormalsReport::blank(m_machine, m_input, {m_request.sides.begin(), m_request.sides.end()},
                              m_request.sameCentroids);
}

void NormalsState::start(bool everyBackend) {
  if (!m_input.cloud) return;
  m_report = std::make_shared<NormalsReport>(blankReport());
  // A load runs the newest request when it ends. If it fails instead, the old report must not pass for the
  // answer.
  if (m_loading) return emit stateChanged();
  answer(everyBackend);
}

}  // namespace voxelscope
