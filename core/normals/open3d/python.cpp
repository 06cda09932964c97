#include "core/normals/open3d/python.hpp"

#include "core/base/child_process.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <cstdlib>

namespace voxelscope {
namespace {

/// Importing Open3D takes a second, so this only asks whether it is there. A bare folder of that name has no
/// origin.
constexpr const char* kProbe =
    "import sys; sys.path = [p for p in sys.path if p]; import importlib.util, os; "
    "spec = importlib.util.find_spec('open3d'); os.write(0, b'y' if spec and spec.origin else b'n')";

bool hasOpen3d(const std::string& program) {
  try {
    const ChildProcess python({program, "-c", kProbe});
    return python.channel().receiveValue<char>() == 'y';
  } catch (const Error&) {
    return false;
  }
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Open3dPython findPython() {
  if (const std::string chosen = environment("VOXELSCOPE_PYTHON"); !chosen.empty())
    return {chosen, hasOpen3d(chosen)
                        ? ""
                        : "VOXELSCOPE_PYTHON names " + chosen +
                              ", which is not a Python with Open3D; run pip install open3d in it"};

  const std::string path = environment("PATH") + ":/usr/bin";
  std::vector<std::string> tried;
  for (const std::string_view folder : split(path, ':')) {
    if (!folder.starts_with('/') || std::count(tried.begin(), tried.end(), folder) > 0) continue;
    const std::string program = tried.emplace_back(folder) + "/python3";
    if (access(program.c_str(), X_OK) == 0 && hasOpen3d(program)) return {program, ""};
  }
  return {"", "no Python here has Open3D; get it with apt install python3-open3d or pip install open3d"};
}

}  // namespace

const Open3dPython& open3dPython() {
  static const Open3dPython python = findPython();
  return python;
}

}  // namespace voxelscope
