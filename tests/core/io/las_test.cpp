#include "core/base/random.hpp"
#include "core/io/open_cloud.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <fmt/core.h>

#include <csignal>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class... Values>
void put(std::string& bytes, std::size_t offset, Values... values) {
  const std::string part = bytesOf(values...);
  bytes.replace(offset, part.size(), part);
}

/// Written from the specification's tables, with none of the reader's code.
struct LasFile {
  int minor = 2;
  int format = 0;
  std::string extraRecord = {};
  std::string extraBytes = {};

  static constexpr std::array<Vec3d, 2> kPoints{
      {{512'700.001, 5'403'500.002, -0.003}, {512'699, 5'403'502, 3}}};
  static constexpr std::array kRecordBytes{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
  static constexpr std::array kColourAt{0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};

  std::string record(std::int32_t x, std::int32_t y, std::int32_t z) const {
    std::string bytes(kRecordBytes.at(format), '\0');
    put(bytes, 0, x, y, z, std::uint16_t{900});
    if (format < 6) put(bytes, 14, std::uint8_t{2 + (3 << 3)}, std::uint8_t{6}, std::int8_t{-12});
    if (format >= 6)
      put(bytes, 14, std::uint8_t{2 + (3 << 4)}, std::uint8_t{2}, std::uint8_t{6}, std::uint8_t{0},
          std::int16_t{-2000});
    if (format != 0 && format != 2) put(bytes, format < 6 ? 20 : 22, 1e9 + 0.25);
    if (kColourAt.at(format) > 0)
      put(bytes, kColourAt.at(format), std::uint16_t{65535}, std::uint16_t{0}, std::uint16_t{257});
    if (bytes.size() > 50) put(bytes, bytes.size() - 4, 0.5F);
    return bytes + extraBytes;
  }

  std::string bytes() const {
    std::string file(minor == 4 ? 375 : (minor == 3 ? 235 : 227), '\0');
    file.replace(0, 4, "LASF");
    put(file, 24, std::uint8_t{1}, static_cast<std::uint8_t>(minor));
    put(file, 94, static_cast<std::uint16_t>(file.size()));
    put(file, 104, static_cast<std::uint8_t>(format), static_cast<std::uint16_t>(record(0, 0, 0).size()));
    minor == 4 ? put(file, 247, std::uint64_t{2}) : put(file, 107, 2U);
    put(file, 131, 0.001, 0.001, 0.001, 512'700.0, 5'403'500.0, 0.0, 512'700.001, 512'699.0, 5'403'502.0,
        5'403'500.002, 3.0, -0.003);
    if (!extraRecord.empty()) {
      std::string head(54, '\0');
      head.replace(2, 9, "LASF_Spec");
      put(head, 18, std::uint16_t{4}, static_cast<std::uint16_t>(extraRecord.size()));
      put(file, 100, 1U);
      file += head + extraRecord;
    }
    if (minor == 0) file += "\xDD\xCC";
    put(file, 96, static_cast<std::uint32_t>(file.size()));
    return file + record(1, 2, -3) + record(-1000, 2000, 3000);
  }
};

CloudPtr openBytes(std::string_view bytes) {
  const Scratch scratch;
  return openCloud({scratch.write("a.LAS", bytes)});
}

TEST(Las, ReadsEveryPointFormatOfEveryVersion) {
  for (int minor = 0; minor <= 4; ++minor) {
    for (int format = 0; format <= std::array{1, 1, 3, 5, 10}.at(minor); ++format) {
      SCOPED_TRACE(fmt::format("1.{}, format {}", minor, format));
      const CloudPtr cloud = openBytes(LasFile{minor, format}.bytes());
      ASSERT_EQ(cloud->points.size(), 2);
      for (std::size_t i = 0; i < 2; ++i)
        EXPECT_LT(length(cloud->position(i) - LasFile::kPoints.at(i)), 1e-6);
      std::map<std::string, double> fields, wanted{{"intensity", 900},
                                                   {"return_number", 2},
                                                   {"number_of_returns", 3},
                                                   {"classification", 6},
                                                   {"scan_angle", -12}};
      for (const Field& field : cloud->fields) fields[field.name] = field[1];
      if (format != 0 && format != 2) wanted["gps_time"] = 1e9 + 0.25;
      if (format >= 6) wanted["key_point"] = 1;
      if (LasFile::kRecordBytes.at(format) > 50) wanted["wave_dz"] = 0.5;
      if (LasFile::kColourAt.at(format) > 0) wanted.insert({{"red", 65535}, {"green", 0}, {"blue", 257}});
      EXPECT_EQ(fields, wanted);
      EXPECT_EQ(!cloud->colours.empty() && cloud->colours[0] == (Colour{255, 0, 1, 255}),
                wanted.contains("red"));
      EXPECT_THAT(cloud->warnings, testing::IsEmpty());
    }
  }
}

TEST(Las, ReadsExtraBytesWithTheirScalesAndMissingValues) {
  const auto entry = [](std::uint8_t type, std::uint8_t options, const std::string& name) {
    std::string bytes(192, '\0');
    put(bytes, 2, type, options);
    bytes.replace(4, name.size(), name);
    put(bytes, 40, std::int64_t{-1});
    put(bytes, 112, 0.5);
    put(bytes, 136, 100.0);
    return bytes;
  };
  const CloudPtr cloud =
      openBytes(LasFile{4, 6, entry(4, 24, "height") + entry(2, 1, "Intensity") + entry(19, 0, "pair"),
                        bytesOf(std::int16_t{-3}, std::int8_t{-1}, 1.5F, 2.5F, std::uint8_t{7})}
                    .bytes());
  EXPECT_EQ((*cloud->field("height"))[0], 98.5);
  EXPECT_TRUE(std::isnan((*cloud->field("Intensity (2)"))[0]));
  EXPECT_EQ((*cloud->field("pair[1]"))[1], 2.5);
  EXPECT_EQ((*cloud->field("byte 41"))[1], 7);
}

TEST(Las, RefusesEveryTruncationAndAHeaderThatLies) {
  const std::string whole = LasFile{4, 7}.bytes();
  for (std::size_t size = 4; size < whole.size(); ++size)
    EXPECT_THAT(messageOf<Error>([&] { openBytes(whole.substr(0, size)); }), HasSubstr("truncated")) << size;
  const auto with = [&](std::size_t offset, auto value) {
    std::string bytes = whole;
    put(bytes, offset, value);
    return bytes;
  };
  for (const auto& [bytes, cause] : {std::pair(with(247, std::uint64_t{1} << 62U), "truncated"),
                                     {with(107, 3U), "contradicts"},
                                     {with(104, std::uint8_t{11}), "point format is 11"},
                                     {with(105, std::uint16_t{20}), "needs 36"},
                                     {with(139, 0.0), "y has a scale of 0"},
                                     {with(24, std::uint8_t{2}), "LAS 2.4"}})
    EXPECT_THAT(messageOf<Error>([&, &file = bytes] { openBytes(file); }), HasSubstr(cause));
  EXPECT_THAT(openBytes(with(247, std::uint64_t{1}))->warnings, ElementsAre(HasSubstr("36 bytes after")));
  EXPECT_THAT(openBytes(with(131, 0.01))->warnings, ElementsAre(HasSubstr("outside the bounds")));
}

class Pdal : public testing::Test {
protected:
  void SetUp() override {
    if (runProgram({"pdal", "--version"}).exitCode != 0) GTEST_SKIP() << "pdal is not on the PATH";
  }

