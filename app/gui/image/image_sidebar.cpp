#include "app/gui/image/image_panels.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "app/gui/shell/request_panel.hpp"
#include "app/gui/shell/source_choice.hpp"
#include "core/image/parameters.hpp"
#include "core/image/test_images.hpp"
#include "core/report/common_text.hpp"
#include "widgets/controls/labels.hpp"

namespace voxelscope {
namespace {

bool usesGpu(const ImageReport& report) {
  return std::ranges::any_of(report.request.sides,
                             [](const std::string& side) { return kernelOf(side).has_value(); });
}

class ImageSidebar : public RequestPanel<ImageState, ImageReport> {
public:
  explicit ImageSidebar(ImageState& state) : RequestPanel(state) {
    addInput();
    addParameter(kOpParameter);
    addKernelSize();
    addSide(0);
    addSide(1);
    addRule();
    addCount(kFramesParameter, 100, 1);
    addCount(kRowPaddingParameter, 128, 1);
    addRule();
    addMemory();
    addCount(kStreamsParameter, 8, 1);
    addCount(kBlockSizeParameter, 1024, kWarpLanes);
    QLabel* note = makeParagraph("gpuNote", 1, "muted");
    note->setText(
        "Neither side is on a GPU, so the three settings above change no timing. See Samples > Recorded on a "
        "GPU.");
    addRow({}, note, std::not_fn(usesGpu), [](const ImageReport&) {});
    addOtherParameters(kImageParameters);
  }

private:
  void addInput() {
    std::vector<SourceChoice::Entry> entries;
    entries.reserve(kBuiltInImages.size() + 1);
    for (const auto& [name, title] : kBuiltInImages) entries.push_back({title, name});
    entries.push_back({"A file…", "A PNG or JPEG of your own.", fileFilter("Images", imageExtensions())});
    auto* choice = new SourceChoice("image", "What is converted", entries);
    connect(choice, &SourceChoice::chosen, this, [this](int entry, const std::string& path) {
      m_state.open({path.empty() ? kBuiltInImages.at(entry).name : path});
    });
    addRow("Image", choice, always, [this, choice](const ImageReport& report) {
      const auto* known = std::ranges::find(kBuiltInImages, report.name, &BuiltInImage::name);
      if (!m_state.loading())
        choice->setSource(static_cast<int>(known - kBuiltInImages.begin()),
                          known == kBuiltInImages.end() ? report.name : "");
    });
  }

  void addSide(std::size_t side) {
    const ImageBackends& backends = m_state.backends();
    std::vector<SourceChoice::Entry> entries;
    if (side == 1) entries.push_back({"None", "Compare with nothing."});
    SourceChoice* choice = makeSideChoice(side, entries);
    connect(choice, &SourceChoice::chosen, this, [this, side, &backends](int entry) {
      m_state.edit([&](ImageRequest& request) {
        request.sides.at(side) = entry < std::ssize(backends) ? backends[entry].name : "";
      });
    });
    addRow(toQt("Side " + sideLetter(side)), choice, always, [choice, side](const ImageReport& report) {
      const std::string& name = report.request.sides.at(side);
      choice->setSource(choice->findText(name.empty() ? "None" : toQt(name)));
    });
  }

  void addKernelSize() {
    hasOwnControl(kKernelParameter);
    QComboBox* choice = makeChoice("kernel", "The side of the filter's square");
    for (int size = 3; size <= kWidestBlur; size += 2) choice->addItem(QString::number(size));
    connect(choice, &QComboBox::activated, this, [this](int entry) {
      m_state.edit([entry](ImageRequest& request) { request.settings.kernel = 3 + 2 * entry; });
    });
    addRow(
        "Kernel size", choice, [](const ImageReport& report) { return isFilter(report.job.settings.op); },
        [choice](const ImageReport& report) {
          choice->setCurrentIndex((report.job.settings.kernel - 3) / 2);
          for (int entry = kWidestSobel / 2; entry < choice->count(); ++entry)
            describeEntry(*choice, entry, {},
                          report.job.settings.op == ImageOp::Sobel ? "Sobel takes up to 7" : "");
        });
  }

  void addMemory() {
    hasOwnControl(kPinnedParameter);
    auto* choice = new SourceChoice(
        "memory", "Where a GPU side keeps the frames on the host",
        {{"Pinned", "Locked in place, so the GPU can copy it while the host goes on."},
         {"Pageable", "Ordinary memory, which the driver first copies to a pinned buffer."}});
    connect(choice, &SourceChoice::chosen, this, [this](int entry) {
      m_state.edit([entry](ImageRequest& request) { request.settings.pinned = entry == 0; });
    });
    addRow("Memory", choice, always,
           [choice](const ImageReport& report) { choice->setSource(report.job.settings.pinned ? 0 : 1); });
  }

  void addCount(const ImageParameter<>& parameter, double most, double step) {
    addParameter(parameter)->spanEvenly(parameter.min, most, step);
  }
};

}  // namespace

QWidget* makeImageSidebar(ImageState& state) {
  return new ImageSidebar(state);
}

}  // namespace voxelscope
