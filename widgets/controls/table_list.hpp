#pragma once

#include "core/report/table.hpp"

#include <QTreeWidget>

namespace voxelscope {

/// A table that scrolls, and whose rows can be chosen. Its first column is to the left and the rest to the
/// right.
class TableList : public QTreeWidget {
public:
  explicit TableList(const QString& name);

  /// Keeps the scroll position and the current row. Neither this nor setRow() emits a signal.
  void setTable(const Table& table);
  /// Below the heading. -1 is none.
  int row() const { return indexOfTopLevelItem(currentItem()); }
  void setRow(int row);
  /// At which no column is cut off.
  int wantedWidth() const;

protected:
  void resizeEvent(QResizeEvent* event) override;
};

}  // namespace voxelscope
