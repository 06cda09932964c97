#pragma once

#include <QComboBox>

namespace voxelscope {

/// A list in which some entries ask for a file. The file that is in use gets an entry of its own.
class SourceChoice : public QComboBox {
  Q_OBJECT
public:
  struct Entry {
    QString text;
    std::string description;
    /// Like "Features (*.npy)", for an entry that asks for a file.
    QString filter = {};
  };

  SourceChoice(const QString& name, const QString& tooltip, std::vector<Entry> entries);

  /// With a path, that file in place of the entry. Does not emit chosen().
  void setSource(int entry, const std::string& path = {});
  /// Empty makes it available.
  void setUnavailable(int entry, const std::string& reason);

signals:
  /// The path is empty for an entry that asks for none.
  void chosen(int entry, const std::string& path);

private:
  void take(int index);

  std::vector<Entry> m_entries;
  int m_shown = 0;
};

}  // namespace voxelscope
