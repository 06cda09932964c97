#include "widgets/controls/banner.hpp"

#include "widgets/controls/dialogs.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/icons.hpp"

#include <QBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace voxelscope {

Banner::Banner(const char* role)
    : m_label(makeLabel()),
      m_remedy(new QPushButton),
      m_showAll(makeButton({}, "showAll", "Open the whole list")) {
  setProperty("role", role);
  setObjectName(role);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  m_label->setWordWrap(true);
  m_label->setMinimumWidth(1);  // Or one long path would widen the window.
  m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* dismiss = new QToolButton;
  dismiss->setProperty("role", "small");
  dismiss->setIcon(icon("close"));
  dismiss->setToolTip("Dismiss");
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(10, 4, 4, 4);
  layout->addWidget(m_label, 1);
  layout->addWidget(m_showAll);
  m_showAll->hide();
  connect(m_showAll, &QPushButton::clicked, this, [this] {
    showDialog(*window(), "Messages", {860, 420}, {makeTextPage("allMessages", m_lines.join("\n\n"))});
  });
  layout->addWidget(m_remedy);
  m_remedy->setObjectName("remedy");
  m_remedy->hide();
  // A copy, since acting replaces the remedy.
  connect(m_remedy, &QPushButton::clicked, this, [this] {
    const std::function<void()> action = m_action;
    action();
  });
  layout->addWidget(dismiss, 0, Qt::AlignTop);
  hide();
}

void Banner::setText(const QString& text) {
  if (text == m_label->text()) return;
  m_label->setText(text);
  setVisible(!text.isEmpty());
}

void Banner::setLines(const QStringList& lines) {
  constexpr qsizetype kMostShown = 4;
  m_lines = lines;
  m_showAll->setText(QString("Show all %1").arg(lines.size()));
  m_showAll->setVisible(lines.size() > kMostShown);
  setText(lines.mid(0, kMostShown).join('\n'));
}

void Banner::setRemedy(const QString& text, std::function<void()> action) {
  m_action = std::move(action);
  m_remedy->setText(text);
  m_remedy->setVisible(!text.isEmpty());
}

QString Banner::text() const {
  return m_label->text();
}

}  // namespace voxelscope
