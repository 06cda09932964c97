#include "app/gui/lab/lab_panes.hpp"

#include "core/lab/values.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QGridLayout>

namespace voxelscope {
namespace {

using Role = KernelArgument::Role;

}  // namespace

LabPanes::LabPanes(const LabState& state, RedrawWatch& redraws)
    : m_state(state),
      m_redraws(redraws),
      m_size(makeChoice("sizePane", "Every run checks all of these sizes. This one is on show")) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(6);
  auto* head = new QHBoxLayout;
  head->addWidget(makeLabel("Size on show", "muted"));
  head->addWidget(m_size, 1);
  grid->addLayout(head, 0, 0, 1, 2);
  grid->addWidget(addPane(kInput, "inputPane", "Which input is on show"), 1, 0);
  grid->addWidget(addPane(kOutput, "outputPane", "Your kernel's output, or the reference's"), 1, 1);
  grid->addWidget(addPane(kThreads, "threadsPane", {}), 2, 0);
  grid->addWidget(addPane(kDifference, "differencePane", "Which output is on show"), 2, 1);
  m_panes[kOutput]->choice().addItems({"Yours", "Reference"});
  m_panes[kThreads]->choice().hide();
  connect(m_size, &QComboBox::activated, this, [this] {
    fit();
    showTrial();
  });
  connect(&state, &LabState::replaced, this, [this](bool sameExercise) {
    if (!sameExercise) offerChoices();
  });
  connect(&state, &LabState::reported, this, [this] {
    m_finding.reset();
    showTrial();
  });
}

FramedView<ImageView>* LabPanes::addPane(Which which, const QString& name, const QString& tooltip) {
  auto* pane = m_panes.at(which) = new FramedView(new ImageView(m_redraws));
  pane->setObjectName(name);
  pane->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pane->choice().setToolTip(tooltip);
  pane->choice().setFixedWidth(90);
  connect(&pane->choice(), &QComboBox::activated, this, &LabPanes::showTrial);
  connect(pane, &PaneFrame::maximiseToggled, this, [this, pane] {
    m_maximised = !m_maximised;
    for (PaneFrame* each : m_panes) {
      each->setHidden(m_maximised && each != pane);
      each->setMaximised(m_maximised);
    }
  });
  connect(&pane->view(), &ImageView::chosen, this, [this, which](Pixel pixel) { choose(which, pixel); });
  connect(&pane->view(), &ImageView::viewportEdited, this,
          [this, pane, which](const ImageViewport& viewport) {
            pane->view().setViewport(viewport);
            if (which == kOutput || which == kDifference)
              m_panes.at(kOutput + kDifference - which)->view().setViewport(viewport);
          });
  return pane;
}

void LabPanes::offerChoices() {
  const Exercise& exercise = *m_state.exercise();
  m_size->clear();
  for (const ProblemSize& size : exercise.sizes) m_size->addItem(toQt(size.text()));
  for (const auto& [which, role] : {std::pair(kInput, Role::Input), {kDifference, Role::Output}}) {
    QComboBox& choice = m_panes.at(which)->choice();
    choice.clear();
    for (std::size_t i = 0; i < exercise.arguments.size(); ++i) {
      if (exercise.arguments[i].role == role) choice.addItem(toQt(exercise.arguments[i].name), qulonglong{i});
    }
    choice.setVisible(choice.count() > 1);
  }
  m_thread.reset();
  fit();
}

void LabPanes::fit() {
  for (FramedView<ImageView>* pane : m_panes) pane->view().setViewport({});
}

std::vector<PaneFrame*> LabPanes::visiblePanes() const {
  std::vector<PaneFrame*> panes;
  std::ranges::copy_if(m_panes, std::back_inserter(panes), std::not_fn(&QWidget::isHidden));
  return panes;
}

std::size_t LabPanes::argumentOf(Which which) const {
  return m_panes.at(which == kInput ? kInput : kDifference)->choice().currentData().toULongLong();
}

void LabPanes::setPicture(Which which, const QString& title, const ImagePicturePtr& picture) {
  FramedView<ImageView>& pane = *m_panes.at(which);
  pane.setTitle(title);
  pane.view().setPicture(picture);
  pane.view().setMessage(
      picture ? "" : (m_state.report() ? "It did not run at this size." : "Run it with Ctrl+Enter."));
  pane.setLegend(picture ? picture->legend : Legend());
}

