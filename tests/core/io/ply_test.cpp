#include "core/io/readers.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

using testing::HasSubstr;
using Byte = std::uint8_t;

template <class... Values>
std::string encode(bool bigEndian, Values... values) {
  const auto one = [bigEndian](std::string bytes) {
    return bigEndian ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
  };
  return (one(bytesOf(values)) + ...);
}

/// Faces come first, and the vertices have a list in their midst.
std::string awkwardFile(const std::string& format) {
  const std::string header =
      "ply\r\nformat " + format +
      " 1.0\r\ncomment x\r\nelement face 1\r\nproperty list uchar int vertex_indices\r\n"
      "element vertex 2\r\nproperty float64 z\r\nproperty list uint8 short seen\r\nproperty short "
      "X\r\nproperty float y\r\n"
      "property uchar red\r\nproperty uchar green\r\nproperty uchar blue\r\nproperty uint "
      "stamp\r\nend_header\r\n";
  if (format == "ascii") return header + "2 0 1\r\n0.25 1 9 -3 2.5 1 0 1 4000000001\r\n7 0 5 6 0 1 0 2\r\n";
  return header + encode(format == "binary_big_endian", Byte{2}, 0, 1, 0.25, Byte{1}, short{9}, short{-3},
                         2.5F, Byte{1}, Byte{0}, Byte{1}, 4'000'000'001U, 7.0, Byte{0}, short{5}, 6.0F,
                         Byte{0}, Byte{1}, Byte{0}, 2U);
}

TEST(Ply, ReadsAnyLayoutInEveryEncoding) {
  for (const char* format : {"ascii", "binary_little_endian", "binary_big_endian"}) {
    SCOPED_TRACE(format);
    const Cloud cloud = localise(readPly(awkwardFile(format)));
    EXPECT_THAT(cloud.points, testing::ElementsAre(Vec3f{-3, 2.5F, 0.25F}, Vec3f{5, 6, 7}));
    EXPECT_THAT(cloud.colours, testing::ElementsAre(Colour{1, 0, 1, 255}, Colour{0, 1, 0, 255}));
    ASSERT_EQ(cloud.fields.size(), 1);
    EXPECT_EQ(cloud.fields[0][0], 4'000'000'001);
    EXPECT_THAT(cloud.warnings, testing::ElementsAre(HasSubstr("\"seen\"")));
  }
}

TEST(Ply, ScalesFractionalColoursAndReadsPclsCamera) {
  const RawCloud cloud = readPly(
      "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
      "property float r\nproperty float g\nproperty float b\nelement camera 1\nproperty float "
      "view_px\nproperty float view_py\n"
      "property float view_pz\nproperty int viewportx\nend_header\n1 2 3 1 0.2 0\n4 5 6 640\n");
  EXPECT_EQ(cloud.colours.at(0), (Colour{255, 51, 0, 255}));
  EXPECT_EQ(cloud.viewpoint, (Vec3d{4, 5, 6}));
}

TEST(Ply, NamesTheCauseOfBadInput) {
  const auto refusal = [](const std::string& file) { return messageOf<Error>([&] { readPly(file); }); };
  const std::string start = "ply\nformat ascii 1.0\n";
  const std::string xyz = "property float x\nproperty float y\nproperty float z\nend_header\n";
  EXPECT_THAT(refusal("solid\n"), HasSubstr("does not start with"));
  EXPECT_THAT(refusal(start + "end_header\n"), HasSubstr("no vertex element"));
  EXPECT_THAT(refusal(start + "element vertex 1\nproperty quad x\n"),
              HasSubstr("line 4: \"quad\" is not a PLY type"));
  EXPECT_THAT(refusal(start + "element vertex 99999999999999\n" + xyz + "1 2 3\n"), HasSubstr("truncated"));
  EXPECT_THAT(refusal(start + "element vertex 1\n" + xyz + "1 2 3 4\n"), HasSubstr("4 values"));
  EXPECT_THAT(refusal("ply\rformat ascii 1.0\rend_header\r"), HasSubstr("carriage return"));
  const std::string mesh = start +
                           "element vertex 1\nproperty float x\nproperty float y\nproperty float z\n" +
                           "element face 1\nproperty list uchar int vertex_indices\nend_header\n1 2 3\n3 0 0";
  EXPECT_THAT(refusal(mesh), HasSubstr("truncated"));
  EXPECT_NO_THROW(readPly(mesh + " 0"));
}

std::string oneVertexWith(const std::string& properties, const std::string& values) {
  return "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty float x\nproperty float "
         "y\nproperty float z\n" +
         properties + "end_header\n" + bytesOf(1.0F, 2.0F, 3.0F) + values;
}

TEST(Ply, ReadsBoolsAsBytes) {
  const RawCloud cloud =
      readPly(oneVertexWith("property bool seen\nproperty float time\n", bytesOf(true, 7.0F)));
  EXPECT_EQ((*cloud.field("seen"))[0], 1);
  EXPECT_EQ((*cloud.field("time"))[0], 7);
}

TEST(Ply, ColoursASplatByItsFirstHarmonic) {
  // 0.5 + 0.2821 x the coefficient, held between 0 and 1.
  EXPECT_THAT(readPly(oneVertexWith("property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n",
                                    bytesOf(1.0F, -9.0F, 9.0F)))
                  .colours,
              testing::ElementsAre(Colour{199, 0, 255, 255}));
}

TEST(Ply, RefusesEveryTruncationOfABinaryFile) {
  const std::string file = awkwardFile("binary_big_endian");
  for (std::size_t size = 0; size < file.size(); ++size)
    EXPECT_THROW(readPly(file.substr(0, size)), Error) << size;
}

}  // namespace
}  // namespace voxelscope::test
