#include "app/gui/import/import_dialog.hpp"

#include "core/base/text.hpp"
#include "core/cloud/length_unit.hpp"
#include "core/io/column_names.hpp"
#include "core/io/drive/poses.hpp"
#include "core/io/record_table.hpp"
#include "core/io/text/text_layout.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFileInfo>
#include <QFontDatabase>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

namespace voxelscope {
namespace {

constexpr int kMostShownColumns = 64;
constexpr std::string_view kSeparators = ",;\t |:";
const QString kPassOver = "(ignore)";

QSpinBox* makeCount(const QString& name, const QString& tooltip, int least, int most, std::size_t value) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setToolTip(tooltip);
  box->setRange(least, most);
  box->setValue(static_cast<int>(std::min<std::size_t>(value, most)));
  return box;
}

QWidget* makeFirstLines(const std::vector<std::string>& lines) {
  auto* text = new QPlainTextEdit(toQt(joined(lines, "\n")));
  text->setReadOnly(true);
  text->setLineWrapMode(QPlainTextEdit::NoWrap);
  text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  text->setToolTip("The file's first lines, as they stand");
  text->document()->setDocumentMargin(2);
  text->setFixedHeight(5 * text->fontMetrics().lineSpacing() + 2 * (text->frameWidth() + 2));
  return text;
}

QString sentence(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text.empty() ? QString() : toQt(text + ".");
}

}  // namespace

ImportDialog::ImportDialog(ImportSource source, ImportChoices choices, QWidget* parent)
    : QDialog(parent),
      m_source(std::move(source)),
      m_given(std::move(choices)),
      m_preview(previewImport(m_source.path, m_given, m_source.kind)),
      m_failure(new Banner("error")),
      m_table(new QTableWidget),
      m_degrees(makeCheck("x and y are longitude and latitude: project them to UTM", "fromDegrees",
                          "Results are then saved in UTM too")),
      m_unit(makeChoice("unit", "What x, y and z are in, if the file does not say or is wrong",
                        {"As the file says"})),
      m_facts(makeParagraph("importFacts", 1, "muted")) {
  setWindowTitle("How to read " +
                 QFileInfo(QDir::cleanPath(toQt(m_source.frames.empty() ? m_source.path : m_source.frames)))
                     .fileName()
                     .replace("[*]", "[*][*]"));
  const bool hasColumns = ImportPreview::hasColumns(m_preview.kind);
  const bool hasCoordinates =
      m_source.kind == FrameKind::Clouds && m_preview.kind != ImportPreview::Kind::Depth;
  QLabel* doubt = makeParagraph("doubt");
  doubt->setText(
      (sentence(m_preview.doubt) + (hasColumns ? " Check what each column holds." : "")).trimmed());
  if (doubt->text().isEmpty()) doubt->setText("This file's header says how to read it.");
  doubt->setHidden(m_preview.doubt.empty() &&
                   (!m_source.frames.empty() || m_preview.kind == ImportPreview::Kind::Depth));
  auto* form = new QFormLayout;
  form->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
  m_rows = new SourceRows(*form, m_source, m_given, m_preview, this);
  const int sourceRows = form->rowCount();
  if (m_preview.kind == ImportPreview::Kind::Text) addTextRows(*form);
  if (m_preview.kind == ImportPreview::Kind::Raw) addRawRows(*form);
  for (const LengthUnitInfo& unit : kLengthUnits) m_unit->addItem(toQt(unit.plural), toQt(unit.symbol));
  m_unit->setCurrentIndex(std::max(0, m_unit->findData(toQt(m_given.unit))));
  form->addRow("Unit", m_unit);
  for (int row = sourceRows; row < form->rowCount(); ++row)
    form->itemAt(row, QFormLayout::FieldRole)->widget()->setFixedWidth(10 * fontMetrics().height());
  form->setRowVisible(m_unit, hasCoordinates);

  connect(m_rows, &SourceRows::changed, this, &ImportDialog::refresh);
  m_table->setObjectName("preview");
  m_table->horizontalHeader()->hide();
  m_table->horizontalHeader()->setDefaultSectionSize(118);
  m_table->verticalHeader()->hide();
  m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
  m_table->setSelectionMode(QAbstractItemView::NoSelection);
  m_degrees->setChecked(m_given.fromDegrees);
  m_failure->setObjectName("importFailure");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  m_open = buttons->button(QDialogButtonBox::Open);
  m_open->setObjectName("import");
  for (QAbstractButton* button : buttons->buttons()) button->setIcon({});
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* column = new QVBoxLayout(this);
  column->addWidget(doubt);
  if (hasColumns && !m_preview.firstLines.empty()) column->addWidget(makeFirstLines(m_preview.firstLines));
  column->addLayout(form);
  column->addWidget(m_table, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{m_facts, m_degrees, m_failure, buttons})
    column->addWidget(widget);
  m_table->setHidden(!hasColumns);
  m_degrees->setHidden(!hasCoordinates || m_preview.kind == ImportPreview::Kind::Recording);
  m_table->setMinimumSize(740, 230);
  refresh();
}

