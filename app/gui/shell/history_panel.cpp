#include "app/gui/shell/history_panel.hpp"

#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace voxelscope {
HistoryPanel::HistoryPanel(const QStringList& figures)
    : m_table(new QTreeWidget),
      m_remove(makeButton("Unpin", "unpinRun", "Take the chosen run out of the history")) {
  m_table->setObjectName("history");
  m_table->setRootIsDecorated(false);
  m_table->setHeaderLabels(QStringList{"input", "A", "B"} + figures +
                           QStringList{"A's total", "B's total", "measured on"});
  for (int column = 0; column < m_table->columnCount(); ++column) {
    if (isFigure(column)) m_table->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
  m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  m_table->header()->setSectionResizeMode(m_table->columnCount() - 1, QHeaderView::Stretch);

  auto* footer = new QHBoxLayout;
  footer->addWidget(
      makeLabel("Pin keeps a run here, and in a saved study. Click one to bring it back.", "muted"), 1);
  footer->addWidget(m_remove);
  QFrame* card = makeCard();
  auto* column = new QVBoxLayout(card);
  column->addWidget(m_table, 1);
  column->addLayout(footer);
  (new QVBoxLayout(this))->addWidget(card);
  layout()->setContentsMargins({});

  connect(m_table, &QTreeWidget::itemSelectionChanged, this, [this] {
    if (!m_table->selectedItems().isEmpty())
      emit chosen(m_table->indexOfTopLevelItem(m_table->selectedItems().first()));
  });
  connect(m_remove, &QPushButton::clicked, this,
          [this] { emit unpinned(m_table->indexOfTopLevelItem(m_table->currentItem())); });
  markCurrent(0);
}

bool HistoryPanel::isFigure(int column) const {
  return column > 2 && column < m_table->columnCount() - 1;
}

void HistoryPanel::setRows(const std::vector<std::vector<std::string>>& rows) {
  const QSignalBlocker quiet(m_table);
  m_table->clear();
  for (const std::vector<std::string>& cells : rows) {
    auto* row = new QTreeWidgetItem(m_table);
    for (int column = 0; column < std::ssize(cells); ++column) {
      row->setText(column, toQt(cells[column]));
      row->setToolTip(column, plainTooltip(toQt(cells[column])));
      if (isFigure(column)) row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
  }
}

void HistoryPanel::markCurrent(std::size_t row) {
  const QSignalBlocker quiet(m_table);
  m_table->setCurrentItem(m_table->topLevelItem(static_cast<int>(row)));
  m_remove->setEnabled(m_table->currentItem() != nullptr);
}

}  // namespace voxelscope
