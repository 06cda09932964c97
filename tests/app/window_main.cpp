#include "core/normals/pcl/pcl_worker.hpp"
#include "kernels/lab_backends.hpp"
#include "tests/support/files.hpp"
#include "widgets/scene/graphics.hpp"

#include <QApplication>

int main(int argc, char** argv) {
  voxelscope::enablePclWorkers(argc, argv);
  voxelscope::enableLabWorkers(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  // The tests, and the programs they start, must not touch the user's own settings.
  const voxelscope::test::Scratch settings;
  for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(folder, settings.path("").c_str());
  voxelscope::prepareGraphics();
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("voxelscope");
  return RUN_ALL_TESTS();
}
