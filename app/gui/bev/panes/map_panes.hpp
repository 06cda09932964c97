#pragma once

#include "app/gui/bev/bev_pointer.hpp"
#include "app/gui/shell/patience.hpp"
#include "widgets/bev/framed_view.hpp"
#include "widgets/bev/map_view.hpp"

namespace voxelscope {

/// What every pane of the BEV workspace is made from.
struct BevContext {
  BevState& state;
  BevDisplay& display;
  BevPictures& pictures;
  BevPointer& pointer;
  RedrawWatch& redraws;
};

/// A map that shares its viewport, marks and probe with the workspace's others.
class LinkedMapPane : public FramedView<MapView> {
protected:
  LinkedMapPane(const BevContext& context, const QString& name, bool showsOverlay);

  void showPicture(const MapPicturePtr& picture);
  /// Why a side has no map; empty if it has one.
  QString whyNoMap(std::size_t side) const;

  BevContext m_context;

private:
  std::vector<Swatch> m_key;
};

/// One side's map, in the look that is chosen.
class MapPane : public LinkedMapPane {
public:
  explicit MapPane(const BevContext& context);

private:
  void showMapped();
  void showChoices();
  void showMessage();

  QComboBox* m_channel;
  Patience m_patience;
};

/// Where A and B differ.
class DifferencePane : public LinkedMapPane {
public:
  explicit DifferencePane(const BevContext& context);

private:
  void showState();
};

}  // namespace voxelscope
