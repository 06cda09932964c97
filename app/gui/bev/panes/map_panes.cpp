#include "app/gui/bev/panes/map_panes.hpp"

#include "core/base/text.hpp"
#include "core/bev/report/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QAbstractItemView>

namespace voxelscope {

LinkedMapPane::LinkedMapPane(const BevContext& context, const QString& name, bool showsOverlay)
    : FramedView(new MapView(context.redraws)), m_context(context) {
  setObjectName(name);
  BevDisplay* display = &context.display;
  connect(&context.pictures, &BevPictures::marksReady, this, [this, showsOverlay](const MapMarksPtr& marks) {
    // A head's output is of side A, and would pass for a difference.
    MapMarks own = *marks;
    if (!showsOverlay) std::tie(own.overlay, own.key) = std::pair(Raster(), std::vector<Swatch>());
    m_key = own.key;
    view().setMarks(std::make_shared<const MapMarks>(std::move(own)));
    showPicture(view().picture());
  });
  connect(&context.pointer, &BevPointer::changed, this,
          [this] { view().setProbe(m_context.pointer.probe()); });
  connect(display, &BevDisplay::changed, this,
          [this, display] { view().setViewport(display->choices().viewport); });
  connect(&view(), &MapView::pointed, &context.pointer, &BevPointer::pointAtCell);
  connect(&view(), &MapView::viewportEdited, display,
          [display](const MapViewport& viewport) { display->choose(&BevChoices::viewport, viewport); });
  connect(&view(), &MapView::chosen, this, [this, display](Vec3d place) {
    const BevGrid& grid = view().picture()->grid;
    const bool inside = grid.cellOf({place.x, place.y, grid.zMin}) != BevGrid::kOutside;
    display->choose(&BevChoices::pinned, inside ? std::optional(place) : std::nullopt);
  });
}

void LinkedMapPane::showPicture(const MapPicturePtr& picture) {
  view().setPicture(picture);
  Legend legend = picture ? picture->legend : Legend();
  if (picture && !picture->isSheet) legend.swatches.insert(legend.swatches.end(), m_key.begin(), m_key.end());
  setLegend(legend);
}

QString LinkedMapPane::whyNoMap(std::size_t side) const {
  const BevState& state = m_context.state;
  if (!state.report()) return state.loading() ? "Loading…" : "Open a rig, a point cloud or a finished map.";
  const BevOutcome& outcome = state.report()->sides[side];
  if (outcome.run) return {};
  if (outcome.side.name.empty()) return "Choose a side B to compare with.";
  if (!outcome.refusal.empty()) return toQt(outcome.side.shortName() + " gave no map. The reason is above.");
  if (!state.report()->inputRefusal.empty())
    return (view().picture() ? "Out of date. " : "") + QString("There is no new map. The reason is above.");
  return waitingMessage(view().picture() != nullptr, state.answering(), outcome.side.shortName());
}

MapPane::MapPane(const BevContext& context)
    : LinkedMapPane(context, "mapPane", true), m_channel(makeChoice("channel", "The channel on show")) {
  BevDisplay* display = &context.display;
  for (const auto& look : kMapLooks) choice().addItem(look.first);
  choice().setToolTip("What colours the cells");
  choice().setFixedWidth(120);
  m_channel->setFixedWidth(104);
  m_channel->view()->setMinimumWidth(220);
  addToHeader(m_channel);
  connect(&choice(), &QComboBox::activated, display,
          [display](int look) { display->choose(&BevChoices::look, static_cast<MapLook>(look)); });
  const auto showChannel = [display](std::size_t channel) {
    display->edit([channel](BevChoices& choices) {
      std::tie(choices.look, choices.channel) = std::pair(MapLook::Channel, channel);
    });
  };
  connect(m_channel, &QComboBox::activated, display, showChannel);
  connect(&view(), &MapView::channelChosen, display, showChannel);
  connect(&context.pictures, &BevPictures::mapReady, this, [this](const MapPicturePtr& picture) {
    showPicture(picture);
    showMessage();
  });
  connect(&context.pictures, &BevPictures::mappedChanged, this, &MapPane::showMapped);
  connect(&context.state, &BevState::stateChanged, this, &MapPane::showMessage);
  connect(display, &BevDisplay::changed, this, &MapPane::showChoices);
  connect(&m_patience, &QTimer::timeout, this, &MapPane::showMessage);
  showMapped();
  showMessage();
}

void MapPane::showMapped() {
  const BevReportPtr& report = m_context.pictures.mapped();
  const std::size_t side = m_context.pictures.side();
  QStringList names;
  setTitle("Map");
  if (report) {
    const BevMap& map = *report->map(side);
    setTitle(toQt(sideLetter(side) + ": " + report->label(side) +
                  (side == 0 && report->fused ? ", fused" : "") + "; " + filledText(map)));
    for (const MapChannel& channel : report->channels(side))
      names << QString("%1  %2").arg(names.size()).arg(toQt(channel.name));
    for (int look = 0; look < std::ssize(kMapLooks); ++look)
      describeEntry(choice(), look, kMapLooks.at(look).second,
                    whyNotShownAs(static_cast<MapLook>(look), map));
  }
  m_channel->clear();
  m_channel->addItems(names);
  showChoices();
}

void MapPane::showChoices() {
  const BevChoices& choices = m_context.display.choices();
  const BevReportPtr& report = m_context.pictures.mapped();
  const BevMapPtr map = report ? report->map(m_context.pictures.side()) : nullptr;
  const MapLook look = map && !whyNotShownAs(choices.look, *map).empty() ? MapLook::Channel : choices.look;
  choice().setCurrentIndex(static_cast<int>(look));
  m_channel->setVisible(look == MapLook::Channel);
  m_channel->setCurrentIndex(
      static_cast<int>(std::min<std::size_t>(choices.channel, m_channel->count() - 1)));
}

void MapPane::showMessage() {
  const std::size_t side = m_context.pictures.side();
  const bool refreshing =
      m_patience.covers(m_context.state.answering() && view().picture() && !whyNoMap(side).isEmpty());
  view().setMessage(refreshing ? QString() : whyNoMap(side));
}

DifferencePane::DifferencePane(const BevContext& context) : LinkedMapPane(context, "differencePane", false) {
  choice().hide();
  connect(&context.pictures, &BevPictures::differenceReady, this, [this](const MapPicturePtr& picture) {
    showPicture(picture);
    showState();
  });
  connect(&context.state, &BevState::stateChanged, this, &DifferencePane::showState);
  showState();
}

void DifferencePane::showState() {
  const BevReportPtr& report = m_context.state.report();
  const BevDifference* difference = report ? report->difference.get() : nullptr;
  setTitle(difference != nullptr ? toQt(differenceHeadline(*difference)) : "A against B");
  QString message = whyNoMap(0).isEmpty() ? whyNoMap(1) : whyNoMap(0);
  if (report && !report->has(1)) message = whyNoMap(1);
  if (report && !report->comparisonRefusal.empty())
    message = "The maps cannot be compared. The reason is above.";
  view().setMessage(report ? message : QString());
}

}  // namespace voxelscope
