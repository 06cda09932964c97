#include "core/lab/finding.hpp"

#include <algorithm>

namespace voxelscope {

void mergeFindings(Findings& all, const Findings& more) {
  const auto earlier = static_cast<std::ptrdiff_t>(all.size());
  for (const Finding& finding : more) {
    const auto saysTheSame = [&](const Finding& other) {
      return other.kind == finding.kind &&
             (finding.kind == Finding::Kind::WrongValue ||
              std::minmax(other.line, other.otherLine) == std::minmax(finding.line, finding.otherLine));
    };
    if (std::none_of(all.begin(), all.begin() + earlier, saysTheSame)) all.push_back(finding);
  }
  std::ranges::stable_sort(all, {}, &Finding::kind);
}

}  // namespace voxelscope
