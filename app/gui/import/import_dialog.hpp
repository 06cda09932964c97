#pragma once

#include "app/gui/import/source_rows.hpp"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QSpinBox;
class QTableWidget;

namespace voxelscope {

class Banner;

/// Shows a file's first rows as they would be read, and lets the user correct the layout.
class ImportDialog : public QDialog {
public:
  ImportDialog(ImportSource source, ImportChoices choices, QWidget* parent);

  /// As they are on show, so that no doubt is left.
  ImportChoices choices() const;

private:
  void addTextRows(QFormLayout& form);
  void addRawRows(QFormLayout& form);
  void refresh();
  /// Why the input cannot be opened with these choices; empty if it can.
  std::string faultOf(const ImportPreview& preview) const;
  void showTable();
  void rename(std::size_t column, const std::string& name);

  ImportSource m_source;
  /// What the user has set; the preview works out the rest.
  ImportChoices m_given;
  ImportPreview m_preview;
  Banner* m_failure;
  QTableWidget* m_table;
  QCheckBox* m_degrees;
  QComboBox* m_unit;
  QPushButton* m_open = nullptr;
  QSpinBox* m_width = nullptr;
  SourceRows* m_rows = nullptr;
  /// What the file holds, where that is a sentence.
  QLabel* m_facts;
};

}  // namespace voxelscope
