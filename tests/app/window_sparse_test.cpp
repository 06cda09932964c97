// The Sparse conv workspace, driven through the real window.

#include "app/gui/sparse/sparse_workspace.hpp"
#include "core/io/npy.hpp"
#include "core/io/npz.hpp"
#include "core/io/tensor_archive.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/rigs.hpp"
#include "widgets/bev/map_view.hpp"
#include "widgets/charts/net_graph.hpp"
#include "widgets/charts/tap_diagram.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QTest>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowSparse : public Window {
protected:
  QStringList firstInputs() override {
    return {toQt(m_scratch.write("net.json", R"({"layers": [{"type": "subm", "out_channels": 8},
        {"type": "conv", "stride": 2, "padding": 1}, {"type": "relu"}]})")),
            "sample:room?points=3000"};
  }

  const SparseWorkspace& sparse() const { return dynamic_cast<const SparseWorkspace&>(m_window.workspace()); }
  const SparseReport& result() const { return *sparse().state().report(); }
  std::string cell(int row, int column) {
    return find<TableList>("layerTable").topLevelItem(row)->text(column).toStdString();
  }

  void chooseLayer(int number) {
    auto& table = find<TableList>("layerTable");
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                      table.visualItemRect(table.topLevelItem(number)).center());
    settle();
  }

  /// Returns the site of the second layer that was aimed at.
  Site clickFrontSite() {
    const Placement placement = result().placementAfter(2);
    const Viewport viewport = pane("output").viewport();
    const Site site = std::ranges::min(*result().tensorAfter(2)->sites, {}, [&](Site s) {
      return length(placement.centreOf(s) - camera().eye());
    });
    const ScreenPoint at = camera().project(placement.centreOf(site), viewport).value_or(ScreenPoint());
    QTest::mouseClick(&viewOf("output"), Qt::LeftButton, {}, QPointF(at.x, at.y).toPoint());
    settle();
    return site;
  }
};

TEST_F(WindowSparse, OpensOnTheStridedLayerWithItsNewSitesAndTheMap) {
  EXPECT_THAT(pane("input").title().toStdString(), HasSubstr("layer 2 (conv)"));
  EXPECT_EQ(pane("output").layer()->glyphs.size(), result().tensorAfter(2)->size());
  EXPECT_FLOAT_EQ(pane("output").layer()->voxel, 2 * pane("input").layer()->voxel);
  EXPECT_EQ(std::ranges::count(pane("output").layer()->glyphs.colours, kNewSiteColour),
            result().facts->at(1).newSites);
  EXPECT_GT(shareOf(pictureOf("output"), toQt(kNewSiteColour), 70), 0.01);
  EXPECT_EQ(find<MapView>().picture()->grid.columns, result().job.steps[2].out.shape.x);
  EXPECT_THAT(cell(1, 8), testing::EndsWith("s"));
  QTest::keyClick(&m_window, Qt::Key_BracketLeft);
  settle();
  EXPECT_THAT(pane("input").title().toStdString(), HasSubstr("layer 1 (subm)"));
  chooseLayer(3);
  EXPECT_EQ(find<QComboBox>("layerType").currentText(), "ReLU");
}

TEST_F(WindowSparse, AClickLightsASitesInputsAndTracesThemBack) {
  const Site site = clickFrontSite();
  ASSERT_NE(sparse().probe(), nullptr);
  const SiteProbe probe = *sparse().probe();
  EXPECT_TRUE(probe.site == site);
  const auto lit = [&] { return std::ranges::count(pane("input").layer()->glyphs.colours, kRingColour); };
  EXPECT_EQ(lit(), probe.rules.size());
  EXPECT_EQ(find<TapDiagram>("taps").fired().size(), probe.rules.size());
  EXPECT_EQ(find<TableList>("rules").topLevelItemCount(), probe.rules.size());
  click("traces");
  settle();
  EXPECT_THAT(pane("input").title().toStdString(), HasSubstr("The net's input"));
  EXPECT_EQ(lit(), probe.field.size());
  const double away = camera().pose().distance;
  click("approach");
  settle();
  EXPECT_LT(camera().pose().distance, away);
  click("deselect");
  settle();
  EXPECT_EQ(lit(), 0);
}

