// What the command line does when the files, the disk or the driver let it down.

#include "core/io/atomic_file.hpp"
#include "core/io/image.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>
#include <sys/wait.h>
#include <zlib.h>

#include <csignal>

namespace voxelscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Finished cli(std::vector<std::string> arguments, std::vector<std::string> before = {}) {
  before.push_back(builtProgram("voxelscope-cli"));
  arguments.insert(arguments.begin(), before.begin(), before.end());
  return runProgram(arguments);
}

std::ptrdiff_t filesIn(const Scratch& scratch) {
  return std::distance(std::filesystem::directory_iterator(scratch.path("")), {});
}

TEST(CliImport, NamesTheFlagThatEveryCommandThenTakes) {
  const Scratch scratch;
  const std::string file = scratch.write("a.csv", "1,0.5,0,0\n2,1.5,0,0\n3,0.5,1,0\n4,1.5,1,0\n");
  for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
           {"info"},
           {"normals", "--iterations=1"},
           {"bev", "--iterations=1"},
           {"sparse", "--iterations=1", R"(--net={"layers": [{"type": "subm"}]})"}}) {
    command.insert(command.end(), {"--input", file, "--json"});
    const Finished asked = cli(command);
    EXPECT_EQ(asked.exitCode, 1);
    EXPECT_THAT(asked.err, AllOf(HasSubstr(file), HasSubstr("--columns _,x,y,z")));
    command.emplace_back("--columns=_,x,y,z");
    EXPECT_EQ(nlohmann::json::parse(cli(command).out).at("input").at("max"), nlohmann::json({1.5, 1, 0}))
        << command[0];
  }
  ASSERT_EQ(cli({"normals", "--input", file, "--columns=_,x,y,z", "--save-report", scratch.path("r.html")})
                .exitCode,
            0);
  EXPECT_THAT(readFile(scratch.path("r.html")), HasSubstr("--columns _,x,y,z"));
  for (const char* mistake : {"--separator=ab", "--decimal=x", "--skip=-1", "--type=half"})
    EXPECT_EQ(cli({"info", "--input", file, mistake}).exitCode, 2) << mistake;
}

TEST(CliImport, KeepsHostileFieldNamesAsText) {
  const Scratch scratch;
  const std::string file = scratch.write("a.csv", "x,y,z,i\x1b[2J<b>\xFF\n1,2,3,4\n");
  EXPECT_THAT(cli({"info", "--input", file}).out, HasSubstr("?[2J<b>"));
  EXPECT_TRUE(nlohmann::json::accept(cli({"info", "--input", file, "--json"}).out));
}

TEST(CliImport, SendsNoControlCharacterToTheTerminal) {
  const Scratch scratch;
  const std::string nasty = "\x1B[2J\x07\xC2\x9B\x7F";
  const std::string good = scratch.write(nasty + ".csv", "x,y,z," + nasty + "\n1,2,3,4\n2,2,3,4\n2,3,3,4\n");
  const std::string bad = scratch.write(nasty + ".ply", "ply\nformat " + nasty + " 1.0\n");
  for (const std::vector<std::string>& arguments : {std::vector<std::string>{"info", "--input", good},
                                                    {"info", "--input", good, "--json"},
                                                    {"info", "--input", bad},
                                                    {"normals", "--input", good, "--against", good},
                                                    {"bev", "--rig", bad},
                                                    {"info", "--" + nasty}}) {
    const Finished run = cli(arguments);
    EXPECT_THAT(run.out + run.err,
                AllOf(testing::Not(testing::IsEmpty()), testing::Not(HasSubstr("\xC2\x9B"))));
    EXPECT_EQ((run.out + run.err).find_first_of("\x1B\x07\x7F"), std::string::npos) << arguments.back();
  }
}

