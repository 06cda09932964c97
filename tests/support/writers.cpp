#include "tests/support/writers.hpp"

#include "core/base/python.hpp"

#include <map>

namespace voxelscope::test {
namespace {

const Python& pythonWith(const std::string& module) {
  static std::map<std::string, Python> found;
  // rosbags is only a namespace, which looks like a bare folder.
  if (!found.contains(module))
    found[module] =
        findPython(module == "rosbags" ? "rosbags.rosbag2" : module, module, "pip install " + module);
  return found[module];
}

}  // namespace

std::string whyNoModule(const std::string& module) {
  return pythonWith(module).unavailable;
}

std::string runWriter(const std::string& module, const std::string& script,
                      std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {pythonWith(module).program, fixturePath("../writers/" + script)});
  const Finished run = runProgram(arguments);
  if (run.exitCode != 0) throw std::logic_error(script + " failed: " + run.err);
  return run.out;
}

std::string writeRecording(const Scratch& scratch, const std::string& scene, const std::string& container) {
  std::string path =
      scratch.path(container.starts_with("bag") && container != "bag_split" ? scene + ".bag" : scene);
  runWriter("rosbags", "recordings.py", {scene, container, path});
  return path;
}

void writeFilesWith(const std::string& module, const Scratch& scratch) {
  runWriter(module, "files.py", {module, scratch.path("")});
}

}  // namespace voxelscope::test
