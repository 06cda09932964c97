// Blur, Sobel and the histogram, on every backend that has them.

#include "core/base/random.hpp"
#include "core/image/pixel_owner.hpp"
#include "core/image/study/study.hpp"
#include "core/image/test_images.hpp"
#include "core/image/traits.hpp"
#include "kernels/image_backends.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include <set>

namespace voxelscope::test {
namespace {

using enum ImageOp;
using testing::HasSubstr;

/// Sobel goes by floats, and the histogram by a loop, so that neither is the opencv backend's own route.
cv::Mat truthOf(const ImageJob& job) {
  const cv::Mat in(job.image->height, job.image->width, CV_8UC3,
                   const_cast<std::uint8_t*>(job.image->pixels.data()));
  const int size = job.settings.kernel;
  cv::Mat grey;
  cv::Mat out;
  cv::cvtColor(in, grey, cv::COLOR_RGB2GRAY);
  if (job.settings.op == Blur) cv::GaussianBlur(in, out, {size, size}, 0);
  if (job.settings.op == Sobel) {
    cv::Mat alongY;
    cv::Sobel(grey, out, CV_32F, 1, 0, size);
    cv::Sobel(grey, alongY, CV_32F, 0, 1, size);
    cv::Mat(cv::abs(out) + cv::abs(alongY)).convertTo(out, CV_8U);
  }
  if (job.settings.op == Histogram) {
    out = cv::Mat::zeros(1, 256, CV_32S);
    for (const std::uint8_t level : cv::Mat_<std::uint8_t>(grey)) ++out.at<int>(level);
  }
  return out;
}

/// Faint noise leaves Sobel below 255, and black and white take every sum to its limit.
ImagePtr noiseOf(int width, int height, Random& random) {
  Image image{width, height, {}};
  const std::uint64_t kind = random.below(3);
  for (int i = 0; i < 3 * width * height; ++i)
    image.pixels.push_back(
        std::array{random.below(256), 100 + random.below(3), random.chance(0.9F) ? 255UL : 0}.at(kind));
  return std::make_shared<const Image>(image);
}

class EveryFilterBackend : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    const std::string unavailable = imageBackends().find(GetParam())->unavailable();
    if (!unavailable.empty()) GTEST_SKIP() << GetParam() << " was skipped: " << unavailable;
  }

  /// It runs twice, since a histogram must start from zero each time.
  static bool equalsOpenCv(const ImageJob& job) {
    const auto runner = imageBackends().require(GetParam()).prepare(job, 2);
    runner->run({});
    runner->run({});
    const Converted result = runner->result();
    const cv::Mat truth = truthOf(job);
    return std::ranges::equal(result.bytes, std::span(truth.data, truth.total() * truth.elemSize()));
  }
};

TEST_P(EveryFilterBackend, EqualsOpenCvAtEveryKernelSize) {
  Random random(1);
  for (int size = 3; size <= 31; size += 2) {
    for (const ImagePtr& image : {noiseOf(75, 70, random), noiseOf(4, 3, random), noiseOf(1, 9, random)}) {
      EXPECT_TRUE(equalsOpenCv({image, {.op = Blur, .kernel = size}})) << size << " on " << image->width;
      EXPECT_TRUE(size > 7 || equalsOpenCv({image, {.op = Sobel, .kernel = size}}))
          << size << " on " << image->width;
    }
  }
}

TEST_P(EveryFilterBackend, EqualsItForAnySizePaddingBatchAndBlock) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    Random random(seed);
    const auto upTo = [&](int most) { return 1 + static_cast<int>(random.below(most)); };
    const ImagePtr image = noiseOf(upTo(seed < 30 ? 7 : 600), upTo(seed % 4 == 0 ? 3 : 80), random);
    const ImageJob job{
        image,
        {std::array{Blur, Sobel, Histogram}.at(seed % 3), upTo(3), seed % 2 == 0 ? 0 : upTo(70), upTo(3),
         seed % 10 == 0 ? 1024 : 32 * upTo(32), random.chance(0.5F), seed % 17 == 0 ? 7 : 1 + 2 * upTo(2)}};
    EXPECT_TRUE(equalsOpenCv(job)) << seed;
  }
}

