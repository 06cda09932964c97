#include "core/normals/report/command.hpp"

#include "core/base/text.hpp"
#include "core/normals/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace voxelscope {
namespace {

class Command : public CommandLine {
public:
  using CommandLine::CommandLine;

  void addInput(const std::vector<std::string>& names) {
    add("--input");
    for (const std::string& name : names) addPath(name);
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
  const NormalsSide* b = report.sides.size() > 1 ? &report.sides[1].side : nullptr;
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
  command.addInput(report.input.cloud->sourceNames());
  if (!report.input.cloud->sources.empty()) command.addImport(report.input.cloud->sources[0].import);
  if (plain) command.add("--backend", a.name);
  if (a.settings.voxel > 0)
    command.addSettings(a.settings, suggestSettings(report.input), false, [](const auto&) { return false; });
  if (b == nullptr) return command.text();
  if (plain) command.add("--against", b->name);
  NormalsSettings ofB = b->kind == Side::Kind::Backend ? b->settings : a.settings;
  ofB.voxel = b->settings.voxel;
  if (report.follower()) ofB.voxel = a.settings.voxel;
  command.addSettings(ofB, a.settings, true,
                      [&](const auto& parameter) { return uses(a.settings.method, parameter); });
  if (report.follower()) command.add("--same-centroids");
  return command.text();
}

std::string commandFor(const Sweep& sweep) {
  const NormalsSettings& first = sweep.tiles.at(0).settings;
  const NormalsParameter& reach = reachParameter(first.method);
  Command command("sweep");
  command.addInput(sweep.inputs);
  command.addImport(sweep.import);
  command.add("--backend", sweep.backend);
  command.add(kVoxelParameter.flag, fmt::format("{}", fmt::join(sweep.voxels, ",")));
  command.add(reach.flag, fmt::format("{}", fmt::join(sweep.reaches, ",")));
  // The side that normals face changes no error, and is left to the default unless it moves the sensor.
  NormalsSettings implied;
  if (first.orientation.kind != Orientation::Kind::Point) implied.orientation = first.orientation;
  implied.voxel = first.voxel;
  implied.*reach.member = first.*reach.member;
  command.addSettings(first, implied, false, [&](const auto& parameter) {
    return parameter == kVoxelParameter || parameter == reach;
  });
  command.add("--measure", std::string(measureKey(sweep.measure)));
  return command.text();
}

std::string flagForB(std::string_view flag) {
  return "--b-" + std::string(flag.substr(2));
}

}  // namespace voxelscope
