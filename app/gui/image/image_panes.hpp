#pragma once

#include "app/gui/image/image_state.hpp"
#include "app/gui/shell/patience.hpp"
#include "widgets/bev/framed_view.hpp"
#include "widgets/image/image_view.hpp"

namespace voxelscope {

/// The input, the output and the difference, with one viewport and one probed pixel.
class ImagePanes : public QWidget {
  Q_OBJECT
public:
  ImagePanes(const ImageState& state, ImageDisplay& display, RedrawWatch& redraws);

  bool busy() const;
  bool showsHistogram() const;
  std::vector<PaneFrame*> visiblePanes() const;
  /// The one under the pointer, or else the pinned one.
  std::optional<Pixel> probed() const;
  /// Null while a pane has none, or an earlier run's.
  ImagePicturePtr picture(ImagePane pane) const;

signals:
  /// The probed pixel or a picture.
  void changed();
  void failed(const QString& reason);

private:
  struct Slot {
    FramedView<ImageView>* pane = nullptr;
    /// What its picture is made from, or will be.
    std::tuple<std::shared_ptr<const void>, std::shared_ptr<const void>, int> source;
    JobQueue jobs;
    Patience patience;
  };

  Slot& slot(ImagePane pane) { return m_slots.at(static_cast<std::size_t>(pane)); }
  void addPane(ImagePane which, const QString& name, const QString& tooltip, const QStringList& entries);
  void takeChoice(ImagePane pane, int index);
  void draw(ImagePane pane, decltype(Slot::source) source, std::function<ImagePicturePtr(const Task&)> make);
  void showReport();
  void showMessages();
  void showChoices();
  void showProbe();

  const ImageState& m_state;
  ImageDisplay& m_display;
  RedrawWatch& m_redraws;
  std::optional<Pixel> m_pointed;
  std::array<Slot, 3> m_slots;
};

}  // namespace voxelscope
