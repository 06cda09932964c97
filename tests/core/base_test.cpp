#include "core/base/parallel.hpp"
#include "core/base/process.hpp"
#include "core/base/run_program.hpp"
#include "core/base/text.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace voxelscope::test {
namespace {

TEST(Text, FormatsCountsAndMeasures) {
  EXPECT_EQ(formatCount(999), "999");
  EXPECT_EQ(formatCount(1'234'567, "point"), "1,234,567 points");
  EXPECT_EQ(formatCount(1, "point"), "1 point");
  EXPECT_EQ(formatNumber(0.000012345, 2), "0.000012");
  EXPECT_EQ(formatNumber(12345.6), "12346");
  EXPECT_EQ(formatNumber(100), "100");
  EXPECT_EQ(formatDegrees(0.0000063), "6.3e-6°");
  EXPECT_EQ(formatDegrees(0.0000999), "1e-4°");
  EXPECT_EQ(formatDegrees(0.047), "0.047°");
  EXPECT_EQ(formatDuration(0.0221), "22.1 µs");
  EXPECT_EQ(formatDuration(0.9999), "1 ms");
  EXPECT_EQ(formatDuration(2371), "2.37 s");
}

TEST(Text, ListsAsASentenceDoes) {
  EXPECT_EQ(listed({}, "or"), "");
  EXPECT_EQ(listed({"a"}, "or"), "a");
  EXPECT_EQ(listed({"a", "b", "c"}, "and"), "a, b and c");
}

TEST(Text, ParsesOnlyWholeNumbers) {
  EXPECT_EQ(parseNumber("+1.5e2"), 150);
  for (const char* bad : {"", "1.5x", "1,5", "+-1", " 1"}) EXPECT_FALSE(parseNumber(bad)) << bad;
  for (const char* bad : {"-1", "1.0", "99999999999999999999"}) EXPECT_FALSE(parseCount(bad)) << bad;
}

TEST(Text, KeepsControlCharactersOutOfMessages) {
  EXPECT_EQ(inQuotes("a\x1b[2Jb"), "\"a?[2Jb\"");
}

TEST(Parallel, VisitsEveryItemOnceAndPassesExceptionsOn) {
  std::vector<int> visits(100'003);
  parallelForItems(
      visits.size(), [&](std::size_t i) { ++visits[i]; }, 1000);
  EXPECT_THAT(visits, testing::Each(1));
  EXPECT_THROW(parallelFor(10, [](std::size_t) { throw std::length_error(""); }), std::length_error);
}

TEST(Parallel, HoldsWorkToTheThreadLimit) {
  for (const int limit : {1, 5}) ThreadLimit(limit).run([&] { EXPECT_EQ(currentThreads(), limit); });
}

TEST(Process, GivesTheExitCodeThatAShellWould) {
  EXPECT_EQ(Process({"sh", "-c", "exit 3"}, {}, "sh").wait(), 3);
  Process sleeper({"sleep", "1000"}, {}, "sleep");
  sleeper.kill();
  EXPECT_EQ(sleeper.wait(), 128 + SIGKILL);
  EXPECT_THROW(Process({"/absent/program"}, {}, "it"), ProgramMissing);
}

TEST(Process, EndsWithItsOwner) {
  const pid_t id = Process({"sleep", "1000"}, {}, "sleep").id();
  EXPECT_NE(kill(id, 0), 0);
}

TEST(RunProgram, CollectsBothStreamsAndTellsAMissingProgramFromAFailedOne) {
  const ProgramEnd end = runToEnd({"sh", "-c", "cat; echo out; echo err >&2; exit 1"}, {}).value();
  EXPECT_FALSE(end.succeeded);
  EXPECT_EQ(end.output, "out\nerr\n");
  EXPECT_FALSE(runToEnd({"/absent/program"}, {}));
  EXPECT_THROW(runToEnd({"/"}, {}), Error);
}

TEST(RunProgram, EndsOneThatWaitsForEver) {
  const ProgramEnd end = runToEnd({"sleep", "1000"}, {}, {std::chrono::milliseconds(50)}).value();
  EXPECT_FALSE(end.succeeded);
  EXPECT_THAT(end.output, testing::HasSubstr("stopped working"));
}

}  // namespace
}  // namespace voxelscope::test
