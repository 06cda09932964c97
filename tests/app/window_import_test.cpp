// Files that need the user's word, advice with a button, and work that is overtaken at random.

#include "app/gui/import/import_dialog.hpp"
#include "app/gui/shell/workspace_list.hpp"
#include "core/base/random.hpp"
#include "core/io/format_table.hpp"
#include "core/io/npy.hpp"
#include "core/normals/report/command.hpp"
#include "kernels/gpu.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/clouds.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/theme/theme.hpp"

#include <fmt/core.h>

#include <QAbstractButton>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTableWidget>
#include <QTest>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

TEST(OpenDialog, OffersEveryCloudFormat) {
  const QStringList patterns = openFilter().section('(', 1).chopped(1).split(' ');
  for (const CloudFormat& format : cloudFormats()) {
    for (const std::string& extension : format.extensions)
      EXPECT_TRUE(patterns.contains("*" + toQt(extension))) << extension;
  }
}

class WindowImport : public Window {
protected:
  /// A wavy sheet, with `row` formatting each point from its number and position.
  std::string sheet(const std::string& name, Vec3d corner, Vec3d step, const char* row) const {
    std::string text;
    for (int i = 0; i < 2500; ++i) {
      const Vec3d p{std::fmod(i, 50) + 0.1 * std::sin(i), std::floor(i / 50.0) + 0.1 * std::cos(3 * i),
                    3 * std::sin(i / 300.0)};
      text += fmt::format(fmt::runtime(row), i, corner.x + p.x * step.x, corner.y + p.y * step.y,
                          corner.z + p.z * step.z);
    }
    return m_scratch.write(name, text);
  }

  ImportDialog* dialog() const {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return dynamic_cast<ImportDialog*>(m_window.findChild<QDialog*>());
  }

  void remedy() {
    QTest::mouseClick(&find("remedy", &find("warnings")), Qt::LeftButton);
    settle();
  }

  std::string warnings() { return find<Banner>("warnings").text().toStdString(); }
};

TEST_F(WindowImport, AnAmbiguousFileGetsAPreviewWhoseAnswerIsRemembered) {
  const std::string path = sheet("<i>survey.csv", {100, 200, 0}, {1, 1, 1}, "{0},{2},{1},{3}\n");
  const CloudPtr before = state().input().cloud;
  open(toQt(path));
  ASSERT_NE(dialog(), nullptr);
  EXPECT_THAT(textOf("doubt"), HasSubstr("first column only rises"));
  EXPECT_EQ(find<QTableWidget>("preview").item(1, 1)->text(), "200.1");
  dialog()->reject();
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("survey.csv: it has no header"));
  EXPECT_EQ(state().input().cloud, before);
  ASSERT_EQ(dialog(), nullptr);

  open(toQt(path));
  choose(find<QComboBox>("column2"), "y");
  EXPECT_FALSE(find("import").isEnabled());
  choose(find<QComboBox>("column3"), "x");
  click("import");
  settle();
  EXPECT_EQ(state().input().cloud->bounds.min.x < 101, true);
  EXPECT_THAT(commandFor(report()), HasSubstr("y,x,z"));
  const std::string study = save("Save the study", "a.vxs");
  ASSERT_EQ(dialog(), nullptr);
  for (const std::string& again : {path, study}) {
    open(toQt(again));
    EXPECT_EQ(m_window.error(), "");
    EXPECT_THAT(commandFor(report()), HasSubstr("y,x,z"));
  }
  showWorkspace("Sparse conv");
  open(toQt(path));
  EXPECT_THAT(m_window.workspace().command(), HasSubstr("y,x,z"));
}

TEST_F(WindowImport, AHeaderlessFileShowsItsLayoutWhichCanBeChanged) {
  open(toQt(m_scratch.write("a.bin", bytesOf(1., 2., 3., 4., 5., 6.))));
  EXPECT_THAT(textOf("facts"), HasSubstr("float32 x y z intensity"));
  clickEntry("open", "How this file is read");
  choose(find<QComboBox>("valueType"), "float64");
  EXPECT_THAT(find<Banner>("importFailure").text().toStdString(), HasSubstr("32-byte"));
  find<QSpinBox>("valuesAPoint").stepDown();
  click("import");
  settle();
  EXPECT_THAT(state().input().cloud->points, testing::ElementsAre(Vec3f{1, 2, 3}, Vec3f{4, 5, 6}));
}

