// The pictures in a report that the command line saves.

#include "core/display/still.hpp"
#include "core/io/data_uri.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>

namespace voxelscope::test {
namespace {

constexpr Colour kRed = opaque(0xff0000);
constexpr Colour kBlue = opaque(0x0000ff);

TEST(CliReport, OpensWithItsFindingsAndThenHasPicturesAndTables) {
  const Scratch scratch;
  for (std::vector<std::string> words :
       std::vector<std::vector<std::string>>{{"normals", "--input=sample:room?points=5000"},
                                             {"bev", "--rig=sample:street", "--colour", "--method=fast-bev"},
                                             {"sparse", "--input=sample:street?points=3000"},
                                             {"image", "--input=sample:chart?size=vga"}}) {
    words.insert(words.end(),
                 {"--against=reference", "--iterations=1", "--save-report", scratch.path("r.html")});
    words.insert(words.begin(), builtProgram("voxelscope-cli"));
    ASSERT_EQ(runProgram(words).exitCode, 0) << words[0];
    const std::string html = readFile(scratch.path("r.html"));
    EXPECT_LT(html.find("<p>"), html.find("<img")) << words[0];
    EXPECT_LT(html.find("<img"), html.rfind("<img")) << words[0];
    EXPECT_LT(html.rfind("<img"), html.find("<table")) << words[0];
  }
}

TEST(Still, ShowsTheNearerOfTwoPointsWhereTheCameraSeesIt) {
  OrbitCamera camera;
  camera.setView(StandardView::Top);
  for (const float redHeight : {1.0F, -1.0F}) {
    Layer layer;
    layer.points.positions = {{0, 0, redHeight}, {0, 0, 0}};
    layer.points.colours = {kRed, kBlue};
    const Raster raster = stillOf("", layer, camera).raster;
    const Colour middle = raster.pixels[raster.rows / 2 * raster.columns + raster.columns / 2];
    EXPECT_EQ(middle.r, redHeight > 0 ? 255 : 0);
    EXPECT_EQ(std::ranges::count(raster.pixels, 255, &Colour::a), 4);
  }
}

TEST(Still, PutsAMapsLowestRowAtTheBottom) {
  MapPicture map;
  map.tiles.push_back({1, 2, {kRed, kBlue}});
  EXPECT_EQ(stillOf("", map).raster.pixels[1].r, 255);
}

TEST(DataUri, HasTheVectorsOfRfc4648) {
  for (const auto& [bytes, text] : {std::pair("f", "Zg=="), {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}})
    EXPECT_EQ(pngDataUri(bytes), std::string("data:image/png;base64,") + text);
}

}  // namespace
}  // namespace voxelscope::test
