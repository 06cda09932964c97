#include "app/gui/bev/panes/probe_card.hpp"

#include "widgets/charts/vector_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QGridLayout>
#include <QToolButton>

namespace voxelscope {

QWidget* makeProbeCard(const BevPointer& pointer, BevDisplay& display) {
  QFrame* card = makeCard("probe");
  card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* title = new ElidedLabel(Qt::ElideRight, "title");
  auto* detail = new ElidedLabel(Qt::ElideRight, "muted");
  auto* chart = new VectorChart;
  chart->setObjectName("vector");
  QToolButton* unpin = makeToolButton("close", "unpin", "Let go of the pinned cell");
  unpin->setIconSize({11, 11});
  unpin->setFixedSize(15, 15);
  auto* layout = new QGridLayout(card);
  layout->setContentsMargins(9, 4, 6, 3);
  layout->setSpacing(1);
  layout->addWidget(title, 0, 0);
  layout->addWidget(unpin, 0, 1);
  layout->addWidget(detail, 1, 0, 1, 2);
  layout->addWidget(chart, 2, 0, 1, 2);

  const auto show = [&pointer, title, detail, chart] {
    const BevProbe idle{"What is in a cell?", "Point at the map or at an image. A click pins a cell."};
    const BevProbe& probe = pointer.probe() ? *pointer.probe() : idle;
    title->setFullText(toQt(probe.title));
    detail->setFullText(toQt(probe.detail));
    chart->setVectors(probe.vectors, probe.channels);
  };
  QObject::connect(&pointer, &BevPointer::changed, card, show);
  QObject::connect(&display, &BevDisplay::changed, card,
                   [&display, unpin] { unpin->setVisible(display.choices().pinned.has_value()); });
  QObject::connect(unpin, &QToolButton::triggered, card,
                   [&display] { display.choose(&BevChoices::pinned, std::nullopt); });
  unpin->hide();
  show();
  return card;
}

}  // namespace voxelscope
