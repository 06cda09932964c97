#include "core/cloud/cloud.hpp"

#include "core/base/text.hpp"

namespace voxelscope {

const Field* CloudAttributes::field(std::string_view name) const {
  const std::string wanted = lowerCase(name);
  for (const Field& candidate : fields) {
    if (lowerCase(candidate.name) == wanted) return &candidate;
  }
  return nullptr;
}

std::vector<std::string> CloudAttributes::sourceNames() const {
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (const CloudSource& source : sources) names.push_back(source.name);
  return names;
}

std::string Cloud::name() const {
  return sources.empty() ? "cloud" : nameOfFiles(sourceNames());
}

}  // namespace voxelscope
