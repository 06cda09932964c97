#include "app/gui/sparse/sparse_pictures.hpp"

#include "core/base/text.hpp"
#include "core/sparse/collapse.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/theme/theme.hpp"

namespace voxelscope {

SparsePictures::SparsePictures(const SparseState& state, SparseDisplay& display, RedrawWatch& redraws)
    : m_state(state), m_display(display), m_redraws(redraws) {
  connect(&state, &SparseState::inputChanged, this, [this](bool isNextFrame) {
    if (!isNextFrame) clear();
  });
  connect(&state, &SparseState::stateChanged, this, &SparsePictures::takeReport);
  connect(&display, &SparseDisplay::changed, this, &SparsePictures::takeChoices);
  for (const JobQueue* jobs : {&m_scenes, &m_map})
    connect(jobs, &JobQueue::failed, this, &SparsePictures::failed);
}

void SparsePictures::clear() {
  m_scenes.cancel();
  m_map.cancel();
  m_shown.reset();
  m_probe.reset();
  emit scenesReady(nullptr, nullptr);
  emit mapReady(nullptr, "From above");
  m_display.edit([&](SparseChoices& choices) {
    // A layer that changes the sites has the most to show.
    const std::vector<NetLayer>& layers = m_state.report()->request.net.layers;
    choices.layer =
        (std::ranges::find_if(layers, changesSites, &NetLayer::type) - layers.begin()) % layers.size();
    choices.frame = 0;
    choices.selected.reset();
    choices.viewport = {};
  });
}

void SparsePictures::takeReport() {
  const SparseReportPtr& report = m_state.report();
  if (!report) return;
  m_display.choose(&SparseChoices::layer, std::min(m_display.choices().layer, report->layers() - 1));
  if (!report->facts) return;
  const SparseReportPtr before = std::exchange(m_shown, report);
  if (!before) emit firstShown();
  const bool isNew = !before || before->facts != report->facts;
  if (isNew ||
      (before->differences != report->differences && m_display.choices().colouring == SiteColouring::Error))
    drawScenes();
  if (isNew) drawMap();
}

void SparsePictures::takeChoices() {
  using C = SparseChoices;
  if (!m_shown) return;
  if (m_display.differs(&C::layer, &C::frame, &C::colouring, &C::channel, &C::marksNew, &C::rawCloud,
                        &C::selected, &C::traces))
    drawScenes();
  if (m_display.differs(&C::frame, &C::mapLook, &C::channel)) drawMap();
}

SparseChoices SparsePictures::fitted() const {
  SparseChoices choices = m_display.choices();
  choices.layer = std::min(choices.layer, m_shown->layers() - 1);
  choices.frame = std::clamp(choices.frame, 0, m_shown->voxels.tensor->space.batches - 1);
  if (choices.selected && choices.selected->batch != choices.frame) choices.selected.reset();
  return choices;
}

void SparsePictures::drawScenes() {
  m_scenes.submit([this, report = m_shown, given = fitted(), budget = graphics().budget](const Job& job) {
    const RedrawWatch::Busy busy(m_redraws);
    SparseChoices choices = given;
    const SiteProbePtr probe =
        choices.selected ? probeSite(*report, choices.layer, *choices.selected, job.task) : nullptr;
    if (!probe) choices.selected.reset();
    const auto scene = [&](SparsePane pane) {
      return makeSiteLayer(*report, pane, choices, probe, budget, job.task);
    };
    job.deliver([this, probe, input = scene(SparsePane::Input), output = scene(SparsePane::Output)] {
      m_probe = probe;
      emit scenesReady(input, output);
    });
  });
}

void SparsePictures::drawMap() {
  m_map.submit([this, report = m_shown, choices = fitted()](const Job& job) {
    constexpr double kMostValues = 2e7;
    const RedrawWatch::Busy busy(m_redraws);
    const BevMap map = collapseHeight(*report->tensorAfter(report->layers()),
                                      report->placementAfter(report->layers()), choices.frame, kMostValues);
    MapPicture picture = *voxelscope::drawMap(map, std::vector<MapChannel>(map.channels()), choices.mapLook,
                                              choices.channel, job.task);
    if (choices.mapLook == MapLook::PrincipalComponents && map.channels() >= 3)
      picture.legend.title = "Principal components";
    job.deliver([this, drawn = std::make_shared<const MapPicture>(std::move(picture)),
                 title = toQt("Layer " + std::to_string(report->layers()) + ", top")] {
      emit mapReady(drawn, title);
    });
  });
}

}  // namespace voxelscope
