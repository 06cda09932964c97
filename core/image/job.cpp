#include "core/image/job.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/image/parameters.hpp"

#include <cstring>

namespace voxelscope {
namespace {

template <class Values>
ImageDifference compareValues(const Values& a, const Values& b, std::size_t channels) {
  ImageDifference difference{a.size() / channels};
  std::int64_t sum = 0;
  for (std::size_t first = 0; first < a.size(); first += channels) {
    int largest = 0;
    for (std::size_t i = first; i < first + channels; ++i) {
      const auto step = static_cast<int>(a[i] - b[i]);
      sum += step;
      largest = std::max(largest, std::abs(step));
    }
    difference.differingPixels += largest > 0 ? 1 : 0;
    difference.largest = std::max(difference.largest, largest);
  }
  difference.mean = static_cast<double>(sum) / static_cast<double>(a.size());
  return difference;
}

}  // namespace

void validate(const ImageSettings& settings) {
  validateRanges(kImageParameters, settings);
  if (settings.blockSize % 32 != 0) throw UsageError("the block size must be a multiple of 32");
  if (isFilter(settings.op) && settings.kernel % 2 == 0) throw UsageError("the kernel size must be odd");
  if (settings.op == ImageOp::Sobel && settings.kernel > kWidestSobel)
    throw UsageError("Sobel's kernel size is 3, 5 or 7");
}

std::vector<std::uint32_t> Converted::counts() const {
  std::vector<std::uint32_t> all(kGreyLevels);
  std::memcpy(all.data(), bytes.data(), kHistogramLayout.bytes());
  return all;
}

HostFrames::HostFrames(const ImageJob& job, std::pmr::memory_resource* memory)
    : m_inputLayout(job.input()), m_outputLayout(job.output()), m_input(memory), m_output(memory) {
  const std::size_t frames = job.settings.frames;
  requireMemory(1.25 * static_cast<double>(frames * (m_inputLayout.bytes() + m_outputLayout.bytes())),
                "a batch of " + formatCount(frames, "frame"));
  m_input.resize(frames * m_inputLayout.bytes());
  m_output.resize(frames * m_outputLayout.bytes());
  fill(*job.image);
}

void HostFrames::fill(const Image& image) {
  const std::size_t length = m_inputLayout.rowBytes();
  parallelForItems(
      m_input.size() / m_inputLayout.step,
      [&](std::size_t row) {
        std::uint8_t* start = &m_input[row * m_inputLayout.step];
        std::fill_n(std::copy_n(&image.pixels[row % m_inputLayout.height * length], length, start),
                    m_inputLayout.step - length, 0);
        if (row * m_outputLayout.step < m_output.size())
          std::fill_n(&m_output[row * m_outputLayout.step], m_outputLayout.step, 0);
      },
      64);
}

Converted HostFrames::result() const {
  const std::size_t length = m_outputLayout.rowBytes();
  const std::size_t height = m_outputLayout.height;
  Converted packed{m_outputLayout, Buffer<std::uint8_t>(length * height)};
  packed.layout.step = length;
  for (std::size_t row = 0; row < m_output.size() / m_outputLayout.step; ++row) {
    const std::uint8_t* from = &m_output[row * m_outputLayout.step];
    std::uint8_t* to = &packed.bytes[row % height * length];
    if (row < height) {
      std::copy_n(from, length, to);
    } else if (!std::equal(from, from + length, to)) {
      throw Mismatch("frame " + std::to_string(row / height) + " of the batch differs from the first");
    }
  }
  return packed;
}

ImageDifference compareImages(const Converted& a, const Converted& b) {
  return a.isHistogram() ? compareValues(a.counts(), b.counts(), 1)
                         : compareValues(a.bytes, b.bytes, a.layout.channels);
}

}  // namespace voxelscope
