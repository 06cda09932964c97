// Headerless .bin files and NumPy arrays as clouds.

#include "core/io/import_preview.hpp"
#include "core/io/open_cloud.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <numeric>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

CloudPtr openAs(const std::string& name, std::string_view bytes, const ImportChoices& choices = {}) {
  const Scratch scratch;
  return openCloud({scratch.write(name, bytes)}, {.task = {}, .import = choices});
}

template <class T>
std::string sweepOf(const Cloud& scan, std::size_t width) {
  std::string bytes;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const Vec3f p = scan.points[i];
    for (std::size_t k = 0; k < width; ++k)
      bytes += bytesOf(static_cast<T>(k < 3 ? p[static_cast<int>(k)] : static_cast<float>(i / k % 32)));
  }
  return bytes;
}

TEST(RawPoints, AreAskedAboutWhereTheValuesBelieTheName) {
  const CloudPtr scan = openCloud({"sample:street?points=8400"});
  EXPECT_THAT(openAs("a.bin", sweepOf<float>(*scan, 4))->sources[0].format,
              HasSubstr("float32 x y z intensity"));
  EXPECT_EQ(
      openAs("a.bin", sweepOf<float>(*cloudOf(shuffled({scan->points.begin(), scan->points.end()}, 1)), 4))
          ->finitePoints,
      8400);
  const Scratch scratch;
  for (const auto& [bytes, width] : {std::pair(sweepOf<float>(*scan, 3), 3),
                                     {sweepOf<float>(*scan, 5), 5},
                                     {sweepOf<float>(*scan, 6), 6},
                                     {sweepOf<float>(*scan, 7), 7},
                                     {sweepOf<float>(*scan, 8), 8},
                                     {sweepOf<double>(*scan, 3), 3},
                                     {sweepOf<double>(*scan, 4), 4}}) {
    const std::string path = scratch.write("a.bin", bytes);
    EXPECT_THAT(messageOf<AmbiguousInput>([&] { openCloud({path}); }), HasSubstr("--columns x,y,z"))
        << bytes.size();
    const ImportChoices suggested = previewImport(path, {}).choices;
    EXPECT_EQ(suggested.columns.size(), width);
    EXPECT_EQ(openAs("a.bin", bytes, suggested)->points, scan->points);
  }
}

TEST(RawPoints, ThatAreDamagedOrMisdescribedSaySo) {
  const std::string sweep = sweepOf<float>(*openCloud({"sample:street?points=8401"}), 4);
  EXPECT_THAT(messageOf<Error>([&] { openAs("a.bin", sweep.substr(0, sweep.size() - 4)); }),
              HasSubstr("if it is whole"));
  EXPECT_THAT(messageOf<Error>([&] { openAs("a.bin", "1.5 2.5 3.5 4.5\n"); }), HasSubstr("it is text"));
  const std::string header = "FIELDS x y z i\nPOINTS 8401\nDATA binary\n";
  EXPECT_THAT(openAs("a.pcd", header + sweep)->warnings, testing::IsEmpty());
  EXPECT_THAT(openAs("a.pcd", header + "\r" + sweep)->warnings,
              ElementsAre(HasSubstr("impossible coordinates")));
  EXPECT_THAT(openAs("a.pcd", header + sweep.substr(1600) + std::string(1600, '\0'))->warnings,
              ElementsAre(HasSubstr("its last 100 points")));
}

TEST(RawPoints, TakeAnyLayoutThatIsGiven) {
  const std::string bytes = "head" + bytesOf(std::uint16_t{7}, 3.0, 1.0, 2.0, 0.5F);
  const CloudPtr cloud =
      openAs("a.bin", bytes, {{"ring:uint16", "z", "x", "y", "_:float32"}, 0, 0, 4, "float64"});
  EXPECT_THAT(cloud->points, ElementsAre(Vec3f{1, 2, 3}));
  EXPECT_EQ((*cloud->field("ring"))[0], 7);
  EXPECT_THAT(messageOf<Error>([&] { openAs("a.bin", bytes, {{"x", "y", "z"}}); }), HasSubstr("12-byte"));
  EXPECT_THAT(messageOf<Error>([&] { openAs("a.bin", "CCB2" + bytes); }), HasSubstr("CloudCompare"));
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool fortran = false) {
  const std::string header = "{'descr': " + type + ", 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY" + bytesOf(std::uint16_t{1}, static_cast<std::uint16_t>(header.size())) + header + data;
}