TEST_F(WindowImport, TextAndArraysOfPointsOpenAsCloudsAndNotAsRigsOrFeatures) {
  saveNpy(Tensor{{2, 3}, {1, 2, 3, 4, 5, 6}}, m_scratch.path("a.npy"));
  for (const std::string& path : {m_scratch.path("a.npy"), m_scratch.write("a.txt", "1 2 3\n4 5 6\n")}) {
    open(toQt(path));
    EXPECT_EQ(state().input().cloud->sources[0].name, path);
  }
}

TEST_F(WindowImport, DegreesAreProjectedAndOneClickCuresSizesInTheWrongUnit) {
  open(toQt(sheet("degrees.xyz", {8.5, 47.3, 400}, {1e-5, 1e-5, 1}, "{1} {2} {3}\n")));

  EXPECT_THAT(warnings(), HasSubstr("taken for longitude and latitude"));
  EXPECT_FALSE(find("remedy", &find("warnings")).isVisible());
  EXPECT_EQ(report().run(0)->result->counts.ok, report().run(0)->result->voxels.size());

  open(toQt(sheet("mm.xyz", {}, {8, 8, 8}, "{1} {2} {3}\n")));
  type("voxel", "0,05");
  settle();
  EXPECT_THAT(warnings(), HasSubstr("probably in millimetres"));
  remedy();
  EXPECT_EQ(warnings(), "");
}

TEST(Jobs, SurviveAThousandRandomChangesLoadsAndCancels) {
  RedrawWatch redraws;
  NormalsState state(normalsBackends(), describeMachine(gpuInfo()), redraws);
  std::size_t answers = 0;
  QObject::connect(&state, &NormalsState::stateChanged, [&] {
    const NormalsReport& shown = *state.report();
    if (shown.run(0) == nullptr) return;
    ++answers;
    ASSERT_EQ(shown.run(0)->result->settings, shown.sides[0].side.settings);
    ASSERT_EQ(shown.run(0)->result->points.used, state.input().cloud->points.size());
  });
  const auto rest = [&] { return QTest::qWaitFor([&] { return !state.jobs().busy(); }, 300'000); };
  state.open({"sample:room?points=3000"});
  ASSERT_TRUE(rest());
  Random random(11);
  for (int i = 0; i < 1000; ++i) {
    NormalsRequest request = state.request();
    request.sides[0].settings = settingsForVoxel(0.1 + random.unit());
    request.sides[1].name = std::array{"cpu", "reference", "pcl"}.at(random.below(3));
    request.sameCentroids = random.chance(0.3F);
    switch (random.below(8)) {
      case 0: state.open({fmt::format("sample:shapes?points={}", 1 + random.below(20'000))}); break;
      case 1:
        state.open({random.chance(0.5F) ? "absent.pcd" : "sample:city?points=3000000"});
        state.cancel();
        break;
      case 2: state.cancel(); break;
      case 3:
        state.pin();
        state.run();
        break;
      case 4:
        if (state.history().empty()) {
          state.run();
        } else {
          state.recall(random.below(state.history().size()));
        }
        break;
      default: state.setRequest(request);
    }
    if (random.chance(0.6F)) QTest::qWait(static_cast<int>(random.below(12)));
  }
  state.setSettings(0, {0.25, 0.75});
  ASSERT_TRUE(rest());
  ASSERT_NE(state.report()->run(0), nullptr);
  EXPECT_TRUE(
      sameBits(*state.report()->run(0)->result, *normalsOf("cpu", state.input().cloud, {0.25, 0.75})));
  EXPECT_GT(answers, 0);
}

TEST(Banner, OpensTheLinesThatItHasNoRoomFor) {
  Banner banner("warning");
  auto& showAll = *banner.findChild<QAbstractButton*>("showAll");
  banner.setLines({"1", "2", "3", "4"});
  EXPECT_TRUE(showAll.isHidden());
  banner.setLines({"1", "2", "3", "4", "<b>5"});
  EXPECT_EQ(banner.text(), "1\n2\n3\n4");
  ASSERT_FALSE(showAll.isHidden());
  QTest::keyClick(&showAll, Qt::Key_Space);
  EXPECT_TRUE(banner.findChild<QPlainTextEdit*>("allMessages")->toPlainText().endsWith("<b>5"));
}

TEST(Program, SaysWhatIsMissingAndStillComputesWithoutOpenGl32) {
  const Scratch scratch;
  const Finished run = runProgram({"env", "MESA_GL_VERSION_OVERRIDE=2.1", builtProgram("voxelscope"),
                                   "sample:room?points=2000", "--screenshot", scratch.path("a.png")});
  EXPECT_EQ(run.exitCode, 0) << run.err;
  EXPECT_FALSE(QImage(toQt(scratch.path("a.png"))).isNull());
}

}  // namespace
}  // namespace voxelscope::test
