#include "app/gui/bev/bev_pictures.hpp"

#include "core/bev/display/scene_layer.hpp"
#include "core/bev/display/suggested_look.hpp"
#include "widgets/scene/graphics.hpp"

namespace voxelscope {
namespace {

/// Boxes and a head's outputs stay while new ones are on their way, or they would blink as a slider moves.
bool marksDiffer(const BevReport& drawn, const BevReport& now, bool answering) {
  if (answering && !now.request.boxes.empty() && now.waitsFor(0)) return false;
  const Rig& a = *drawn.frame.job.rig;
  const Rig& b = *now.frame.job.rig;
  const auto firstOutput = [](const BevReport& report) {
    return report.head && !report.head->outputs.empty() ? report.head->outputs[0].tensor : nullptr;
  };
  return drawn.input.rig != now.input.rig || a.fromLidar != b.fromLidar ||
         !std::ranges::equal(a.cameras, b.cameras, {}, &Camera::optics, &Camera::optics) ||
         drawn.frame.job.settings.reach() != now.frame.job.settings.reach() ||
         (drawn.map(0) != now.map(0) && !(drawn.boxes.empty() && now.boxes.empty())) ||
         (firstOutput(drawn) != firstOutput(now) && (now.head || !answering));
}

}  // namespace

BevPictures::BevPictures(const BevState& state, BevDisplay& display, RedrawWatch& redraws)
    : m_state(state), m_display(display), m_redraws(redraws) {
  connect(&state, &BevState::inputChanged, this, [this](bool isNextFrame) {
    if (!isNextFrame) return clear();
    if (m_display.choices().camera >= m_state.report()->input.rig->cameras.size())
      m_display.choose(&BevChoices::camera, 0);
  });
  connect(&state, &BevState::stateChanged, this, &BevPictures::takeReport);
  connect(&display, &BevDisplay::changed, this, &BevPictures::takeChoices);
  for (const JobQueue& jobs : m_jobs) connect(&jobs, &JobQueue::failed, this, &BevPictures::failed);
}

bool BevPictures::busy() const {
  return std::ranges::any_of(m_jobs, &JobQueue::busy);
}

void BevPictures::submit(Picture picture, JobQueue::Work work) {
  m_jobs[picture].submit([this, work = std::move(work)](const Job& job) {
    const RedrawWatch::Busy busy(m_redraws);
    work(job);
  });
}

void BevPictures::clear() {
  for (JobQueue& jobs : m_jobs) jobs.cancel();
  m_mapped.reset();
  m_difference.reset();
  m_rigDrawn.reset();
  m_suggested.reset();
  m_carpet.reset();
  emit mappedChanged();
  emit mapReady(nullptr);
  emit differenceReady(nullptr);
  emit sceneReady(nullptr);
  m_display.edit([](BevChoices& choices) {
    choices.viewport = {};
    choices.pinned.reset();
    choices.maximised.reset();
    choices.camera = choices.channel = choices.cloudColouring = 0;
    choices.enlarged = choices.showsB = false;
  });
}

void BevPictures::takeReport() {
  const BevReportPtr& report = m_state.report();
  if (!report) return;
  if (report->map(side())) takeMap(report);
  if (!m_rigDrawn || marksDiffer(*m_rigDrawn, *report, m_state.answering())) drawRig();
  if (!m_mapped && !m_state.answering()) drawScene();

  if (report->difference == m_difference || (!report->difference && m_state.answering() && report->has(1)))
    return;
  m_difference = report->difference;
  submit(kDifference, [this, report](const Job& work) {
    work.deliver(
        [this, picture = report->difference
                             ? drawDifference(*report->run(0)->map, *report->run(1)->map, *report->difference)
                             : nullptr] { emit differenceReady(picture); });
  });
}

void BevPictures::takeMap(const BevReportPtr& report) {
  const BevReportPtr before = std::exchange(m_mapped, report);
  const bool isNew = !before || before->map(side()) != report->map(side());
  if (isNew || before->difference != report->difference) emit mappedChanged();
  if (!isNew) return;
  // The look follows the method until the user picks one.
  const MapLook suggested = suggestedLook(*report, side());
  if (std::exchange(m_suggested, suggested).value_or(m_display.choices().look) == m_display.choices().look)
    m_display.choose(&BevChoices::look, suggested);
  drawMap();
}

void BevPictures::takeChoices() {
  using C = BevChoices;
  if (!m_state.report()) return;
  if (m_display.differs(&C::showsB)) {
    m_jobs[kMap].cancel();
    m_mapped.reset();
    m_carpet.reset();
    emit mappedChanged();
    emit mapReady(nullptr);
    takeReport();
  }
  if (m_display.differs(&C::look, &C::channel)) drawMap();
  if (m_display.differs(&C::forwardUp, &C::rigOnMap, &C::lidarOnMap, &C::lidarOnImages, &C::dotsByIntensity,
                        &C::boxesShown, &C::headOnMap, &C::headPlane))
    drawRig();
  if (m_display.differs(&C::cloudColouring, &C::cloudInScene, &C::samplesInScene, &C::mapInScene))
    drawScene();
}

void BevPictures::drawMap() {
  if (!m_mapped) return;
  submit(kMap, [this, report = m_mapped, shown = side(), choices = m_display.choices()](const Job& job) {
    const auto drawAs = [&](MapLook look) {
      return voxelscope::drawMap(*report->map(shown), report->channels(shown), look, choices.channel,
                                 job.task);
    };
    const MapPicturePtr picture = drawAs(choices.look);
    job.deliver([this, picture, carpet = picture->isSheet ? drawAs(suggestedLook(*report, shown)) : picture] {
      m_carpet = carpet;
      emit mapReady(picture);
      drawScene();
    });
  });
}

void BevPictures::drawRig() {
  m_rigDrawn = m_state.report();
  submit(kRig, [this, report = m_rigDrawn, choices = m_display.choices()](const Job& job) {
    const DotColours dots = choices.dotsByIntensity ? DotColours::Intensity : DotColours::Depth;
    job.deliver(
        [this, marks = marksFor(*report, choices),
         cameras = drawCameras(*report->frame.job.rig, choices.lidarOnImages ? dots : DotColours::None,
                               choices.boxesShown ? report->boxes : std::vector<BoxSet>(), job.task)] {
          emit marksReady(marks);
          emit camerasReady(cameras);
        });
  });
}

void BevPictures::drawScene() {
  submit(kScene, [this, report = m_mapped ? m_mapped : m_state.report(), carpet = m_carpet,
                  choices = m_display.choices(), budget = graphics().budget](const Job& job) {
    job.deliver([this, layer = makeSceneLayer(report->frame.job, carpet, choices, budget, job.task)] {
      emit sceneReady(layer);
    });
  });
}

}  // namespace voxelscope
