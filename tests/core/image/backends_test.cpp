// One suite for every exact image backend, and what is said of their runs.

#include "core/base/random.hpp"
#include "core/image/test_images.hpp"
#include "core/image/traits.hpp"
#include "core/io/image.hpp"
#include "kernels/image_backends.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

namespace voxelscope::test {
namespace {

using enum ImageOp;
using testing::ElementsAre;
using testing::HasSubstr;

Converted convertedBy(const std::string& backend, const ImageJob& job) {
  const auto runner = imageBackends().require(backend).prepare(job, 2);
  runner->run({});
  return runner->result();
}

/// The fused result is made in two steps, as it is defined.
bool equalsOpenCv(const Converted& result, const ImageJob& job) {
  cv::Mat truth = cv::Mat(job.image->height, job.image->width, CV_8UC3,
                          const_cast<std::uint8_t*>(job.image->pixels.data()))
                      .clone();
  if (job.settings.op != Gray) cv::cvtColor(truth, truth, cv::COLOR_BGR2RGB);
  if (job.settings.op != Swap) cv::cvtColor(truth, truth, cv::COLOR_RGB2GRAY);
  return result.bytes.size() == truth.total() * truth.channels() &&
         std::memcmp(result.bytes.data(), truth.data, result.bytes.size()) == 0;
}

class EveryImageBackend : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    const std::string unavailable = imageBackends().find(GetParam())->unavailable();
    if (!unavailable.empty()) GTEST_SKIP() << GetParam() << " was skipped: " << unavailable;
  }
};

TEST_P(EveryImageBackend, EqualsOpenCvOnEveryColour) {
  const auto colours = std::make_shared<const Image>(openImage("sample:colours"));
  for (const ImageOp op : {Gray, Swap, Fused})
    EXPECT_TRUE(equalsOpenCv(convertedBy(GetParam(), {colours, {op}}), {colours, {op}})) << keyOf(op);
}

TEST_P(EveryImageBackend, EqualsItForAnySizePaddingBatchAndBlock) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const auto upTo = [&](int most) { return 1 + static_cast<int>(random.below(most)); };
    Image image{upTo(seed < 6 ? 2 : 700), upTo(9), {}};
    for (int i = 0; i < 3 * image.width * image.height; ++i)
      image.pixels.push_back(static_cast<std::uint8_t>(random.next()));
    const ImageJob job{std::make_shared<const Image>(image),
                       {static_cast<ImageOp>(seed % 3), upTo(5), seed % 2 == 0 ? 0 : upTo(70), upTo(8),
                        seed < 6 ? 1024 : 32 * upTo(32), random.chance(0.5F)}};
    EXPECT_TRUE(equalsOpenCv(convertedBy(GetParam(), job), job)) << seed;
  }
}

TEST_P(EveryImageBackend, TracesEveryFrameInOrderOnItsLane) {
  const ImageJob job{std::make_shared<const Image>(openImage("sample:chart?size=vga")),
                     {.frames = 5, .streams = 2}};
  ImageHarness harness(imageBackends().require(GetParam()), 1);
  ImageRun run = harness.compute(job);
  harness.time(run, {.warmup = 0, .iterations = 1});
  const Trace trace = run.timings.value_or(Timings()).trace;
  std::map<std::string, double> reached;
  for (const Span& span : trace) {
    EXPECT_GE(span.endMs, span.startMs);
    EXPECT_GE(span.startMs, std::exchange(reached[span.lane], span.endMs) - 1e-3);
  }
  EXPECT_EQ(reached.size(), run.threads == 0 ? 2 : 1);
  EXPECT_EQ(std::ranges::count(trace, "convert", &Span::name), 5);
  EXPECT_EQ(std::ranges::count(trace, SpanKind::Upload, &Span::kind), run.threads == 0 ? 5 : 0);
}

TEST_P(EveryImageBackend, TakesNewFramesOfOneSize) {
  const ImageJob first{std::make_shared<const Image>(openImage("sample:chart?size=33x17")),
                       {.frames = 3, .rowPadding = 5}};
  Image inverted = *first.image;
  for (std::uint8_t& value : inverted.pixels) value = static_cast<std::uint8_t>(255 - value);
  const ImageJob next{std::make_shared<const Image>(inverted), first.settings};
  const auto runner = imageBackends().require(GetParam()).prepare(first, 2);
  for (const ImageJob& job : {first, next, first}) {
    ASSERT_TRUE(runner->take(job));
    runner->run({});
    EXPECT_TRUE(equalsOpenCv(runner->result(), job));
  }
  EXPECT_FALSE(
      runner->take({std::make_shared<const Image>(openImage("sample:chart?size=34x17")), first.settings}));
}

