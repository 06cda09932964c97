#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QPushButton;

namespace voxelscope {

/// A message in place, which can be dismissed. It is hidden while it has no text.
class Banner : public QFrame {
public:
  /// `role` is "warning" or "error".
  explicit Banner(const char* role);
  /// A dismissed message stays away until the text changes.
  void setText(const QString& text);
  /// Shows the first few, and a button that opens them all.
  void setLines(const QStringList& lines);
  QString text() const;
  /// A button beside the message; empty text removes it.
  void setRemedy(const QString& text, std::function<void()> action);

private:
  QLabel* m_label;
  QPushButton* m_remedy;
  QPushButton* m_showAll;
  QStringList m_lines;
  std::function<void()> m_action;
};

}  // namespace voxelscope
