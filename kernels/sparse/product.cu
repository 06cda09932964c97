#include "kernels/sparse/product.cuh"

namespace voxelscope::gpu {
namespace {

template <class Shape, class T, class Rows>
void launchTiles(const Rows& rows, const Product<T>& p, cudaStream_t stream) {
  constexpr auto kKernel = sparseProduct<T, Shape, Rows>;
  [[maybe_unused]] static const int room = allowMostSharedMemory(kKernel);
  const std::size_t unused =
      (kWarp - std::min<unsigned>(rows.taps, kWarp)) * Shape::kRows * sizeof(std::int32_t);
  const dim3 blocks((rows.count + Shape::kRows - 1) / Shape::kRows, p.outLength / Shape::kColumns);
  kKernel<<<blocks, Shape::kThreads, sizeof(Tile<T, Shape>) - unused, stream>>>(rows, p);
  checkLaunch();
}

/// These tiles fit the 64 KB of shared memory that every card has.
template <class T, class Rows>
void launchAnywhere(const Rows& rows, const Product<T>& p, cudaStream_t stream) {
  if (p.outLength == 16) return launchTiles<TileShape<64, 16, 3>>(rows, p, stream);
  if (p.outLength == 32) return launchTiles<TileShape<64, 32, 3>>(rows, p, stream);
  launchTiles<std::conditional_t<std::is_same_v<T, float>, SharedRowsShape<3, 3>, TileShape<64, 64, 3>>>(
      rows, p, stream);
}

/// Only two blocks fit a multiprocessor, so a tile with many taps gets half of it, and does not end last.
template <class Rows>
void launchOnHopper(const Rows& rows, const Product<float>& p, cudaStream_t stream) {
  p.outLength < 64 ? launchAnywhere(rows, p, stream) : launchTiles<SharedRowsShape<5, 2>>(rows, p, stream);
}

template <class T, class Rows>
void launchOnHopper(const Rows& rows, const Product<T>& p, cudaStream_t stream) {
  static const unsigned processors = deviceAttribute(cudaDevAttrMultiProcessorCount);
  if (p.outLength == 16) return launchTiles<WarpgroupShape<64, 16, 4>>(rows, p, stream);
  if (p.outLength == 32) return launchTiles<WarpgroupShape<64, 32, 4>>(rows, p, stream);
  if (p.outLength % 128 != 0) return launchTiles<WarpgroupShape<64, 64, 3>>(rows, p, stream);
  // The widest tile loads least for each product, but has a multiprocessor to itself.
  if (p.outLength % 256 != 0 || rows.count < 128 * processors)
    return launchTiles<WarpgroupShape<128, 128, 3>>(rows, p, stream);
  launchTiles<WarpgroupShape<128, 256, 4>>(rows, p, stream);
}

}  // namespace

template <class T, class Rows>
void launchProduct(const Rows& rows, const Product<T>& p, Instructions instructions, cudaStream_t stream) {
  static const bool hopper = deviceAttribute(cudaDevAttrComputeCapabilityMajor) == 9;
  if (rows.count == 0) return;
  hopper&& instructions == Instructions::Fastest ? launchOnHopper(rows, p, stream)
                                                 : launchAnywhere(rows, p, stream);
}

template void launchProduct(const BookRows&, const Product<float>&, Instructions, cudaStream_t);
template void launchProduct(const BookRows&, const Product<Tf32>&, Instructions, cudaStream_t);
template void launchProduct(const BookRows&, const Product<__half>&, Instructions, cudaStream_t);
template void launchProduct(const GridRows&, const Product<float>&, Instructions, cudaStream_t);
template void launchProduct(const GridRows&, const Product<__half>&, Instructions, cudaStream_t);

}  // namespace voxelscope::gpu
