#include "widgets/controls/forms.hpp"

#include "widgets/controls/labels.hpp"
#include "widgets/theme/icons.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QStandardItemModel>
#include <QToolButton>

namespace voxelscope {
namespace {

template <class Widget>
Widget* named(Widget* widget, const QString& name, const QString& tooltip = {}) {
  widget->setObjectName(name);
  widget->setToolTip(tooltip);
  return widget;
}

}  // namespace

QComboBox* makeChoice(const QString& name, const QString& tooltip, const QStringList& entries) {
  auto* choice = named(new QComboBox, name, tooltip);
  choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  choice->setMaxVisibleItems(20);
  choice->addItems(entries);
  return choice;
}

QCheckBox* makeCheck(const QString& text, const QString& name, const QString& tooltip) {
  return named(new QCheckBox(text), name, tooltip);
}

QPushButton* makeButton(const QString& text, const QString& name, const QString& tooltip) {
  return named(new QPushButton(text), name, tooltip);
}

QToolButton* makeToolButton(const QString& iconName, const QString& name, const QString& tooltip,
                            const QKeySequence& shortcut) {
  auto* button = named(new QToolButton, name);
  auto* action = new QAction(icon(iconName), tooltip, button);
  action->setShortcut(shortcut);
  action->setToolTip(shortcut.isEmpty()
                         ? tooltip
                         : QString("%1 (%2)").arg(tooltip, shortcut.toString(QKeySequence::NativeText)));
  button->setDefaultAction(action);
  button->setProperty("role", "small");
  return button;
}

QScrollArea* makeScrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setFocusPolicy(Qt::NoFocus);
  area->setProperty("role", "side");
  return area;
}

QLabel* makeHeading(const QString& text) {
  QLabel* heading = makeLabel(text, "heading");
  heading->setFont(smallFont());
  heading->setFixedHeight(22);
  heading->setAlignment(Qt::AlignBottom);
  return heading;
}

QLabel* makeParagraph(const QString& name, int lines, const char* role) {
  QLabel* label = named(makeLabel({}, role), name);
  label->setWordWrap(true);
  label->setAlignment(Qt::AlignTop);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumSize(1, lines * label->fontMetrics().lineSpacing());
  return label;
}

QFrame* makeCard(const QString& name) {
  auto* card = named(new QFrame, name);
  card->setProperty("role", "card");
  return card;
}

void layOutCard(QFrame& card, const QString& title, std::initializer_list<QWidget*> corner, QWidget* chart,
                std::initializer_list<QWidget*> below) {
  card.setProperty("role", "card");
  card.setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);  // Widths stay put as the figures change.
  auto* header = new QHBoxLayout;
  auto* heading = new ElidedLabel(Qt::ElideRight, "title");
  heading->setFullText(title);
  header->addWidget(heading, 1);
  for (QWidget* widget : corner) header->addWidget(widget);
  auto* layout = new QVBoxLayout(&card);
  layout->setContentsMargins(10, 6, 10, 6);
  layout->setSpacing(3);
  layout->addLayout(header);
  layout->addWidget(chart, 1);
  for (QWidget* widget : below) {
    if (widget != nullptr) layout->addWidget(widget);
  }
}

void fillSplitter(QSplitter& splitter, QWidget* first, QWidget* second, const QList<int>& sizes) {
  splitter.addWidget(first);
  splitter.addWidget(second);
  splitter.setHandleWidth(6);
  splitter.setChildrenCollapsible(false);
  QObject::connect(&splitter, &QSplitter::splitterMoved,
                   [&splitter] { splitter.setProperty("placed", true); });
  setUsualSizes(splitter, sizes);
}

void placeDivider(QSplitter& splitter, const QList<int>& sizes) {
  splitter.setProperty("placed", true);
  splitter.setSizes(sizes);
}

void setUsualSizes(QSplitter& splitter, const QList<int>& sizes) {
  splitter.setProperty("usualSizes", QVariant::fromValue(sizes));
  if (!splitter.property("placed").toBool()) resetSplitter(splitter);
}

void resetSplitter(QSplitter& splitter) {
  splitter.setProperty("placed", false);
  if (const auto sizes = splitter.property("usualSizes").value<QList<int>>(); !sizes.isEmpty())
    splitter.setSizes(sizes);
}

QFrame* makeRule() {
  auto* rule = new QFrame;
  rule->setProperty("role", "rule");
  rule->setFixedHeight(7);
  return rule;
}

void describeEntry(QComboBox& choice, int index, const std::string& description,
                   const std::string& unavailable) {
  QStandardItem* item = qobject_cast<QStandardItemModel*>(choice.model())->item(index);
  item->setEnabled(unavailable.empty());
  item->setToolTip(plainTooltip(toQt(unavailable.empty() ? description : "Unavailable: " + unavailable)));
}

QFormLayout* makeForm(QWidget* owner, const QMargins& margins) {
  auto* form = new QFormLayout(owner);
  form->setContentsMargins(margins);
  form->setVerticalSpacing(5);
  return form;
}

}  // namespace voxelscope