TEST_F(WindowSparse, EditsTheNetAndNamesALayerThatCannotRun) {
  enter("stride", "1");
  EXPECT_THAT(cell(2, 10), HasSubstr("grows"));
  enter("kernel", "0");
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("Not changed: layer 2 (conv): its kernel is 0"));
  enter("dilation", "900");
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("layer 2 (conv): its output would have no size"));
  EXPECT_THAT(pane("output").message().toStdString(), HasSubstr("Out of date"));
  click("removeLayer");
  click("layerUp");
  settle();
  EXPECT_EQ(cell(1, 0) + ", " + cell(2, 0), "1 relu, 2 subm");
  EXPECT_EQ(pane("output").message(), "");
  find<QPushButton>("addLayer").menu()->actions().at(2)->trigger();
  settle();
  EXPECT_EQ(cell(2, 0), "2 maxpool");

  pick("preset", "Submanifold, twice");
  EXPECT_EQ(cell(2, 8), "layer 1's");
  saveNpy(*randomTensor({5, 3, 3, 3, 64}, 1), m_scratch.path("w.npy"));
  pick("weights", "A .npy file…", m_scratch.path("w.npy"));

  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("no weights for layer 1"));
  saveNpy(*randomTensor({64, 3, 3, 3, 3}, 1), m_scratch.path("first.npy"));
  QTest::keyClick(&find("layerList"), Qt::Key_Up);
  pick("weights", "A .npy file…", m_scratch.path("first.npy"));
  QTest::keyClick(&find("layerList"), Qt::Key_Down);
  ASSERT_EQ(m_window.error(), "");
  EXPECT_EQ(result().tensorAfter(2)->channels(), 5);
  pick("layerType", "Sparse conv");
  EXPECT_EQ(result().tensorAfter(2)->channels(), 5);
  showTab("sidebar", "Compute");
  enter("budget", "100");
  EXPECT_EQ(cell(1, 10), "over budget");
  type("voxel_z", "0.3");
  m_window.open({"sample:room?points=1000", "sample:room?points=2000"});
  settle();
  EXPECT_EQ(result().request.grid.voxel.z, 0.3);
  const std::size_t inFirst = pane("input").layer()->glyphs.size();
  find<QSpinBox>("frame").stepUp();
  settle();
  EXPECT_EQ(inFirst + pane("input").layer()->glyphs.size(), result().voxels.tensor->size());
  enter("range_z", "50, 60");
  EXPECT_THAT(textOf("warnings"), HasSubstr("The result is empty: all 3,000 points lie outside the range"));
}

TEST_F(WindowSparse, ExportsALayerAndTakesItAsSideBOrAsInput) {
  const std::string indices = save("The chosen layer's indices", "i.npy");
  const std::string features = save("The chosen layer's features", "f.npy");
  std::vector<std::string> warnings;
  Tensor changed = readNpy(features, warnings);
  changed.values[0] += 1;
  saveNpy(changed, features);
  showTab("sidebar", "Compute");
  pick("backendB", "A saved output…", '"' + features + "\" \"" + indices + '"');
  choose(pane("output").choice(), "Error to B");
  settle();
  const Buffer<Colour> colours = pane("output").layer()->glyphs.colours;
  EXPECT_EQ(std::ranges::count(colours, kEqualColour), colours.size() - 1);
  find<QPushButton>("layerUp").click();
  settle();
  EXPECT_EQ(result().request.saved.layer, 0);

  m_window.open({toQt(features), toQt(indices)});
  settle();
  EXPECT_EQ(result().voxels.tensor->features->values, changed.values);
  EXPECT_TRUE(find("shape").isVisible());
}

TEST_F(WindowSparse, DrawsAUNetAndTracesBackAlongItsBranches) {
  pick("preset", "Part-A2's U-Net");
  showTab("results", "Graph");
  const std::vector<SparseStep> steps = result().job.steps;
  const std::size_t layer = std::ranges::find(steps, "up1.concat", &SparseStep::name) - steps.begin();
  auto& graph = find<NetGraph>("graph");
  QTest::mouseClick(&graph, Qt::LeftButton, {}, graph.positionOf(layer + 1).toPoint());
  settle();
  EXPECT_THAT(textOf("graphLayer"), HasSubstr("up1.concat"));
  // The branch that comes up from the coarsest stage sees farther than the one that goes across.
  const Site site = result().tensorAfter(layer + 1)->sites->at(0);
  const auto fieldOf = [&](std::size_t value) { return probeSite(result(), value - 1, site)->field.size(); };
  EXPECT_GT(fieldOf(layer + 1), fieldOf(steps[layer].other));
}

