#include "app/gui/image/image_panes.hpp"

#include "core/base/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QComboBox>
#include <QHBoxLayout>

namespace voxelscope {
namespace {

using enum ImagePane;

constexpr std::array kFullDifferences{0, 1, 8, 64, 255};

Legend inputLegend(const ImageChoices& choices, const ImageSettings& settings) {
  const bool swaps = settings.op == ImageOp::Swap || settings.op == ImageOp::Fused;
  Legend legend{swaps ? "As stored; taken as blue, green, red" : "Bytes as red, green, blue"};
  if (choices.overlay)
    legend.swatches = {{kThreadColour, "thread"}, {kWarpColour, "warp", true}, {kBlockColour, "block", true}};
  if (choices.overlay && isFilter(settings.op)) legend.swatches.push_back({kHaloColour, "halo", true});
  return legend;
}

std::string outputLegend(ImageOp op) {
  constexpr std::array kTitles{"Grey, from 0 to 255",    "First and third bytes swapped",
                               "Grey, from 0 to 255",    "Each channel blurred",
                               "|dx| + |dy|, up to 255", "Pixels at each level of grey"};
  return kTitles.at(static_cast<std::size_t>(op));
}

QString differenceTitle(const std::optional<ImageDifference>& difference) {
  if (!difference) return "A − B";
  if (difference->differingPixels == 0) return "A and B are equal";
  return toQt(formatShare(static_cast<double>(difference->differingPixels) /
                          static_cast<double>(difference->pixels)) +
              " differ");
}

}  // namespace

ImagePanes::ImagePanes(const ImageState& state, ImageDisplay& display, RedrawWatch& redraws)
    : m_state(state), m_display(display), m_redraws(redraws) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(6);
  QStringList overlays{"No overlay"};
  for (const std::string_view backend : kKernelBackends) overlays << toQt(backend);
  addPane(Input, "inputPane", "The kernel whose threads, warps and blocks are drawn on the pixels", overlays);
  addPane(Output, "outputPane", "Whose result is on show", {"Side A", "Side B"});
  addPane(Difference, "differencePane", "The difference that gets the full colour",
          {"Fitted", "±1", "±8", "±64", "±255"});
  connect(&state, &ImageState::inputChanged, this, [this](bool isNextFrame) {
    if (isNextFrame) return;
    for (Slot& each : m_slots) each.pane->view().setPicture(nullptr);
  });
  connect(&state, &ImageState::stateChanged, this, &ImagePanes::showReport);
  connect(&display, &ImageDisplay::changed, this, &ImagePanes::showChoices);
  showChoices();
}

void ImagePanes::addPane(ImagePane which, const QString& name, const QString& tooltip,
                         const QStringList& entries) {
  auto* pane = slot(which).pane = new FramedView(new ImageView(m_redraws));
  pane->setObjectName(name);
  pane->choice().addItems(entries);
  pane->choice().setToolTip(tooltip);
  pane->choice().setFixedWidth(which == Input ? 112 : 78);
  layout()->addWidget(pane);
  connect(&pane->choice(), &QComboBox::activated, this,
          [this, which](int index) { takeChoice(which, index); });
  connect(pane, &PaneFrame::maximiseToggled, this,
          [this, which] { m_display.toggle(&ImageChoices::maximised, which); });
  const ImageView* view = &pane->view();
  connect(view, &ImageView::viewportEdited, this,
          [this](const ImageViewport& viewport) { m_display.choose(&ImageChoices::viewport, viewport); });
  connect(view, &ImageView::chosen, this,
          [this](Pixel pixel) { m_display.choose(&ImageChoices::pinned, pixel); });
  connect(view, &ImageView::pointed, this, [this](std::optional<Pixel> pixel) {
    if (pixel != std::exchange(m_pointed, pixel)) showProbe();
  });
  connect(&slot(which).patience, &Patience::timeout, this, &ImagePanes::showMessages);
  connect(&slot(which).jobs, &JobQueue::failed, this, &ImagePanes::failed);
}

void ImagePanes::takeChoice(ImagePane pane, int index) {
  m_display.edit([&](ImageChoices& choices) {
    if (pane == Input)
      choices.overlay = index > 0 ? std::optional(static_cast<ImageKernel>(index - 1)) : std::nullopt;
    if (pane == Output) choices.showsB = index == 1;
    if (pane == Difference) choices.fullDifference = kFullDifferences.at(index);
  });
}

bool ImagePanes::showsHistogram() const {
  return m_state.report() && m_state.report()->job.settings.op == ImageOp::Histogram;
}

bool ImagePanes::busy() const {
  return std::ranges::any_of(m_slots, [](const Slot& each) { return each.jobs.busy(); });
}

std::vector<PaneFrame*> ImagePanes::visiblePanes() const {
  std::vector<PaneFrame*> panes;
  for (const Slot& each : m_slots) {
    if (!each.pane->isHidden()) panes.push_back(each.pane);
  }
  return panes;
}

std::optional<Pixel> ImagePanes::probed() const {
  const std::optional<Pixel> pixel = m_pointed ? m_pointed : m_display.choices().pinned;
  const ImagePicturePtr& input = m_slots[0].pane->view().picture();
  return pixel && input && input->contains(*pixel) ? pixel : std::nullopt;
}

ImagePicturePtr ImagePanes::picture(ImagePane pane) const {
  const Slot& wanted = m_slots.at(static_cast<std::size_t>(pane));
  return std::get<0>(wanted.source) ? wanted.pane->view().picture() : nullptr;
}

