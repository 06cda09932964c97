#pragma once

#include "core/report/table.hpp"

#include <QLabel>

class QGridLayout;

namespace voxelscope {

/// Never reads its text as HTML. `role` picks a look from the style sheet.
QLabel* makeLabel(const QString& text = {}, const char* role = nullptr);

/// One line that shortens its text to fit, with the whole of it as the tooltip.
class ElidedLabel : public QLabel {
public:
  explicit ElidedLabel(Qt::TextElideMode mode = Qt::ElideRight, const char* role = nullptr);
  void setFullText(const QString& text);
  const QString& fullText() const { return m_text; }
  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  Qt::TextElideMode m_mode;
  QString m_text;
};

/// A table with a heading row, whose figures can be selected and copied.
class TableLabel : public QWidget {
public:
  TableLabel();
  void setTable(const Table& table);
  /// Where the table is too narrow, these are left out, in this order, so that no figure is cut short.
  void setSpareColumns(std::vector<int> columns) { m_spareColumns = std::move(columns); }

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  void fitColumns();

  QGridLayout* m_grid;
  std::vector<int> m_spareColumns;
};

}  // namespace voxelscope
