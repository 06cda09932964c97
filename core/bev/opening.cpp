#include "core/bev/opening.hpp"

#include "core/base/text.hpp"
#include "core/bev/map_file.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/drive/drive.hpp"

#include <algorithm>

namespace voxelscope {

bool isBevFile(const std::string& name) {
  return !isCloudFile(name) && std::ranges::any_of(kBevExtensions, [&](std::string_view ending) {
    return hasExtension(name, ending);
  });
}

BevOpening openTogether(const std::vector<std::string>& names, const Task& task,
                        const ImportChoices& import) {
  std::string rig;
  RigOverrides overrides{.import = import};
  std::vector<std::string> maps;
  for (const std::string& name : names) {
    if (hasExtension(name, ".npy") && isBevFile(name)) {
      if (maps.size() == 2) throw Error(name + ": there are two sides, so at most two maps can be opened");
      std::vector<std::string> saidAgainWhenRun;
      readMapTensor(name, saidAgainWhenRun);
      maps.push_back(name);
    } else if (isImageFile(name) && (import.intrinsics.empty() || names.size() > 1)) {
      overrides.images.push_back(name);
    } else {
      std::string& place = isBevFile(name) ? rig : overrides.sweep;
      if (!place.empty())
        throw Error(name + ": a BEV frame has one rig and one sweep, and " + inQuotes(place) +
                    " is given too");
      place = name;
    }
  }
  if (rig.empty() && !overrides.images.empty())
    throw Error(overrides.images[0] + ": an image needs a rig, which gives its calibration");
  if (rig.empty()) std::swap(rig, overrides.sweep);
  if (rig.empty()) return {inputForMapAlone(maps.at(0)), maps};
  const auto drive = driveOfRig(rig, overrides, task);
  return {drive ? openBevFrame(*drive, drive->firstWithPoints(task), rig, overrides, task)
                : openBevInput(rig, overrides, task),
          maps, drive};
}

}  // namespace voxelscope
