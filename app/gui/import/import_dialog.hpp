#pragma once

#include "core/io/import_preview.hpp"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QPushButton;
class QSpinBox;
class QTableWidget;

namespace voxelscope {

class Banner;

/// Shows a file's first rows as they would be read, and lets the user correct the layout.
class ImportDialog : public QDialog {
public:
  ImportDialog(std::string path, ImportChoices choices, QWidget* parent);

  /// As they are on show, so that no doubt is left.
  ImportChoices choices() const;

private:
  void addTextRows(QFormLayout& form);
  void addRawRows(QFormLayout& form);
  void refresh();
  void showTable();
  void rename(std::size_t column, const std::string& name);

  std::string m_path;
  /// What the user has set; the preview works out the rest.
  ImportChoices m_given;
  ImportPreview m_preview;
  Banner* m_failure;
  QTableWidget* m_table;
  QCheckBox* m_degrees;
  QComboBox* m_unit;
  QPushButton* m_open = nullptr;
  QSpinBox* m_width = nullptr;
};

}  // namespace voxelscope
