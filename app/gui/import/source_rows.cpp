#include "app/gui/import/source_rows.hpp"

#include "app/gui/shell/file_dialogs.hpp"
#include "core/base/parameter.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/depth_image.hpp"
#include "core/io/drive/drive.hpp"
#include "core/io/recording/bag_folder.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace voxelscope {
namespace {

constexpr int kFieldWidth = 420;

std::string textIn(const QLineEdit& box) {
  return box.text().trimmed().toStdString();
}

/// A path is remembered, and must then work from any folder.
std::string pathIn(const QLineEdit& box) {
  const QFileInfo file(box.text().trimmed());
  return file.exists() ? file.absoluteFilePath().toStdString() : textIn(box);
}

}  // namespace

std::optional<ImportSource> importSourceOf(const std::vector<std::string>& names, FrameKind kind) {
  if (const auto frames = std::ranges::find_if(names, hasFrames); frames != names.end()) {
    ImportSource source{*frames, *frames, kind};
    // Opening a folder that has no frames says what is wrong with it.
    const bool listed = isRecording(*frames) ||
                        refusalOf([&] { source.path = Drive({*frames}, {}, kind).pathOf(0); }).empty();
    return listed ? std::optional(source) : std::nullopt;
  }
  const auto cloud = std::ranges::find_if(names, isCloudFile);
  const bool tensors = names.size() == 2 && hasExtension(names[0], ".npy") && hasExtension(names[1], ".npy");
  if (kind == FrameKind::Pictures || cloud == names.end() || tensors) return std::nullopt;
  return ImportSource{*cloud};
}

SourceRows::SourceRows(QFormLayout& form, const ImportSource& source, const ImportChoices& given,
                       const ImportPreview& preview, QWidget* dialog)
    : QObject(dialog), m_form(form), m_dialog(dialog) {
  using Kind = ImportPreview::Kind;
  if (!preview.parts.empty()) addParts(preview);
  if (preview.kind == Kind::Depth) addCamera(given, intrinsicsBeside(source.path));
  if (preview.kind == Kind::Mesh) addSurface(given);
  if (!source.frames.empty()) addFrames(given, source.kind);
}

void SourceRows::applyTo(ImportChoices& choices) const {
  for (const auto& read : m_readers) read(choices);
}

QLineEdit* SourceRows::addText(const QString& label, const QString& name, const QString& text,
                               const QString& hint, const QString& title) {
  auto* box = new QLineEdit(text);
  box->setObjectName(name);
  box->setPlaceholderText(hint);
  box->setToolTip(hint);
  auto* field = new QWidget;
  field->setFixedWidth(kFieldWidth);
  auto* row = new QHBoxLayout(field);
  row->setContentsMargins({});
  row->addWidget(box);
  if (!title.isEmpty()) {
    QPushButton* browse = makeButton("Choose…", name + "File", title);
    browse->setAutoDefault(false);
    row->addWidget(browse);
    connect(browse, &QPushButton::clicked, this, [this, box, title] {
      askForFile(m_dialog, title, "All files (*)", [box](const QString& path) { box->setText(path); });
    });
  }
  m_form.addRow(label, field);
  connect(box, &QLineEdit::textChanged, this, &SourceRows::changed);
  return box;
}

void SourceRows::addParts(const ImportPreview& preview) {
  const bool topics = preview.kind == ImportPreview::Kind::Recording;
  QComboBox* list = makeChoice(
      "topic", topics ? "The topic whose messages are the frames" : "The array that holds the points");
  list->setFixedWidth(kFieldWidth);
  for (const ImportPreview::Part& part : preview.parts) {
    list->addItem(toQt(printable(part.name) + "  (" + part.size + ")"));
    if (part.name == preview.choices.topic) list->setCurrentIndex(list->count() - 1);
  }
  m_form.addRow(topics ? "Topic" : "Array", list);
  connect(list, &QComboBox::activated, this, &SourceRows::changed);
  m_readers.emplace_back([list, parts = preview.parts](ImportChoices& choices) {
    choices.topic = parts.at(list->currentIndex()).name;
  });
}

void SourceRows::addCamera(const ImportChoices& given, const std::string& beside) {
  const QLineEdit* camera =
      addText("Intrinsics", "intrinsics",
              QString::fromStdString(given.intrinsics.empty() ? beside : given.intrinsics),
              "FX,FY,CX,CY, or a file", "Choose a matrix, Open3D's JSON or a camera_info YAML");
  const QLineEdit* scale = addText("Depth scale", "depthScale",
                                   given.depthScale > 0 ? toQt(exactText(given.depthScale)) : QString(),
                                   "Values per metre: 1000 for millimetres, 5000 for TUM's, 256 for KITTI's");
  m_readers.emplace_back([camera, scale](ImportChoices& choices) {
    choices.intrinsics = pathIn(*camera);
    choices.depthScale = parseNumber(textIn(*scale)).value_or(0);
    if (choices.intrinsics.empty()) throw Error("give the intrinsics");
    if (!textIn(*scale).empty() && !(choices.depthScale > 0 && std::isfinite(choices.depthScale)))
      throw Error("the depth scale must be a number above zero");
  });
}

void SourceRows::addSurface(const ImportChoices& given) {
  constexpr int kMostSpread = 100'000'000;
  auto* count = new QSpinBox;
  count->setObjectName("surfacePoints");
  count->setToolTip("Spread evenly over the faces, each with its face's normal");
  count->setRange(0, kMostSpread);
  count->setSingleStep(50'000);
  count->setSpecialValueText("Its vertices");
  count->setValue(static_cast<int>(std::min<std::size_t>(given.surfacePoints, kMostSpread)));
  count->setFixedWidth(10 * count->fontMetrics().height());
  m_form.addRow("Points", count);
  m_readers.emplace_back([count](ImportChoices& choices) { choices.surfacePoints = count->value(); });
}

void SourceRows::addFrames(const ImportChoices& given, FrameKind kind) {
  const QLineEdit* range = addText(
      "Frames", "frameRange", given.frames == FrameRange() ? QString() : toQt(frameRangeText(given.frames)),
      "All; or FIRST:LAST:STEP, as in 0:99 or ::10");
  m_readers.emplace_back([range](ImportChoices& choices) {
    choices.frames = textIn(*range).empty() ? FrameRange() : parseFrameRange(textIn(*range));
  });
  if (kind == FrameKind::Pictures) return;
  const QLineEdit* poses =
      addText("Poses", "poses", QString::fromStdString(given.poses),
              "The drive's own; or a file, as KITTI's or TUM's", "Choose a file of poses");
  QCheckBox* accumulate =
      makeCheck("Put the frames into one map", "accumulate",
                "Each frame is placed by its pose, and its points face its own sensor position");
  m_form.addRow(QString(), accumulate);
  connect(accumulate, &QCheckBox::clicked, this, &SourceRows::changed);
  m_readers.emplace_back([poses, accumulate](ImportChoices& choices) {
    choices.poses = pathIn(*poses);
    choices.accumulate = accumulate->isChecked();
  });
}

}  // namespace voxelscope