TEST(NpyCloud, OpensInEveryLayout) {
  const auto half = [](std::uint16_t bits) { return bytesOf(bits); };
  for (const std::string& bytes :
       {npy("'<f4'", "(2, 3)", bytesOf(1.F, 2.F, 3.F, 4.F, 5.F, 6.F)),
        npy("'<f8'", "(2, 3)", bytesOf(1., 4., 2., 5., 3., 6.), true),
        npy("'>i2'", "(2L, 3L)", std::string("\0\1\0\2\0\3\0\4\0\5\0\6", 12)),
        npy("'|u1'", "(2, 1, 4)", "\1\2\3\7\4\5\6\7"),
        npy("'<f2'", "(2, 3)",
            half(0x3C00) + half(0x4000) + half(0x4200) + half(0x4400) + half(0x4500) + half(0x4600)),
        npy("[('shape', '|u1', (2,)), ('Z', '<f8'), ('', '|V1'), ('x', '<f4'), ('y', '<i4')]", "(2,)",
            "ab" + bytesOf(3., 'p', 1.F, 2) + "cd" + bytesOf(6., 'p', 4.F, 5))})
    EXPECT_THAT(openAs("a.npy", bytes)->points, ElementsAre(Vec3f{1, 2, 3}, Vec3f{4, 5, 6})) << bytes;
  std::string rows(60, '\0');
  std::iota(rows.begin(), rows.end(), '\0');
  EXPECT_EQ(openAs("a.npy", npy("'|u1'", "(3, 20)", rows))->points.back(), (Vec3f{19, 39, 59}));
  EXPECT_EQ(openAs("a.npy", npy("'<f8'", "(1, 3)", bytesOf(512'700.001, 5'403'500.5, 1.0)))->bounds.min.x,
            512'700.001);
  EXPECT_THAT(openAs("a.npy", npy("'<f4'", "(0, 3)", ""))->points, testing::IsEmpty());
}

TEST(NpyCloud, SaysWhatItLeavesOutOrHadToAssume) {
  const std::string point = npy("'|u1'", "(1, 3)", "abc");
  for (const auto& [bytes, warning] :
       {std::pair(point + point, "another array"),
        {npy("'|u1'", "(3, 5)", std::string(15, 'a')), "3 points of 5 values"},
        {npy("[('n', '<U1'), ('x', '|u1'), ('y', '|u1'), ('z', '|u1')]", "(1,)", "nnnnabc"),
         "\"n\" holds no numbers"}})
    EXPECT_THAT(openAs("a.npy", bytes)->warnings, ElementsAre(HasSubstr(warning)));
}

TEST(NpyCloud, NamesWhatIsWrong) {
  for (const auto& [bytes, cause] :
       {std::pair(npy("'<f4'", "(4000000000, 3)", "abcd"), "truncated"),
        {npy("'<f4'", "(1,)", "abcd"), "its shape is"},
        {npy("'|O'", "(1, 3)", "abcd"), "not a plain number"},
        {npy("'|u1'", "(1, 64)", std::string(64, 'a')), "--columns"},
        {npy("[('a', '|u1'), ('b', '|u1'), ('c', '|u1')]", "(1,)", "abc"), "no x, y and z"}})
    EXPECT_THAT(messageOf<Error>([&, &file = bytes] { openAs("a.npy", file); }), HasSubstr(cause));
}

}  // namespace
}  // namespace voxelscope::test
