#include "core/normals/compare/pcl_rule.hpp"

#include <array>

namespace voxelscope {

void allowForPclsRule(Comparison& comparison, const NormalsResult& a, const NormalsResult& b,
                      std::size_t given, const NormalsResult& expected) {
  // A cosine. A file's rounded digits can tip a normal that is square to the line of sight.
  constexpr double kRounding = 1e-3;
  const NormalsResult& theirs = given == 0 ? a : b;
  const NormalsResult& ours = given == 0 ? b : a;

  // pcl_normal_estimation faces the origin whatever the file's viewpoint.
  for (const Vec3d viewpoint : {ours.viewpoint, theirs.viewpoint, Vec3d{}}) {
    std::size_t flips = 0;
    for (std::uint32_t i = 0; i < comparison.voxels.size(); ++i) {
      if (std::isnan(comparison.voxels[i].angle)) continue;
      const std::array indices{i, comparison.voxels[i].match};
      const Voxel& their = theirs.voxels[indices.at(given)];
      const Vec3f our = ours.voxels[indices.at(1 - given)].normal;
      const Vec3d sight = viewpoint - theirs.position(their);
      const bool facesAway = dot(their.normal.as<double>(), sight) < -kRounding * length(sight);
      const bool oursIsAtFault =
          dot(our, their.normal) < 0 && dot(our, expected.voxels[indices.at(1 - given)].normal) < 0;
      flips += facesAway || oursIsAtFault ? 1 : 0;
    }
    // With over a tenth as exceptions, it is not the rule that they follow.
    if (flips >= comparison.signFlips || flips > comparison.all.count / 10) continue;
    comparison.signFlips = flips;
    comparison.clearFlips = flips;
    comparison.followsPcl = given;
    comparison.pclViewpoint = viewpoint;
  }
}

}  // namespace voxelscope