void LabPanes::showTrial() {
  const LabReportPtr& report = m_state.report();
  const auto size = static_cast<std::size_t>(m_size->currentIndex());
  m_shown = {m_state.exercise(), size, nullptr};
  // The first backend that found a fault shows it best.
  for (std::size_t i = 0; report && i < report->checks.size(); ++i) {
    const KernelCheck& check = report->checks[i];
    const bool isFirstFault = !check.findings.empty() && (i == 0 || report->checks[0].findings.empty());
    if (size < check.trials.size() && (!m_shown.trial || isFirstFault))
      m_shown.trial = {report, &check.trials[size]};
  }
  ShownTrial given = m_shown;
  if (!given.trial)
    given.trial =
        std::make_shared<const Trial>(Trial{{}, makeValues(*given.exercise, given.exercise->sizes[size])});
  setPicture(kInput, "Input",
             m_panes[kInput]->choice().count() > 0 ? given.arrayPicture(argumentOf(kInput), false) : nullptr);
  if (!m_shown.trial) {
    for (const auto& [which, title] :
         {std::pair(kOutput, "Output"), {kDifference, "Difference"}, {kThreads, "Threads"}})
      setPicture(which, title, nullptr);
    return chooseThread({}, {});
  }
  const std::size_t output = argumentOf(kOutput);
  const std::size_t wrong = m_shown.wrongElements(output);
  const ThreadMap map(m_shown.trial->launch);
  setPicture(kOutput, "Output", m_shown.arrayPicture(output, m_panes[kOutput]->choice().currentIndex() == 1));
  setPicture(kDifference, wrong == 0 ? "No difference" : toQt(formatCount(wrong) + " wrong"),
             m_shown.differencePicture(output));
  setPicture(kThreads, "Threads",
             map.picture(*m_shown.trial, m_finding && m_finding->size == size ? &*m_finding : nullptr));
  m_panes[kThreads]->view().setOverlay(map.layout());
  chooseThread(m_thread && *m_thread < m_shown.trial->launch.threads() ? *m_thread : 0, {});
}

void LabPanes::showFinding(const Finding& finding) {
  if (finding.kind == Finding::Kind::Compile || std::cmp_greater_equal(finding.size, m_size->count())) return;
  if (std::cmp_not_equal(finding.size, m_size->currentIndex())) fit();
  m_finding = finding;
  m_size->setCurrentIndex(static_cast<int>(finding.size));
  if (!finding.threads.empty()) m_thread = finding.threads.front();
  showTrial();
}

void LabPanes::choose(Which which, Pixel pixel) {
  if (!m_shown.trial || which == kInput) return;
  if (which == kThreads) {
    chooseThread(ThreadMap(m_shown.trial->launch).threadAt(pixel), {});
  } else if (const std::optional<std::size_t> element = m_shown.elementAt(argumentOf(which), pixel)) {
    const std::optional<ElementWriter> writer = m_shown.writerOf(argumentOf(which), *element);
    chooseThread(writer ? std::optional(writer->thread) : std::nullopt, element);
  }
  emit clicked();
}

void LabPanes::chooseThread(std::optional<std::uint32_t> thread, std::optional<std::size_t> element) {
  const std::size_t output = argumentOf(kOutput);
  m_thread = thread;
  m_elementText.clear();
  if (thread && !element) element = m_shown.elementWrittenBy(output, *thread);
  if (element) {
    const KernelArgument& array = m_shown.exercise->arguments[output];
    const std::optional<ElementWriter> writer = m_shown.writerOf(output, *element);
    m_elementText = array.name + "[" + std::to_string(*element) + "] is " +
                    ValueView{array.type, m_shown.trial->values[output]}.text(*element, ", ") +
                    ", and the reference has " +
                    ValueView{array.type, m_shown.trial->expected[output]}.text(*element, ", ") + ".";
    if (writer) m_elementText += " It was last written on line " + std::to_string(writer->line) + ".";
    if (!writer && !m_shown.trial->writers.empty()) m_elementText += " No thread wrote it.";
  }
  for (const Which which : {kOutput, kDifference})
    m_panes.at(which)->view().setProbe(element ? std::optional(m_shown.pixelOf(output, *element))
                                               : std::nullopt);
  m_panes[kThreads]->view().setProbe(thread ? std::optional(ThreadMap(m_shown.trial->launch).pixelOf(*thread))
                                            : std::nullopt);
  emit changed();
}

}  // namespace voxelscope
