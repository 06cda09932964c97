#include "widgets/controls/markdown_view.hpp"

#include "core/lessons/folds.hpp"
#include "widgets/controls/source_view.hpp"
#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace voxelscope {
namespace {

/// Qt's Markdown gives code and links a size and a colour of its own.
void restyleWords(const QTextBlock& block) {
  const bool isCode = block.blockFormat().hasProperty(QTextFormat::BlockCodeFence);
  for (const QTextLayout::FormatRange& range : block.textFormats()) {
    QTextCharFormat format = range.format;
    if (isCode || format.fontFixedPitch() || format.fontFamilies().toStringList() == codeFont().families()) {
      format.setFont(codeFont(), QTextCharFormat::FontPropertiesSpecifiedOnly);
      format.clearProperty(QTextFormat::FontPointSize);
    }
    if (format.isAnchor()) {
      format.setForeground(theme().accent);
      format.setFontUnderline(false);
    }
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + range.start);
    cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
    if (format != range.format) cursor.setCharFormat(format);
  }
}

/// It also sets paragraphs close, does not wrap code, and gives tables heavy borders.
void restyle(QTextDocument& document) {
  const auto isCode = [](const QTextBlock& block) {
    return block.blockFormat().hasProperty(QTextFormat::BlockCodeFence);
  };
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    const bool inTable = cursor.currentTable() != nullptr;
    const bool isPicture = block.text().contains(QChar::ObjectReplacementCharacter);
    format.setTopMargin(0);
    format.setBottomMargin(inTable || block.text().isEmpty() || (isCode(block) && isCode(block.next())) ? 0
                                                                                                        : 9);
    format.setLineHeight(inTable || isPicture ? 100 : 112, QTextBlockFormat::ProportionalHeight);
    format.setNonBreakableLines(false);
    if (inTable) format.setAlignment(Qt::AlignLeft);
    if (inTable) format.setRightMargin(14);
    cursor.setBlockFormat(format);
    restyleWords(block);
  }
  for (QTextFrame* frame : document.rootFrame()->childFrames()) {
    auto* table = qobject_cast<QTextTable*>(frame);
    if (table == nullptr) continue;
    QTextTableFormat format = table->format();
    format.setBorder(0);
    format.setCellSpacing(0);
    format.setCellPadding(1);
    format.setBottomMargin(9);
    table->setFormat(format);
  }
}

QImage noticeOf(const QString& text, int width, const QFont& font) {
  QImage image(width, 3 * QFontMetrics(font).height(), QImage::Format_RGB32);
  image.fill(theme().control);
  QPainter painter(&image);
  painter.setFont(font);
  painter.setPen(theme().muted);
  painter.drawText(image.rect(), Qt::AlignCenter | Qt::TextWordWrap, text);
  return image;
}

}  // namespace

MarkdownView::MarkdownView(const QString& name) {
  setObjectName(name);
  setOpenLinks(false);
  setFont(forReading(QApplication::font()));
  document()->setDocumentMargin(0);
  connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& address) {
    if (!address.toString().startsWith(toQt(kFoldScheme))) return;
    if (const int fold = address.path().toInt(); m_open.erase(fold) == 0) m_open.insert(fold);
    layOut();
  });
}

void MarkdownView::turnPage(const QString& folder) {
  m_folder.setPath(folder);
  m_open.clear();
  showMarkdown({});
}

void MarkdownView::showMarkdown(const std::string& markdown) {
  if (markdown != std::exchange(m_markdown, markdown)) layOut();
}

bool MarkdownView::unfoldNext() {
  const std::string before = withFoldsAsLinks(m_markdown, m_open);
  std::set<int> open = m_open;
  for (int fold = 0; !open.insert(fold).second;) ++fold;
  if (withFoldsAsLinks(m_markdown, open) == before) return false;
  m_open = open;
  layOut();
  verticalScrollBar()->setValue(verticalScrollBar()->maximum());
  return true;
}

void MarkdownView::layOut() {
  const int place = verticalScrollBar()->value();
  m_hasPictures = false;
  document()->setMarkdown(
      toQt(withFoldsAsLinks(m_markdown, m_open)),
      QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) | QTextDocument::MarkdownNoHTML);
  restyle(*document());
  verticalScrollBar()->setValue(place);
}

QVariant MarkdownView::loadResource(int type, const QUrl& name) {
  if (type != QTextDocument::ImageResource) return {};
  m_hasPictures = true;
  constexpr int kRoomForScrollBar = 10;
  const int room = std::max(width() - kRoomForScrollBar, 1);
  QImage picture = name.isRelative() ? QImage(m_folder.filePath(name.path())) : QImage();
  if (picture.isNull())
    return noticeOf("No picture can be read from the file " + name.toString(), room, font());
  picture = picture.scaledToWidth(qRound(std::min(room, picture.width()) * devicePixelRatioF()),
                                  Qt::SmoothTransformation);
  picture.setDevicePixelRatio(devicePixelRatioF());
  return picture;
}

void MarkdownView::changeEvent(QEvent* event) {
  QTextBrowser::changeEvent(event);
  if (event->type() != QEvent::StyleChange) return;
  if (const QFont wanted = forReading(QApplication::font()); font() != wanted) setFont(wanted);
  layOut();
}

void MarkdownView::resizeEvent(QResizeEvent* event) {
  QTextBrowser::resizeEvent(event);
  if (m_hasPictures && width() != std::exchange(m_laidOutWidth, width())) layOut();
}

}  // namespace voxelscope
