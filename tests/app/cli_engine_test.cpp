// What the commands have through the engine that they share.

#include "core/bev/parameters.hpp"
#include "core/image/parameters.hpp"
#include "core/normals/parameters.hpp"
#include "core/sparse/parameters.hpp"
#include "kernels/image_backends.hpp"
#include "kernels/sparse_backends.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

Finished cli(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), builtProgram("voxelscope-cli"));
  return runProgram(std::move(arguments));
}

template <class Backend, class Table>
void expectHelpToList(const std::string& command, const Backends<Backend>& backends,
                      const Table& parameters) {
  const std::string help = cli({command, "--help"}).out;
  for (const Backend& backend : backends) EXPECT_THAT(help, HasSubstr(backend.name)) << command;
  forEachParameter(parameters, [&](const auto& parameter) {
    EXPECT_THAT(help, HasSubstr(std::string(parameter.flag))) << command;
    for (const auto& choice : parameter.choices) EXPECT_THAT(help, HasSubstr(std::string(choice.key) + ": "));
  });
}

TEST(CliHelp, NamesEveryBackendParameterAndChoice) {
  expectHelpToList("normals", normalsBackends(), kAllNormalsParameters);
  expectHelpToList("bev", bevBackends(), std::tuple_cat(kBevParameters, kSourceParameters));
  expectHelpToList("sparse", sparseBackends(), kSparseParameters);
  expectHelpToList("image", imageBackends(), kImageParameters);
}

TEST(CliParameters, OfEveryKindReachTheJson) {
  const Finished run =
      cli({"bev", "--rig=sample:street", "--method=fast-bev", "--colour", "--size=8x16", "--range=10",
           "--heights=-1,0.5", "--along-ground", "--depths=0:9:3", "--iterations=1", "--json"});
  const json report = json::parse(run.out);
  const json& parameters = report.at("parameters");
  EXPECT_EQ(json({parameters.at("method"), parameters.at("range"), parameters.at("heights"),
                  parameters.at("along_ground"), parameters.at("centred")}),
            json::parse(R"(["fast-bev", 10, [-1, 0.5], true, false])"));
  EXPECT_FALSE(parameters.contains("depths"));
  EXPECT_THAT(run.err, HasSubstr("fast-bev does not use --depths"));
  const Finished wrong = cli({"image", "--input=sample:chart", "--op=blur?"});
  EXPECT_EQ(wrong.exitCode, 2);
  EXPECT_THAT(wrong.err, HasSubstr("choose from gray, swap, fused"));
}

TEST(CliGates, JudgeImagesAndMapsToo) {
  const auto image = [](const std::string& limit) {
    return cli({"image", "--input=sample:chart?size=64x64", "--against=float-truncated", "--iterations=1",
                "--json", limit});
  };
  EXPECT_EQ(image("--max-abs=1").exitCode, 0);
  const Finished failed = image("--max-abs=0");
  EXPECT_EQ(failed.exitCode, 3);
  EXPECT_EQ(json::parse(failed.out).at("gate").at("passed"), false);
  EXPECT_EQ(image("--max-abs=-1").exitCode, 2);

  std::vector<std::string> bev{"bev",         "--rig=sample:street", "--colour",
                               "--size=8x16", "--iterations=1",      "--max-abs=0"};
  EXPECT_EQ(cli(bev).exitCode, 2);
  bev.emplace_back("--against=cpu");
  EXPECT_THAT(cli(bev).out, HasSubstr("The gate passed."));
  const std::string camera =
      json::parse(
          cli({"bev", "--rig=sample:street", "--colour", "--size=8x16", "--iterations=1", "--json"}).out)
          .at("input")
          .at("cameras")
          .at(0);
  bev.insert(bev.end(), {"--nudge=" + camera + ":yaw=5", "--b-unnudged"});
  EXPECT_EQ(cli(bev).exitCode, 3);
}

class CliSequence : public testing::Test {
protected:
  CliSequence() {
    std::filesystem::create_directory(m_scratch.path("drive"));
    for (const int frame : {8, 9, 10}) {
      std::string bytes;
      for (const Vec3f& point : pointsOf(frame)) bytes += bytesOf(point, 0.5F);
      m_scratch.write("drive/" + std::to_string(frame) + ".bin", bytes);
    }
  }

  static Points pointsOf(int frame) { return mixedScene(300 * frame, frame); }

  Finished run(std::vector<std::string> more) const {
    more.insert(more.begin(), {"normals", "--sequence", "--voxel=0.1", "--input", m_scratch.path("drive")});
    return cli(more);
  }

  Scratch m_scratch;
};

TEST_F(CliSequence, TakesAFoldersFramesInOrderWithoutMergingThem) {
  const json report = json::parse(run({"--json", "--iterations=2"}).out);
  EXPECT_EQ(report.at("sequence").at("frames"), 3);
  EXPECT_EQ(report.at("sequence").at("frame_ms").at("count"), 6);
  for (int i = 0; i < 3; ++i) {
    const json& frame = report.at("frames").at(i);
    EXPECT_THAT(frame.at("name").get<std::string>(), testing::EndsWith("/" + std::to_string(8 + i) + ".bin"));
    EXPECT_EQ(frame.at("points"), pointsOf(8 + i).size());
    EXPECT_EQ(frame.at("voxels"),
              normalsOf("reference", cloudOf(pointsOf(8 + i)), {0.1, 0.3})->voxels.size());
  }
  EXPECT_THAT(run({}).out, HasSubstr("fit, without orienting"));
  EXPECT_THAT(run({"--orient=viewpoint"}).out, testing::Not(HasSubstr("orienting")));
}

TEST_F(CliSequence, GoesOnPastABadFrameAndFailsAtTheEnd) {
  m_scratch.write("drive/8.bin", "odd");
  const Finished finished = run({"--json"});
  EXPECT_EQ(finished.exitCode, 1);
  EXPECT_THAT(finished.err, HasSubstr("8.bin"));
  const json frames = json::parse(finished.out).at("frames");
  EXPECT_TRUE(frames.at(0).contains("error"));
  EXPECT_GT(frames.at(2).at("voxels"), 0);
}

TEST_F(CliSequence, RefusesWhatItWouldIgnore) {
  EXPECT_EQ(run({"--against=pcl"}).exitCode, 2);
  EXPECT_EQ(run({"--save-normals", m_scratch.path("n.ply")}).exitCode, 2);
  EXPECT_EQ(run({"--max-deg=1"}).exitCode, 2);
}

TEST(CliGpuChoice, NamesACardThatIsNotThereAndNeverTakesTheCpuInItsPlace) {
  const Finished absent = cli({"normals", "--input=sample:room?points=500", "--gpu=99"});
  EXPECT_EQ(absent.exitCode, 1);
  EXPECT_THAT(absent.err, HasSubstr("GPU 99 cannot be used"));
  EXPECT_EQ(cli({"normals", "--input=sample:room?points=500", "--gpu=-1"}).exitCode, 2);
  const Finished first = cli({"normals", "--input=sample:room?points=500", "--gpu=0", "--iterations=1"});
  EXPECT_EQ(first.exitCode, gpuInfo().usable() ? 0 : 1) << first.err;
}

}  // namespace

}  // namespace voxelscope::test