// With no source the last picture stays, so that nothing flashes as a slider moves.
void ImagePanes::draw(ImagePane pane, decltype(Slot::source) source,
                      std::function<ImagePicturePtr(const Task&)> make) {
  Slot& target = slot(pane);
  if (source == std::exchange(target.source, source)) return;
  if (!std::get<0>(source)) return target.jobs.cancel();
  target.jobs.submit([this, &target, pane, make = std::move(make)](const Job& job) {
    const RedrawWatch::Busy drawing(m_redraws);
    job.deliver([this, &target, pane, made = make(job.task)] {
      target.pane->view().setPicture(made);
      if (pane == Difference) target.pane->setLegend(made->legend);
      showProbe();
    });
  });
}

void ImagePanes::showReport() {
  const ImageReportPtr& report = m_state.report();
  if (!report) return showMessages();
  const ImageChoices& choices = m_display.choices();
  const ImageSettings& settings = report->job.settings;
  const auto resultOf = [&](std::size_t side) {
    return report->run(side) != nullptr ? report->run(side)->result : nullptr;
  };
  const ConvertedPtr shown = resultOf(choices.showsB ? 1 : 0);
  const int full = choices.fullDifference > 0 || !report->difference ? choices.fullDifference
                                                                     : report->difference->largest;
  draw(Input, {report->job.image, nullptr, 0},
       [image = report->job.image](const Task& task) { return pictureOf(image, task); });
  draw(Output, {shown, nullptr, 0}, [shown](const Task& task) { return pictureOf(shown, task); });
  draw(Difference, {resultOf(1), resultOf(0), full},
       [a = resultOf(0), b = resultOf(1), full](const Task& task) {
         return differencePicture(a, b, full, task);
       });

  slot(Input).pane->setTitle("Input");
  slot(Input).pane->setLegend(inputLegend(choices, settings));
  const std::string& backend = report->request.sides[choices.showsB ? 1 : 0];
  slot(Output).pane->setTitle(toQt(backend.empty() ? "Output" : "By " + backend));
  slot(Output).pane->setLegend({outputLegend(settings.op)});
  slot(Difference).pane->setTitle(differenceTitle(report->difference));
  std::optional<ThreadLayout> layout;
  if (choices.overlay) layout = threadLayoutOf(kernelFor(settings.op, *choices.overlay), settings);
  slot(Input).pane->view().setOverlay(layout);
  slot(Output).pane->view().setOverlay(showsHistogram() ? std::nullopt : layout);
  for (int entry = 1; entry < slot(Input).pane->choice().count(); ++entry) {
    const auto kernel = static_cast<ImageKernel>(entry - 1);
    describeEntry(slot(Input).pane->choice(), entry, {},
                  kernelFor(settings.op, kernel) == kernel ? "" : "it has no kernel for this operation");
  }
  // A histogram's bars have nothing to do with the input's pixels.
  for (const ImagePane pane : {Output, Difference}) {
    slot(pane).pane->view().setViewport(showsHistogram() ? ImageViewport() : choices.viewport);
    slot(pane).pane->view().setAttribute(Qt::WA_TransparentForMouseEvents, showsHistogram());
  }
  showMessages();
}

void ImagePanes::showMessages() {
  const ImageReportPtr& report = m_state.report();
  const auto messageFor = [&](Slot& each, std::size_t side) -> QString {
    if (!report) return m_state.loading() ? "Loading…" : "Open a PNG or JPEG image.";
    const std::string& backend = report->request.sides[side];
    const bool earlier = each.pane->view().picture() != nullptr;
    const bool lacking = report->run(side) == nullptr;
    if (each.patience.covers(lacking && earlier && !backend.empty() && m_state.answering()) || !lacking)
      return {};
    if (backend.empty()) return "There is no side B.";
    if (!report->refusals().empty()) return "It did not run. The reason is above.";
    return waitingMessage(earlier, m_state.answering(), backend);
  };
  slot(Input).pane->view().setMessage(report ? QString() : messageFor(slot(Input), 0));
  slot(Output).pane->view().setMessage(messageFor(slot(Output), m_display.choices().showsB ? 1 : 0));
  slot(Difference).pane->view().setMessage(messageFor(slot(Difference), 1));
}

void ImagePanes::showChoices() {
  const ImageChoices& choices = m_display.choices();
  for (const ImagePane which : {Input, Output, Difference}) {
    auto& pane = *slot(which).pane;
    pane.setHidden(choices.maximised.value_or(which) != which);
    pane.setMaximised(choices.maximised.has_value());
    pane.view().setViewport(choices.viewport);
  }
  slot(Input).pane->choice().setCurrentIndex(choices.overlay ? static_cast<int>(*choices.overlay) + 1 : 0);
  slot(Output).pane->choice().setCurrentIndex(choices.showsB ? 1 : 0);
  slot(Difference)
      .pane->choice()
      .setCurrentIndex(static_cast<int>(std::ranges::find(kFullDifferences, choices.fullDifference) -
                                        kFullDifferences.begin()));
  showReport();
  showProbe();
}

void ImagePanes::showProbe() {
  slot(Input).pane->view().setProbe(probed());
  for (const ImagePane pane : {Output, Difference})
    slot(pane).pane->view().setProbe(showsHistogram() ? std::nullopt : probed());
  emit changed();
}

}  // namespace voxelscope
