#pragma once

#include "app/gui/shell/patience.hpp"
#include "app/gui/sparse/sparse_pictures.hpp"
#include "widgets/bev/framed_view.hpp"
#include "widgets/bev/map_view.hpp"

#include <QSplitter>

namespace voxelscope {

class Pane;
class ViewState;

/// A layer's input and output, the last layer from above, the inspector and the results.
class SparsePanes : public QSplitter {
public:
  SparsePanes(const SparseState& state, SparseDisplay& display, SparsePictures& pictures, ViewState& view,
              QWidget* results);

  std::vector<PaneFrame*> visiblePanes() const;

private:
  void linkScenes();
  void linkMap();
  void showScenes(const LayerPtr& input, const LayerPtr& output);
  void showMapLooks();
  void showMessages();
  void arrange();

  const SparseState& m_state;
  SparseDisplay& m_display;
  SparsePictures& m_pictures;
  ViewState& m_view;
  Pane* m_input;
  Pane* m_output;
  FramedView<MapView>* m_map;
  QWidget* m_inspector;
  QWidget* m_results;
  QSplitter* m_left;
  QSplitter* m_right;
  Patience m_patience;
};

}  // namespace voxelscope
