#include "core/cloud/damage.hpp"

#include "core/base/text.hpp"
#include "core/geometry/subset.hpp"

namespace voxelscope {
namespace {

template <class T>
std::vector<std::string> signsIn(const Buffer<Vec3<T>>& points) {
  constexpr std::size_t kSampled = 2000;
  constexpr std::size_t kFewest = 16;
  std::size_t end = points.size();
  while (end > 0 && points[end - 1] == Vec3<T>{}) --end;
  const Subset subset(end, kSampled);
  std::size_t wild = 0;
  std::size_t zeros = 0;
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const Vec3<T> point = points[subset[i]];
    wild += isWild(point.x) || isWild(point.y) || isWild(point.z) ? 1 : 0;
    zeros += point == Vec3<T>{} ? 1 : 0;
  }
  std::vector<std::string> signs;
  if (wild >= kFewest && wild * 10 > subset.size())
    signs.push_back("about " + formatShare(static_cast<double>(wild) / static_cast<double>(subset.size())) +
                    " of its points have impossible coordinates, so its layout is not the one stated, or it "
                    "was damaged, as by a transfer as text");
  // A scanner that writes zeros for rays with no return does so throughout.
  if (points.size() - end >= kFewest && end > 0 && zeros <= 1)
    signs.push_back("its last " + formatCount(points.size() - end, "point") +
                    " are all at 0, 0, 0, as in a copy that was never finished");
  return signs;
}

}  // namespace

std::vector<std::string> signsOfDamage(const RawCloud& cloud) {
  return std::visit([](const auto& points) { return signsIn(points); }, cloud.positions);
}

}  // namespace voxelscope
