#pragma once

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace voxelscope {

QFont codeFont();

/// C++ and CUDA to read, highlighted for the current theme.
class SourceView : public QPlainTextEdit {
public:
  SourceView();

protected:
  void changeEvent(QEvent* event) override;

private:
  QSyntaxHighlighter* m_highlighter;
};

}  // namespace voxelscope
