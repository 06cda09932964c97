#include "core/lessons/kernel_source.hpp"

#include "core/base/text.hpp"
#include "core/run/workspace_names.hpp"

#include <algorithm>
#include <array>

namespace voxelscope {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

constexpr auto kSources = std::to_array<KernelSource>({
    {kNormalsWorkspace, "cuda", "kernels/normals/bitmap/bitmap_route.cu", "bitmapNormals"},
    {kNormalsWorkspace, "cuda", "kernels/normals/tree_normals.cu", "fitToNearest"},
    {kNormalsWorkspace, "cuda", "core/geometry/plane_fit.hpp", "fitPlane"},
    {kNormalsWorkspace, "cuda-basic", "kernels/normals/basic.cu", "fitNormals"},
    {kNormalsWorkspace, "cuda-basic", "kernels/normals/basic.cu", "makeKeys"},
    {kNormalsWorkspace, "cuda-basic", "kernels/normals/basic.cu", "run"},
    {kNormalsWorkspace, "cuda-basic", "kernels/normals/basic.cu", "divideSums"},
    {kNormalsWorkspace, "cpu", "core/geometry/plane_fit.hpp", "fitPlane"},
    {kBevWorkspace, "cuda", "kernels/bev/gather.cu", "gatherCells"},
    {kBevWorkspace, "cuda", "kernels/bev/column_sums.cuh", "sumGroups"},
    {kBevWorkspace, "cuda", "kernels/bev/pillars.cu", "sumPoints"},
    {kBevWorkspace, "cuda-basic", "kernels/bev/basic.cu", "scatterSamples"},
    {kBevWorkspace, "cpu", "core/bev/cpu/lifting.cpp", "runFrame"},
    {kSparseWorkspace, "cuda", "kernels/sparse/product.cuh", "sparseProduct"},
    {kSparseWorkspace, "cuda", "kernels/sparse/product.cuh", "multiplyTaps"},
    {kSparseWorkspace, "cuda", "kernels/sparse/fused.cu", "fillBook"},
    {kSparseWorkspace, "cuda-fp16", "kernels/sparse/product.cuh", "sparseProduct"},
    {kSparseWorkspace, "cuda-tf32", "kernels/sparse/product.cuh", "sparseProduct"},
    {kSparseWorkspace, "cuda-basic", "kernels/sparse/basic.cu", "findPairs"},
    {kSparseWorkspace, "cuda-basic", "kernels/sparse/basic.cu", "gather"},
    {kSparseWorkspace, "cuda-basic", "kernels/sparse/basic.cu", "multiply"},
    {kSparseWorkspace, "cuda-basic", "kernels/sparse/basic.cu", "scatter"},
    {kSparseWorkspace, "cpu", "core/sparse/cpu/sparse_pipeline.cpp", "compute"},
    {kImageWorkspace, "cuda", "kernels/image/converters.cu", "convertWide"},
    {kImageWorkspace, "cuda", "kernels/image/filters.cu", "blurStrips"},
    {kImageWorkspace, "cuda", "kernels/image/filters.cu", "sobelStrips"},
    {kImageWorkspace, "cuda", "kernels/image/histograms.cu", "countWide"},
    {kImageWorkspace, "cuda", "kernels/runtime/device_runner.cpp", "wallMs"},
    {kImageWorkspace, "cuda-planar", "kernels/image/converters.cu", "convertPlanes"},
    {kImageWorkspace, "cuda-planar", "kernels/image/converters.cu", "splitPlanes"},
    {kImageWorkspace, "cuda-shared", "kernels/image/filters.cu", "filterTile"},
    {kImageWorkspace, "cuda-shared", "kernels/image/histograms.cu", "countInBlocks"},
    {kImageWorkspace, "cuda-basic", "kernels/image/converters.cu", "convertPixel"},
    {kImageWorkspace, "cuda-basic", "kernels/image/filters.cu", "filterPlainly"},
    {kImageWorkspace, "cuda-basic", "kernels/image/histograms.cu", "countPlainly"},
    {kImageWorkspace, "cpu", "core/image/simd_converter.cpp", "convertVectors"},
    {kImageWorkspace, "cpu", "core/image/simd_filter.cpp", "weighRows"},
    {kImageWorkspace, "opencv", "core/image/opencv_converter.cpp", "convertWithOpenCv"},
    {kImageWorkspace, "reference", "core/image/conversion.hpp", "greyOf"},
    {kImageWorkspace, "reference", "core/image/filter.hpp", "filterPixel"},
    {kImageWorkspace, "float-truncated", "core/image/backend.cpp", "truncatedGrey"},
});

/// Just after the bracket that closes the one at `at`.
std::size_t afterClosing(std::string_view source, std::size_t at, char closing) {
  const char opening = source[at];
  for (int depth = 0; at < source.size(); ++at) {
    if (source.substr(at, 2) == "//") at = std::min(source.find('\n', at), source.size() - 1);
    if (source[at] == opening) ++depth;
    if (source[at] == closing && --depth == 0) return at + 1;
  }
  return kNowhere;
}

std::size_t startOfLine(std::string_view source, std::size_t at) {
  return at == 0 ? 0 : source.rfind('\n', at - 1) + 1;
}

std::size_t startOfHead(std::string_view source, std::size_t name) {
  std::size_t start = startOfLine(source, name);
  while (start > 0) {
    const std::size_t above = startOfLine(source, start - 1);
    const std::string_view line = trimmed(source.substr(above, start - above));
    if (line.empty() || (!line.starts_with("//") && std::string_view("{};:").find(line.back()) != kNowhere))
      break;
    start = above;
  }
  return start;
}

}  // namespace

std::span<const KernelSource> kernelSources() {
  return kSources;
}

std::optional<Excerpt> findDefinition(std::string_view source, std::string_view function) {
  const std::string call = std::string(function) + "(";
  for (std::size_t at = source.find(call); at != kNowhere; at = source.find(call, at + 1)) {
    if (at == 0 || (source[at - 1] != ' ' && source[at - 1] != ':')) continue;
    // Only words such as const come between a definition's parameters and its body.
    const std::size_t body = source.find_first_not_of(" \nabcdefghijklmnopqrstuvwxyz",
                                                      afterClosing(source, at + call.size() - 1, ')'));
    if (body == kNowhere || source[body] != '{') continue;
    const std::size_t start = startOfHead(source, at);
    return Excerpt{1 + static_cast<std::size_t>(std::ranges::count(source.substr(0, start), '\n')),
                   source.substr(start, afterClosing(source, body, '}') - start)};
  }
  return std::nullopt;
}

}  // namespace voxelscope
