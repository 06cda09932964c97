#include "tests/fuzz/targets.hpp"

#include "core/bev/boxes.hpp"
#include "core/bev/calibration.hpp"
#include "core/bev/report/json.hpp"
#include "core/bev/report/page.hpp"
#include "core/bev/study/study.hpp"
#include "core/image/report/page.hpp"
#include "core/image/study/study.hpp"
#include "core/io/drive/drive.hpp"
#include "core/io/image.hpp"
#include "core/io/import_preview.hpp"
#include "core/io/npy.hpp"
#include "core/io/pdal_reader.hpp"
#include "core/io/text/table_reader.hpp"
#include "core/lab/course.hpp"
#include "core/lab/export_program.hpp"
#include "core/lab/kernel_text.hpp"
#include "core/lab/study.hpp"
#include "core/lab/values.hpp"
#include "core/lessons/figures.hpp"
#include "core/lessons/folds.hpp"
#include "core/lessons/lesson.hpp"
#include "core/normals/report/document.hpp"
#include "core/normals/report/json.hpp"
#include "core/normals/sides/program.hpp"
#include "core/samples/samples.hpp"
#include "core/sparse/net_file.hpp"
#include "core/sparse/report/json.hpp"
#include "core/sparse/report/page.hpp"
#include "core/sparse/study/study.hpp"
#include "core/suite/suite_report.hpp"
#include "tests/fuzz/helpers.hpp"
#include "tests/support/e57_checksums.hpp"

#include <zlib.h>

namespace voxelscope::test {
namespace {

void fuzzText(std::string_view bytes) {
  const unsigned knob = knobOf(bytes);
  ImportChoices choices;
  if (knob >= 128)
    choices = {{"_", "x", "y", "z"},
               std::array{'\0', ',', ' ', ';'}.at(knob / 4 % 4),
               std::array{'\0', ',', '.', ','}.at(knob / 16 % 4),
               knob / 64 % 2};
  use(readTextTable(bytes, static_cast<TextKind>(knob % 4), {.task = {}, .import = choices}));
}

void fuzzStudy(std::string_view bytes) {
  // With its checksum mended, or nearly every input would end at that.
  std::string mended(bytes.substr(0, bytes.size() - std::min<std::size_t>(4, bytes.size())));
  const auto sum =
      static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(mended.data()), mended.size()));
  const MemoryFile file(mended.append(reinterpret_cast<const char*>(&sum), sizeof sum));
  const std::string workspace = workspaceOfStudy(file.path());
  if (workspace == kBevWorkspace) {
    const BevStudy study = loadBevStudy(file.path());
    pageOf(study.report);
    bevJson(study.report);
  } else if (workspace == kSparseWorkspace) {
    const SparseStudy study = loadSparseStudy(file.path());
    pageOf(study.report);
  } else if (workspace == kImageWorkspace) {
    pageOf(loadImageStudy(file.path()).report);
  } else if (workspace == kLabWorkspace) {
    const LabReport report = loadLabStudy(file.path());
    pageOf(report);
    labText(report);
  } else {
    pageOf(loadStudy(file.path()));
  }
}

void fuzzBenchReport(std::string_view bytes) {
  const SuiteReport report = readSuiteJson(MemoryFile(bytes).path());
  const SuiteChanges changes = compareSuites(report, report);
  changesText(changes);
  changesJson(changes);
}

void fuzzExercise(std::string_view text) {
  static const ExercisePtr kSum = findExercise("sum");
  ExerciseFiles files = kSum->files;
  files["exercise.yaml"] = files["task.md"] = text;
  const auto exercise = std::make_shared<const Exercise>(parseExercise("own", files));
  makeValues(*exercise, exercise->sizes.back());
  starterWithTask(*exercise);
  exportedProgram({exercise, exercise->solution()});
}

/// As a kernel, and as what a compiler says of one.
void fuzzKernel(std::string_view text) {
  static const ExercisePtr kSum = findExercise("sum");
  compileErrors(text, text, *kSum);
  exportedProgram({kSum, std::string(text)});
}

void fuzzWords(std::string_view text) {
  static const Rig kRig{.name = "rig", .cameras = {{"front", {}}}};
  std::vector<Nudge> nudges(1);
  const std::array<std::function<void()>, 16> parsers{
      [&] { programWords("run:" + std::string(text)); },
      [&] { parseSampleName("sample:" + std::string(text)); },
      [&] { parseOrientation(text); },
      [&] { parseDepths(text); },
      [&] { parseNumbers(text); },
      [&] { parsePixelSize(text); },
      [&] { parseNudge(text, kRig, nudges); },
      [&] { parseShape(text); },
      [&] { parseVoxel(text); },
      [&] { parseRange(text); },
      [&] { parseFrameRange(text); },
      [&] {
        parseClaim(text).holds({{{"a", "1 ms"}}});
      },
      [&] { withFoldsAsLinks(text, {1}); },
      [&] { parseSeparator(text); },
      [&] { parseLesson(text, "lesson.md"); },
      [&] {
        fillIn(text, {{{"a", "*b*"}}, {{"t", {{"h"}, {"1"}}}}}, "?");
      }};
  for (const auto& parse : parsers) {
    try {
      parse();
    } catch (const Error&) {
      continue;
    }
  }
}

}  // namespace

const FuzzTargets& fuzzTargets() {
  static const FuzzTargets kTargets = withSourceTargets(
      {{"pcd", [](std::string_view bytes) { use(readPcd(bytes)); }},
       {"ply", [](std::string_view bytes) { use(readPly(bytes)); }},
       {"las", [](std::string_view bytes) { use(readLas(bytes)); }},
       {"pdal", checkLaz},
       {"e57", [](std::string_view bytes) { use(readE57(withE57Checksums(std::string(bytes)))); }},
       {"text", fuzzText},
       {"bin",
        [](std::string_view bytes) {
          use(knobOf(bytes) % 2 == 0 ? readKittiSweep(bytes) : readNuScenesSweep(bytes));
        }},
       {"npy",
        [](std::string_view bytes) {
          const MemoryFile file(bytes);
          std::vector<std::string> warnings;
          refusalOf([&] { readNpy(file.path(), warnings); });
          previewImport(file.path(), {});
          use(readNpyCloud(bytes));
        }},
       {"image", [](std::string_view bytes) { readImage(MemoryFile(bytes).path()); }},
       {"rig",
        [](std::string_view bytes) {
          bytes.starts_with('{') ? parseRigJson(bytes, "rig.json")
                                 : parseKittiCalibration(bytes, "calib.txt");
        }},
       {"boxes",
        [](std::string_view bytes) { parseBoxes(bytes, {.name = "rig", .labelsToLidar = Pose()}, Pose()); }},
       {"net",
        [](std::string_view bytes) {
          std::vector<std::string> warnings;
          netArgument(openNet(MemoryFile(bytes).path(), warnings));
        }},
       {"exercise", fuzzExercise},
       {"kernel", fuzzKernel},
       {"study", fuzzStudy},
       {"bench", fuzzBenchReport},
       {"words", fuzzWords}});
  return kTargets;
}

}  // namespace voxelscope::test
