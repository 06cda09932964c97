#include "core/base/python.hpp"

#include "core/base/child_process.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <cstdlib>

namespace voxelscope {
namespace {

/// Importing a module can take seconds, so this only asks whether it is there. A bare folder of that name has
/// no origin.
constexpr const char* kProbe =
    "import sys; sys.path = [p for p in sys.path if p]; import importlib.util, os; "
    "sys.excepthook = lambda *failure: None; "
    "spec = importlib.util.find_spec(sys.argv[1]); os.write(0, b'y' if spec and spec.origin else b'n')";

bool hasModule(const std::string& program, const std::string& module) {
  try {
    const ChildProcess python({program, "-c", kProbe, module});
    return python.channel().receiveValue<char>() == 'y';
  } catch (const Error&) {
    return false;
  }
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Python findPython(const std::string& module, const std::string& title, const std::string& remedy) {
  if (const std::string chosen = environment("VOXELSCOPE_PYTHON"); !chosen.empty())
    return {chosen, hasModule(chosen, module)
                        ? ""
                        : "VOXELSCOPE_PYTHON names " + chosen + ", which is not a Python with " + title +
                              "; run pip install " + module + " in it"};

  const std::string path = environment("PATH") + ":/usr/bin";
  std::vector<std::string> tried;
  for (const std::string_view folder : split(path, ':')) {
    if (!folder.starts_with('/') || std::count(tried.begin(), tried.end(), folder) > 0) continue;
    const std::string program = tried.emplace_back(folder) + "/python3";
    if (access(program.c_str(), X_OK) == 0 && hasModule(program, module)) return {program, ""};
  }
  return {"", "no Python here has " + title + "; get it with " + remedy};
}

}  // namespace voxelscope
