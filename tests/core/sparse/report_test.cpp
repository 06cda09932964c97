// Sides, probes and studies of a sparse net.

#include "core/io/npy.hpp"
#include "core/sparse/report/json.hpp"
#include "core/sparse/report/page.hpp"
#include "core/sparse/site_probe.hpp"
#include "core/sparse/study/study.hpp"
#include "core/sparse/traits.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"
#include "tests/support/sparse.hpp"

namespace voxelscope::test {
namespace {

using enum LayerType;
using testing::ElementsAre;
using testing::HasSubstr;

class SparseReports : public testing::Test {
protected:
  SparseInputPtr given(const SparseTensor& tensor) const {
    saveIndices(tensor, m_scratch.path("i.npy"));
    saveNpy(*tensor.features, m_scratch.path("<b>f.npy"));
    return openSites(m_scratch.path("i.npy"), m_scratch.path("<b>f.npy"));
  }

  SparseReport answered(const TensorFiles& files = {}) const {
    SparseReport report = SparseReport::blank(describeMachine({"none"}), m_input, m_request, files);
    SparseEvaluator(SparseBackends(hostSparseBackends()), 1).answer(report, {.warmup = 0, .iterations = 1});
    return report;
  }

  Scratch m_scratch;
  SparseTensorPtr m_tensor = randomSparseTensor({2, {12, 10, 6}}, 0.1, 2, 1);
  SparseInputPtr m_input = given(*m_tensor);
  SparseRequest m_request{
      .shape = {12, 10, 6},
      .net = {{usualLayer(Submanifold, 3), usualLayer(Convolution, 5), usualLayer(Submanifold)}},
      .sides = {"cpu", "reference"}};
};

TEST_F(SparseReports, ASavedOutputIsMatchedBySiteInAnyOrderOrDense) {
  const SparseTensorPtr ours = answered().tensorAfter(2);
  std::vector<Site> sites;
  std::vector<float> features;
  Tensor dense{{2, 5, 3, 5, 6}, Buffer<float>(900, 0.0F)};
  for (std::size_t i = ours->size(); i-- > 1;) {
    const Site s = sites.emplace_back((*ours->sites)[i]);
    features.insert(features.end(), ours->row(i).begin(), ours->row(i).end());
    for (int c = 0; c < 5; ++c)
      dense.values[(((s.batch * 5 + c) * 3 + s.z) * 5 + s.y) * 6 + s.x] = ours->row(i)[c];
  }
  features[0] += 8;
  saveIndices(*tensorOf(ours->space, sites, features), m_scratch.path("b.npy"));
  saveNpy(*tensorOf(ours->space, sites, features)->features, m_scratch.path("a.npy"));
  m_request.sides[1] = kFileSide;
  m_request.saved = sortSavedOutput({m_scratch.path("a.npy"), m_scratch.path("b.npy")});
  EXPECT_THAT(answered().refusals(), testing::IsEmpty());
  m_request.saved.layer = 0;
  EXPECT_THAT(answered().refusals(), ElementsAre(HasSubstr("layer 1 (subm)")));
  m_request.saved.layer = 1;
  const SparseDifference d = *answered().difference(1);
  EXPECT_EQ(std::tuple(d.matched, d.onlyInA, d.onlyInB), std::tuple(ours->size() - 1, 1, 0));
  EXPECT_NEAR(d.bySite.back(), 8, 1e-5);
  EXPECT_EQ(std::ranges::count(d.bySite, 0.0F), ours->size() - 2);

  m_request.saved.indices.clear();
  EXPECT_THAT(answered().refusals(), ElementsAre(HasSubstr("its indices are needed too")));
  saveNpy(dense, m_request.saved.features = m_scratch.path("dense.npy"));
  const SparseDifference fromDense = *answered().difference(1);
  EXPECT_GT(fromDense.bySite.front(), 0);
  EXPECT_EQ(std::ranges::count(fromDense.bySite, 0.0F), ours->size() - 1);
}

TEST_F(SparseReports, TheReceptiveFieldIsTheInputsThatChangeTheSite) {
  const SparseReport report = answered();
  const std::size_t row = report.tensorAfter(3)->size() / 2;
  const SiteProbePtr probe = probeSite(report, 2, (*report.tensorAfter(3)->sites)[row]);
  std::vector<std::int32_t> felt;
  for (std::int32_t in = 0; in < std::ssize(*m_tensor->sites); ++in) {
    Tensor poisoned = *m_tensor->features;
    poisoned.values[2 * in] = NAN;
    const SparseJob job =
        planJob(makeSparseTensor(m_tensor->space, m_tensor->sites, poisoned), m_request.net);
    if (std::isnan(outputsOf("cpu", job)[2]->row(row)[0])) felt.push_back(in);
  }
  EXPECT_GT(felt.size(), 5);
  EXPECT_EQ(probe->field, felt);
  EXPECT_EQ(probeSite(report, 2, {7, 0, 0, 0}), nullptr);
}

TEST_F(SparseReports, BadIndicesNameTheLayerAndAnEmptyResultSaysWhy) {
  const auto refusalFor = [&](const std::vector<Site>& sites) {
    m_input = given(*tensorOf({}, sites, std::vector<float>(sites.size())));
    return messageOf<Error>([&] { answered(); });
  };
  EXPECT_THAT(refusalFor({{0, 1, 2, 3}, {}, {0, 1, 2, 3}}),
              testing::AllOf(HasSubstr("layer 1 (subm)"), HasSubstr("i.npy: rows 0 and 2 are duplicates")));
  EXPECT_THAT(refusalFor({{}, {0, 6, 0, 0}}),
              HasSubstr("row 1, (batch, z, y, x) = (0, 6, 0, 0), is out of range"));
  EXPECT_THAT(refusalFor({{-1, 0, 0, 0}}), HasSubstr("out of range"));
  m_input = given(*tensorOf({}, {}, {}));
  EXPECT_THAT(answered().warnings(), ElementsAre(HasSubstr("empty: the indices have no rows")));
  m_input = given(*tensorOf({}, {{0, 1, 1, 1}}, {1}));
  m_request.net.layers[1].window = {{1, 1, 1}, {2, 2, 2}};
  EXPECT_THAT(answered().warnings(), ElementsAre(HasSubstr("empty: no window of layer 2 (conv)")));
}

TEST_F(SparseReports, ComeBackWholeFromAStudyAndRunAgainWithTheirFilesGone) {
  const std::array<std::size_t, 4> channels{2, 3, 5, 5};
  for (std::size_t i = 0; i < 3; ++i) {
    m_request.net.layers[i].weights = m_scratch.path("w" + std::to_string(i) + ".npy");
    saveNpy(*randomTensor({channels.at(i + 1), 3, 3, 3, channels.at(i)}, 4), m_request.net.layers[i].weights);
  }
  m_request.siteBudget = 70;
  const SparseStudy saved{answered(), SparseStudyView{.choices = {.layer = 1, .selected = Site{1, 2, 3, 4}}}};
  saveSparseStudy(saved, m_scratch.path("study.vxs"));
  for (const NetLayer& layer : m_request.net.layers) std::filesystem::remove(layer.weights);
  const SparseStudy loaded = loadSparseStudy(m_scratch.path("study.vxs"));
  EXPECT_EQ(sparseJson(loaded.report), sparseJson(saved.report));
  EXPECT_EQ(commandFor(loaded.report), commandFor(saved.report));
  EXPECT_EQ(loaded.view.value_or(SparseStudyView()).choices, saved.view.value_or(SparseStudyView()).choices);
  EXPECT_THAT(loaded.report.warnings(), ElementsAre(HasSubstr("Over the budget of 70 sites")));
  EXPECT_EQ(answered(loaded.report.files).tensorAfter(3)->features->values,
            saved.report.tensorAfter(3)->features->values);
  EXPECT_THAT(htmlText(pageOf(loaded.report), {}), testing::Not(HasSubstr("<b>")));
}

TEST(SparseStudyFormat, VersionOneStillOpensWhole) {
  const SparseStudy study = loadSparseStudy(fixturePath("sparse-study-1.vxs"));
  const SparseReport& report = study.report;
  EXPECT_EQ(report.input->frames.at(0)->points.size(), 300);
  EXPECT_EQ(report.request.siteBudget, 40);
  EXPECT_EQ(report.sweep.value_or(OccupancySweep()).points.size(), 10);
  EXPECT_EQ(report.run(0)->layerTimes.size(), 3);
  EXPECT_TRUE(study.view.value_or(SparseStudyView()).choices.selected);
  // The first layer's weights are from a file and the last one's are seeded, so this pins the seeding too.
  EXPECT_EQ(outputsOf("reference", report.job).back()->features->values,
            report.run(1)->outputs.back()->features->values);
}

}  // namespace
}  // namespace voxelscope::test
