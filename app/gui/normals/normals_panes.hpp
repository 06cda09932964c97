#pragma once

#include "app/gui/normals/selection.hpp"
#include "app/gui/shell/patience.hpp"
#include "core/display/cloud_layer.hpp"
#include "core/normals/display/error_histogram.hpp"
#include "core/normals/display/voxel_layers.hpp"

#include <QWidget>

namespace voxelscope {

class Pane;

/// The raw cloud, a side's voxels and the angle between the sides, or an estimate of the error. Each pane's
/// layer is made by a job of its own.
class NormalsPanes : public QWidget {
  Q_OBJECT
public:
  NormalsPanes(const NormalsState& state, Selection& selection, ViewState& view);

  bool busy() const;
  /// Those on show, from the left.
  std::vector<Pane*> visiblePanes() const;
  /// The report that the voxels are from, if the settings have left it behind.
  ReportPtr outOfDate() const;

signals:
  void histogramReady(const voxelscope::Histogram& histogram);
  void failed(const QString& reason);

private:
  enum Place : std::size_t { kCloud, kVoxels, kErrors, kPlaces };
  struct Slot {
    Pane* pane = nullptr;
    JobQueue jobs;
  };

  Pane& pane(Place place) const { return *m_slots[place].pane; }
  void addPane(Place place, const QString& name, const QString& choiceTooltip, Selection& selection);
  void takeChoice(Place place, int index);
  void hover(Place place, std::optional<ScreenPoint> at);
  void showInput(bool isNextFrame);
  void showChoices(const DisplayChoices& before);
  void showState();
  void showMessages();
  VoxelStyle style() const;
  std::size_t shownSide() const;
  void draw(Place place, std::function<LayerPtr(const Job&)> makeLayer);
  void drawCloud();
  void drawVoxels();
  void drawErrors();
  bool estimates() const;
  void showThirdPane();

  const NormalsState& m_state;
  ViewState& m_view;
  std::vector<CloudColouring> m_colourings;
  /// What the second and third panes show, which may be older than the state's report.
  ReportPtr m_voxelsOf;
  ReportPtr m_compared;
  /// The third pane shows the estimated error of this, or is a comparison if it is null.
  NormalsResultPtr m_estimated;
  std::shared_ptr<const Mesh> m_mesh;
  std::array<Slot, kPlaces> m_slots;
  JobQueue m_hovering;
  Patience m_patience;
};

}  // namespace voxelscope
