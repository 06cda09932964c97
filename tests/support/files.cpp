#include "tests/support/files.hpp"

#include "core/base/descriptor.hpp"
#include "core/base/process.hpp"

#include <fcntl.h>

#include <fstream>
#include <sstream>

namespace voxelscope::test {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "voxelscope-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  m_folder = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(m_folder, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::string readFile(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string utf16(std::string_view text, std::endian order) {
  const bool big = order == std::endian::big;
  std::string bytes = big ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : text) bytes += big ? std::string{0, c} : std::string{c, 0};
  return bytes;
}

std::string fixturePath(const std::string& name) {
  return VOXELSCOPE_SOURCE_DIR "/tests/fixtures/" + name;
}

std::string dataPath(const std::string& name) {
  const char* folder = std::getenv("VOXELSCOPE_DATA");
  return std::filesystem::path(folder != nullptr ? folder : VOXELSCOPE_SOURCE_DIR "/../shared/data") / name;
}

Finished runProgram(std::vector<std::string> arguments) {
  const Scratch scratch;
  const auto create = [&](const char* name) {
    return Descriptor(open(scratch.path(name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  };
  const Descriptor out = create("out");
  const Descriptor err = create("err");
  try {
    Process process(std::move(arguments), {.output = out.get(), .errors = err.get()}, "it");
    const int exitCode = process.wait();
    return {exitCode, readFile(scratch.path("out")), readFile(scratch.path("err"))};
  } catch (const Error& failure) {
    return {127, "", failure.what()};
  }
}

std::string libraryPathSetting(const std::string& first) {
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  return "LD_LIBRARY_PATH=" + first + (inherited != nullptr ? std::string(":") + inherited : "");
}

std::string builtProgram(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

}  // namespace voxelscope::test