std::vector<std::string> exactBackends() {
  std::vector<std::string> names;
  for (const ImageBackend& backend : imageBackends()) {
    if (backend.exact && backend.has(Gray)) names.push_back(backend.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Image, EveryImageBackend, testing::ValuesIn(exactBackends()), backendTestName);

TEST(ImageSamples, HoldEveryColourOfWhichTruncatingDarkensHalf) {
  const ImageJob job{std::make_shared<const Image>(openImage("sample:colours"))};
  const std::uint8_t* pixel = job.image->pixels.data();
  std::uint32_t inOrder = 0;
  for (std::uint32_t i = 0; i < 1U << 24U; ++i, pixel += 3)
    inOrder += pixel[0] * 65536U + pixel[1] * 256U + pixel[2] == i ? 1 : 0;
  EXPECT_EQ(inOrder, 1U << 24U);
  const ImageDifference d = compareImages(convertedBy("float-truncated", job), convertedBy("opencv", job));
  EXPECT_EQ(std::pair(d.differingPixels, d.largest), std::pair(std::size_t{8'382'421}, 1));
  EXPECT_NEAR(d.mean, -0.5, 0.01);
}

TEST(Verdict, NamesWhatDominatesAndAFasterCpu) {
  const auto gpu = [](double upload, double compute) {
    return Timings{summarise({upload + compute}),
                   {{"upload", summarise({upload})}, {"convert", summarise({compute})}},
                   GpuTimings{}};
  };
  const auto cpu = [](double ms) { return std::vector<NamedTimings>{{"opencv", {summarise({ms}), {}, {}}}}; };
  EXPECT_THAT(verdictOf(gpu(51, 49), cpu(99)),
              ElementsAre(HasSubstr("51% of the stages' time: optimise the transfers"),
                          HasSubstr("The CPU is faster here: opencv")));
  EXPECT_THAT(verdictOf(gpu(29, 71), cpu(101)),
              ElementsAre(HasSubstr("71% of the stages' time: tune the kernel")));
  EXPECT_THAT(verdictOf(gpu(40, 60), {}), ElementsAre(HasSubstr("neither")));
  Timings tiled = gpu(40, 60);
  tiled.trace = {{"host", "gather", SpanKind::Compute, 0, 0, 8},
                 {"stream 1", "upload", SpanKind::Upload, 0, 7, 10}};
  EXPECT_THAT(verdictOf(tiled, {}), ElementsAre(HasSubstr("joins tiles for 80% of the run")));

  const std::vector<NamedTimings> overlapping{{"opencv", {summarise({80, 99, 130}), {}, {}}}};
  EXPECT_THAT(verdictOf(gpu(40, 60), overlapping).back(), HasSubstr("The CPU is about as fast here"));
}

TEST(Verdict, GivesNoAdviceFromPassesThatContradictEachOther) {
  const auto verdictFor = [](double stagesMs, double deviceMs) {
    GpuTimings gpu{};
    gpu.device = summarise({deviceMs});
    return verdictOf({summarise({0.08}),
                      {{"normals", summarise({stagesMs})}},
                      gpu,
                      {{"stream 1", "normals", SpanKind::Compute, 0, 0, stagesMs}}},
                     {});
  };
  EXPECT_THAT(verdictFor(0.2, 0.1), ElementsAre(HasSubstr("tune the kernel")));
  EXPECT_THAT(verdictFor(0.56, 0.04), ElementsAre(HasSubstr("The stages took 7× the total")));
  EXPECT_THAT(verdictFor(0.1, 0.4), ElementsAre(HasSubstr("The device's work took 5× the total")));
}

TEST(CliImage, ConvertsSavesAndTracesOrSaysWhyNot) {
  const Scratch scratch;
  const auto image = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {builtProgram("voxelscope-cli"), "image", "--iterations=1"});
    return runProgram(arguments);
  };
  savePng(2, 1, std::vector<std::uint8_t>{255, 0, 0, 1, 2, 3}, scratch.path("in.png"));
  const std::string input = "--input=" + scratch.path("in.png");
  ASSERT_EQ(image({input, "--op=swap", "--save", scratch.path("swap.png")}).exitCode, 0);
  EXPECT_THAT(readImage(scratch.path("swap.png")).pixels, ElementsAre(0, 0, 255, 3, 2, 1));
  const Finished grey = image({input, "--against=float-truncated", "--frames=3", "--json", "--save",
                               scratch.path("grey.png"), "--save-trace", scratch.path("trace.json")});
  EXPECT_THAT(readImage(scratch.path("grey.png")).pixels, ElementsAre(76, 76, 76, 2, 2, 2));
  EXPECT_EQ(nlohmann::json::parse(grey.out).at("comparison").at("differing_pixels"), 1);
  EXPECT_EQ(nlohmann::json::parse(readFile(scratch.path("trace.json")))
                .at("traceEvents")
                .back()
                .at("args")
                .at("frame"),
            2);

  EXPECT_THAT(image({"--input", scratch.write("bad.png", "no")}).err, HasSubstr("bad.png: "));
  EXPECT_EQ(image({"--input=sample:chart?size=9k"}).exitCode, 1);
  for (const std::string& mistake :
       std::vector<std::string>{"--op=sharpen", "--streams=9", "--block-size=100", "--save=a.jpg",
                                "--save=" + scratch.path("in.png")})
    EXPECT_EQ(image({input, mistake}).exitCode, 2) << mistake;
}

}  // namespace
}  // namespace voxelscope::test
