// Nothing of the user's is lost or misread without a word.

#include "core/bev/calibration.hpp"
#include "core/normals/study/study.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/scenes.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/theme/theme.hpp"

#include <QAbstractButton>
#include <QFileDialog>
#include <QMessageBox>
#include <QTest>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowKeeping : public Window {
protected:
  bool startsAgainstPcl() const override { return false; }
  QStringList firstInputs() override { return {toQt(m_input)}; }

  void answer(QMessageBox::StandardButton button) {
    QTest::mouseClick(find<QMessageBox>("unsavedWork").button(button), Qt::LeftButton);
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  void changeASetting() {
    type("voxel", "0.13");
    settle();
  }

  std::string m_text = pcdText(Scene().addTorus({3, 0, 0}, 1, 0.35, 0.05).points);
  std::string m_input = m_scratch.write("torus.pcd", m_text);
};

TEST_F(WindowKeeping, RefusesToExportOverItsInputUnderAnyName) {
  std::filesystem::create_symlink(m_input, m_scratch.path("link.pcd"));
  for (const std::string& path : {m_input, m_scratch.path("link.pcd")}) {
    clickEntry("export", "Side A's normals");
    find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
    enterFileName(path);
    settle();
    EXPECT_THAT(m_window.error().toStdString(), HasSubstr("input"));
    EXPECT_EQ(readFile(m_input), m_text);
  }
}

TEST_F(WindowKeeping, OffersOnlyFormatsThatHoldTheCoordinates) {
  open(
      toQt(m_scratch.write("utm.xyz", "512700.1 5403500.1 1\n512701.1 5403500.1 1\n512700.1 5403501.1 1\n")));
  EXPECT_THAT(readFile(save("Side A's normals", "n") + ".ply"), HasSubstr("property double x"));
}

TEST_F(WindowKeeping, ClosesAtOnceWithNothingToLose) {
  drag(Qt::LeftButton, {30, 10});
  EXPECT_TRUE(m_window.close());
  m_window.show();
  changeASetting();
  save("Save the study", "s.vxs");
  EXPECT_TRUE(m_window.close());
}

TEST_F(WindowKeeping, AsksBeforeUnsavedWorkIsLost) {
  changeASetting();
  EXPECT_FALSE(m_window.close());
  answer(QMessageBox::Cancel);
  EXPECT_TRUE(m_window.isVisible());
  EXPECT_FALSE(m_window.close());
  answer(QMessageBox::Discard);
  EXPECT_FALSE(m_window.isVisible());
}

TEST_F(WindowKeeping, SavesAStudyOnTheWayOut) {
  changeASetting();
  EXPECT_FALSE(m_window.close());
  answer(QMessageBox::Save);
  enterFileName(m_scratch.path("s.vxs"));
  ASSERT_TRUE(QTest::qWaitFor([&] { return !m_window.isVisible(); }, 60'000));
  EXPECT_EQ(loadStudy(m_scratch.path("s.vxs")).report->sides[0].side.settings.voxel, 0.13);
}

TEST_F(WindowKeeping, KeepsASweepWhenAnotherFileOpens) {
  showTab("results", "Sweep");
  click("sweep");
  settle();
  open("sample:shapes?points=3000");
  EXPECT_THAT(textOf("sweepText"), HasSubstr("This sweep is of"));
  open(toQt(m_input));
  EXPECT_THAT(textOf("sweepText"), HasSubstr("Sweep measures error"));
}

TEST_F(WindowKeeping, NamesTheRuleAndShowsTheFilesUnit) {
  EXPECT_THAT(textOf("rule"), HasSubstr("outward"));
  open(toQt(m_scratch.write("feet.csv", "x (ft),y (ft),z (ft)\n0,0,1\n1,0,1\n0,1,1\n1,1,1\n")));
  EXPECT_THAT(textOf("voxel"), testing::EndsWith("|ft"));
}

TEST_F(WindowKeeping, MendsAMistakenRigWithOneClick) {
  Rig rig = openRig("sample:street?points=3000");
  for (Camera& camera : rig.cameras) camera.optics.toLidar = camera.optics.toLidar.inverse();
  saveRig(rig, m_scratch.path("rig.json"));
  open(toQt(m_scratch.path("rig.json")));
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("is inverted"));
  QTest::mouseClick(&find("remedy", &find("error")), Qt::LeftButton);
  settle();
  EXPECT_EQ(m_window.error(), "");
  EXPECT_THAT(find<Banner>("warnings").text().toStdString(), HasSubstr("Mended"));
}

}  // namespace
}  // namespace voxelscope::test
