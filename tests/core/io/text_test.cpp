// Tables of points, in the forms that people and their programs save.

#include "core/base/random.hpp"
#include "core/io/import_preview.hpp"
#include "core/io/open_cloud.hpp"
#include "core/io/text/cell_number.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class TextTable : public testing::Test {
protected:
  CloudPtr open(const std::string& name, std::string_view text, const ImportChoices& choices = {}) const {
    return openCloud({m_scratch.write(name, text)}, {.task = {}, .import = choices});
  }

  static std::vector<Vec3d> positionsOf(const Cloud& cloud) {
    std::vector<Vec3d> positions(cloud.points.size());
    for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = cloud.position(i);
    return positions;
  }

  Scratch m_scratch;
};

const std::vector<Vec3d> kTwoPoints{{1.5, -2.25, 3}, {4, 5.5, -6.75}};

TEST_F(TextTable, OfPosesOrACalibrationIsNamedForWhatItIs) {
  const std::string matrix = "0.8 -0.6 0 4{0}0.6 0.8 0 5{0}0 0 1 6";
  const std::string inRow = fmt::format(fmt::runtime(matrix), ' ');
  const std::string stacked = fmt::format(fmt::runtime(matrix), '\n') + "\n0 0 0 1\n";
  const std::vector<std::pair<std::string, const char*>> files{
      {inRow + "\n" + inRow + "\n", "poses"},
      {"7 " + inRow + " 0 0 0 1\n", "poses"},
      {"# time tx ty tz qx qy qz qw\n1.5 1 2 3 0.5 0.5 0.5 0.5\n1.6 1 2 4 0.1 0.7 0.1 0.7\n", "poses"},
      {stacked + stacked, "poses"},
      {"0 0 1\n" + stacked + "1 1 2\n" + stacked, "poses"},
      {"time,x,y,z,roll,pitch,yaw\n0,1,2,3,0,0,0.1\n", "poses"},
      {stacked, "calibration"},
      {"525 0 319.5\n0 525 239.5\n0 0 1\n", "calibration"},
      {"P2: " + inRow + "\nTr: " + inRow + "\n", "calibration"}};
  for (const auto& [text, likeness] : files)
    EXPECT_THAT(messageOf<Error>([&, &file = text] { open("a.txt", file); }), HasSubstr(likeness)) << text;
  EXPECT_EQ(open("a.txt", inRow, {.columns = {"_", "_", "_", "x", "_", "_", "_", "y", "_", "_", "_", "z"}})
                ->position(0),
            (Vec3d{4, 5, 6}));
  EXPECT_EQ(open("a.txt", "1 2 3 0 0.6 0.8 0\n4 5 6 1 0 0 0.01\n")->points.size(), 2);
}

TEST_F(TextTable, DoesNotTakeAThousandsCommaForADecimalOne) {
  for (const char* text : {"1,234\t2,500\t987\n987\t1,000\t1,001\n", "x,y,z\n\"1,234\",20,30\n987,21,31\n"}) {
    EXPECT_THAT(messageOf<AmbiguousInput>([&] { open("a.csv", text); }), HasSubstr("1,234")) << text;
    EXPECT_EQ(open("a.csv", text, {.decimal = '.'})->position(0).x, 1234);
  }
  EXPECT_THAT(messageOf<AmbiguousInput>([&] { open("a.csv", "1.234;2;3\n987;5;3\n"); }), HasSubstr("1.234"));

  EXPECT_EQ(open("a.csv", "1,234;2;3\n987;0,5;3\n")->points[0].x, 1.234F);
  EXPECT_EQ(open("a.csv", "1,234;2;3\n987;0.5;3\n")->points[0].x, 1234);
}

TEST_F(TextTable, OfParaViewHasItsNormalsFound) {
  EXPECT_EQ((*open("a.csv", "Normals:0,Normals:1,Normals:2,Points:0,Points:1,Points:2\n0,1,0,4,5,6\n")
                  ->field("ny"))[0],
            1);
}

