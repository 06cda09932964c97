#include "core/normals/sides/program.hpp"

#include "core/base/run_program.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/lattice.hpp"
#include "core/normals/sides/given_normals.hpp"
#include "core/run/sides.hpp"

#include <fmt/core.h>

#include <cstring>
#include <fstream>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTimeMark = "voxelscope-time ";
constexpr std::string_view kOutputStem = "output";

/// Points far from zero would lose their digits in float32, so whole cells are taken off them.
void writeInput(const std::string& path, const Cloud& cloud, double voxel) {
  const Lattice lattice(voxel, cloud.origin);
  std::vector<Vec3f> points;
  points.reserve(cloud.finitePoints);
  for (const Vec3f point : cloud.points) {
    if (isFinite(point)) points.push_back(lattice.toFrame(point));
  }
  const Vec3d viewpoint = cloud.viewpoint - Lattice::frameOrigin(voxel, cloud.origin);
  std::ofstream file(path, std::ios::binary);
  file << fmt::format(
      "# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT "
      "1 1 1\n"
      "WIDTH {0}\nHEIGHT 1\nVIEWPOINT {1} {2} {3} 1 0 0 0\nPOINTS {0}\nDATA binary\n",
      points.size(), viewpoint.x, viewpoint.y, viewpoint.z);
  file.write(reinterpret_cast<const char*>(points.data()),
             static_cast<std::streamsize>(points.size() * sizeof(Vec3f)));
  if (!file.flush()) throw Error("its input cannot be written: " + systemReason());
}

std::string filledIn(std::string word, const std::vector<std::pair<std::string, std::string>>& values) {
  for (const auto& [name, value] : values) {
    for (std::size_t at = 0; (at = word.find(name, at)) != std::string::npos; at += value.size())
      word.replace(at, name.size(), value);
  }
  return word;
}

std::string endOf(std::string_view output) {
  constexpr std::size_t kShown = 700;
  output = trimmed(output);
  if (output.empty()) return ", and printed nothing";
  return ", and printed: " + std::string(output.size() > kShown ? "… " : "") +
         onOneLine(output.substr(output.size() - std::min(output.size(), kShown)));
}

/// The program may have added an extension, as numpy.save does, or written another format than the name says.
std::optional<std::string> resultIn(const TemporaryFolder& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "")) {
    if (!entry.path().filename().string().starts_with(kOutputStem) || entry.file_size() == 0) continue;
    if (entry.path().extension() != ".pcd") return entry.path();
    const MappedFile file(entry.path());
    const std::string_view head = file.bytes().substr(0, 1024);
    std::string extension = head.find("FIELDS") != std::string_view::npos ? ".pcd" : ".txt";
    if (head.starts_with("ply")) extension = ".ply";
    if (head.starts_with("\x93NUMPY")) extension = ".npy";
    fs::rename(entry.path(), folder / ("result" + extension));
    return folder / ("result" + extension);
  }
  return std::nullopt;
}

CloudPtr readResult(const std::string& path, const Task& task) {
  try {
    return openCloud({path}, {.task = task});
  } catch (const AmbiguousInput&) {
    return openCloud({path}, {.task = task, .import = {.columns = {"x", "y", "z", "nx", "ny", "nz"}}});
  }
}

std::vector<StageTime> timesIn(std::string_view output) {
  constexpr std::size_t kMostTimes = 16;
  std::vector<StageTime> times;
  for (std::string_view line : split(output, '\n')) {
    line = trimmed(line);
    if (!line.starts_with(kTimeMark)) continue;
    line = trimmed(line.substr(kTimeMark.size()));
    if (line.ends_with("ms")) line = trimmed(line.substr(0, line.size() - 2));
    const std::size_t gap = line.find_last_of(" \t");
    const std::optional<double> ms = parseNumber(line.substr(gap + 1));
    if (gap != std::string_view::npos && ms && *ms >= 0 && std::isfinite(*ms) && times.size() < kMostTimes)
      times.push_back({printable(trimmed(line.substr(0, std::min<std::size_t>(gap, 40)))), *ms});
  }
  return times;
}

class RowRunner final : public NormalsRunner {
public:
  RowRunner(CloudPtr cloud, RowSource source) : m_cloud(std::move(cloud)), m_source(std::move(source)) {}

  Lap run(const NormalsSettings& settings, const Task& task) override {
    const Stopwatch watch;
    m_rows = m_source(m_cloud, settings, task);
    m_voxel = settings.askedVoxel();
    return {watch.ms(), {}};
  }

  NormalsResultPtr result(const Task&) override { return resultOfRows(*m_rows, m_voxel); }

private:
  CloudPtr m_cloud;
  RowSource m_source;
  CloudPtr m_rows;
  double m_voxel = 0;
};

}  // namespace

