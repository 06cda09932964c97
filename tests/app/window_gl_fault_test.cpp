// On a card with no memory left, NVIDIA's driver fails to make a context current.

#include "tests/app/window_driver.hpp"
#include "widgets/theme/theme.hpp"

#include <dlfcn.h>

#include <QTest>

namespace {

bool driverFails = false;

}  // namespace

// Qt's GLX plugin finds these before the driver's.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" int glXMakeContextCurrent(void* display, unsigned long draw, unsigned long read, void* context) {
  static const auto real = reinterpret_cast<decltype(&glXMakeContextCurrent)>(dlsym(RTLD_NEXT, __func__));
  if (!driverFails || context == nullptr) return real(display, draw, read, context);
  real(display, 0, 0, nullptr);
  return 0;
}

extern "C" int glXMakeCurrent(void* display, unsigned long drawable, void* context) {
  return glXMakeContextCurrent(display, drawable, drawable, context);
}
// NOLINTEND(readability-identifier-naming)

namespace voxelscope::test {
namespace {

TEST_F(Window, OutlivesAFailingOpenGlAndDrawsAgainAfterwards) {
  const auto said = [this] { return pane("cloud").message().contains("GPU's memory"); };
  driverFails = true;
  open("sample:street?points=20000");
  EXPECT_TRUE(QTest::qWaitFor(said));
  EXPECT_NE(report().run(0), nullptr);
  showWorkspace("BEV");
  settle();
  showWorkspace("Normals");
  driverFails = false;
  EXPECT_TRUE(QTest::qWaitFor([&] { return !said(); }));
  settle();
  EXPECT_LT(shareOf(pictureOf("cloud"), theme().scene), 0.97);
  EXPECT_GT(shareOf(pictureOf("cloud"), theme().scene), 0.1);
}

}  // namespace
}  // namespace voxelscope::test
