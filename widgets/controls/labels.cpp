#include "widgets/controls/labels.hpp"

#include "widgets/theme/theme.hpp"

#include <QGridLayout>

namespace voxelscope {

QLabel* makeLabel(const QString& text, const char* role) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  if (role != nullptr) label->setProperty("role", role);
  return label;
}

ElidedLabel::ElidedLabel(Qt::TextElideMode mode, const char* role) : m_mode(mode) {
  setTextFormat(Qt::PlainText);
  if (role != nullptr) setProperty("role", role);
}

void ElidedLabel::setFullText(const QString& text) {
  m_text = text;
  setToolTip(text.isEmpty() ? text : plainTooltip(text));
  setText(fontMetrics().elidedText(m_text, m_mode, width()));
  updateGeometry();
}

QSize ElidedLabel::sizeHint() const {
  return {fontMetrics().horizontalAdvance(m_text) + 4, fontMetrics().height()};
}

QSize ElidedLabel::minimumSizeHint() const {
  return {0, fontMetrics().height()};
}

void ElidedLabel::resizeEvent(QResizeEvent*) {
  setText(fontMetrics().elidedText(m_text, m_mode, width()));
}

TableLabel::TableLabel() : m_grid(new QGridLayout(this)) {
  m_grid->setContentsMargins({});
  m_grid->setHorizontalSpacing(8);
  m_grid->setVerticalSpacing(2);
}

void TableLabel::setTable(const Table& table) {
  for (QLabel* label : findChildren<QLabel*>()) label->clear();
  for (int row = 0; row < std::ssize(table); ++row) {
    for (int column = 0; column < std::ssize(table[row]); ++column) {
      if (m_grid->itemAtPosition(row, column) == nullptr) {
        QLabel* label = makeLabel({}, row == 0 || column == 0 ? "muted" : nullptr);
        label->setAlignment(column == 0 ? Qt::AlignLeft : Qt::AlignRight);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_grid->addWidget(label, row, column);
      }
      qobject_cast<QLabel*>(m_grid->itemAtPosition(row, column)->widget())->setText(toQt(table[row][column]));
    }
  }
  fitColumns();
}

void TableLabel::resizeEvent(QResizeEvent*) {
  fitColumns();
}

void TableLabel::fitColumns() {
  const auto cellsOf = [this](int column) {
    QWidgetList cells;
    for (int row = 0; row < m_grid->rowCount(); ++row) {
      if (const QLayoutItem* item = m_grid->itemAtPosition(row, column)) cells << item->widget();
    }
    return cells;
  };
  const auto widthOf = [&](int column) {
    int widest = 0;
    for (const QWidget* cell : cellsOf(column)) widest = std::max(widest, cell->sizeHint().width());
    return widest + m_grid->horizontalSpacing();
  };
  int lacking = -width() - m_grid->horizontalSpacing();
  for (int column = 0; column < m_grid->columnCount(); ++column) lacking += widthOf(column);
  for (const int column : m_spareColumns) {
    for (QWidget* cell : cellsOf(column)) cell->setVisible(lacking <= 0);
    lacking -= widthOf(column);
  }
}

}  // namespace voxelscope
