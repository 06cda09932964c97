#include "widgets/controls/code_editor.hpp"

#include "widgets/theme/theme.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QTextBlock>
#include <QToolTip>

namespace voxelscope {
namespace {

constexpr int kIndent = 2;
constexpr int kGap = 8;

QColor messageInk() {
  return {theme().dark ? 0xff8f8fU : 0xb3261eU};
}

int indentOf(const QString& line) {
  return static_cast<int>(std::ranges::find_if(line, [](QChar letter) { return letter != ' '; }) -
                          line.begin());
}

}  // namespace

CodeEditor::CodeEditor() : m_gutter(new QWidget(this)) {
  setReadOnly(false);
  setAccessibleName("The kernel's source");
  m_gutter->installEventFilter(this);
  connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
  connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
  connect(this, &QPlainTextEdit::cursorPositionChanged, this, &CodeEditor::showMarks);
  connect(this, &QPlainTextEdit::textChanged, this, [this] {
    if (const QString text = toPlainText(); text != std::exchange(m_lastText, text)) emit edited();
  });
  placeGutter();
}

void CodeEditor::setMessages(const std::map<int, QString>& messages) {
  m_messages.clear();
  for (const auto& [line, message] : messages) {
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (block.isValid()) m_messages.emplace_back(QTextCursor(block), message);
  }
  showMarks();
  viewport()->update();
}

QString CodeEditor::messageAt(int line) const {
  for (const auto& [cursor, message] : m_messages) {
    if (cursor.blockNumber() == line - 1) return message;
  }
  return {};
}

void CodeEditor::goToLine(int line) {
  const QTextBlock block = document()->findBlockByNumber(line - 1);
  if (!block.isValid()) return;
  QTextCursor cursor(block);
  cursor.setPosition(block.position() + indentOf(block.text()));
  setTextCursor(cursor);
}

void CodeEditor::replaceAll(const QString& text) {
  setMessages({});
  QTextCursor cursor(document());
  cursor.select(QTextCursor::Document);
  cursor.insertText(text);
  goToLine(1);
}

void CodeEditor::replaceLine(int line, const QString& text) {
  QTextCursor cursor(document()->findBlockByNumber(std::max(line - 1, 0)));
  if (line > 0 && !cursor.movePosition(QTextCursor::NextBlock, QTextCursor::KeepAnchor))
    cursor.movePosition(QTextCursor::End, QTextCursor::KeepAnchor);
  cursor.insertText(text.isEmpty() ? text : text + "\n");
}

void CodeEditor::showMarks() {
  QList<QTextEdit::ExtraSelection> marks;
  const auto mark = [&](QTextCursor cursor, const QColor& colour) {
    cursor.clearSelection();
    QTextCharFormat format;
    format.setBackground(colour);
    format.setProperty(QTextFormat::FullWidthSelection, true);
    marks.push_back({cursor, format});
  };
  mark(textCursor(), theme().dark ? theme().control : theme().panel);
  for (const auto& entry : m_messages) mark(entry.first, theme().error);
  setExtraSelections(marks);
}

void CodeEditor::placeGutter() {
  const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 10))) + 2 * kGap;
  setViewportMargins(width, 0, 0, 0);
  setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
  m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
}

void CodeEditor::forEachShownLine(const std::function<void(const QTextBlock&, const QRectF&)>& visit) const {
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const QRectF box = blockBoundingGeometry(block).translated(contentOffset());
    if (box.top() > viewport()->height()) return;
    visit(block, {box.topLeft(), QSizeF(box.width(), fontMetrics().height())});
  }
}

void CodeEditor::paintGutter() {
  QPainter painter(m_gutter);
  painter.setFont(font());
  forEachShownLine([&](const QTextBlock& block, const QRectF& box) {
    const int line = block.blockNumber() + 1;
    const QColor usual = block == textCursor().block() ? theme().text : theme().muted;
    painter.setPen(messageAt(line).isEmpty() ? usual : messageInk());
    painter.drawText(QRectF(0, box.top(), m_gutter->width() - kGap, box.height()), Qt::AlignRight,
                     QString::number(line));
  });
}

void CodeEditor::paintEvent(QPaintEvent* event) {
  SourceView::paintEvent(event);
  QPainter painter(viewport());
  painter.setFont(font());
  painter.setPen(messageInk());
  forEachShownLine([&](const QTextBlock& block, const QRectF& box) {
    const QString message = messageAt(block.blockNumber() + 1).section('\n', 0, 0);
    if (message.isEmpty() || block.layout()->lineCount() == 0) return;
    QRectF room(box.topLeft(), QPointF(viewport()->width() - kGap, box.bottom()));
    room.setLeft(box.left() + block.layout()->lineAt(0).naturalTextRect().right() + 2 * kGap);
    painter.drawText(room, Qt::AlignRight,
                     fontMetrics().elidedText(message, Qt::ElideRight, qRound(room.width())));
  });
}

bool CodeEditor::event(QEvent* event) {
  // These two belong to the window, and not to the text.
  if (const auto* key = dynamic_cast<QKeyEvent*>(event);
      event->type() == QEvent::ShortcutOverride && key->modifiers().testFlag(Qt::ControlModifier) &&
      (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter))
    return false;
  const bool handled = SourceView::event(event);
  if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange) placeGutter();
  if (event->type() == QEvent::StyleChange) showMarks();
  return handled;
}

bool CodeEditor::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Resize) placeGutter();
  if (event->type() != QEvent::ToolTip) return SourceView::viewportEvent(event);
  const auto& help = dynamic_cast<QHelpEvent&>(*event);
  const QString message = messageAt(cursorForPosition(help.pos()).blockNumber() + 1);
  QToolTip::showText(help.globalPos(), message.isEmpty() ? message : plainTooltip(message), this);
  return true;
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched != m_gutter || event->type() != QEvent::Paint) return SourceView::eventFilter(watched, event);
  paintGutter();
  return true;
}

void CodeEditor::indent(bool deeper) {
  QTextCursor cursor = textCursor();
  const QTextBlock last = document()->findBlock(cursor.selectionEnd() - (cursor.hasSelection() ? 1 : 0));
  cursor.beginEditBlock();
  for (QTextBlock block = document()->findBlock(cursor.selectionStart()); block.isValid() && !(last < block);
       block = block.next()) {
    QTextCursor start(block);
    if (!deeper)
      start.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor,
                         std::min(kIndent, indentOf(block.text())));
    start.insertText(QString(deeper ? kIndent : 0, ' '));
  }
  cursor.endEditBlock();
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  const QString before = textCursor().block().text().left(textCursor().positionInBlock());
  if (event->modifiers().testFlag(Qt::ControlModifier)) return SourceView::keyPressEvent(event);
  if (event->key() == Qt::Key_Tab && !textCursor().hasSelection())
    return insertPlainText(QString(kIndent, ' '));
  if (event->key() == Qt::Key_Tab || event->key() == Qt::Key_Backtab)
    return indent(event->key() == Qt::Key_Tab);
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    insertPlainText("\n" + QString(indentOf(before) + (before.trimmed().endsWith('{') ? kIndent : 0), ' '));
    return ensureCursorVisible();
  }
  if (event->text() == "}" && before.trimmed().isEmpty()) indent(false);
  SourceView::keyPressEvent(event);
}

}  // namespace voxelscope
