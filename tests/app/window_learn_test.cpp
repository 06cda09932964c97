// The lessons, played through the real window.

#include "app/gui/learn/learn_panel.hpp"
#include "core/base/resources.hpp"
#include "core/lessons/kernel_source.hpp"
#include "kernels/gpu.hpp"
#include "tests/app/window_driver.hpp"
#include "widgets/charts/timing_chart.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/theme/theme.hpp"

#include <QComboBox>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTest>
#include <QTextEdit>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowLearn : public Window {
protected:
  void SetUp() override {
    QSettings().remove("progress");
    Window::SetUp();
  }
  QStringList firstInputs() override { return {"sample:chart?size=64x64"}; }

  void start(std::size_t lesson) {
    find<QListWidget>("lessons").setCurrentRow(static_cast<int>(lesson));
    click("startLesson");
    settle();
  }

  void next() {
    click("nextStep");
    settle();
  }

  std::string problem() { return find<Banner>("lessonProblem").text().toStdString(); }
  std::string text() { return find<QTextEdit>("stepText").toPlainText().toStdString(); }
};

TEST_F(WindowLearn, EveryStepOfEveryLessonPlaysWithAllItsFiguresAndBearsOutItsClaims) {
  click("learn");
  const std::vector<Lesson> lessons = find<LearnPanel>().lessons();
  ASSERT_GE(lessons.size(), 10);
  ASSERT_EQ(problem(), "");
  for (std::size_t i = 0; i < lessons.size(); ++i) {
    start(i);
    for (const LessonStep& step : lessons[i].steps) {
      SCOPED_TRACE(lessons[i].title + ": " + step.title);
      EXPECT_EQ(textOf("stepTitle"), step.title);
      EXPECT_EQ(problem(), "");
      EXPECT_THAT(find<LearnPanel>().missing(), testing::IsEmpty());
      EXPECT_THAT(text(), testing::Not(testing::ContainsRegex(R"([{\\]|\*[a-z*])")));
      // A recording that no longer matched its step would have been run again, here.
      const bool recorded = !gpuInfo().usable() && !step.recording.empty();
      EXPECT_EQ(textOf("stepOrigin").starts_with("Recorded on NVIDIA"), recorded);
      EXPECT_EQ(textOf("measuredOn").starts_with("Recorded on NVIDIA"), recorded);
      EXPECT_FALSE(step.claims.empty());
      // Times that were measured just now depend on what else the machine is doing.
      for (const Claim& claim : find<LearnPanel>().brokenClaims())
        EXPECT_TRUE(claim.timed && !recorded) << claim.text;
      next();
    }
  }
}

TEST_F(WindowLearn, EveryDocumentedKeyStillWorks) {
  const std::filesystem::path folder = LearnPanel::folders().back();
  std::filesystem::create_directories(folder);
  std::filesystem::copy(fixturePath("../promises/lesson-keys.md"), folder);
  std::filesystem::create_directory_symlink(resourceFolder() / "recordings", folder / "recordings");
  click("learn");
  const std::vector<Lesson> lessons = find<LearnPanel>().lessons();
  EXPECT_EQ(lessons.back().title, "Documented keys");
  start(lessons.size() - 1);
  for (const LessonStep& step : lessons.back().steps) {
    EXPECT_EQ(problem(), "") << step.title;
    EXPECT_THAT(find<LearnPanel>().missing(), testing::IsEmpty()) << step.title;
    next();
  }
  std::filesystem::remove_all(folder);
}

TEST_F(WindowLearn, ATeachersLessonIsFoundAndItsMistakesAreNamed) {
  const std::filesystem::path folder = LearnPanel::folders().back();
  std::filesystem::create_directories(folder);
  std::filesystem::copy(m_scratch.write("own.md",
                                        "# Own\n```setup\nworkspace: image\nopen: "
                                        "sample:chart?size=20x10\n```\n## A\n{pixels} <b>{nothing}\n"
                                        "## B\n```setup\nframes: 0\n```\n## C\n```setup\nknob: 1\n```\n## "
                                        "D\n```setup\nopen: absent.png\n```\n"
                                        "## E\n```setup\nworkspace: film\n```"),
                        folder);
  click("learn");
  start(find<LearnPanel>().lessons().size() - 1);
  std::filesystem::remove_all(folder);
  EXPECT_EQ(text(), "200 <b>(not in this run)");
  for (const char* cause : {"own.md, line 10, frames: ", "line 14, knob: this workspace has no such control",
                            "absent.png: ", "no workspace"}) {
    next();
    EXPECT_THAT(problem(), HasSubstr(cause));
  }
}

