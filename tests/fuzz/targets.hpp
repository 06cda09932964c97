#pragma once

#include <functional>
#include <map>
#include <string>

namespace voxelscope::test {

/// A function for each parser, by the name of its folder of inputs. For any bytes it returns or throws Error.
using FuzzTargets = std::map<std::string, std::function<void(std::string_view)>>;

const FuzzTargets& fuzzTargets();

/// Adds those for recordings, meshes, depth images and the files that go with a drive.
FuzzTargets withSourceTargets(FuzzTargets targets);

}  // namespace voxelscope::test
