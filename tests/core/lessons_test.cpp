#include "core/io/open_cloud.hpp"
#include "core/lessons/figures.hpp"
#include "core/lessons/kernel_source.hpp"
#include "core/lessons/lesson.hpp"
#include "core/normals/report/report.hpp"
#include "core/normals/sort_and_reduce.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Lessons, StepsStartFromWhatTheLessonShares) {
  const Lesson lesson = parseLesson(
      "\xEF\xBB\xBF# Title\r\nWhy.\r\n```setup\r\nworkspace: image\r\nopen: in.png\r\na: 1\r\nb: "
      "2\r\n```\r\n## One\r\n```\r\n## code\r\n```\r\n"
      "## Two\r\n```setup\r\nopen: sample:colours\r\nc: x: y\r\na: 3\r\n```\r\nText.",
      "folder/l.md");
  EXPECT_EQ(std::pair(lesson.title, lesson.summary), std::pair(std::string("Title"), std::string("Why.")));
  ASSERT_EQ(lesson.steps.size(), 2);
  EXPECT_EQ(lesson.steps[0].input, "folder/in.png");
  EXPECT_THAT(lesson.steps[0].text, HasSubstr("## code"));
  EXPECT_EQ(lesson.steps[1].input, "sample:colours");
  std::string settings;
  for (const LessonSetting& setting : lesson.steps[1].settings)
    settings += setting.name + "=" + setting.value + ";";
  EXPECT_EQ(settings, "a=3;b=2;c=x: y;");
}

TEST(Lessons, ABadOneNamesItsLineAndLeavesTheOthers) {
  const Scratch scratch;
  scratch.write("1.md", "# T\n```setup\nno colon\n```");
  scratch.write("2.md", "# T\n## S\n```setup\nworkspace: bev\nopen: sample:street\n```");
  scratch.write("3.md", "# T\n## S\n");
  scratch.write("4.MD", "# T\n## S\n```setup\n");
  scratch.write("5.md", "");
  const LessonShelf shelf = readLessons({scratch.path(""), scratch.path("absent")});
  EXPECT_EQ(shelf.lessons.size(), 1);
  EXPECT_THAT(shelf.refusals, ElementsAre(HasSubstr("1.md, line 3: "), HasSubstr("needs a workspace"),
                                          HasSubstr("never closed"), HasSubstr("5.md")));
}

TEST(Lessons, FiguresStayTextAndMissingOnesAreNamed) {
  const FilledText filled = fillIn("{a} {b.c} {} {Not one} {", {{{"a", "<b>*{b.c}"}}}, "?");
  EXPECT_EQ(filled.markdown, R"(**\<b\>\*\{b\.c\}** ? {} {Not one} {)");
  EXPECT_THAT(filled.missing, ElementsAre("b.c"));
  const std::string code = "`int a[] = {0};`\n```\nfloat b[1] = {x};\n```\n` ";
  EXPECT_EQ(fillIn(code + "{x}", {}, "?").markdown, code + "?");
}

TEST(Lessons, SortAndReduceGivesTheBackendsVoxelsInTheirOrder) {
  for (int seed = 1; seed <= 5; ++seed) {
    const CloudPtr cloud = openInput({"sample:shapes?points=60&seed=" + std::to_string(seed)}).cloud;
    const double voxel = 0.3 * seed;
    const NormalsResultPtr result =
        computeNormals(hostNormalsBackends().front(), cloud, settingsForVoxel(voxel));
    const std::vector<SortAndReduce::Run> runs = sortAndReduce(*cloud, voxel).value_or(SortAndReduce()).runs;
    ASSERT_EQ(runs.size(), result->voxels.size());
    for (std::size_t i = 0; i < runs.size(); ++i) {
      EXPECT_EQ(runs[i].points, result->voxels[i].points);
      EXPECT_LT(
          length(runs[i].sum / static_cast<double>(runs[i].points) - result->position(result->voxels[i])),
          1e-6);
    }
  }
}

TEST(KernelSource, ADefinitionIsToldFromCallsAndKeepsItsComment) {
  const std::string source =
      "int f(int);\nvoid g() {\n  if (h( f(1))) {}\n}\n\n/// Says {.\ntemplate <class T>\nint f(T t) const "
      "{\n  // }\n  { return t; }\n}\nint x;";
  const Excerpt excerpt = findDefinition(source, "f").value_or(Excerpt());
  EXPECT_EQ(excerpt.firstLine, 6);
  EXPECT_EQ(excerpt.text, source.substr(source.find("///"), source.rfind('}') + 1 - source.find("///")));
  EXPECT_FALSE(findDefinition(source, "h"));
}

TEST(Claims, CompareFiguresAsTheyAreShown) {
  const Figures figures{{{"fast", "950 µs"},
                         {"slow", "1.9 ms"},
                         {"share", "85%"},
                         {"count", "1,200"},
                         {"bias", "−0.5"},
                         {"verdict", "a > b here"}}};
  for (const char* claim : {"fast < slow", "slow = 2 * fast", "timed: fast < 1 ms", "share >= 0.85",
                            "count == 1200", "bias < 0", "count != 1", "verdict has \"a > b\""})
    EXPECT_EQ(parseClaim(claim).holds(figures), true) << claim;
  for (const char* claim :
       {"slow <= fast", "slow > 2 * fast", "slow > 1 s", "share > 90%", "verdict has \"c\""})
    EXPECT_EQ(parseClaim(claim).holds(figures), false) << claim;
  EXPECT_EQ(parseClaim("absent > 0").holds(figures), std::nullopt);
  for (const char* wrong : {"fast", "fast <", "a * b = 1"}) EXPECT_THROW(parseClaim(wrong), Error) << wrong;
}

}  // namespace
}  // namespace voxelscope::test