TEST_F(TextTable, OfVeloViewHasItsPositionsFound) {
  for (const char* header :
       {R"("Points_m_XYZ:0","Points_m_XYZ:1","Points_m_XYZ:2")", "Points:0,Points:1,Points:2"})
    EXPECT_EQ(positionsOf(*open(
                  "a.csv", fmt::format("intensity,{},laser_id\n9,1.5,-2.25,3,0\n9,4,5.5,-6.75,1\n", header))),
              kTwoPoints);
}

TEST_F(TextTable, OfManyBlocksKeepsItsOrderWhetherOrNotEveryLineIsPlain) {
  constexpr std::size_t kRows = 12'000;
  Random random(5);
  std::vector<Vec3d> points(kRows);
  for (Vec3d& point : points)
    point = Vec3f{random.between(-9, 9), random.between(0, 1e-6F), random.between(-900, 9)}.as<double>();
  const auto rows = [&](const char* form, const char* oddity) {
    std::string text;
    for (std::size_t i = 0; i < kRows; ++i)
      text += (i == 11'000 ? oddity : "") +
              fmt::format(fmt::runtime(form), points[i].x, points[i].y, points[i].z);
    return text;
  };
  const std::string pcd = "FIELDS x y z\nPOINTS 12000\nDATA ascii\n";
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 12000\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
  for (const char* oddity : {"", "\n"}) {
    std::string german = rows("{};{};{}\r\n", oddity);
    std::ranges::replace(german, '.', ',');
    for (const auto& [name, text] : {std::pair("a.pcd", pcd + rows("{} {} {}\n", oddity)),
                                     {"a.ply", ply + rows(" {}  {}\t{} \r\n", oddity) + "3 0 1 2\n"},
                                     {"a.pts", "12000\n" + rows("{} {} {}\n", oddity) + "\n\n"},
                                     {"a.csv", "x,y,z\n" + rows("{}, {}, {}\n", oddity)},
                                     {"a.txt", german}})
      EXPECT_TRUE(positionsOf(*open(name, text)) == points) << name;
  }
  EXPECT_THAT(messageOf([&] { open("a.xyz", rows("{} {} {}\n", "1 2-3\n")); }), HasSubstr("line 11001"));
  EXPECT_THAT(messageOf([&] { open("a.pcd", pcd + rows("{} {} {}\n", "1 2 3\n")); }),
              HasSubstr("line 12004"));
}

TEST_F(TextTable, OpensAsEachProgramSavesIt) {
  const std::vector<std::pair<const char*, std::string>> forms{
      {"plain.xyz", "1.5 -2.25 3\n4 5.5 -6.75\n"},
      {"no final line break.XYZ", "1.5 -2.25 3\n4 5.5 -6.75"},
      {"aligned.asc", "   1.500\t -2.250   3.000  \r\n\r\n   4.000\t  5.500  -6.750\r\n\x1a"},
      {"padded tabs.txt", "1.5\t\t-2.25\t\t3\n4\t\t5.5\t\t-6.75\n"},
      {"excel utf-8.csv", "\xEF\xBB\xBFX,Y,Z\r\n1.5,-2.25,3\r\n4,5.5,-6.75\r\n,,\r\n,,\r\n"},
      {"excel german.csv", "sep=;\r\nMessung vom 3. Mai;;\r\n;;\r\nZ;X;Y\r\n3;1,5;-2,25\r\n-6,75;4;5,5\r\n"},
      {"excel mac.csv", "x,y,z\r1.5,-2.25,3\r4,5.5,-6.75\r"},
      {"libreoffice german.csv", "x,y,z\n\"1,5\",\"-2,25\",3\n4,\"5,5\",\"-6,75\"\n"},
      {"powershell.csv",
       "#TYPE Object\r\n\"X\",\"Y\",\"Z\"\r\n\"1.5\",\"-2.25\",\"3\"\r\n\"4\",\"5.5\",\"-6.75\"\r\n"},
      {"swedish.tsv", "x\ty\tz\n1,5\t\u22122,25\t3\n4\t5,5\t\u22126,75\n"},
      {"blanks and commas.txt", "1,5 -2,25 3\n4 5,5 -6,75\n"},
      {"comma and blank.txt", "1.5, -2.25, 3\n4, 5.5, -6.75\n"},
      {"commas twice.csv", "x,y,z\n1,5,-2,25,3,0\n4,0,5,5,-6,75\n"},
      {"pipes.txt", "X|Y|Z|\n1.5|-2.25|3|\n4|5.5|-6.75|\n"},
      {"numpy.txt", "# y x z\n-2.25e+00,1.5e+00,3.0e+00\n5.5e+00,4.0e+00,-6.75e+00\n"},
      {"pandas.csv", ",0,1,2\n0,1.5,-2.25,3.0\n1,4.0,5.5,-6.75\n"},
      {"pandas no index.csv", "0,1,2\n1.5,-2.25,3.0\n4.0,5.5,-6.75\n"},
      {"r.txt", "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2.25 3\n\"2\" 4 5.5 -6.75\n"},
      {"cloudcompare.asc", "//X Y Z Scalar field\n2\n1.5 -2.25 3 7\n4 5.5 -6.75 1\n"},
      {"paraview.csv", "\"t\",\"Points:0\",\"Points:1\",\"Points:2\"\n9,1.5,-2.25,3\n9,4,5.5,-6.75\n"},
      {"survey.csv", "Point #,Northing (m),Easting (m),Elevation (m)\n1,-2.25,1.5,3\n2,5.5,4,-6.75\n"},
      {"units.txt", "Scan 12 of 2024 03 01\nX [m] Y [m] Z [m]\n1.5 -2.25 3\n4 5.5 -6.75\n"},
      {"fortran.txt", "% made by a solver\n 0.15D+01 -0.225D+01 +3.\n 4 .55E1 -6.75 # last\n"},
      {"two scans.pts", "1\n1.5 -2.25 3 -1200 1 2 3\n1\n4 5.5 -6.75 -90 4 5 6\n"},
      {"joined by excel.csv", "\xEF\xBB\xBFx,y,z\n1.5,-2.25,3\n\xEF\xBB\xBFx,y,z\n4,5.5,-6.75\n"},
      {"aligned by tabs.txt", "x\ty\tz\n1.5\t\t-2.25\t\t3\n4\t\t5.5\t\t-6.75\n"},
      {"origin.txt", "Origin: 500000 5400000\n1.5 -2.25 3\n4 5.5 -6.75\n"},
      {"settings.csv", "Offset,0.5,0.25\nx,y,z\n1.5,-2.25,3\n4,5.5,-6.75\n"},
      {"labelled.txt", "# Columns: y x z\n-2.25 1.5 3\n5.5 4 -6.75\n"},
      {"rostopic.csv", "%time,field.x,field.y,field.z\n17,1.5,-2.25,3\n18,4,5.5,-6.75\n"},
      {"numbered.csv", "N,East,Nord,H\n1,1.5,-2.25,3\n2,4,5.5,-6.75\n"},
      {"r row numbers.csv", "X,Easting,Northing,Elevation\n1,1.5,-2.25,3\n2,4,5.5,-6.75\n"},
      {"pixels beside.csv", "Easting,Northing,Elevation,px,py\n1.5,-2.25,3,7,8\n4,5.5,-6.75,9,6\n"},
      {"dotnet.txt", "1,5, -2,25, 3,0\n4,0, 5,5, -6,75\n"},
      {"commas twice and a count.csv", "x,y,z,i\n1,5,-2,25,3,0,200\n4,0,5,5,-6,75,100\n"},
      {"joined.csv", "x,y,z\n1.5,-2.25,3\nx,y,z\n4,5.5,-6.75\n"},
      {"点 云.CSV", "\xB5\xE3\xD4\xC6\nx,y,z,\xC7\xBF\xB6\xC8\n1.5,-2.25,3,1\n4,5.5,-6.75,2\n"},
      {"commas.pcd", "FIELDS x y z\nPOINTS 2\nDATA ascii\n1,5 -2,25 3\n4 5,5 -6,75\n"},
      {"wide.ply",
       "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
       "end_header\n1.5 -2.25 3\n4 5.5 -6.75\n"}};
  for (const auto& [name, text] : forms) {
    SCOPED_TRACE(name);
    std::vector<std::string> encodings{text};
    if (std::ranges::all_of(text, [](unsigned char c) { return c > 0 && c < 0x80; }))
      encodings.insert(encodings.end(), {utf16(text), utf16(text, std::endian::big), utf16(text).substr(2)});
    for (const std::string& bytes : encodings) {
      CloudPtr cloud;
      ASSERT_EQ(refusalOf([&, file = name] { cloud = open(file, bytes); }), "");
      EXPECT_EQ(positionsOf(*cloud), kTwoPoints);
      EXPECT_THAT(cloud->warnings, IsEmpty());
    }
  }
}

TEST_F(TextTable, TakesARowOfTotalsForNoPoint) {
  const CloudPtr cloud = open("a.csv", "id,x,y,z\n1,1.5,-2.25,3\n2,4,5.5,-6.75\nTotal,5.5,3.25,-3.75\n");
  EXPECT_EQ(positionsOf(*cloud), kTwoPoints);
  EXPECT_THAT(cloud->warnings, testing::ElementsAre(HasSubstr("after the last point")));
}

TEST_F(TextTable, IsNotWhatAPcdIsTakenFor) {
  EXPECT_EQ(positionsOf(*open("a.txt",
                              "VERSION 0.7\nFIELDS x y z\nPOINTS 2\nDATA ascii\n1.5 -2.25 3\n4 5.5 -6.75\n")),
            kTwoPoints);
}

TEST_F(TextTable, KnowsUnitsThatAreSpelledOutAndATailOfZeros) {
  const CloudPtr mixed = open("a.csv", "X (kilometers),Y (kilometers),Z (meters)\n1,2,500\n2,1,1500\n");
  EXPECT_NEAR(mixed->bounds.size().z / mixed->bounds.size().x, 1, 1e-6);
  EXPECT_THAT(open("b.xyz",
                   [] {
                     std::string rows;
                     for (int i = 0; i < 100; ++i) rows += fmt::format("{}.5 {}.25 3.75\n", i % 7, i % 11);
                     return rows + "1.5 2.5 3." + std::string(4000, '\0');
                   }())
                  ->warnings,
              testing::ElementsAre(HasSubstr("zero bytes")));
}

TEST_F(TextTable, ReadsGroupedThousandsAndKeepsTheirMillimetres) {
  for (const char* text :
       {"x,y,z\n\"512,700.881\",\"5,403,547.502\",295\n", "x;y;z\n512.700,881;5.403.547,502;295\n",
        "x;y;z\n512 700,881;5 403 547,502;295\n", "x;y;z\n512\u202F700,881;5\u00A0403\u00A0547,502;295\n",
        "x;y;z\n512 700.881;5 403 547.502;295.000\n", "x\ty\tz\n512 700,881\t5 403 547,502\t295\n",
        "x;y;z\n512'700.881;5'403'547.502;295\n"})
    EXPECT_LT(length(open("a.csv", text)->position(0) - Vec3d{512'700.881, 5'403'547.502, 295}), 1e-5)
        << text;
  EXPECT_EQ(open("a.csv", "x;y;z\n1.234;0,5;2\n")->position(0), (Vec3d{1234, 0.5, 2}));
  EXPECT_EQ(open("a.csv", "x,y,z\n\"1,234\",0.5,2\n")->position(0), (Vec3d{1234, 0.5, 2}));
  const std::string either = "1,250\t2,500\t3,000\n";
  EXPECT_THAT(open("a.txt", either)->warnings, ElementsAre(HasSubstr("--decimal point")));
  EXPECT_EQ(open("a.txt", either, {.decimal = '.'})->position(0), (Vec3d{1250, 2500, 3000}));
  for (const char* bad : {"1,23,456.7", "1.2.3", "12,", "0,123.4", "1,234.5,6", "--1", "0x10"})
    EXPECT_EQ(parseCell(bad, Marks::DecimalPoint), std::nullopt) << bad;
}

TEST_F(TextTable, KeepsRowsWithMissingValuesAndSaysWhatItLeavesOut) {
  const CloudPtr cloud = open("a.csv",
                              "x,y,z,note,i\nm,m,m,text,count\n1,2,3,\"a, "
                              "\"\"b\"\"\nc\",\n#N/A,2,3,tree,NA\n,,3,x,5\n-1.#IND,1,inf,y,6\n");
  EXPECT_EQ(std::pair(cloud->points.size(), cloud->finitePoints), std::pair(std::size_t{4}, std::size_t{1}));
  EXPECT_TRUE(std::isnan((*cloud->field("i"))[0]));
  EXPECT_EQ((*cloud->field("i"))[2], 5);
  EXPECT_THAT(cloud->warnings,
              ElementsAre(HasSubstr("line 2 holds no numbers"), HasSubstr("\"note\" holds text")));
  EXPECT_THAT(open("a.csv", "x;y;z\n")->points, IsEmpty());
  EXPECT_THAT(open("a.pts", "0\n")->points, IsEmpty());
}

TEST_F(TextTable, LosesNoPointToADescriptionAndNoRowInSilence) {
  const std::string third = "7.5,8.5,9.5\n";
  for (const auto& [text, points, warning] : std::vector<std::tuple<std::string, int, const char*>>{
           {"1.5,2.5,3.5,CP1\n4.5,5.5,6.5\n" + third, 3,
            "after the last column was not read: 1 row, from line 1"},
           {"1.5 2.5 3.5 control point\n4.5 5.5 6.5 GND\n7.5 8.5 9.5 GND\n", 3, "holds text"},
           {"1 2 3 4 first scan\n4.5 5.5 6.5\n7.5 8.5 9.5\n", 2, "line 1 was taken for a title"},
           {"n,x,y,z\n\"#1\",1,2,3\n#ff0000,4,5,6\nP3," + third, 3, "holds text"},
           {"n,x,y,z\n#1,1,2,3\nP2,4,5,6\n#P3," + third, 1,
            "look like points were passed over: 2 rows, from line 2"},
           {"x,y,z,code\n1,2,3,10\n4,5,6,20\n7,8,9,TREE\n", 3,
            "\"code\" counts as missing: 1 cell, from line 4"},
           {"x,y,z,status\n1,2,3,fixed\n", 1, "\"status\" counts as missing"},
           {third + third + "END\n", 2, "after the last point"},
           {"0,1,2\n5,6,7\n", 2, "pandas"}}) {
    const CloudPtr cloud = open("a.txt", text);
    EXPECT_EQ(cloud->finitePoints, points) << text;
    EXPECT_THAT(cloud->warnings, testing::Contains(HasSubstr(warning))) << text;
  }
  EXPECT_THAT(open("a.csv", "Easting,Northing,Ortho Height,Height\n1,2,3,4\n")->sources[0].format,
              HasSubstr("z is \"Height\""));
  EXPECT_EQ(open("a.csv", "x (left),y,z\n1,2,3\n")->sources[0].unit, "");
  EXPECT_EQ(open("a.csv", "X_ft,Y_ft,Z_ft\n1,2,3\n")->sources[0].unit, "feet");
  EXPECT_THROW(open("a.pts", "9 1.5 2.5 3\n1 4 5.5 6\n"), AmbiguousInput);
}

TEST_F(TextTable, NamesOnlyTheColumnsThatTheirValuesGiveAway) {
  const auto format = [this](const char* text) { return open("a.txt", text)->sources[0].format; };
  EXPECT_THAT(format("1.5 2 3 10 20 30 0 0.6 0.8\n"), HasSubstr("x, y, z, red, green, blue, nx, ny, nz"));
  EXPECT_THAT(format("1.5 2 3 -900 10 20 30\n"), HasSubstr("x, y, z, column 4, red, green, blue"));
  EXPECT_THAT(format("1.5 2 3 9 10 20 30\n"), HasSubstr("z, column 4, column 5"));
  EXPECT_THAT(open("a.pts", "1\n1 2 3 9 10 20 30\n")->colours, ElementsAre(Colour{10, 20, 30, 255}));
  EXPECT_THAT(open("a.xyzrgb", "1 2 3 1 0 0.5\n")->colours, ElementsAre(Colour{255, 0, 128, 255}));
}

TEST_F(TextTable, AsksRatherThanGuessesAndTakesTheAnswer) {
  struct Case {
    const char* text;
    const char* flag;
    ImportChoices answer;
  };
  for (const Case& c : std::vector<Case>{
           {"1,-2.25,1.5,3\n2,5.5,4,-6.75\n3,0,0,0\n", "--columns _,x,y,z", {{"_", "y", "x", "z"}}},
           {"P1 1.5 -2.25 3 big tree\nP2 4 5.5 -6.75 old well\n",
            "--columns _,x,y,z",
            {{"_", "x", "y", "z"}}},
           {"900,1.5,-2.25,3\n1,4,5.5,-6.75\n", "_,y,x,z", {{"_", "x", "y", "z"}}},
           {"x y z\n1 1.5 -2.25 3\n2 4 5.5 -6.75\n", "--columns _,x,y,z", {{"_", "x", "y", "z"}}},
           {"Point ID X Y Z\n1 1.5 -2.25 3\n1 4 5.5 -6.75\n", "does not match", {{"_", "x", "y", "z"}}},
           {"# Offset x y z\n1.5 -2.25 3 9\n4 5.5 -6.75 8\n", "does not match", {{"x", "y", "z", "_"}}},
           {"Northing (m) Easting (m) Ortho Height (m)\n-2.25 1.5 3\n5.5 4 -6.75\n",
            "does not match",
            {{"y", "x", "z"}}},
           {"1,5,-2,25,3,0,200\n4,0,5,5,-6,75,100\n", "--decimal", {.decimal = ','}},
           {"# x,y,z\n1,5,-2,25,3,0\n4,0,5,5,-6,75\n", "--decimal", {.decimal = ','}},
           {"u;v;w\n1.5;-2.25;3\n4;5.5;-6.75\n", "--columns x,y,z", {{"X", "Y", "Z"}}},
           {"x,y,z,X\n1.5,-2.25,3,0\n4,5.5,-6.75,0\n", "--columns", {{"x", "y", "z", "_"}}},
           {"1,5,-2,25,3,0\n4,0,5,5,-6,75\n", "--decimal", {.decimal = ','}}}) {
    SCOPED_TRACE(c.text);
    EXPECT_THAT(messageOf<AmbiguousInput>([&] { open("a.csv", c.text); }),
                testing::AllOf(HasSubstr("a.csv: "), HasSubstr(c.flag)));
    EXPECT_NE(previewImport(m_scratch.path("a.csv"), {}).doubt, "");
    const ImportPreview answered = previewImport(m_scratch.path("a.csv"), c.answer);
    EXPECT_EQ(answered.doubt + answered.failure, "");
    for (const ImportChoices& choices : {c.answer, answered.choices})
      EXPECT_THAT(positionsOf(*open("a.csv", c.text, choices)), testing::IsSupersetOf(kTwoPoints));
  }
  EXPECT_EQ(positionsOf(*open("a.txt", "640 480\n1.5~-2.25~3\n4~5.5~-6.75\n", {.separator = '~', .skip = 1})),
            kTwoPoints);
}

TEST_F(TextTable, NamesTheLineAndTheCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
           {"1 2 3\n4 5 6\n7 8", "line 3: it has 2 values"},
           {"1 2\n1 2 3\n4 5 6\n", "line 1: it has 2 values"},
           {"1.5 2x 3\n4 5 6\n7 8 9\n", "line 1: \"2x\" in the column \"y\""},
           {"x,y,z\n1,2,3\n#DIV/0!,2,3\n", "line 3: \"#DIV/0!\""},
           {"x;y;z\n1;2;3\n#WERT!;2;3\n", "line 3: \"#WERT!\""},
           {"x,y,z\n1,2,3\n1,2,3,4\n1,2,3\n", "line 3: it has 4 values"},
           {"x,y,z\n1,2,3\n\"4,5", "line 3: a quote is never closed"},
           {"3\n1 2 3\n4 5 6\n", "truncated"},
           {"1\n1 2 3\n4 5 6\n", "line 3: there are more rows"},
           {"99999999999999\n1 2 3\n", "truncated"},
           {"1 2\n3 4\n", "needs x, y and z"},
           {"Dear reader,\nhello\n", "none of its first rows"},
           {"NCOLS 3\nnrows 1\n1 2 3\n", "Esri raster"},
           {bytesOf(1.0F, 2.0F, 3.0F), "not text"},
           {"PK\3\4", "zip"},
           {"version https://git-lfs", "Git LFS"},
           {utf16("1 2 3\n4 5 6\n") + "7", "truncated"}})
    EXPECT_THAT(messageOf<Error>([this, bytes = text] { open("a.txt", bytes); }),
                testing::AllOf(HasSubstr("a.txt: "), HasSubstr(cause)));
  EXPECT_THAT(messageOf<Error>([this] {
                open("a.txt", "1 2 3", {{"x", "y", "y"}});
              }),
              HasSubstr("one column must be named y"));
  EXPECT_THAT(messageOf<Error>([this] {
                open("a.txt", "1 2 3", {{"x", "y", "z", "i"}});
              }),
              HasSubstr("but 4 are named"));
}

TEST_F(TextTable, RoundTripsRandomTablesInRandomDialects) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const char* separator = std::array{",", ";", "\t", " ", "|", "  ", " ; "}.at(random.below(7));
    const bool commas = random.chance(0.4F);
    const bool quoted = random.chance(0.3F) || (commas && separator[0] == ',');
    const bool header = random.chance(0.7F);
    const std::size_t first = header ? random.below(3) : 0;
    const char* ending = random.chance(0.5F) ? "\r\n" : "\n";
    std::string text = random.chance(0.3F) ? std::string("Exported points") + ending : "";
    const auto addRow = [&](const auto& cellOf) {
      for (std::size_t i = 0; i < 3; ++i)
        text += fmt::format("{0}{1}{2}{1}", i > 0 ? separator : "", quoted ? "\"" : "",
                            cellOf(static_cast<int>((first + i) % 3)));
      text += ending;
    };
    if (header) addRow([&](int axis) { return (random.chance(0.5F) ? "xyz" : "XYZ")[axis]; });
    std::vector<Vec3d> points(1 + random.below(seed % 50 == 0 ? 3000 : 20));
    for (Vec3d& point : points) {
      for (int axis = 0; axis < 3; ++axis)
        point[axis] = (static_cast<double>(random.below(64'000)) - 32'000) / 64;
      if (random.chance(0.1F)) text += std::string(random.chance(0.5F) ? "# note" : "") + ending;
      addRow([&](int axis) {
        std::string cell = fmt::format("{}", point[axis]);
        std::ranges::replace(cell, '.', commas ? ',' : '.');
        return cell;
      });
    }
    ASSERT_EQ(positionsOf(*open("a.txt", random.chance(0.2F) ? utf16(text) : text)), points)
        << text.substr(0, 300);
  }
}

}  // namespace
}  // namespace voxelscope::test
