#include "app/gui/image/image_panels.hpp"
#include "core/base/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/image/sector_diagram.hpp"
#include "widgets/theme/theme.hpp"

#include <QLineEdit>
#include <QScrollArea>

namespace voxelscope {
namespace {

constexpr std::array kScales{0.0, 1.0, 4.0, 12.0, 48.0};

std::string shareOfThread(ImageKernel kernel, const ImageSettings& settings) {
  const ThreadLayout layout = threadLayoutOf(kernel, settings);
  if (!layout.tiles)
    return formatCount(layout.pixelsPerThread * layout.blockSize / settings.blockSize, "pixel");
  return layout.tiles->threadHeight == 1 ? "1 pixel"
                                         : "16 B × " + formatCount(layout.tiles->threadHeight, "row");
}

std::string memoryText(const PixelOwner& owner, const ImageSettings& settings) {
  const bool plain = owner.kernel == ImageKernel::PerPixel;
  if (settings.op == ImageOp::Histogram)
    return plain ? "It adds to one of 256 counters, which all threads of the GPU share."
                 : "It adds to its block's own counters in shared memory, which the block then adds to the "
                   "result.";
  const auto tiles = threadLayoutOf(owner.kernel, settings).tiles;
  if (!tiles)
    return (owner.kernel == ImageKernel::Planar ? "Its two warps touch " : "Its warp touches ") +
           formatCount(sectorsOf(owner.accesses), "sector") + " of 32 bytes, of which " +
           formatShare(usedShareOf(owner.accesses)) + " is used.";
  const auto size = [&](int more) {
    return formatCount(std::lround(tiles->width()) + more) + " × " + formatCount(tiles->height() + more);
  };
  const std::string block =
      "Its block writes " + size(0) + " pixels, and with their halo needs " + size(2 * tiles->halo) + ". ";
  if (plain)
    return block + "Threads share nothing, so each pixel is loaded " +
           std::to_string(settings.kernel * settings.kernel) + " times.";
  return block + (tiles->threadHeight == 1
                      ? "It loads them once, into shared memory."
                      : "Each thread walks down its strip, and keeps the last rows in registers.");
}

Table ownerTable(const PixelOwner& owner, const ImageJob& job) {
  const auto of = [](std::size_t place, std::size_t count) {
    return formatCount(place) + " of " + formatCount(count);
  };
  return {{std::string(kKernelBackends.at(static_cast<std::size_t>(owner.kernel))),
           shareOfThread(owner.kernel, job.settings) + " a thread"},
          {"block", of(owner.block(), blocksLaunched(owner.kernel, job))},
          {"thread in it", of(owner.threadInBlock(), owner.blockSize)},
          {"warp, lane", formatCount(owner.warpInBlock()) + ", " + formatCount(owner.lane())}};
}

class PixelInspector : public QFrame {
public:
  PixelInspector(const ImageState& state, ImageDisplay& display, const ImagePanes& panes)
      : m_state(state), m_display(display), m_panes(panes) {
    setObjectName("inspector");
    m_place->setObjectName("pixel");
    m_place->setToolTip("The pinned pixel's column and row, from 0. A click on a picture pins one too");
    m_place->setPlaceholderText("x, y");
    m_owner->setObjectName("owner");
    m_owner->setToolTip("<p>Counted from 0. It follows from the kernel's indexing, and is not measured.</p>");
    m_use->setFont(smallFont());
    auto* content = new QFrame;
    content->setProperty("role", "side");
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(5);
    auto* row = new QHBoxLayout;
    row->addWidget(m_place, 1);
    row->addWidget(m_zoom, 1);
    column->addLayout(row);
    for (QWidget* part : std::initializer_list<QWidget*>{m_values, m_owner, m_sectors, m_use})
      column->addWidget(part);
    column->addStretch();
    layOutCard(*this, "Who owns this pixel?", {}, makeScrolling(content), {});
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    setFixedWidth(254);

    connect(m_place, &QLineEdit::editingFinished, this, &PixelInspector::takePlace);
    connect(m_zoom, &QComboBox::activated, this, [this](int index) { centre(kScales.at(index)); });
    connect(&panes, &ImagePanes::changed, this, &PixelInspector::showPixel);
    connect(&state, &ImageState::requestChanged, this, &PixelInspector::showPixel);
    showPixel();
  }

private:
  void centre(double scale) {
    const Pixel pixel = m_display.choices().pinned.value_or(Pixel());
    m_display.choose(&ImageChoices::viewport, {scale, pixel.x + 0.5, pixel.y + 0.5});
  }

