#include "tests/app/window_driver.hpp"
#include "widgets/theme/theme.hpp"

#include <gmock/gmock.h>

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QFile>
#include <QSpinBox>
#include <QTest>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class WindowFigure : public Window {
protected:
  QString savePart(const QString& part, const QString& paper, const std::string& name) {
    clickEntry("export", "One pane or chart");
    choose(find<QComboBox>("figurePart"), part);
    choose(find<QComboBox>("figurePaper"), paper);
    find<QSpinBox>("figureWidth").setValue(1200);
    find<QSpinBox>("figureHeight").setValue(700);
    click("saveFigure");
    enterFileName(m_scratch.path(name));
    settle();
    return toQt(m_scratch.path(name));
  }

  static std::string bytesOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
  }
};

TEST_F(WindowFigure, AChartIsSavedAsVectorsAndTheWindowKeepsItsLook) {
  const QImage before = find("timings").grab().toImage();
  const std::string svg = bytesOf(savePart("Chart: Where the time goes", "White", "times.svg"));
  EXPECT_THAT(svg, testing::AllOf(HasSubstr("viewBox=\"0 0 600 350\""), HasSubstr(">pcl</text>"),
                                  Not(HasSubstr("<image"))));
  const std::string pdf = bytesOf(savePart("Chart: Where the time goes", "Transparent", "times.pdf"));
  EXPECT_THAT(pdf, testing::AllOf(testing::StartsWith("%PDF"), HasSubstr("/Font"),
                                  Not(HasSubstr("/Subtype /Image"))));
  EXPECT_TRUE(theme().dark);
  EXPECT_EQ(find("timings").grab().toImage(), before);
}

TEST_F(WindowFigure, APaneIsSavedAtItsSizeOnWhiteOrOnNothing) {
  const QString entry = "Pane: " + pane("voxel").title();
  const QImage white(savePart(entry, "White", "white.png"));
  const QImage clear(savePart(entry, "Transparent", "clear.png"));
  ASSERT_EQ(white.size(), QSize(1200, 700));
  ASSERT_EQ(clear.size(), white.size());
  EXPECT_EQ(white.pixelColor(2, 2), Qt::white);
  EXPECT_EQ(clear.pixelColor(2, 2).alpha(), 0);
  EXPECT_EQ(clear.pixelColor(600, 330).alpha(), 255);
  EXPECT_EQ(clear.pixelColor(600, 330), white.pixelColor(600, 330));

  EXPECT_FALSE(QFile::exists(savePart(entry, "White", "pane.svg")));
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("a pane is saved as .png"));
}

TEST_F(WindowFigure, ThePanesHaveTheRoomUntilTheInspectorOrASweepNeedsIt) {
  EXPECT_TRUE(find<QCheckBox>("commonScale").isChecked());
  const QSize roomy = pane("voxel").size();
  EXPECT_GT(3 * roomy.width(), 0.78 * m_window.width());
  click("nextWorst");
  settle();
  EXPECT_LT(pane("voxel").width(), roomy.width());
  click("deselect");
  settle();
  EXPECT_EQ(pane("voxel").size(), roomy);
  showTab("results", "Sweep");
  EXPECT_LT(pane("voxel").height(), roomy.height());
}

}  // namespace
}  // namespace voxelscope::test
