#include "app/gui/shell/source_choice.hpp"

#include "app/gui/shell/file_dialogs.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QFileInfo>

namespace voxelscope {

SourceChoice::SourceChoice(const QString& name, const QString& tooltip, std::vector<Entry> entries)
    : m_entries(std::move(entries)) {
  setObjectName(name);
  setToolTip(tooltip);
  setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  for (const Entry& entry : m_entries) {
    addItem(entry.text);
    setUnavailable(count() - 1, {});
  }
  connect(this, &QComboBox::activated, this, &SourceChoice::take);
}

void SourceChoice::setUnavailable(int entry, const std::string& reason) {
  describeEntry(*this, entry, m_entries.at(entry).description, reason);
}

void SourceChoice::setSource(int entry, const std::string& path) {
  const auto last = static_cast<int>(m_entries.size());
  removeItem(last);
  if (!path.empty()) {
    addItem(QFileInfo(toQt(path)).fileName());
    describeEntry(*this, last, path, {});
  }
  setCurrentIndex(m_shown = path.empty() ? entry : last);
}

void SourceChoice::take(int index) {
  if (index >= std::ssize(m_entries)) return;
  const Entry& entry = m_entries[index];
  if (entry.filter.isEmpty()) return emit chosen(index, {});
  setCurrentIndex(m_shown);
  askForFile(window(), "Choose a file", entry.filter,
             [this, index](const QString& path) { emit chosen(index, path.toStdString()); });
}

}  // namespace voxelscope
