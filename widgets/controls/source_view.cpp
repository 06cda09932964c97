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
        R"re((//.*|^#.*)|("[^"]*"|\b\d[\w.']*)|\b(__\w+|thread(?:Idx|Index)|block(?:Idx|Dim)|gridDim|laneIndex|atomic\w+|cub|(?:make_)?(?:u?char|u?int|float)[234])\b|)re"
        R"re(\b(auto|bool|break|case|char|class|const|constexpr|continue|double|else|extern|false|float|for|if|int|long|nullptr|override|)re"
        R"re((?:reinterpret|static)_cast|return|short|sizeof|static|struct|switch|template|throw|true|unsigned|using|void|while)\b)re");
    const bool dark = theme().dark;
    const std::array colours{theme().muted, QColor(dark ? 0x7fd8b0 : 0x0b7550),
                             QColor(dark ? 0xf0b34a : 0xa35a00), theme().accent};
    for (auto matches = kTokens.globalMatch(line); matches.hasNext();) {
      const QRegularExpressionMatch match = matches.next();
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                colours.at(match.lastCapturedIndex() - 1));
    }
    markBlockComments(line, colours[0]);
  }

private:
  void markBlockComments(const QString& line, const QColor& colour) {
    constexpr int kInComment = 1;
    const auto nextStart = [&](qsizetype from) {
      const qsizetype start = line.indexOf("/*", from);
      return line.mid(from, start - from).contains("//") ? -1 : start;
    };
    setCurrentBlockState(0);
    for (qsizetype start = previousBlockState() == kInComment ? 0 : nextStart(0); start >= 0;) {
      const qsizetype end = line.indexOf("*/", start);
      setFormat(static_cast<int>(start), static_cast<int>((end < 0 ? line.size() : end + 2) - start), colour);
      if (end < 0) return setCurrentBlockState(kInComment);
      start = nextStart(end + 2);
    }
  }
};

}  // namespace

QFont codeFont() {
  return forReading(QFontDatabase::systemFont(QFontDatabase::FixedFont));
}

SourceView::SourceView() : m_highlighter(new Highlighter(document())) {
  setFont(codeFont());
  setReadOnly(true);
  setLineWrapMode(NoWrap);
  setAccessibleName("Source");
}

void SourceView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) {
    if (font() != codeFont()) setFont(codeFont());
    m_highlighter->rehighlight();
  }
  QPlainTextEdit::changeEvent(event);
}

}  // namespace voxelscope
