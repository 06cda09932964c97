#include "app/gui/normals/normals_workspace.hpp"

#include "app/gui/normals/normals_panes.hpp"
#include "app/gui/normals/normals_results.hpp"
#include "app/gui/normals/normals_sidebar.hpp"
#include "core/base/text.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/theme/theme.hpp"

#include <QBoxLayout>
#include <QSplitter>

namespace voxelscope {

NormalsWorkspace::NormalsWorkspace(NormalsSession& session, ViewState& view)
    : m_error(new Banner("error")),
      m_warnings(new Banner("warning")),
      m_panes(new NormalsPanes(session, view)) {
  auto* sidebar = new NormalsSidebar(session, view);
  auto* results = new NormalsResults(session);
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(m_panes);
  splitter->addWidget(results);
  splitter->setHandleWidth(6);
  splitter->setCollapsible(0, false);
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({400, 262});

  auto* column = new QVBoxLayout;
  column->setContentsMargins(6, 6, 6, 6);
  column->setSpacing(6);
  column->addWidget(m_error);
  column->addWidget(m_warnings);
  column->addWidget(splitter, 1);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(sidebar);
  row->addLayout(column, 1);

  connect(sidebar, &NormalsSidebar::glyphChosen, m_panes, &NormalsPanes::setGlyph);
  connect(sidebar, &NormalsSidebar::arrowDensityChosen, m_panes, &NormalsPanes::setArrowDensity);
  connect(sidebar, &NormalsSidebar::rejected, this, &NormalsWorkspace::showError);
  connect(m_panes, &NormalsPanes::histogramReady, results, &NormalsResults::setHistogram);
  connect(m_panes, &NormalsPanes::maximisedChanged, results, &QWidget::setHidden);
  connect(m_panes, &NormalsPanes::failed, this, &NormalsWorkspace::showError);
  connect(&session.jobs(), &JobQueue::failed, this, &NormalsWorkspace::showError);
  connect(&session, &NormalsSession::settingsChanged, this, [this] { showError({}); });
  connect(&session, &NormalsSession::inputChanged, this, [this] { m_warnings->setText({}); });
  connect(&session, &NormalsSession::stateChanged, this, [this, &session] { showWarnings(session); });
}

void NormalsWorkspace::showError(const QString& message) {
  m_error->setText({});  // The same mistake made twice is shown twice.
  m_error->setText(message);
}

QString NormalsWorkspace::error() const {
  return m_error->text();
}

bool NormalsWorkspace::drawing() const {
  return m_panes->busy();
}

void NormalsWorkspace::showWarnings(const NormalsSession& session) {
  constexpr std::size_t kMostShown = 4;
  const auto& report = session.report();
  // Warnings stand until both sides have answered, or the banner would come and go as a slider moves.
  if (!report ||
      (session.jobs().busy() && report->runs.size() + report->refusals.size() < 2 && !m_warnings->isHidden()))
    return;
  std::vector<std::string> warnings = report->warnings();
  if (warnings.size() > kMostShown) {
    const std::size_t hidden = warnings.size() - kMostShown + 1;
    m_warnings->setToolTip(plainTooltip(toQt(joined(warnings, "\n"))));
    warnings.erase(warnings.begin(), warnings.begin() + static_cast<std::ptrdiff_t>(hidden));
    warnings.push_back("Point here for " + formatCount(hidden, "more warning") + ".");
  } else {
    m_warnings->setToolTip({});
  }
  m_warnings->setText(toQt(joined(warnings, "\n")));
}

}  // namespace voxelscope
