// A file that is cut short while it is open, in a program that hosts the library and in our own programs.

#include "core/io/mapped_file.hpp"

#include "core/io/open_cloud.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <csignal>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t kSize = 1U << 20U;

/// Signal handlers last as long as their process, so `work` runs in a new copy of this program.
void inFreshProcess(const std::function<void()>& work) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      {
        work();
        std::_Exit(testing::Test::HasFailure() ? 1 : 0);
      },
      testing::ExitedWithCode(0), "");
}

std::vector<void (*)(int)> signalHandlers() {
  std::vector<void (*)(int)> handlers;
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

/// Empties a file while it is being parsed, which must be refused. Returns the last byte that the parser saw.
char lastByteOfACutFile() {
  const Scratch scratch;
  const std::string path = scratch.write("a.bin", std::string(kSize, 'x'));
  const MappedFile file(path);
  char last = '?';
  const auto parse = [&](std::string_view bytes) {
    std::filesystem::resize_file(path, 0);
    return last = bytes.back();
  };
  EXPECT_THAT(messageOf<Error>([&] { file.read(parse); }), HasSubstr("while it was being read"));
  return last;
}

TEST(HostProgram, KeepsItsSignalHandlers) {
  inFreshProcess([] {
    const Scratch scratch;
    const auto before = signalHandlers();
    normalsOf("cpu", openCloud({scratch.write("a.xyz", "1 2 3\n4 5 7\n")}), {});
    EXPECT_EQ(signalHandlers(), before);
  });
}

TEST(HostProgram, SurvivesAFileThatIsCutWhileItIsRead) {
  inFreshProcess([] { EXPECT_EQ(lastByteOfACutFile(), 'x'); });
}

TEST(FileMapping, SurvivesAFileThatIsCutWhileItIsRead) {
  inFreshProcess([] {
    enableFileMapping();
    EXPECT_EQ(lastByteOfACutFile(), '\0');
  });
}

TEST(FileMapping, IsOnInTheCommandLineWhichSaysThatAFileWasCut) {
  // The command waits for PDAL with the file open, so a stand-in for PDAL can cut it at a known moment.
  const Scratch scratch;
  const std::string path = scratch.write("a.laz", readFile(fixturePath("../fuzz/inputs/pdal/laz")));
  const std::string pdal =
      scratch.write("pdal", "#!/bin/sh\ncat /proc/$PPID/maps > \"$0.maps\"\n: > \"$2\"\n");
  std::filesystem::permissions(pdal, std::filesystem::perms::owner_all);
  const Finished run = runProgram({"sh", "-c", R"(PATH="$0:$PATH" exec "$@")", scratch.path(""),
                                   builtProgram("voxelscope-cli"), "info", "--input", path});
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.err, HasSubstr("while it was being read"));
  EXPECT_THAT(readFile(pdal + ".maps"), HasSubstr("/a.laz"));
}

}  // namespace
}  // namespace voxelscope::test
