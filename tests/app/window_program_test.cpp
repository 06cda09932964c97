// Edit, build and look, with the user's own program as a side.

#include "core/normals/writer.hpp"
#include "tests/app/window_driver.hpp"
#include "widgets/theme/theme.hpp"

#include <QComboBox>
#include <QDialog>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowProgram : public Window {
protected:
  bool startsAgainstPcl() const override { return false; }

  std::string writeScript(const std::string& radius) const {
    return m_scratch.write("mine.sh",
                           "echo >>" + m_scratch.path("runs") + "\n" + builtProgram("voxelscope-cli") +
                               " normals --input $1 --save-normals $2 --voxel $3 --normal-radius " + radius +
                               " --backend cpu --iterations 1\n");
  }

  std::size_t runs() const { return readFile(m_scratch.path("runs")).size(); }

  QDialog& dialog() { return find<QDialog>("program", &m_window); }

  void agree() {
    QTest::mouseClick(&find<QPushButton>("run", &dialog()), Qt::LeftButton);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  void chooseScript(const std::string& path) {
    choose(find<QComboBox>("backendB"), "A program…");
    find<QPlainTextEdit>("command", &dialog())
        .setPlainText(toQt("sh " + path + " {input} {output} {voxel} {radius}"));
    agree();
  }

  void waitFor(const std::function<bool()>& condition) {
    ASSERT_TRUE(QTest::qWaitFor(condition, 60'000));
    settle();
  }
};

TEST_F(WindowProgram, RunsAgainWhenItChangesAndKeepsCameraAndSelection) {
  type("voxel", "0.1");
  type("normal_radius", "0.3");
  chooseScript(writeScript("0.22"));
  settle();
  EXPECT_THAT(textOf("diagnosis"), HasSubstr("0.22 m in place of 0.3"));
  click("nextWorst");
  settle();
  EXPECT_EQ(textOf("cause"), "Another neighbourhood");
  const Vec3d selected = normals().selection().inspection()->a.position;
  const Vec3d target = camera().pose().pivot;

  writeScript("$4");
  waitFor([this] { return runs() == 2; });
  EXPECT_LT(report().comparison->all.max, 0.01);
  EXPECT_FALSE(find("diagnosis").isVisible());
  EXPECT_TRUE(normals().selection().inspection()->a.position == selected && camera().pose().pivot == target);
}

TEST_F(WindowProgram, ReadsAResultFileAgainWhenItChanges) {
  const std::string path = m_scratch.path("mine.pcd");
  NormalsResult result = *report().run(0)->result;
  saveNormals(result, path);
  pick("backendB", "A result file…", path);
  EXPECT_EQ(report().comparison->signFlips, 0);
  for (Voxel& voxel : result.voxels) voxel.normal = -voxel.normal;
  saveNormals(result, path);
  waitFor([this] { return report().comparison && report().comparison->signFlips > 0; });
  EXPECT_THAT(textOf("diagnosis"), HasSubstr("orientation"));
}

TEST_F(WindowProgram, ShowsItsOutputWhenItFailsAndCanBeCancelled) {
  chooseScript(m_scratch.write("fails.sh", "echo '<b>no memory</b>'; exit 1"));
  settle();
  EXPECT_THAT(report().warnings(), testing::Contains(HasSubstr("<b>no memory</b>")));

  m_scratch.write("fails.sh", "echo >" + m_scratch.path("begun") + "; sleep 3600");
  ASSERT_TRUE(QTest::qWaitFor([this] { return std::filesystem::exists(m_scratch.path("begun")); }, 60'000));
  QTest::keyClick(&m_window, Qt::Key_Escape);
  settle();
  EXPECT_TRUE(report().waitsFor(1));
}

TEST_F(WindowProgram, AStudysCommandWaitsForAgreement) {
  chooseScript(writeScript("$4"));
  settle();
  const std::string study = save("Save the study", "mine.vxs");
  open("sample:room?points=5000");
  const std::size_t before = runs();
  open(toQt(study));
  EXPECT_TRUE(report().run(1)->program.has_value());
  type("voxel", "0.2");
  writeScript("0.5");
  QTest::qWait(800);
  settle();
  EXPECT_EQ(runs(), before);

  QTest::mouseClick(&find("remedy", &find("warnings")), Qt::LeftButton);
  EXPECT_THAT(find<QPlainTextEdit>("command", &dialog()).toPlainText().toStdString(),
              HasSubstr("mine.sh {input}"));
  EXPECT_EQ(runs(), before);
  agree();
  settle();
  EXPECT_EQ(runs(), before + 1);
}

}  // namespace
}  // namespace voxelscope::test
