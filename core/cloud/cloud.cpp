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
  if (sources.empty()) return "cloud";
  const std::string& path = sources.front().name;
  const std::string first = path.substr(path.rfind('/') + 1);
  return sources.size() == 1 ? first : first + " and " + formatCount(sources.size() - 1, "more file");
}

}  // namespace voxelscope
