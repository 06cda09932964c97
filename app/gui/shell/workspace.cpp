#include "app/gui/shell/workspace.hpp"

#include "core/base/text.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/tabs.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>

namespace voxelscope {

Workspace::Workspace(RedrawWatch& redraws)
    : m_view(redraws),
      m_error(new Banner("error")),
      m_warnings(new Banner("warning")),
      m_sidebar(new Tabs("sidebar")),
      m_results(new Tabs("results")),
      m_origin(new ElidedLabel(Qt::ElideRight, "notice")),
      m_main(new QWidget) {
  m_sidebar->setProperty("role", "side");
  m_sidebar->setAttribute(Qt::WA_StyledBackground);
  m_sidebar->setFixedWidth(236);
  m_warnings->setObjectName("warnings");

  m_origin->setObjectName("measuredOn");
  m_origin->setFixedWidth(400);
  m_origin->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  auto* corner = new QWidget;
  (new QHBoxLayout(corner))->setContentsMargins(0, 0, 2, 3);
  m_results->setCornerWidget(corner);
  addToCorner(m_origin);
  m_origin->hide();

  auto* column = new QVBoxLayout(m_main);
  column->setContentsMargins(6, 6, 6, 6);
  column->setSpacing(6);
  column->addWidget(m_error);
  column->addWidget(m_warnings);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(m_sidebar);
  row->addWidget(m_main, 1);
}

void Workspace::setBody(QWidget* body) {
  qobject_cast<QVBoxLayout*>(m_main->layout())->addWidget(body, 1);
}

void Workspace::addToCorner(QWidget* widget) {
  m_results->cornerWidget()->layout()->addWidget(widget);
}

void Workspace::deletePanels() {
  delete m_main;
  delete m_sidebar;
}

void Workspace::fit() {
  m_view.editCamera([](OrbitCamera& camera) { camera.fit(); });
}

void Workspace::showError(const QString& message) {
  m_error->setText({});  // The same mistake made twice is shown twice.
  m_error->setText(message);
}

QString Workspace::error() const {
  return m_error->text();
}

void Workspace::setWarnings(std::vector<std::string> warnings) {
  constexpr std::size_t kMostShown = 4;
  m_warnings->setToolTip(warnings.size() > kMostShown ? plainTooltip(toQt(joined(warnings, "\n")))
                                                      : QString());
  if (warnings.size() > kMostShown) {
    const std::size_t hidden = warnings.size() - kMostShown + 1;
    warnings.erase(warnings.begin(), warnings.begin() + static_cast<std::ptrdiff_t>(hidden));
    warnings.push_back("Point here for " + formatCount(hidden, "more warning") + ".");
  }
  m_warnings->setText(toQt(joined(warnings, "\n")));
}

bool Workspace::showsWarnings() const {
  return !m_warnings->isHidden();
}

void Workspace::showOrigin(const Machine* measuredOn, const Machine& here) {
  const bool elsewhere = measuredOn != nullptr && measuredOn->summary() != here.summary();
  m_origin->setFullText(elsewhere ? toQt("Measured on " + measuredOn->summary()) : QString());
  m_origin->setVisible(elsewhere);
}

}  // namespace voxelscope
