#pragma once

#include <QWidget>
#include <string>
#include <vector>

class QPushButton;
class QTreeWidget;

namespace voxelscope {

/// The table of a workspace's pinned reports.
class HistoryPanel : public QWidget {
  Q_OBJECT

public:
  /// `figures` head the workspace's own columns. The input and the sides come before them, and the two totals
  /// and the machine after.
  explicit HistoryPanel(const QStringList& figures);

  void setRows(const std::vector<std::vector<std::string>>& rows);
  /// A number past the last row marks none.
  void markCurrent(std::size_t row);

signals:
  void chosen(std::size_t row);
  void unpinned(std::size_t row);

private:
  bool isFigure(int column) const;

  QTreeWidget* m_table;
  QPushButton* m_remove;
};

}  // namespace voxelscope
