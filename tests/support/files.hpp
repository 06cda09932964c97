#pragma once

#include <gmock/gmock.h>

#include <bit>
#include <filesystem>
#include <string>
#include <vector>

namespace voxelscope::test {

/// A folder that is removed with its contents.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return m_folder / name; }
  /// Returns the path.
  std::string write(const std::string& name, std::string_view bytes) const;

private:
  std::filesystem::path m_folder;
};

std::string readFile(const std::string& path);

/// A real file under $VOXELSCOPE_DATA, by default ../shared/data beside the source tree.
std::string dataPath(const std::string& name);

/// A file in tests/fixtures.
std::string fixturePath(const std::string& name);

inline const std::string kRoomScan = "open3d/cloud_bin_0_recovered.pcd";
inline const std::string kKittiScan = "kitti/velodyne/000001.bin";

struct Finished {
  int exitCode;
  std::string out;
  std::string err;
};

/// Runs a program with no shell. The exit code is 127 if it cannot be started.
Finished runProgram(std::vector<std::string> arguments);

/// For `env`. The inherited path stays, since the built programs may need it to start.
std::string libraryPathSetting(const std::string& first);

/// A program that was built beside the tests.
std::string builtProgram(const std::string& name);

/// The message of what `action` throws, which must be an Exception.
template <class Exception = std::runtime_error, class Action>
std::string messageOf(const Action& action) {
  try {
    action();
  } catch (const Exception& failure) {
    return failure.what();
  }
  return "(nothing was thrown)";
}

/// Of ASCII text, with a byte-order mark.
std::string utf16(std::string_view text, std::endian order = std::endian::little);

template <class... Values>
std::string bytesOf(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

}  // namespace voxelscope::test

#define REQUIRE_DATA(name)                                          \
  if (!std::filesystem::exists(::voxelscope::test::dataPath(name))) \
  GTEST_SKIP() << "real data is absent: " << ::voxelscope::test::dataPath(name)
