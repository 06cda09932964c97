#pragma once

#include "core/image/filter.hpp"
#include "core/image/job.hpp"

namespace voxelscope {

template <class Value = int>
using ImageParameter = BoundParameter<ImageSettings, Value>;

inline constexpr ImageParameter<ImageOp> kOpParameter{
    {.key = "op", .flag = "--op", .label = "Operation", .help = "What is done to the image."},
    &ImageSettings::op,
    nullptr,
    kImageOps};
inline constexpr ImageParameter<> kKernelParameter{
    {"kernel", "--kernel", "Kernel size", "", 3, kWidestBlur,
     "The side of a filter's square, which is odd. The default is 5 for blur, and 3 for sobel, which takes "
     "up to 7.",
     Parameter::Steps::Whole},
    &ImageSettings::kernel,
    [](const ImageSettings& settings) { return isFilter(settings.op); }};
inline constexpr ImageParameter<> kFramesParameter{
    {"frames", "--frames", "Frames", "", 1, 1000,
     "Copies of the image that make the batch, each in memory of its own.", Parameter::Steps::Whole},
    &ImageSettings::frames};
inline constexpr ImageParameter<> kRowPaddingParameter{
    {"row_padding", "--row-padding", "Row padding", "B", 0, 4096,
     "Unused bytes after each row of the input and the output.", Parameter::Steps::Whole},
    &ImageSettings::rowPadding};
inline constexpr ImageParameter<> kStreamsParameter{
    {"streams", "--streams", "Streams", "", 1, 8,
     "Frames take turns on so many streams, so that their transfers and kernels can overlap.",
     Parameter::Steps::Whole},
    &ImageSettings::streams};
inline constexpr ImageParameter<> kBlockSizeParameter{
    {"block_size", "--block-size", "Block size", "", 32, 1024,
     "Threads in a block: a whole number of warps of 32.", Parameter::Steps::Whole},
    &ImageSettings::blockSize};
/// A switch's flag turns it from its default.
inline constexpr ImageParameter<bool> kPinnedParameter{
    {.key = "pinned",
     .flag = "--pageable",
     .label = "Pinned memory",
     .help = "On a GPU, keep the frames in ordinary memory, and not in pinned."},
    &ImageSettings::pinned};

inline constexpr std::tuple kImageParameters{kOpParameter,         kKernelParameter,  kFramesParameter,
                                             kRowPaddingParameter, kStreamsParameter, kBlockSizeParameter,
                                             kPinnedParameter};

}  // namespace voxelscope
