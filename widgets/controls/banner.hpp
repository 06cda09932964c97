#pragma once

#include <QFrame>

class QLabel;

namespace voxelscope {

/// A message in place, which can be dismissed. It is hidden while it has no text.
class Banner : public QFrame {
public:
  /// `role` is "warning" or "error".
  explicit Banner(const char* role);
  /// A dismissed message stays away until the text changes.
  void setText(const QString& text);
  QString text() const;

private:
  QLabel* m_label;
};

}  // namespace voxelscope
