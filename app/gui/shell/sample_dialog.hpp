#pragma once

#include <QDialog>

namespace voxelscope {

/// Chooses a built-in sample with its point count, noise and seed.
class SampleDialog : public QDialog {
  Q_OBJECT
public:
  explicit SampleDialog(QWidget* parent);

signals:
  void chosen(const QString& sampleName);
};

}  // namespace voxelscope
