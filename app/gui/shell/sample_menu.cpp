#include "app/gui/shell/sample_menu.hpp"

#include "app/gui/shell/sample_dialog.hpp"
#include "core/base/resources.hpp"
#include "core/image/test_images.hpp"
#include "core/samples/samples.hpp"
#include "widgets/theme/theme.hpp"

#include <QDir>
#include <QMenu>

namespace voxelscope {

QMenu* makeSampleMenu(QWidget& window, const std::function<void(const QString&)>& open) {
  const auto offer = [&](QMenu* menu, const QString& text, const QString& name) {
    menu->addAction(text, &window, [open, name] { open(name); });
  };
  auto* menu = new QMenu("Samples", &window);
  for (const SampleInfo& sample : builtInSamples())
    offer(menu, toQt(sample.defaults.name + ": " + sample.description), toQt(sampleName(sample.defaults)));
  menu->addAction("With a point count and noise…", &window, [&window, open] {
    auto* dialog = new SampleDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &SampleDialog::chosen, &window, open);
    dialog->open();
  });
  menu->addSeparator();
  QMenu* images = menu->addMenu("Images");
  for (const BuiltInImage& image : kBuiltInImages) offer(images, image.title, image.name);
  QMenu* recorded = menu->addMenu("Recorded on a GPU");
  for (const QFileInfo& file :
       QDir(toQt((resourceFolder() / "recordings").string())).entryInfoList({"*.vxs"}))
    offer(recorded, file.baseName(), file.filePath());
  recorded->setEnabled(!recorded->isEmpty());
  return menu;
}

}  // namespace voxelscope
