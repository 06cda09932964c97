#pragma once

#include <QTabWidget>

namespace voxelscope {

/// Tabs that have keys, by which a study remembers which was open.
class Tabs : public QTabWidget {
public:
  explicit Tabs(const QString& name);

  int add(QWidget* page, const QString& key, const QString& title);
  std::string currentKey() const;
  /// Does nothing if no tab on show has it.
  void showKey(const std::string& key);
};

}  // namespace voxelscope