  std::string translate(const std::string& from, const std::string& to,
                        std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"pdal", "translate", from, m_scratch.path(to)});
    const Finished pdal = runProgram(flags);
    EXPECT_EQ(pdal.exitCode, 0) << pdal.err;
    return m_scratch.path(to);
  }

  Scratch m_scratch;
};

TEST_F(Pdal, BringsLazAndE57InAtFullPrecisionUnderAnyName) {
  for (const LasFile& file : {LasFile{2, 3}, LasFile{4, 8}}) {
    const std::string las = m_scratch.write("a.las", file.bytes());
    const CloudPtr wanted = openCloud({las});
    const std::string laz = readFile(translate(las, "a.laz", {"--writers.las.forward=all"}));
    const CloudPtr cloud = openCloud({m_scratch.write("-点 #*$(x).LAZ", laz)});
    EXPECT_EQ(cloud->points, wanted->points);
    EXPECT_EQ(cloud->colours, wanted->colours);
    for (const Field& field : wanted->fields)
      EXPECT_EQ((*cloud->field(field.name))[1], field[1]) << field.name;
    const std::string e57 = readFile(translate(las, "a.e57", {"--writers.e57.double_precision=true"}));
    EXPECT_EQ(openCloud({m_scratch.write("a b.E57", e57)})->points, wanted->points);
    for (const std::string& whole : {laz, e57})
      EXPECT_THAT(messageOf<Error>([&] { openBytes(whole.substr(0, whole.size() - 30)); }),
                  HasSubstr("truncated"));
  }
}