  void takePlace() {
    if (!m_place->isModified() || !m_state.report()) return;
    m_place->setModified(false);
    const Image& image = *m_state.report()->job.image;
    const std::string text = m_place->text().toStdString();
    const std::vector<std::string_view> words = split(text, ',');
    const auto x = parseCount(trimmed(words.front())).value_or(image.width);
    const auto y = parseCount(trimmed(words.back())).value_or(image.height);
    if (words.size() != 2 || std::cmp_greater_equal(x, image.width) ||
        std::cmp_greater_equal(y, image.height)) {
      showPixel();
      return m_values->setText(toQt(inQuotes(text) + " is no pixel: the last is " +
                                    std::to_string(image.width - 1) + ", " +
                                    std::to_string(image.height - 1) + "."));
    }
    m_display.choose(&ImageChoices::pinned, Pixel{static_cast<int>(x), static_cast<int>(y)});
    centre(m_display.choices().viewport.scale);
  }

  QString valuesAt(Pixel pixel) const {
    QStringList parts;
    for (const ImagePane pane : {ImagePane::Input, ImagePane::Output}) {
      const ImagePicturePtr picture = m_panes.picture(pane);
      const bool isOfPixels = pane == ImagePane::Input || !m_panes.showsHistogram();
      if (picture && picture->contains(pixel) && isOfPixels)
        parts << toQt(picture->valueAt(pixel)).replace('\n', ", ");
    }
    return QString("At %1, %2:  ").arg(pixel.x).arg(pixel.y) + parts.join(" → ");
  }

  void showPixel() {
    const ImageChoices& choices = m_display.choices();
    const auto* scale = std::ranges::find(kScales, choices.viewport.scale);
    m_zoom->setPlaceholderText(toQt("Zoom ×" + formatNumber(choices.viewport.scale, 2)));
    m_zoom->setCurrentIndex(scale != kScales.end() ? static_cast<int>(scale - kScales.begin()) : -1);
    if (!m_place->isModified())
      m_place->setText(choices.pinned ? QString("%1, %2").arg(choices.pinned->x).arg(choices.pinned->y) : "");
    const std::optional<Pixel> pixel = m_panes.probed();
    m_values->setText(pixel ? valuesAt(*pixel) : "Point at a pixel, or click to pin one.");
    m_owner->setVisible(pixel && choices.overlay);
    m_sectors->setVisible(pixel && choices.overlay);
    m_use->setText(choices.overlay ? "" : "Choose a kernel above the input to see its threads.");
    if (!pixel || !choices.overlay) return;
    const ImageJob& job = m_state.report()->job;
    const PixelOwner owner = ownerOf(*pixel, kernelFor(job.settings.op, *choices.overlay), job);
    m_owner->setTable(ownerTable(owner, job));
    m_sectors->setAccesses(owner.accesses);
    m_use->setText(toQt(memoryText(owner, job.settings)));
  }

  const ImageState& m_state;
  ImageDisplay& m_display;
  const ImagePanes& m_panes;
  QLineEdit* m_place = new QLineEdit;
  QComboBox* m_zoom = makeChoice("zoom", "How large the pixels around the pinned one are drawn",
                                 {"Fit", "1 : 1", "Blocks", "Threads", "Values"});
  QLabel* m_values = makeParagraph("values");
  TableLabel* m_owner = new TableLabel;
  SectorDiagram* m_sectors = new SectorDiagram;
  QLabel* m_use = makeParagraph("sectorUse", 1, "muted");
};

}  // namespace

QWidget* makePixelInspector(const ImageState& state, ImageDisplay& display, const ImagePanes& panes) {
  return new PixelInspector(state, display, panes);
}

}  // namespace voxelscope
