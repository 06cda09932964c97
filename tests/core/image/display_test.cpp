#include "core/image/display/image_picture.hpp"
#include "core/image/pixel_owner.hpp"
#include "core/image/report/page.hpp"
#include "core/image/study/study.hpp"
#include "core/image/traits.hpp"
#include "tests/support/files.hpp"

#include <bit>
#include <set>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ImageJob jobOf(int width, int height, ImageSettings settings = {}) {
  return {std::make_shared<const Image>(Image::ofSize(width, height)), settings};
}

std::vector<std::size_t> sectorCounts(const PixelOwner& owner) {
  std::vector<std::size_t> counts;
  counts.reserve(owner.accesses.size());
  for (const WarpAccess& access : owner.accesses) counts.push_back(access.sectors.size());
  return counts;
}

TEST(PixelOwner, NumbersThreadsAndCountsTheSectorsOfEachKernel) {
  const ImageJob job = jobOf(640, 480, {.blockSize = 128});
  const PixelOwner basic = ownerOf({70, 1}, ImageKernel::PerPixel, job);
  EXPECT_EQ(std::tuple(basic.thread, basic.block(), basic.warpInBlock(), basic.lane()),
            std::tuple(710, 5, 2, 6));
  EXPECT_THAT(sectorCounts(basic), ElementsAre(3, 3, 3, 1));
  EXPECT_DOUBLE_EQ(usedShareOf(basic.accesses), 0.4);
  EXPECT_THAT(sectorCounts(ownerOf({70, 1}, ImageKernel::Planar, job)),
              ElementsAre(3, 1, 3, 1, 3, 1, 4, 4, 4, 4));
  const PixelOwner wide = ownerOf({70, 1}, ImageKernel::Wide, job);
  EXPECT_EQ(wide.thread, 44);
  EXPECT_THAT(sectorCounts(wide), ElementsAre(16, 16, 16, 16));
  EXPECT_EQ(usedShareOf(wide.accesses), 1);
  EXPECT_EQ(blocksLaunched(ImageKernel::Wide, job), 150);
}

TEST(PixelOwner, TheWarpsTogetherStoreEveryByteOfTheResultOnce) {
  for (const ImageOp op : {ImageOp::Gray, ImageOp::Swap}) {
    const ImageJob job = jobOf(37, 5, {.op = op, .rowPadding = 7});
    std::multiset<std::size_t> stored;
    std::multiset<std::size_t> wanted;
    for (int i = 0; i < 37 * 5; ++i) {
      for (int c = 0; c < job.output().channels; ++c)
        wanted.insert(i / 37 * job.output().step +
                      static_cast<std::size_t>(i % 37 * job.output().channels + c));
      for (const WarpAccess& access : ownerOf({i % 37, i / 37}, ImageKernel::PerPixel, job).accesses) {
        for (const WarpAccess::Sector& sector : access.sectors) {
          if (access.stores && sector.own != 0)
            stored.insert(kSectorBytes * sector.index + std::countr_zero(sector.own));
        }
      }
    }
    EXPECT_EQ(stored, wanted);
  }
}

TEST(ImagePictures, KeepOneDifferingPixelVisibleAtEveryScale) {
  const Converted flat{{1001, 701, 1, 1001}, Buffer<std::uint8_t>(std::size_t{1001} * 701, 9)};
  Converted marked = flat;
  marked.bytes.back() = 7;
  const ImagePicturePtr picture = differencePicture(std::make_shared<const Converted>(marked),
                                                    std::make_shared<const Converted>(flat), 2);
  EXPECT_EQ(picture->valueAt({1000, 700}), "−2");
  EXPECT_EQ(picture->valueAt({0, 0}), "0");
  ASSERT_EQ(picture->levels.size(), 4);
  for (const auto& [layout, bytes] : picture->levels)
    EXPECT_GE(bytes.get()[0] - bytes.get()[layout.bytes() - 1], 50);

  // The faintest difference keeps its sign too.
  marked.bytes.back() = 9;
  marked.bytes.front() = 8;
  const ImagePicturePtr faint = differencePicture(std::make_shared<const Converted>(marked),
                                                  std::make_shared<const Converted>(flat), 255);
  for (const auto& [layout, bytes] : faint->levels) EXPECT_LT(bytes.get()[0], bytes.get()[1]);
}

TEST(Traces, OverlapIsTheTimeWithTwoKindsOfStepUnderWay) {
  using enum SpanKind;
  EXPECT_DOUBLE_EQ(overlapShare({{"1", "", Upload, 0, 0, 4},
                                 {"1", "", Compute, 0, 4, 5},
                                 {"2", "", Upload, 1, 4, 8},
                                 {"1", "", Download, 0, 5, 6},
                                 {"2", "", Download, 1, 8, 10}}),
                   0.2);
  EXPECT_EQ(overlapShare({{"1", "", Upload, 0, 0, 4}, {"2", "", Upload, 1, 0, 4}}), 0);
  EXPECT_EQ(overlapShare({}), 0);
}

TEST(ImageStudies, KeepPixelsTimingsAndChoices) {
  const Scratch scratch;
  for (const ImageOp op : {ImageOp::Gray, ImageOp::Swap}) {
    ImageReport report = ImageReport::blank({}, openImageInput("sample:chart?size=33x17"),
                                            {{.op = op, .frames = 3}, {"float-truncated", "cpu"}});
    const ImageBackends backends(hostImageBackends());
    ImageEvaluator evaluator(backends, 1);
    evaluator.addEveryBackend(report);
    evaluator.answer(report, {.iterations = 1});
    const ImageChoices choices{{3, 4, 5}, ImageKernel::Wide, Pixel{1, 2}, true, 8, ImagePane::Output};
    saveImageStudy({report, choices}, scratch.path("a.vxs"));
    const ImageStudy study = loadImageStudy(scratch.path("a.vxs"));
    EXPECT_EQ(study.choices, choices);
    EXPECT_EQ(study.report.job.image->pixels, report.job.image->pixels);
    EXPECT_EQ(study.report.run(0)->result->bytes, report.run(0)->result->bytes);
    EXPECT_EQ(study.report.sides.size(), 4);
    EXPECT_EQ(imageJson(study.report), imageJson(report));
    EXPECT_EQ(chromeTrace(study.report), chromeTrace(report));
    EXPECT_EQ(htmlText(pageOf(study.report), {}), htmlText(pageOf(report), {}));
  }
}

TEST(ImageStudies, KeepSideBWhenSideADidNotRun) {
  const Scratch scratch;
  ImageReport report =
      ImageReport::blank({}, openImageInput("sample:chart?size=33x17"), {{}, {"absent", "cpu"}});
  ImageEvaluator(ImageBackends(hostImageBackends()), 1).answer(report, {.iterations = 1});
  saveImageStudy({report}, scratch.path("a.vxs"));
  const ImageReport loaded = loadImageStudy(scratch.path("a.vxs")).report;
  EXPECT_THAT(loaded.sides.at(0).refusal, HasSubstr("there is no backend"));
  EXPECT_EQ(loaded.run(0), nullptr);
  EXPECT_EQ(loaded.totalMs(1), report.totalMs(1));
}

TEST(ImageStudies, OfFormat1StillOpen) {
  const ImageReport report = loadImageStudy(fixturePath("image-study-1.vxs")).report;
  EXPECT_EQ(report.job.image->width, 33);
  EXPECT_EQ(report.timings(0)->trace.size(), 2);
  EXPECT_THAT(commandFor(report),
              HasSubstr("--frames 2 --streams 4 --backend cpu --against float-truncated"));
}

}  // namespace
}  // namespace voxelscope::test
