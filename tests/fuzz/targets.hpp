#pragma once

#include <functional>
#include <map>
#include <string>

namespace voxelscope::test {

/// A function for each parser, by the name of its folder of inputs. For any bytes it returns or throws Error.
const std::map<std::string, std::function<void(std::string_view)>>& fuzzTargets();

}  // namespace voxelscope::test