void ImportDialog::addTextRows(QFormLayout& form) {
  QComboBox* separator = makeChoice("separator", "What stands between the cells of a row", {"Automatic"});
  for (const char sign : kSeparators) separator->addItem(toQt(separatorName(sign)));
  separator->setCurrentIndex(static_cast<int>(kSeparators.find(m_given.separator) + 1));
  QComboBox* decimal =
      makeChoice("decimal", "Point or comma. The other one is then read as a thousands separator",
                 {"Automatic", "point", "comma"});
  decimal->setCurrentIndex(m_given.decimal == 0 ? 0 : (m_given.decimal == '.' ? 1 : 2));
  QSpinBox* skip = makeCount("skip", "Titles, comments and a header are skipped automatically", 0, 1'000'000,
                             m_given.skip);
  form.addRow("Separator", separator);
  form.addRow("Decimal mark", decimal);
  form.addRow("Lines to skip", skip);
  const auto take = [=, this] {
    m_given = {{},
               separator->currentIndex() == 0 ? '\0' : kSeparators.at(separator->currentIndex() - 1),
               std::array{'\0', '.', ','}.at(decimal->currentIndex()),
               static_cast<std::size_t>(skip->value())};
    refresh();
  };
  for (QComboBox* list : {separator, decimal}) connect(list, &QComboBox::activated, this, take);
  connect(skip, &QSpinBox::valueChanged, this, take);
}

