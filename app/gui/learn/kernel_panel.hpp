#pragma once

#include <QFrame>

class QComboBox;

namespace voxelscope {

class ElidedLabel;
class SourceView;
struct KernelSource;

/// The source of a workspace's kernels, as it was when the program was built.
class KernelPanel : public QFrame {
public:
  explicit KernelPanel(std::string_view workspace);

  /// When side A changes, its main kernel comes on show.
  void setSides(const QStringList& backends);

private:
  void showSource();
  void showPlace();

  std::vector<const KernelSource*> m_sources;
  QStringList m_sides;
  QString m_place;
  QComboBox* m_choice;
  ElidedLabel* m_note;
  SourceView* m_view;
};

}  // namespace voxelscope
