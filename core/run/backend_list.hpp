#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxelscope {

/// With no name, the first that is available. Throws UsageError for an unknown name, and Error with the
/// reason for one that is unavailable.
template <class Backend>
const Backend& requireBackend(const std::vector<Backend>& backends, const std::optional<std::string>& name) {
  std::vector<std::string> names;
  for (const Backend& backend : backends) {
    if (name == backend.name && !backend.unavailable.empty())
      throw Error("the " + backend.name + " backend is unavailable: " + backend.unavailable);
    if (name ? name == backend.name : backend.unavailable.empty()) return backend;
    names.push_back(backend.name);
  }
  throw UsageError("there is no backend " + inQuotes(name.value_or("")) + "; choose from " +
                   joined(names, ", "));
}

}  // namespace voxelscope