TEST_F(WindowLearn, ShowsPicturesAndAnswersDoubtsAFalseClaimAndRemembersThePlace) {
  const std::filesystem::path folder = LearnPanel::folders().back();
  std::filesystem::create_directories(folder);
  QImage red(2000, 500, QImage::Format_RGB32);
  red.fill(Qt::red);
  red.save(toQt((folder / "a b.png").string()));
  std::filesystem::copy(m_scratch.write("own.md", R"(# Own
```setup
workspace: image
open: sample:chart?size=20x10
```
## A
![wide](a%20b.png)

<details><summary>How many?</summary>

{pixels} pixels.

</details>

```claims
pixels = 20 * height
```
## B
```claims
pixels > 200
```
)"),
                        folder);
  const auto press = [this](Qt::Key key) {
    QTest::keyClick(&m_window, key);
    settle();
  };
  click("learn");
  start(find<LearnPanel>().lessons().size() - 1);
  const QImage shown = find<QTextEdit>("stepText").grab().toImage();
  EXPECT_NEAR(shareOf(shown, Qt::red) * shown.height(), shown.width() / 4.0, 10);
  EXPECT_THAT(text(), AllOf(HasSubstr("How many?"), Not(HasSubstr("200"))));
  EXPECT_TRUE(find("brokenClaims").isHidden());
  press(Qt::Key_PageDown);
  EXPECT_THAT(text(), HasSubstr("200 pixels."));
  press(Qt::Key_PageDown);
  EXPECT_THAT(textOf("brokenClaims"), HasSubstr("expects pixels > 200"));
  click("allLessons");
  EXPECT_TRUE(find<QListWidget>("lessons").currentItem()->text().endsWith("(2 of 2)"));
  click("startLesson");
  EXPECT_EQ(textOf("stepTitle"), "B");
  press(Qt::Key_PageDown);
  EXPECT_TRUE(find<QListWidget>("lessons").currentItem()->text().endsWith("✓"));
  std::filesystem::remove_all(folder);
}

TEST_F(WindowLearn, ARecordingKeepsItsLabelAndNeverMeetsALiveTiming) {
  open(toQt((resourceFolder() / "recordings" / "transfers.vxs").string()));
  EXPECT_THAT(textOf("measuredOn"), HasSubstr("Recorded on NVIDIA"));
  const std::vector<TimingRow> recorded = m_window.workspace().timingRows();
  open(toQt(save("Save the study", "again.vxs")));
  EXPECT_THAT(textOf("measuredOn"), HasSubstr("Recorded on NVIDIA"));
  pick("backendB", "opencv");
  EXPECT_EQ(textOf("measuredOn"), "");
  for (std::size_t side = 0; side < 2; ++side)
    EXPECT_NE(m_window.workspace().timingRows().at(side).firstCallMs, recorded.at(side).firstCallMs);
}

TEST_F(WindowLearn, EveryListedKernelIsShownAsTheTreeHasIt) {
  const std::map<std::string_view, QString> titles{
      {"normals", "Normals"}, {"bev", "BEV"}, {"sparse", "Sparse conv"}, {"image", "Image"}};
  for (const KernelSource& source : kernelSources()) {
    showWorkspace(titles.at(source.workspace));
    showTab("results", "Kernel");
    pick("source", toQt(source.title()));
    const std::string shown = find<QPlainTextEdit>("sourceText").toPlainText().toStdString();
    EXPECT_THAT(shown, HasSubstr(std::string(source.function) + "("));
    EXPECT_THAT(readFile(fixturePath("../../" + std::string(source.file))), HasSubstr(shown + "\n"));
  }
}

TEST(WindowSetup, PlaysOneStepOfALessonOrSaysWhyItCannot) {
  const Scratch scratch;
  const std::string lesson = scratch.write("a#b.md", R"(# Figures
```setup
workspace: image
open: sample:chart?size=64x64
```
## Good
## Bad
```setup
op: Sharpen
```
)");
  const auto shoot = [&](const std::string& step) {
    return runProgram(
        {builtProgram("voxelscope"), "--setup", lesson + step, "--screenshot", scratch.path("a.png")});
  };
  EXPECT_THAT(shoot("#Bad").err, HasSubstr("a#b.md, line 9, op: "));
  EXPECT_THAT(shoot("#Ugly").err, HasSubstr("no step called"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("a.png")));
  EXPECT_EQ(shoot("#Good").exitCode, 0);
  EXPECT_FALSE(QImage(toQt(scratch.path("a.png"))).isNull());
}

}  // namespace
}  // namespace voxelscope::test
