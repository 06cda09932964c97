#include "widgets/controls/source_view.hpp"

#include "widgets/theme/theme.hpp"

#include <QFontDatabase>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace voxelscope {
namespace {

class Highlighter : public QSyntaxHighlighter {
public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
  void highlightBlock(const QString& line) override {
    // A group for each kind: comment, text or number, CUDA's own word, C++ keyword.
    static const QRegularExpression kTokens(
        R"re((//.*|^#.*)|("[^"]*"|\b\d[\w.']*)|\b(__\w+|thread(?:Idx|Index)|block(?:Idx|Dim)|gridDim|laneIndex|atomic\w+|cub|u(?:char|int)[34]|float4)\b|)re"
        R"re(\b(auto|bool|break|case|char|class|const|constexpr|continue|double|else|extern|false|float|for|if|int|nullptr|override|)re"
        R"re((?:reinterpret|static)_cast|return|sizeof|switch|template|throw|true|unsigned|using|void|while)\b)re");
    const bool dark = theme().dark;
    const std::array colours{theme().muted, QColor(dark ? 0x7fd8b0 : 0x0b7550),
                             QColor(dark ? 0xf0b34a : 0xa35a00), theme().accent};
    for (auto matches = kTokens.globalMatch(line); matches.hasNext();) {
      const QRegularExpressionMatch match = matches.next();
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                colours.at(match.lastCapturedIndex() - 1));
    }
  }
};

}  // namespace

SourceView::SourceView() : m_highlighter(new Highlighter(document())) {
  QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  fixed.setPixelSize(12);
  setFont(fixed);
  setReadOnly(true);
  setLineWrapMode(NoWrap);
  setAccessibleName("Source");
}

void SourceView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) m_highlighter->rehighlight();
  QPlainTextEdit::changeEvent(event);
}

}  // namespace voxelscope
