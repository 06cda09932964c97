#include "widgets/controls/tabs.hpp"

#include "widgets/theme/theme.hpp"

namespace voxelscope {

Tabs::Tabs(const QString& name) {
  setObjectName(name);
}

int Tabs::add(QWidget* page, const QString& key, const QString& title) {
  page->setProperty("key", key);
  return addTab(page, title);
}

std::string Tabs::currentKey() const {
  return currentWidget()->property("key").toString().toStdString();
}

void Tabs::showKey(const std::string& key) {
  for (int i = 0; i < count(); ++i) {
    if (isTabVisible(i) && widget(i)->property("key") == toQt(key)) setCurrentIndex(i);
  }
}

}  // namespace voxelscope
