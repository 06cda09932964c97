#pragma once

#include "core/geometry/cell.hpp"
#include "kernels/normals/bitmap/whole_grid.cuh"

namespace voxelscope::gpu {

/// 32 bits of a bitmap, with the number of set bits in all earlier words. Bit numbers are taken modulo 32.
struct alignas(8) RankedWord {
  std::uint32_t bits;
  std::uint32_t before;

  __device__ bool has(unsigned bit) const { return (__funnelshift_r(bits, 0, bit) & 1U) != 0; }
  __device__ std::uint32_t rankBelow(unsigned bit) const {
    return before + __popc(__funnelshift_r(0, bits, bit));
  }
};

/// Where a cell is in the bitmap.
struct alignas(8) Place {
  std::uint32_t word;
  std::uint32_t bit;
};

/// Lays a box of cells out as bits in CellOrder, with an empty word before and after.
struct BitLayout {
  Cell min;
  std::uint32_t wordsPerRow;
  std::uint32_t wordsPerLayer;
  /// Without the two empty ones.
  std::uint32_t words;

  __device__ Place placeOf(Cell cell) const {
    const auto offset = (cell - min).as<std::uint32_t>();
    return {1 + offset.z * wordsPerLayer + offset.y * wordsPerRow + offset.x / kWarp, offset.x % kWarp};
  }

  __device__ Cell cellAt(Place place) const {
    const std::uint32_t inLayer = (place.word - 1) % wordsPerLayer;
    return min + Vec3<std::uint32_t>{inLayer % wordsPerRow * kWarp + place.bit, inLayer / wordsPerRow,
                                     (place.word - 1) / wordsPerLayer}
                     .as<int>();
  }
};

/// Where the bitmap is kept.
enum class Levels {
  /// Each block has a ranked copy in shared memory.
  InBlock,
  One,
  /// Only the words that have a bit set are stored, as leaves that end with an empty one. The dense level has
  /// a bit for each word.
  Two,
};

/// A leaf with all that a search needs of it, for one load.
struct alignas(16) WideLeaf {
  RankedWord leaf;
  std::uint32_t nextBits;
  std::uint32_t word;
};

struct VoxelRange {
  std::uint32_t first;
  std::uint32_t count;
};

/// Which cells are occupied. A cell's rank among the occupied ones is its voxel's index, and a run of cells
/// along x is a contiguous range of voxels.
template <Levels kLevels>
struct Occupancy {
  RankedWord* dense;
  RankedWord* leaves = nullptr;
  const WideLeaf* wideLeaves = nullptr;

  /// For a word that has a bit set.
  __device__ RankedWord* find(std::uint32_t word) const {
    if constexpr (kLevels == Levels::Two) return leaves + leafFrom(word);
    return dense + word;
  }

  /// Of under 32 cells from `first` on.
  __device__ VoxelRange voxelsIn(Place first, unsigned cells) const {
    int from = static_cast<int>(first.bit);
    int end = from + static_cast<int>(cells);
    WideLeaf found{};
    if constexpr (kLevels == Levels::Two) {
      found = wideLeaves[leafFrom(first.word)];
      const int skipped = static_cast<int>(min(found.word - first.word, 2U) * kWarp);
      from = max(from - skipped, 0);
      end = max(end - skipped, 0);
    } else {
      // With no branch, the loads of several rows overlap.
      found.leaf = dense[first.word];
      found.nextBits = dense[end > static_cast<int>(kWarp) ? first.word + 1 : 0].bits;
    }
    const RankedWord window{__funnelshift_r(found.leaf.bits, found.nextBits, from), 0};
    return {found.leaf.rankBelow(from), window.rankBelow(end - from)};
  }

private:
  /// The first leaf that is not before this word.
  __device__ std::uint32_t leafFrom(std::uint32_t word) const {
    return RankedWord(dense[word / kWarp]).rankBelow(word);
  }
};

}  // namespace voxelscope::gpu
