#include "app/gui/image/image_workspace.hpp"

#include "app/gui/image/image_panels.hpp"
#include "app/gui/shell/figure_sheet.hpp"
#include "core/base/text.hpp"
#include "core/image/report/figures.hpp"
#include "kernels/image_backends.hpp"
#include "widgets/charts/timeline_chart.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/tabs.hpp"
#include "widgets/theme/theme.hpp"

#include <QFileInfo>
#include <QScrollArea>
#include <QSplitter>

namespace voxelscope {

ImageWorkspace::ImageWorkspace(const Machine& machine, RedrawWatch& redraws)
    : StateWorkspace(imageBackends(), machine, redraws),
      m_panes(new ImagePanes(m_state, m_display, redraws)) {
  sidebar().add(makeScrolling(makeImageSidebar(m_state)), "compute", "Compute");
  results().add(makeImageTimingPanel(m_state), "timing", "Timing");
  addHistory({"pixels off"});
  addSequence(m_player);
  addKernelTab(kImageWorkspace);
  auto* top = new QWidget;
  auto* row = new QHBoxLayout(top);
  row->setContentsMargins({});
  row->setSpacing(6);
  row->addWidget(m_panes, 1);
  row->addWidget(makePixelInspector(m_state, m_display, *m_panes));
  auto* splitter = new QSplitter(Qt::Vertical);
  fillSplitter(*splitter, top, &results(), {6200, 3800});
  setBody(splitter);

  connect(m_panes, &ImagePanes::failed, this, &Workspace::showError);
  connect(&m_state, &ImageState::inputChanged, this, [this, size = QSize()](bool isNextFrame) mutable {
    const Image& image = *m_state.report()->job.image;
    if (std::exchange(size, {image.width, image.height}) == QSize(image.width, image.height) && isNextFrame)
      return;
    m_display.edit([&](ImageChoices& choices) {
      choices.viewport = {};
      choices.pinned = Pixel{image.width * 9 / 16, image.height * 2 / 5};
    });
  });
  connect(&m_state, &ImageState::requestChanged, this, &ImageWorkspace::followRequest);
  connect(&m_state, &ImageState::stateChanged, this, &ImageWorkspace::showState);
  connect(&m_state, &ImageState::studyOpened, this, [this](const ImageStudy& study) {
    m_display.edit([&](ImageChoices& choices) { choices = study.choices.value_or(choices); });
    results().showKey(study.resultsTab);
  });
  connect(&m_display, &ImageDisplay::changed, this, [this] {
    results().setHidden(choices().maximised.has_value());
    if (m_display.differs(&ImageChoices::pinned, &ImageChoices::overlay)) emit stateChanged();
  });
}

ImageWorkspace::~ImageWorkspace() {
  deletePanels();
}

std::string ImageWorkspace::inputName() const {
  return m_state.report() ? QFileInfo(toQt(m_state.report()->name)).fileName().toStdString() : "";
}

QStringList ImageWorkspace::hints() const {
  return {"Scroll to zoom down to the pixels' values, drag to pan, and double-click to fit",
          "Click a pixel to pin it; the arrow keys then step"};
}

FileWriter ImageWorkspace::studyWriter() const {
  return [study = ImageStudy{*m_state.report(), choices(), results().currentKey(), m_state.history(),
                             m_player.sequence()}](const std::string& path, const Task& task) {
    saveImageStudy(study, path, task);
  };
}

std::vector<Export> ImageWorkspace::dataExports() const {
  const auto capture = [this]() -> FileWriter {
    return [report = m_state.report()](const std::string& path, const Task&) {
      if (report->run(0) == nullptr) throw Error(path + ": side A has no result to save");
      if (!hasExtension(path, ".png")) throw UsageError(path + ": it is saved as .png");
      saveResult(report->run(0)->result, path);
    };
  };
  return {{"Side A's image…", QKeySequence("Ctrl+E"), "converted", {"PNG (*.png)"}, capture, [this] {
             return m_state.report()->run(0) != nullptr;
           }}};
}

QImage ImageWorkspace::figure(double scale) const {
  constexpr int kTimeline = 250;
  constexpr int kCaption = 100;
  FigureSheet sheet(m_panes->visiblePanes(), 0, kTimeline + kCaption, scale);
  TimelineChart timeline;
  timeline.setRows(timingRows());
  timeline.becomeFigureOf(*findChild<TimelineChart*>());
  timeline.resize(sheet.below().width(), kTimeline);
  timeline.render(&sheet.painter(), sheet.below().topLeft(), {}, QWidget::DrawChildren);
  const ImageReport& report = *m_state.report();
  sheet.painter().drawText(
      sheet.below().adjusted(0, kTimeline + 4, 0, 0), Qt::TextWordWrap,
      toQt(report.name + ": " + joined(pageOf(report).findings, " ") + "\n" + originCaption(report.machine)));
  return sheet.finish();
}

Figures ImageWorkspace::figures() const {
  const ImageReport& report = *m_state.report();
  const ImageChoices& now = choices();
  const Pixel pixel = now.pinned.value_or(Pixel{-1, -1});
  if (!now.overlay ||
      !QRect(0, 0, report.job.image->width, report.job.image->height).contains(pixel.x, pixel.y))
    return figuresOf(report, nullptr);
  const PixelOwner owner = ownerOf(pixel, kernelFor(report.job.settings.op, *now.overlay), report.job);
  return figuresOf(report, &owner);
}

void ImageWorkspace::followRequest() {
  if (const std::optional<ImageKernel> shown = choices().overlay)
    m_display.choose(&ImageChoices::overlay, kernelFor(m_state.report()->job.settings.op, *shown));
  const std::optional<ImageKernel> kernel = kernelOf(m_state.report()->request.sides[0]);
  if (kernel != std::exchange(m_kernel, kernel) && kernel && choices().overlay)
    m_display.choose(&ImageChoices::overlay, kernel);
}

std::vector<std::string> ImageWorkspace::namesOf(const ImageReport& report) const {
  return {report.name};
}

std::vector<std::string> ImageWorkspace::filesOf(const ImageReport& report) const {
  return {report.name};
}

std::vector<std::string> ImageWorkspace::historyCells(const ImageReport& report) const {
  return {report.label(0) + ", " + settingsText(report.job.settings, report.ranOnGpu()), report.label(1),
          report.difference ? formatCount(report.difference->differingPixels) : "–"};
}

}  // namespace voxelscope
