#pragma once

#include <array>
#include <string>
#include <vector>

namespace voxelscope {

/// One reason why two sides differ.
struct Explanation {
  enum class Cause {
    DifferentInput,
    Unit,
    Offset,
    VoxelSize,
    CellRule,
    BorderRounding,
    Radius,
    SelfExcluded,
    WrongEigenvector,
    UncentredCovariance,
    Orientation,
    InventedNormals,
    UnwrittenRows,
    MissingNormals,
    Unexplained
  };

  struct Names {
    const char* key;
    const char* title;
  };

  Cause cause = Cause::Unexplained;
  /// Sentences, with what was measured.
  std::string evidence;

  const Names& names() const {
    static constexpr auto kNames =
        std::to_array<Names>({{"different-input", "Another input"},
                              {"unit", "Another unit"},
                              {"offset", "A shift"},
                              {"voxel-size", "Another voxel size"},
                              {"cell-rule", "Other cells"},
                              {"border-rounding", "Rounding at the cells' borders"},
                              {"radius", "Another neighbourhood"},
                              {"self-excluded", "The query is left out"},
                              {"wrong-eigenvector", "The wrong eigenvector"},
                              {"uncentred-covariance", "A covariance that is not centred"},
                              {"orientation", "Another orientation"},
                              {"invented-normals", "Invented normals"},
                              {"unwritten-rows", "Rows that were never written"},
                              {"missing-normals", "Missing normals"},
                              {"unexplained", "No cause was found"}});
    return kNames.at(static_cast<std::size_t>(cause));
  }
  std::string sentence() const { return std::string(names().title) + ". " + evidence; }
};

/// The likeliest first. It is empty where the sides agree.
using Explanations = std::vector<Explanation>;

}  // namespace voxelscope
