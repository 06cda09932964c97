#include "core/normals/report/command.hpp"

#include "core/base/text.hpp"
#include "core/normals/motion/registration.hpp"
#include "core/normals/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

namespace voxelscope {
namespace {

class Command : public CommandLine {
public:
  using CommandLine::CommandLine;

  void addInput(const std::vector<std::string>& names) {
    add("--input");
    for (const std::string& name : names) addPath(name);
  }

  /// For work that needs the frames beside this one too.
  void addFrameOf(const FramePlace& place, ImportChoices import, bool withFlag = true) {
    if (withFlag) add("--input");
    for (const std::string& name : place.inputs) addPath(name);
    import.frame = place.frame;
    addImport(import);
    if (import.frames != FrameRange()) add("--frames", frameRangeText(import.frames));
    if (!import.poses.empty()) add("--poses", import.poses);
  }

  void addFilter(const PointFilter& filter) {
    if (!filter.classes.empty()) add("--keep-class", classesText(filter.classes));
    if (!filter.ranges.empty()) add("--keep-range", rangesText(filter.ranges));
    if (filter.box) add("--keep-box", boxText(filter.box));
  }

  /// Those of `settings` that differ from `implied`. `alreadySet` says whether a parameter has been given at
  /// all.
  void addSettings(const NormalsSettings& settings, const NormalsSettings& implied, bool forB,
                   const std::function<bool(const NormalsParameter&)>& alreadySet) {
    const auto flag = [forB](std::string_view plain) { return forB ? flagForB(plain) : std::string(plain); };
    const auto addIfChanged = [&](const auto& parameter) {
      if (settings.*parameter.member != implied.*parameter.member)
        add(flag(parameter.flag), parameter.textIn(settings));
    };
    for (const NormalsParameter& parameter : parametersOf(settings.method)) {
      if (!alreadySet(parameter) || settings.*parameter.member != implied.*parameter.member)
        add(flag(parameter.flag), parameter.textIn(settings));
    }
    forEachParameter(kNormalsChoices, addIfChanged);
  }
};

}  // namespace

std::string commandFor(const NormalsReport& report) {
  NormalsSide a = report.sides.at(0).side;
  const NormalsSide* b = report.has(1) ? &report.sides[1].side : nullptr;
  if (b == nullptr && !a.isBackend() && !a.isProgram())
    return "# The command line needs a side B to compare " + inQuotes(a.shortName()) + " with.";
  const bool plain = a.kind == Side::Kind::Backend || b == nullptr;
  // What no backend uses is an error on the command line.
  const bool fits = plain || b->kind == Side::Kind::Backend;
  if (!fits)
    a.settings = {.voxel = a.settings.voxel,
                  .radius = a.settings.radius,
                  .orientation = suggestSettings(report.input).orientation};
  Command command(plain ? "normals" : "compare");
  if (!plain) command.addPath(a.name);
  if (!plain) command.addPath(b->name);
  const std::vector<CloudSource>& sources = report.input.cloud->sources;
  const bool previous = b != nullptr && b->kind == Side::Kind::Previous;
  if (const auto place = previous && !sources.empty() ? sources[0].place : std::nullopt) {
    command.addFrameOf(*place, sources[0].import);
  } else {
    command.addInput(report.input.cloud->sourceNames());
    if (!sources.empty()) command.addImport(sources[0].import);
  }
  command.addFilter(report.input.filter);
  if (plain) command.add("--backend", a.name);
  for (const NormalsOutcome& outcome : report.sides) {
    const double seconds = outcome.side.allowedSeconds.value_or(kUsualProgramSeconds);
    if (!outcome.side.isProgram() || seconds == kUsualProgramSeconds) continue;
    command.add("--time-limit", exactText(seconds));
    break;
  }
  for (const Vec3d place : a.flips) command.add("--flip", fmt::format("{},{},{}", place.x, place.y, place.z));
  if (a.settings.voxel > 0 || a.kind != Side::Kind::File)
    command.addSettings(a.settings, suggestSettings(report.input), false, [](const auto&) { return false; });
  if (b == nullptr) return command.text();
  if (plain) command.add("--against", b->name);
  NormalsSettings ofB = b->kind == Side::Kind::Backend ? b->settings : a.settings;
  ofB.voxel = b->settings.voxel;
  if (report.follower()) ofB.voxel = a.settings.voxel;
  command.addSettings(ofB, a.settings, true,
                      [&](const auto& parameter) { return uses(a.settings.method, parameter); });
  if (report.follower() && !previous) command.add("--same-centroids");
  return command.text();
}

std::string commandFor(const Sweep& sweep) {
  const NormalsSettings& first = sweep.tiles.at(0).settings;
  Command command("sweep");
  if (sweep.place && takesPairs(sweep.measure)) {
    command.addFrameOf(*sweep.place, sweep.import);
  } else {
    command.addInput(sweep.inputs);
    command.addImport(sweep.import);
  }
  command.addFilter(sweep.filter);
  command.add("--backend", sweep.backend);
  command.add(kVoxelParameter.flag, fmt::format("{}", fmt::join(sweep.voxels, ",")));
  std::vector<std::string> methods;
  std::map<std::string_view, std::set<double>> lists;
  for (const Method method : sweep.methods()) methods.emplace_back(infoOf(method).key);
  for (const SweepTile& tile : sweep.tiles) {
    for (const NormalsParameter& parameter : parametersOf(tile.settings.method))
      lists[parameter.flag].insert(tile.settings.*parameter.member);
  }
  for (const NormalsParameter& parameter : kNormalsParameters) {
    if (lists.contains(parameter.flag) && !(parameter == kVoxelParameter))
      command.add(parameter.flag, fmt::format("{}", fmt::join(lists[parameter.flag], ",")));
  }
  if (sweep.methods() != std::vector{Method::Radius})
    command.add(kMethodParameter.flag, joined(methods, ","));
  // The side that normals face changes no error, and is left to the default unless it moves the sensor.
  if (first.orientation.kind == Orientation::Kind::Point)
    command.add(kOrientParameter.flag, kOrientParameter.textIn(first));
  command.add("--measure", sweep.measureName());
  return command.text();
}

std::string commandFor(const RegistrationReport& report) {
  const CloudSource& source = report.source.cloud->sources.at(0);
  if (source.import.accumulate || (!report.ofOneDrive && report.source.cloud->sources.size() > 1))
    return "# The command line registers one file or frame. Save this cloud's points, and register that "
           "file.";
  Command command("register");
  if (report.ofOneDrive && source.place) {
    command.addFrameOf(*source.place, source.import, false);
  } else {
    command.addPath(source.name);
    command.addPath(report.target->sources.at(0).name);
    command.addImport(source.import);
  }
  command.addFilter(report.source.filter);
  command.add("--backend", report.backend);
  command.addSettings(report.settings, suggestSettings(report.source), false,
                      [](const auto&) { return false; });
  if (report.options.reach > 0) command.add("--reach", exactText(report.options.reach));
  return command.text();
}

std::string flagForB(std::string_view flag) {
  return "--b-" + std::string(flag.substr(2));
}

}  // namespace voxelscope