TEST_F(WindowSparse, FindsTheFirstBadLayerInSavedOutputs) {
  const std::string layers = save("Every layer's output", "layers.npz");
  showTab("sidebar", "Compute");
  pick("backendB", "Every layer's output…", layers);
  showTab("results", "A against B");
  EXPECT_FALSE(find("firstBadLayer").isVisible());
  EXPECT_EQ(result().comparedLayer(), 2);
  pick("backendB", "cpu");
  pick("plant", "Flipped kernel");
  enter("plant_layer", "1");
  EXPECT_THAT(textOf("verdict"), HasSubstr("With the kernel flipped along all axes, the relative error is"));
  click("firstBadLayer");
  settle();
  EXPECT_THAT(pane("input").title().toStdString(), HasSubstr("layer 1 (subm)"));
  EXPECT_EQ(pane("output").choice().currentText(), "Error to B");
}

TEST_F(WindowSparse, TakesACheckpointGoesBackwardAndKeepsBothInAStudy) {
  const std::string checkpoint = m_scratch.path("w.npz");
  saveNpz({{"net.1.weight", randomTensor({3, 3, 3, 3, 8}, 1)},
           {"net.2.weight", randomTensor({3, 3, 3, 8, 6}, 2)}},
          checkpoint);
  pick("checkpoint", "A checkpoint…", checkpoint);
  ASSERT_EQ(m_window.error(), "");
  EXPECT_EQ(result().job.layout, WeightLayout::Spconv1);
  showTab("results", "Backward");
  click("runBackward");
  settle();
  EXPECT_EQ(pane("output").choice().currentText(), "Gradient");
  showTab("sidebar", "Compute");
  enter("loss_scale", "1e6");
  EXPECT_GT(result().backward(0)->range().overflows, 0);
  clickEntry("export", "Copy as command");
  const std::string command = QApplication::clipboard()->text().toStdString();
  const Finished again =
      runProgram({"sh", "-c", "PATH=\"$0:$PATH\"; " + command + " --iterations 1 --save-gradients \"$1\"",
                  builtProgram(""), m_scratch.path("cli.npz")});
  ASSERT_EQ(again.exitCode, 0) << command << again.err;
  const auto gradientIn = [](const std::string& path) {
    return openTensorArchive(path).at("1.weight")().values;
  };

  const std::string before = textOf("backwardText");
  const std::string study = save("Save the study", "sparse.vxs");
  std::filesystem::remove(checkpoint);
  open("sample:shapes?points=2000");
  open(toQt(study));
  EXPECT_EQ(textOf("backwardText"), before);
  enter("loss_scale", "2");
  ASSERT_EQ(m_window.error(), "");
  EXPECT_EQ(gradientIn(save("The gradients", "window.npz")), gradientIn(m_scratch.path("cli.npz")));
}

TEST_F(WindowSparse, MeasuresTheCrossoverExportsAndComesBackFromAStudy) {
  clickFrontSite();
  clickEntry("export", "Copy as command");
  const std::string command = QApplication::clipboard()->text().toStdString();
  const Finished again =
      runProgram({"sh", "-c", "PATH=\"$0:$PATH\"; " + command + " --iterations 1 --save-bev \"$1\"",
                  builtProgram(""), m_scratch.path("cli.npy")});
  ASSERT_EQ(again.exitCode, 0) << command << again.err;
  EXPECT_EQ(readFile(save("The last layer from above", "map.npy")), readFile(m_scratch.path("cli.npy")));

  showTab("results", "Crossover");
  click("sweep");
  settle();
  EXPECT_EQ(find<XyChart>("crossover").chart().series.at(2).points.size(), 10);
  EXPECT_EQ(QImage(toQt(save("A figure", "figure.png"))).width(), 4500);
  EXPECT_THAT(readFile(save("A report", "report.html")), HasSubstr("Sparse against dense"));
  const std::string study = save("Save the study", "sparse.vxs");
  const std::string before = textOf("crossoverText") + textOf("inspector");
  open("sample:shapes?points=2000");
  showWorkspace("Normals");
  open(toQt(study));
  EXPECT_EQ(textOf("crossoverText") + textOf("inspector"), before);
}

}  // namespace
}  // namespace voxelscope::test
