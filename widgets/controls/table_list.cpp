#include "widgets/controls/table_list.hpp"

#include "widgets/theme/theme.hpp"

#include <QHeaderView>
#include <QScrollBar>

namespace voxelscope {

TableList::TableList(const QString& name) {
  setObjectName(name);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAllColumnsShowFocus(true);
  header()->setSectionsMovable(false);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setMinimumSectionSize(20);
}

void TableList::setTable(const Table& table) {
  const QSignalBlocker quiet(this);
  const int rows = std::max(0, static_cast<int>(table.size()) - 1);
  while (topLevelItemCount() > rows) delete topLevelItem(rows);
  while (topLevelItemCount() < rows) addTopLevelItem(new QTreeWidgetItem);
  if (table.empty() || table[0].size() > 1) setHeaderHidden(table.empty());
  if (!table.empty()) setColumnCount(static_cast<int>(table[0].size()));
  for (int row = 0; row < std::ssize(table); ++row) {
    QTreeWidgetItem* item = row == 0 ? headerItem() : topLevelItem(row - 1);
    for (int column = 0; column < std::ssize(table[row]); ++column) {
      item->setText(column, toQt(table[row][column]));
      item->setTextAlignment(column, (column == 0 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    }
  }
}

void TableList::setRow(int row) {
  const QSignalBlocker quiet(this);
  if (row != TableList::row()) setCurrentItem(topLevelItem(row));
}

void TableList::resizeEvent(QResizeEvent* event) {
  QTreeWidget::resizeEvent(event);
  scrollToItem(currentItem());
}

int TableList::wantedWidth() const {
  int total = 2 * frameWidth() + verticalScrollBar()->sizeHint().width();
  for (int column = 0; column < columnCount(); ++column)
    total += std::max(sizeHintForColumn(column), header()->sectionSizeHint(column));
  return total;
}

}  // namespace voxelscope