TEST_F(Pdal, NoticesDamageThatPdalWouldHangOnOrPassOver) {
  std::string rows = "X,Y,Z\n";
  for (int i = 0; i < 120'000; ++i) rows += fmt::format("{},{},{}\n", i % 400, i / 400, i % 7);
  const std::string whole = readFile(translate(m_scratch.write("a.csv", rows), "a.laz", {}));
  EXPECT_THAT(openBytes(whole)->warnings, testing::IsEmpty());
  EXPECT_THAT(messageOf<Error>([&] { openBytes(whole.substr(0, whole.size() - 100).append(100, '\0')); }),
              HasSubstr("incomplete"));
  std::string undercounted = whole;
  put(undercounted, 107, 1000U);
  if (whole[25] == 4) put(undercounted, 247, std::uint64_t{1000});
  EXPECT_THAT(messageOf<Error>([&] { openBytes(undercounted); }), HasSubstr("promises 1,000 points"));
  std::string narrowed = whole;
  put(narrowed, 179, 100.0);
  EXPECT_THAT(openBytes(narrowed)->warnings, ElementsAre(HasSubstr("outside the bounds")));
}

TEST_F(Pdal, AgreesOnEveryFieldOfARealLasFile) {
  for (const char* name : {"las/extrabytes.las", "las/test1_4.las"}) {
    REQUIRE_DATA(name);
    const CloudPtr ours = openCloud({dataPath(name)});
    const CloudPtr theirs = openCloud({translate(dataPath(name), "a.csv", {"--writers.text.precision=7"})});
    for (const auto& [mine, pdals] : {std::pair("intensity", "Intensity"),
                                      {"return_number", "ReturnNumber"},
                                      {"classification", "Classification"},
                                      {"scan_angle", "ScanAngleRank"},
                                      {"gps_time", "GpsTime"},
                                      {"point_source_id", "PointSourceId"}}) {
      for (std::size_t i = 0; i < ours->points.size(); ++i) {
        ASSERT_NEAR((*ours->field(mine))[i], (*theirs->field(pdals))[i], 1e-5) << mine;
        ASSERT_LT(length(ours->position(i) - theirs->position(i)), 1e-3);
      }
    }
  }
}

TEST_F(Pdal, AgreesOnUtmInEveryQuarterOfTheGlobe) {
  for (const auto& [longitude, latitude, code] : {std::tuple(-94.67, 31.04, 32615),
                                                  {151.2, -33.9, 32756},
                                                  {5.99, 78.0, 32631},
                                                  {-179.9, -0.2, 32701}}) {
    const std::string degrees =
        m_scratch.write("d.csv", fmt::format("X,Y,Z\n{},{},10\n", longitude, latitude));
    const std::string metres =
        translate(degrees, "m.csv",
                  {"reprojection", "--filters.reprojection.in_srs=+proj=longlat +ellps=WGS84",
                   fmt::format("--filters.reprojection.out_srs=+proj=utm +ellps=WGS84 +zone={} {}",
                               code % 100, code > 32700 ? "+south" : ""),
                   "--writers.text.precision=5"});
    EXPECT_LT(length(openCloud({degrees}, {.task = {}, .import = {.fromDegrees = true}})->position(0) -
                     openCloud({metres})->position(0)),
              1e-3);
  }
}

TEST(Laz, LeavesNoFileWhenASignalEndsItsReading) {
  const Scratch scratch;
  std::string laz = LasFile().bytes();
  laz[104] = static_cast<char>(128);
  put(laz, 227, std::int64_t{-1});
  std::filesystem::create_directory(scratch.path("tmp"));
  for (const auto& [name, number] : {std::pair("TERM", SIGTERM), {"INT", SIGINT}, {"HUP", SIGHUP}}) {
    // It stands in for a conversion that is under way when the signal comes.
    const std::string pdal = scratch.write(
        "pdal", fmt::format("#!/bin/sh\nfor d in \"$TMPDIR\"/*; do echo half >\"$d/out.las\" || exit; done\n"
                            "kill -{} $PPID\nexec sleep 60\n",
                            name));
    std::filesystem::permissions(pdal, std::filesystem::perms::owner_all);
    const Finished run = runProgram({"env", "--default-signal", "PATH=" + scratch.path("") + ":/usr/bin:/bin",
                                     "TMPDIR=" + scratch.path("tmp"), builtProgram("voxelscope-cli"), "info",
                                     "--input", scratch.write("a.laz", laz)});
    EXPECT_EQ(run.exitCode, 128 + number) << run.err;
    EXPECT_TRUE(std::filesystem::is_empty(scratch.path("tmp"))) << name;
  }
}

TEST(Laz, SaysHowToGetPdalWhereThereIsNone) {
  const Scratch scratch;
  std::string laz = LasFile().bytes();
  laz[104] = static_cast<char>(128);
  put(laz, 227, std::int64_t{-1});
  const Finished run = runProgram({"env", "PATH=/absent", builtProgram("voxelscope-cli"), "info", "--input",
                                   scratch.write("a.laz", laz)});
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("a.laz: "), HasSubstr("libpdal-core")));
}

}  // namespace
}  // namespace voxelscope::test
