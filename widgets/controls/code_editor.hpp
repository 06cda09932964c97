#pragma once

#include "widgets/controls/source_view.hpp"

#include <map>

namespace voxelscope {

/// CUDA to edit, with line numbers, and messages at their lines.
class CodeEditor : public SourceView {
  Q_OBJECT
public:
  CodeEditor();

  /// By line, from 1. A message follows its line as the text is edited.
  void setMessages(const std::map<int, QString>& messages);
  /// Empty if that line has none.
  QString messageAt(int line) const;
  void goToLine(int line);
  /// These two can be undone. With empty text the line is removed, and with line 0 one is put first.
  void replaceAll(const QString& text);
  void replaceLine(int line, const QString& text);

signals:
  /// By any change of the text, and not by its highlighting.
  void edited();

protected:
  bool event(QEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

private:
  void placeGutter();
  void paintGutter();
  void showMarks();
  void indent(bool deeper);
  /// Calls `visit` with each line on show and its place.
  void forEachShownLine(const std::function<void(const QTextBlock&, const QRectF&)>& visit) const;

  QWidget* m_gutter;
  std::vector<std::pair<QTextCursor, QString>> m_messages;
  QString m_lastText;
};

}  // namespace voxelscope
