#include "core/base/random.hpp"
#include "core/io/readers.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <lzf.h>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

std::string compressed(const std::string& bytes) {
  std::string packed(bytes.size() * 2 + 16, '\0');
  packed.resize(lzf_compress(bytes.data(), bytes.size(), packed.data(), packed.size()));
  return bytesOf(static_cast<std::uint32_t>(packed.size()), static_cast<std::uint32_t>(bytes.size())) +
         packed;
}

const std::string kAwkwardHeader =
    "\xEF\xBB\xBF# comment\r\nFIELDS pair Z _ rgb y X\r\nSIZE 2 8 1 4 1 4\r\nTYPE I F U U I F\r\nCOUNT 2 1 2 "
    "1 1 1\r\n"
    "WIDTH 1\r\nHEIGHT 2\r\nVIEWPOINT 1 2 3 1 0 0 0\r\nPOINTS 2\r\nDATA ";

/// The same two points in each encoding, with fields of every width in an unusual order.
std::vector<std::string> awkwardFiles() {
  using I16 = std::int16_t;
  using I8 = std::int8_t;
  return {kAwkwardHeader + "ascii\r\n-5 6 0.125 0 0 1056816 -7 1.5\r\n\r\n7\t8 9 0 0 16711680 2 nan",
          kAwkwardHeader + "binary\r\n" +
              bytesOf(I16{-5}, I16{6}, 0.125, I16{}, 0x102030U, I8{-7}, 1.5F, I16{7}, I16{8}, 9.0, I16{},
                      0xff0000U, I8{2}, NAN),
          kAwkwardHeader + "binary_compressed\r\n" +
              compressed(bytesOf(I16{-5}, I16{6}, I16{7}, I16{8}, 0.125, 9.0, 0x102030U, 0xff0000U, I8{-7},
                                 I8{2}, 1.5F, NAN))};
}

TEST(Pcd, ReadsAnyFieldOrderAndTypeInEveryEncoding) {
  for (const std::string& file : awkwardFiles()) {
    const Cloud cloud = localise(readPcd(file));
    SCOPED_TRACE(cloud.sources.at(0).format);
    ASSERT_EQ(cloud.points.size(), 2);
    EXPECT_EQ(cloud.points[0], (Vec3f{1.5F, -7, 0.125F}));
    EXPECT_EQ(cloud.finitePoints, 1);
    EXPECT_EQ(cloud.rows, 2);
    EXPECT_EQ(cloud.viewpoint, (Vec3d{1, 2, 3}));
    EXPECT_THAT(cloud.colours, testing::ElementsAre(Colour{16, 32, 48, 255}, Colour{255, 0, 0, 255}));
    ASSERT_EQ(cloud.fields.size(), 2);
    EXPECT_EQ((*cloud.field("pair[0]"))[0], -5);
    EXPECT_EQ((*cloud.field("pair[1]"))[1], 8);
  }
}

TEST(Pcd, ReadsColourPackedInAFloatEvenIfItIsNan) {
  const RawCloud cloud =
      readPcd("FIELDS x y z rgba\nPOINTS 1\nDATA binary\n" + bytesOf(1.0F, 2.0F, 3.0F, 0xff81ff02U));
  EXPECT_EQ(cloud.colours.at(0), (Colour{0x81, 0xff, 2, 255}));
  EXPECT_EQ((*cloud.field("alpha"))[0], 255);
}

TEST(Pcd, KeepsTheDigitsOfDoublesOnASiteGridButLeavesFloatsOnPclsGrid) {
  const std::string rest = "\nPOINTS 1\nDATA ascii\n1500.000001 2 3\n";
  EXPECT_NEAR(localise(readPcd("FIELDS x y z\nSIZE 8 8 8" + rest)).position(0).x, 1500.000001, 1e-9);
  EXPECT_EQ(localise(readPcd("FIELDS x y z\nSIZE 4 4 4" + rest)).origin, Vec3d{});
}

TEST(Pcd, NamesTheCauseOfBadInput) {
  const std::string xyz = "FIELDS x y z\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hello\n", "line 1: \"hello\" does not belong"},
      {xyz + "POINTS 1\n", "no DATA line"},
      {xyz + "POINTS -1\nDATA ascii\n", "is not a count"},
      {xyz + "POINTS 0\nDATA zip\n", "not ascii, binary"},
      {xyz + "SIZE 4 4\nPOINTS 0\nDATA ascii\n", "FIELDS has 3 entries, but SIZE has 2"},
      {xyz + "SIZE 4 4 3\nPOINTS 0\nDATA ascii\n", "no PCD type"},
      {xyz + "WIDTH 3\nHEIGHT 2\nPOINTS 5\nDATA ascii\n", "contradicts"},
      {xyz + "COUNT 1 1 99999999999\nPOINTS 0\nDATA ascii\n", "more than 65,536 values"},
      {"FIELDS x y\nPOINTS 0\nDATA ascii\n", "no x, y and z"},
      {"FIELDS x y z X\nPOINTS 0\nDATA ascii\n", "appears twice"},
      {xyz + "POINTS 2\nDATA ascii\n1 2 3\n4 five 6\n", "line 5: \"five\" is not a number"},
      {xyz + "POINTS 1\nDATA ascii\n1 2 3 4\n", "4 values"},
      {xyz + "POINTS 2\nDATA ascii\n1.000 2.000 3.000\n", "truncated"},
      {xyz + "POINTS 1\nDATA ascii\n1 2 3\n4 5 6\n", "more rows"},
      {xyz + "POINTS 900000000000000\nDATA binary\n123456789012", "truncated"},
      {xyz + "POINTS 1\nDATA binary_compressed\n" + bytesOf(4U, 12U, ~0U), "damaged"},
  };
  for (const auto& [file, cause] : cases)
    EXPECT_THAT(messageOf<Error>([&, &bytes = file] { readPcd(bytes); }), HasSubstr(cause));
}

TEST(Pcd, WarnsOfPointsThatTheHeaderLeavesOut) {
  const std::string file = "FIELDS x y z\nPOINTS 1\nDATA binary\n" + bytesOf(1.0F, 2.0F, 3.0F);
  EXPECT_THAT(readPcd(file + std::string(100, '\0')).warnings, testing::IsEmpty());
  EXPECT_THAT(readPcd(file + bytesOf(4.0F, 5.0F, 6.0F)).warnings,
              testing::ElementsAre(HasSubstr("12 bytes")));
}

TEST(Pcd, GoesByItsCountOfPointsWhereItsWidthIsZero) {
  for (const std::string height : {"0", "1"})
    EXPECT_EQ(readPcd("FIELDS x y z\nWIDTH 0\nHEIGHT " + height + "\nPOINTS 2\nDATA ascii\n1 2 3\n4 5 6\n")
                  .position(1),
              (Vec3d{4, 5, 6}));
}

TEST(Pcd, RefusesEveryTruncationOfABinaryFile) {
  for (const std::string& file : {awkwardFiles()[1], awkwardFiles()[2]}) {
    for (std::size_t size = 0; size < file.size(); ++size)
      EXPECT_THROW(readPcd(file.substr(0, size)), Error) << size;
  }
}

TEST(Pcd, ReadsOrRefusesRandomlyDamagedFiles) {
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string file = awkwardFiles()[trial % 3];
    for (int k = 0; k < 2; ++k) file[random.below(file.size())] = "0189 \n-_\xff"[random.below(9)];
    try {
      EXPECT_LE(localise(readPcd(file)).points.size(), 2);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace voxelscope::test
