#include "core/run/backend.hpp"

#include "core/base/text.hpp"

namespace voxelscope {

void refuseBackendName(std::string_view name, const std::vector<std::string>& known) {
  throw UsageError("there is no backend " + inQuotes(name) + "; choose from " + joined(known, ", "));
}

}  // namespace voxelscope