void ImportDialog::addRawRows(QFormLayout& form) {
  if (!m_preview.choices.columns.empty()) m_given = m_preview.choices;
  QComboBox* type = makeChoice("valueType", "Little-endian. A column named like ring:uint16 has its own");
  for (int i = static_cast<int>(ScalarType::Float64); i >= 0; --i)
    type->addItem(toQt(typeName(static_cast<ScalarType>(i))));
  type->setCurrentText(m_given.type.empty() ? "float32" : toQt(m_given.type));
  m_width = makeCount("valuesAPoint", "How many values each point has", 3, kMostShownColumns,
                      m_given.columns.size());
  QSpinBox* skip = makeCount("skip", "The size of a header", 0, 1'000'000'000, m_given.skip);
  form.addRow("Values per point", m_width);
  form.addRow("Type", type);
  form.addRow("Bytes to skip", skip);
  const auto take = [=, this] {
    if (m_given.columns.empty()) m_given.columns = {"x", "y", "z"};
    m_given.columns.resize(m_width->value());
    makeDistinct(m_given.columns);
    m_given.type = type->currentText().toStdString();
    m_given.skip = skip->value();
    refresh();
  };
  connect(type, &QComboBox::activated, this, take);
  for (QSpinBox* box : {m_width, skip}) connect(box, &QSpinBox::valueChanged, this, take);
}

ImportChoices ImportDialog::choices() const {
  ImportChoices all = m_preview.choices;
  // A layout that is worked out the same way is left to that: naming it would hide what kind of file this is.
  const ImportPreview unaided = previewImport(m_source.path, {}, m_source.kind);
  const auto layoutOf = [](const ImportChoices& c) {
    return std::tie(c.columns, c.separator, c.decimal, c.skip, c.type);
  };
  if (unaided.doubt.empty() && unaided.failure.empty() && layoutOf(all) == layoutOf(unaided.choices))
    all = {};
  m_rows->applyTo(all);
  all.fromDegrees = m_degrees->isChecked();
  all.unit = m_unit->currentData().toString().toStdString();
  return all;
}

std::string ImportDialog::faultOf(const ImportPreview& preview) const {
  return refusalOf([&] {
    ImportChoices all = preview.choices;
    m_rows->applyTo(all);
    if (!preview.failure.empty()) throw Error(preview.failure);
    if (m_source.frames.empty()) return;
    const Drive drive({m_source.frames}, all, m_source.kind);
    drive.partOf(drive.firstChosen());
    if (all.accumulate || !all.poses.empty()) requirePoses(drive);
  });
}

void ImportDialog::refresh() {
  std::ignore = refusalOf([&] { m_rows->applyTo(m_given); });  // faultOf() says why.
  m_preview = previewImport(m_source.path, m_given, m_source.kind);
  showTable();
  m_facts->setText(m_preview.kind == ImportPreview::Kind::Depth ? sentence(joined(m_preview.firstLines, " "))
                                                                : QString());
  m_facts->setHidden(m_facts->text().isEmpty());
  const std::string fault = faultOf(m_preview);
  m_failure->setText(sentence(fault));
  m_open->setEnabled(fault.empty());
}

void ImportDialog::showTable() {
  const std::vector<std::string>& names = m_preview.choices.columns;
  const int columns = std::min(static_cast<int>(names.size()), kMostShownColumns);
  m_table->setRowCount(0);
  m_table->setRowCount(static_cast<int>(m_preview.rows.size()) + 1);
  m_table->setColumnCount(columns);
  for (int column = 0; column < columns; ++column) {
    QComboBox* name =
        makeChoice(QString("column%1").arg(column + 1),
                   "What this column holds. Type any other name to keep it as a field",
                   {"x", "y", "z", "intensity", "red", "green", "blue", "nx", "ny", "nz", kPassOver});
    name->setEditable(true);
    name->setCompleter(nullptr);
    name->setCurrentText(names[column] == "_" ? kPassOver : toQt(names[column]));
    const auto take = [this, column, name] {
      rename(column, name->currentText() == kPassOver ? "_" : name->currentText().trimmed().toStdString());
    };
    connect(name, &QComboBox::currentTextChanged, this, take);
    m_table->setCellWidget(0, column, name);
    m_table->setRowHeight(0, name->sizeHint().height() + 2);
    for (std::size_t row = 0; row < m_preview.rows.size(); ++row) {
      auto* item = new QTableWidgetItem(toQt(m_preview.rows[row][column]));
      item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
      m_table->setItem(static_cast<int>(row) + 1, column, item);
    }
  }
}

// The table stays as it is, since a name is often wrong for a moment while two are swapped.
void ImportDialog::rename(std::size_t column, const std::string& name) {
  const bool retyped = (name + m_preview.choices.columns.at(column)).find(':') != std::string::npos;
  m_preview.choices.columns.at(column) = name.empty() ? "_" : name;
  m_given.columns = m_preview.choices.columns;
  const std::string fault = faultOf(previewImport(m_source.path, m_given));
  m_failure->setText(sentence(fault));
  m_open->setEnabled(fault.empty());
  if (retyped && fault.empty()) QMetaObject::invokeMethod(this, &ImportDialog::refresh, Qt::QueuedConnection);
}

}  // namespace voxelscope