TEST(CliFiles, RigsAndNetsOpenAsEditorsSaveThemOrSayWhyNot) {
  const Scratch scratch;
  const auto sparse = [&](const std::string& net) {
    return cli({"sparse", "--input=sample:street?points=500", "--iterations=1", "--net",
                scratch.write("网 net.JSON", net)});
  };
  const std::string net = "// mine\r\n{\"layers\": [{\"type\": \"subm\", \"kernel\": 3, \"kernel\": 1}]}";
  for (const std::string& bytes : {"\xEF\xBB\xBF" + net, utf16(net)}) {
    const Finished run = sparse(bytes);
    EXPECT_EQ(run.exitCode, 0);
    EXPECT_THAT(run.err, HasSubstr("\"kernel\" is given twice"));
  }
  const std::string deep = "{\"layers\": " + std::string(200'000, '[');
  EXPECT_THAT(sparse(deep).err, AllOf(HasSubstr("net.JSON: "), HasSubstr("nested over 100 deep")));
  EXPECT_THAT(sparse(net.substr(0, 30)).err, HasSubstr("line 2"));
  EXPECT_THAT(cli({"bev", "--rig", scratch.write("rig.json", utf16(deep))}).err, HasSubstr("nested over"));
  ASSERT_EQ(cli({"bev", "--rig=sample:street", "--method=lidar", "--iterations=1", "--save-rig",
                 scratch.path("rig.json")})
                .exitCode,
            0);
  scratch.write("rig.json", utf16(readFile(scratch.path("rig.json"))));
  EXPECT_EQ(cli({"bev", "--rig", scratch.path("rig.json"), "--method=lidar", "--iterations=1", "--save-rig",
                 scratch.path("again.json")})
                .exitCode,
            0);
}

std::string pngOf(std::uint32_t width, int depth, int colourType, const std::string& row) {
  const auto big = [](std::size_t value) {
    return bytesOf(__builtin_bswap32(static_cast<std::uint32_t>(value)));
  };
  const auto chunk = [&](const std::string& body) {
    return big(body.size() - 4) + body +
           big(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
  };
  std::string packed(100, '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(('\0' + row).data()), row.size() + 1);
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR" + big(width) + big(1) + static_cast<char>(depth) + static_cast<char>(colourType) +
               std::string(3, '\0')) +
         chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

TEST(CliFiles, ImagesInGreyWithAlphaOrDeepOpenAndSayWhatIsNotUsed) {
  const Scratch scratch;
  for (const auto& [png, red, note] : {std::tuple(pngOf(1, 8, 0, "\x40"), 64, ""),
                                       {pngOf(1, 1, 0, "\x80"), 255, ""},
                                       {pngOf(1, 8, 4, "\x40\1"), 64, "alpha"},
                                       {pngOf(1, 16, 0, "\x40\1"), 64, "16 bits"},
                                       {pngOf(1, 16, 6, "\x40\1\x40\2\x40\3\1\1"), 64, "alpha"}}) {
    const std::string path = scratch.write("a.PNG", png);
    EXPECT_THAT(readImage(path).pixels, ElementsAre(red, red, red));
    const std::string said = cli({"image", "--input", path, "--iterations=1"}).err;
    EXPECT_THAT(said, HasSubstr(note));
    EXPECT_EQ(said.empty(), *note == 0);
  }
  EXPECT_THAT(cli({"image", "--input", scratch.write("a.png", pngOf(2'000'000'000, 8, 0, "a"))}).err,
              HasSubstr("cannot hold 2000000000 x 1"));
}

TEST(Saving, ToAFullDiskLeavesTheOldFileWhole) {
  for (const auto& [flag, name] :
       {std::pair("--save-normals", "a.ply"), {"--save-study", "a.vxs"}, {"--save-report", "a.html"}}) {
    const Scratch scratch;
    const std::string path = scratch.write(name, "old");
    const Finished run = cli({"normals", "--input=sample:room?points=5000", "--iterations=1", flag, path},
                             {"prlimit", "--fsize=1000"});
    EXPECT_EQ(run.exitCode, 1);
    EXPECT_THAT(run.err, HasSubstr(path + ": cannot write it"));
    EXPECT_EQ(readFile(path), "old");
    EXPECT_EQ(filesIn(scratch), 1);
  }
}

/// In a child process. Returns how that ended.
int statusOf(const std::function<int()>& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work());
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

TEST(Saving, ThatIsKilledOrForbiddenLeavesTheOldFileWhole) {
  const Scratch scratch;
  const std::string path = scratch.write("a.csv", "old");
  EXPECT_EQ(statusOf([&] {
              AtomicFile file(path);
              file.write("new");
              return raise(SIGKILL);
            }),
            SIGKILL);
  using std::filesystem::perms;
  std::filesystem::permissions(path, perms::all);
  std::filesystem::permissions(scratch.path(""), static_cast<perms>(0555));
  EXPECT_EQ(
      statusOf([&] {
        constexpr uid_t kNobody = 65534;  // No folder is read-only to root.
        if (geteuid() == 0 && setuid(kNobody) != 0) return 2;
        return messageOf([&] { saveText(path, "new"); }) == path + ": cannot write it: Permission denied" ? 0
                                                                                                          : 1;
      }),
      0);
  std::filesystem::permissions(scratch.path(""), perms::owner_all);
  EXPECT_EQ(readFile(path), "old");
}

TEST(Driver, ThatIsTooOldIsNamedWithTheRemedyAndTheCpuCarriesOn) {
  const std::vector<std::string> old{"env", libraryPathSetting(builtProgram("old-driver"))};
  const Finished asked = cli({"normals", "--input=sample:room?points=500", "--backend=cuda"}, old);
  if (asked.err.find("has no CUDA") != std::string::npos) GTEST_SKIP() << "this build has no CUDA";
  EXPECT_EQ(asked.exitCode, 1);
  EXPECT_THAT(asked.err, AllOf(HasSubstr("supports CUDA 11.4"), HasSubstr("update the driver")));
  EXPECT_EQ(nlohmann::json::parse(cli({"normals", "--input=sample:room?points=500", "--json"}, old).out)
                .at("runs")
                .at(0)
                .at("backend"),
            "cpu");
}

TEST(Saving, NeverReplacesARigsSweepOrAnotherOutput) {
  const Scratch scratch;
  const std::string points = "x,y,z\n1,2,3\n";
  const std::string sweep = scratch.write("scan.csv", points);
  const std::string rig = scratch.write("rig.json", R"({"lidar": {"file": "scan.csv"}, "cameras": []})");
  EXPECT_THAT(cli({"bev", "--rig", rig, "--save-report", sweep}).err, HasSubstr("would overwrite"));
  EXPECT_EQ(readFile(sweep), points);
  EXPECT_THAT(
      cli({"bev", "--rig", rig, "--save", scratch.path("a.npy"), "--save-counts", scratch.path("./a.npy")})
          .err,
      HasSubstr("two outputs have this name"));
}

}  // namespace
}  // namespace voxelscope::test
