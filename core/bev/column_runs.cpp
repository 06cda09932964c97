#include "core/bev/column_runs.hpp"

#include "core/base/parallel.hpp"

namespace voxelscope {
namespace {

struct RunsOfPixel {
  std::array<std::uint32_t, 2> numbers;
  /// Less than the full length at the bottom of an image.
  std::array<std::uint8_t, 2> sizes;
};

/// Rewrites a cell's entries in place, and returns how many are left. `seen` starts and ends as all zeros.
std::uint32_t shorten(std::span<std::uint32_t> entries, const std::vector<RunsOfPixel>& runsOf,
                      std::vector<std::uint8_t>& seen, std::vector<std::uint32_t>& pixels) {
  constexpr std::uint8_t kWritten = 255;
  pixels.assign(entries.begin(), entries.end());
  for (const std::uint32_t pixel : pixels) {
    for (const std::uint32_t run : runsOf[pixel].numbers) ++seen[run];
  }
  std::uint32_t kept = 0;
  for (const std::uint32_t pixel : pixels) {
    const auto& [numbers, sizes] = runsOf[pixel];
    const std::size_t length = seen[numbers[0]] >= sizes[0] ? 0 : 1;
    std::uint8_t& count = seen[numbers[length]];
    if (count < sizes[length]) entries[kept++] = pixel;
    if (count != sizes[length]) continue;
    entries[kept++] = numbers[length];
    count = kWritten;
  }
  for (const std::uint32_t pixel : pixels) {
    for (const std::uint32_t run : runsOf[pixel].numbers) seen[run] = 0;
  }
  return kept;
}

}  // namespace

void useColumnRuns(GatherTable& table, const ColumnRuns& runs, const Task& task) {
  std::vector<RunsOfPixel> runsOf(runs.shape.pixels());
  parallelForItems(runsOf.size(), [&](std::size_t pixel) {
    const ColumnRuns::Place at = runs.startOf(static_cast<std::uint32_t>(pixel), 1);
    const auto sizeOf = [&](int length) {
      return static_cast<std::uint8_t>(std::min(length, runs.shape.rows - at.row / length * length));
    };
    runsOf[pixel] = {{runs.numberOf(at, ColumnRuns::kLong), runs.numberOf(at, ColumnRuns::kShort)},
                     {sizeOf(ColumnRuns::kLong), sizeOf(ColumnRuns::kShort)}};
  });

  std::vector<std::uint32_t> kept(table.rows());
  Chunks(table.rows(), 8 * static_cast<std::size_t>(currentThreads()))
      .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        std::vector<std::uint8_t> seen(runs.end());
        std::vector<std::uint32_t> pixels;
        for (std::size_t row = begin; row < end; ++row)
          kept[row] = shorten(
              std::span(table.pixels).subspan(table.starts[row], table.starts[row + 1] - table.starts[row]),
              runsOf, seen, pixels);
      });

  Buffer<std::uint32_t> entries;
  for (std::size_t row = 0; row < kept.size(); ++row) {
    const auto first =
        table.pixels.begin() + std::exchange(table.starts[row], static_cast<std::uint32_t>(entries.size()));
    entries.insert(entries.end(), first, first + kept[row]);
  }
  table.starts.back() = static_cast<std::uint32_t>(entries.size());
  table.pixels = std::move(entries);
}

}  // namespace voxelscope