TEST_P(EveryFilterBackend, CountsMorePixelsOfOneLevelThanAFloatHolds) {
  const Image flat{4099, 4099, Buffer<std::uint8_t>(std::size_t{3} * 4099 * 4099, 9)};
  const auto runner =
      imageBackends().require(GetParam()).prepare({std::make_shared<const Image>(flat), {Histogram}}, 2);
  runner->run({});
  EXPECT_EQ(runner->result().counts().at(9), 4099 * 4099);
}

INSTANTIATE_TEST_SUITE_P(Image, EveryFilterBackend,
                         testing::Values("cuda", "cuda-shared", "cuda-basic", "cpu", "opencv", "reference"),
                         backendTestName);

TEST(FilterOverlay, GivesEveryPixelAThreadOfALaunchedBlock) {
  const auto image = std::make_shared<const Image>(openImage("sample:chart?size=200x70"));
  for (const auto& [op, kernel, blocks] : {std::tuple(Blur, ImageKernel::Shared, 7 * 9),
                                           {Blur, ImageKernel::Wide, 2 * 2},
                                           {Sobel, ImageKernel::Wide, 2},
                                           {Histogram, ImageKernel::Wide, 1}}) {
    const ImageJob job{image, {op}};
    std::set<std::size_t> seen;
    for (int i = 0; i < 200 * 70; ++i) seen.insert(ownerOf({i % 200, i / 200}, kernel, job).block());
    EXPECT_EQ(blocksLaunched(kernel, job), blocks);
    EXPECT_EQ(std::pair(seen.size(), *seen.rbegin() + 1),
              std::pair(std::size_t(blocks), std::size_t(blocks)));
  }
  EXPECT_EQ(ownerOf({33, 10}, ImageKernel::Shared, {image, {Blur}}).thread, 8 * 256 + 2 * 32 + 1);
  EXPECT_EQ(ownerOf({16, 9}, ImageKernel::Wide, {image, {Blur}}).thread, 32 + 3);
}

TEST(CliImage, CountsFiltersAndRefusesWhatIsWrong) {
  const Scratch scratch;
  savePng(3, 1, std::vector<std::uint8_t>{255, 0, 0, 7, 7, 7, 7, 7, 7}, scratch.path("in.png"));
  const auto image = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {builtProgram("voxelscope-cli"), "image", "--iterations=1", "-i",
                                         scratch.path("in.png")});
    return runProgram(arguments);
  };
  const auto counted =
      nlohmann::json::parse(image({"--op=histogram", "--against=opencv", "--json", "--save-study",
                                   scratch.path("a.vxs"), "--save", scratch.path("a.png")})
                                .out);
  EXPECT_EQ(counted.at("histogram").size(), 256);
  EXPECT_EQ(counted.at("histogram").at(7), 2);
  EXPECT_EQ(counted.at("comparison").at("differing_pixels"), 0);
  EXPECT_EQ(loadImageStudy(scratch.path("a.vxs")).report.run(0)->result->counts().at(76), 1);
  EXPECT_EQ(readImage(scratch.path("a.png")).width, 256);
  EXPECT_EQ(nlohmann::json::parse(image({"--op=blur", "--json"}).out).at("parameters").at("kernel"), 5);
  EXPECT_EQ(nlohmann::json::parse(image({"--op=sobel", "--json"}).out).at("parameters").at("kernel"), 3);
  for (const auto& [op, size] : {std::pair("blur", "4"), {"blur", "33"}, {"sobel", "9"}, {"gray", "3"}})
    EXPECT_EQ(image({"--op", op, "--kernel", size}).exitCode, 2) << op << size;
  EXPECT_THAT(image({"--op=blur", "--backend=float-truncated"}).err, HasSubstr("only converts colours"));
}

}  // namespace
}  // namespace voxelscope::test