std::string ProgramTimes::text() const {
  std::vector<std::string> parts;
  parts.reserve(selfReported.size());
  for (const StageTime& time : selfReported) parts.push_back(time.name + " " + formatDuration(time.ms));
  return "whole process " + formatDuration(processMs) +
         (parts.empty() ? "" : "; self-reported: " + joined(parts, ", "));
}

std::vector<std::string> programWords(std::string_view side) {
  std::vector<std::string> words;
  bool between = true;
  char quote = 0;
  for (std::size_t i = Side::kProgramMark.size(); i < side.size(); ++i) {
    const bool separates = quote == 0 && trimmed(side.substr(i, 1)).empty();
    if (std::exchange(between, separates) && !separates) words.emplace_back();
    if (separates) continue;
    if (side[i] == quote || (quote == 0 && (side[i] == '\'' || side[i] == '"'))) {
      quote = quote == 0 ? side[i] : '\0';
    } else {
      i += side[i] == '\\' && quote != '\'' && i + 1 < side.size() ? 1 : 0;
      words.back() += side[i];
    }
  }
  if (quote != 0) throw UsageError("a quote in the command is never closed");
  if (words.empty() || side.find("{output}") == std::string_view::npos)
    throw UsageError(
        "a command needs a program and {output}, as in run:./mine {input} {output} {voxel} {radius}");
  return words;
}

ProgramAnswer runProgramSide(const std::string& side, const Cloud& cloud, const NormalsSettings& settings,
                             double seconds, const Task& task) {
  const TemporaryFolder folder;
  writeInput(folder / "input.pcd", cloud, settings.voxel);
  std::vector<std::string> words = programWords(side);
  for (std::string& word : words)
    word = filledIn(word, {{"{voxel}", exactText(settings.askedVoxel())},
                           {"{radius}", exactText(settings.radius)},
                           {"{neighbours}", exactText(settings.neighbours)},
                           {"{input}", folder / "input.pcd"},
                           {"{output}", folder / (std::string(kOutputStem) + ".pcd")}});
  const auto longest =
      std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::duration<double>(seconds));
  task.report("Running " + words[0], 0);
  const Stopwatch watch;
  const std::optional<ProgramEnd> end =
      runToEnd(words, task, {.longest = longest, .mostOutput = 1U << 24U, .withItsChildren = true});
  ProgramAnswer answer{nullptr, {watch.ms()}};
  if (!end)
    throw Error("there is no program " + inQuotes(words[0]) +
                (fs::exists(words[0]) ? " on the PATH; write ./ before it" : ""));
  if (end->stopped)
    throw Error(fmt::format("it was ended at the time limit of {} s{}", seconds, endOf(end->output)));
  if (const char* signal = end->exitCode > 128 ? strsignal(end->exitCode - 128) : nullptr)
    throw Error(fmt::format("it was ended by a signal ({}){}", signal, endOf(end->output)));
  if (!end->succeeded)
    throw Error(fmt::format("it failed with the exit code {}{}", end->exitCode, endOf(end->output)));
  const std::optional<std::string> path = resultIn(folder);
  if (!path) throw Error("it wrote nothing to {output}" + endOf(end->output));

  Cloud rows = *readResult(*path, task);
  const Vec3d frame = Lattice::frameOrigin(settings.voxel, cloud.origin);
  rows.origin = rows.origin + frame;
  if (!rows.bounds.empty()) rows.bounds = {rows.bounds.min + frame, rows.bounds.max + frame};
  rows.viewpoint = cloud.viewpoint;
  rows.coordinates = cloud.coordinates;
  for (CloudSource& source : rows.sources) source.name = "its output";
  answer.rows = std::make_shared<const Cloud>(std::move(rows));
  answer.times.selfReported = timesIn(end->output);
  return answer;
}

NormalsBackend backendOfRows(const std::string& name, RowSource source) {
  NormalsBackend backend{{name, "The user's own.", Processor::OneThread,
                          [source = std::move(source)](const CloudPtr& cloud, int) {
                            return std::make_unique<RowRunner>(cloud, source);
                          },
                          Purpose::Library}};
  backend.pairsPerSecond = INFINITY;  // Its speed is unknown, and it has a limit of its own.
  return backend;
}

NormalsBackend programBackend(const std::string& side, double seconds) {
  programWords(side);
  return backendOfRows(
      side, [side, seconds](const CloudPtr& cloud, const NormalsSettings& settings, const Task& task) {
        return runProgramSide(side, *cloud, settings, seconds, task).rows;
      });
}

}  // namespace voxelscope
