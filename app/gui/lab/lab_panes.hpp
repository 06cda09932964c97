#pragma once

#include "app/gui/lab/lab_pictures.hpp"
#include "app/gui/lab/lab_state.hpp"
#include "widgets/bev/framed_view.hpp"
#include "widgets/image/image_view.hpp"

#include <QComboBox>

namespace voxelscope {

/// The input, the output, its difference from the reference and the threads, at one of the exercise's sizes.
class LabPanes : public QWidget {
  Q_OBJECT
public:
  LabPanes(const LabState& state, RedrawWatch& redraws);

  /// Turns to the finding's size, and marks its threads.
  void showFinding(const Finding& finding);
  void fit();

  /// Its trial is null while there is no run to show.
  const ShownTrial& shown() const { return m_shown; }
  const std::optional<std::uint32_t>& thread() const { return m_thread; }
  /// What is known of the element that was clicked.
  const std::string& elementText() const { return m_elementText; }
  std::vector<PaneFrame*> visiblePanes() const;

signals:
  /// The trial or the chosen thread.
  void changed();
  void clicked();

private:
  enum Which { kInput, kOutput, kDifference, kThreads };

  FramedView<ImageView>* addPane(Which which, const QString& name, const QString& tooltip);
  void offerChoices();
  void showTrial();
  void setPicture(Which which, const QString& title, const ImagePicturePtr& picture);
  void choose(Which which, Pixel pixel);
  void chooseThread(std::optional<std::uint32_t> thread, std::optional<std::size_t> element);
  std::size_t argumentOf(Which which) const;

  const LabState& m_state;
  RedrawWatch& m_redraws;
  std::array<FramedView<ImageView>*, 4> m_panes{};
  QComboBox* m_size;
  ShownTrial m_shown;
  std::optional<Finding> m_finding;
  std::optional<std::uint32_t> m_thread;
  std::string m_elementText;
  bool m_maximised = false;
};

}  // namespace voxelscope
