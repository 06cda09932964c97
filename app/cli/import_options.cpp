#include "app/cli/import_options.hpp"

#include "core/base/text.hpp"
#include "core/cloud/length_unit.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/drive/drive.hpp"
#include "core/io/record_table.hpp"
#include "core/io/text/text_layout.hpp"

namespace voxelscope::cli {

namespace {

constexpr const char* kFramesGroup = "Recordings and folders";

CLI::Option* addCount(CLI::App& command, const std::string& flag, const char* help,
                      const std::function<void(std::size_t)>& take) {
  const auto parse = [flag, take](const std::string& text) {
    const auto count = parseCount(text);
    if (!count) throw UsageError(flag + " takes a whole number, from 0");
    take(*count);
  };
  return command.add_option_function<std::string>(flag, parse, help)->type_name("N");
}

void addSourceOptions(CLI::App& command, ImportChoices& choices) {
  addFrameOptions(command, choices);
  command
      .add_option_function<std::string>(
          "--frames", [&choices](const std::string& text) { choices.frames = parseFrameRange(text); },
          "Those of a sequence or a map, as in 0:99 or ::10; the last is included")
      ->type_name("FIRST:LAST:STEP")
      ->group(kFramesGroup);
  command
      .add_option(
          "--poses", choices.poses,
          "A pose for each frame, as KITTI's or TUM's. Where one cloud is wanted, it implies --accumulate")
      ->type_name("FILE")
      ->group(kFramesGroup);
  command
      .add_flag("--accumulate", choices.accumulate,
                "Put the frames into one map, by their poses or the recording's transforms")
      ->excludes("--frame")
      ->group(kFramesGroup);

  const std::string group = "Depth images and meshes";
  command
      .add_option("--intrinsics", choices.intrinsics,
                  "Four numbers, or a file: a matrix, Open3D's JSON or a camera_info YAML")
      ->type_name("FX,FY,CX,CY|FILE")
      ->group(group);
  const auto takeScale = [&choices](double scale) {
    if (!(scale > 0 && std::isfinite(scale))) throw UsageError("--depth-scale must be above zero");
    choices.depthScale = scale;
  };
  command
      .add_option_function<double>(
          "--depth-scale", takeScale,
          "A depth image's values in a metre: 1000 for millimetres, 5000 for TUM's, 256 for KITTI's")
      ->type_name("UNITS_PER_METRE")
      ->group(group);
  addCount(command, "--surface-points", "Spread so many points over a mesh's faces, in place of its vertices",
           [&choices](std::size_t count) { choices.surfacePoints = count; })
      ->group(group);
}

}  // namespace

void addFrameOptions(CLI::App& command, ImportChoices& choices) {
  command
      .add_option("--topic,--array", choices.topic,
                  "A recording's topic, or the array of an .npz, where it has several; info lists them")
      ->type_name("NAME")
      ->group(kFramesGroup);
  addCount(command, "--frame", "One frame, from 0; of a recording, by default the first",
           [&choices](std::size_t frame) { choices.frame = frame; })
      ->group(kFramesGroup);
}

CLI::Option* addSequenceFlag(CLI::App& command, bool& sequence) {
  return command
      .add_flag("--sequence", sequence,
                "Take the frames, or several inputs, one after another on side A, with a row for each")
      ->excludes("--frame", "--accumulate")
      ->group(kFramesGroup);
}

void settleFrames(ImportChoices& choices, bool takesFrames) {
  if (takesFrames) return;
  if (!choices.poses.empty() && !choices.frame) choices.accumulate = true;
  if (choices.frames != FrameRange() && !choices.accumulate)
    throw UsageError("--frames needs --sequence or --accumulate; for one frame, use --frame");
}

void addImportOptions(CLI::App& command, ImportChoices& choices) {
  const std::string group =
      "Reading " + listed(openLayoutFormatNames(), "and") + ", where the layout cannot be worked out";
  const auto add = [&](const char* flag, const char* type, const char* help,
                       const std::function<void(const std::string&)>& take) {
    command.add_option_function<std::string>(flag, take, help)->type_name(type)->group(group);
  };
  add("--columns", "NAME,...",
      "The columns in order, such as _,x,y,z,intensity. _ passes one over; in a .bin, ring:uint16 gives one "
      "its own type",
      [&choices](const std::string& list) {
        for (const std::string_view name : split(list, ','))
          choices.columns.emplace_back(trimmed(name).empty() ? "_" : trimmed(name));
      });
  add("--separator", "NAME", "comma, semicolon, tab, space, or one sign",
      [&choices](const std::string& name) { choices.separator = parseSeparator(name); });
  add("--decimal", "MARK", "point or comma; the other may then group thousands",
      [&choices](const std::string& mark) {
        if (mark != "point" && mark != "." && mark != "comma" && mark != ",")
          throw UsageError("--decimal takes point or comma");
        choices.decimal = mark == "point" || mark == "." ? '.' : ',';
      });
  addCount(command, "--skip", "Lines of text, or bytes of a .bin, to pass over first",
           [&choices](std::size_t count) { choices.skip = count; })
      ->group(group);
  add("--type", "NAME", "Of a .bin's values: float32, float64, int16 and so on",
      [&choices](const std::string& name) { choices.type = typeName(parseTypeName(name)); });
  command.add_flag("--from-degrees", choices.fromDegrees,
                   "x and y are longitude and latitude: project them to UTM, and save in that");
  command
      .add_option_function<std::string>(
          "--unit",
          [&choices](const std::string& name) { choices.unit = infoOf(parseLengthUnit(name)).symbol; },
          "m, cm, mm, ft, us-ft or in: what x, y and z are in, if the file does not say or is wrong")
      ->type_name("UNIT");
  addSourceOptions(command, choices);
}

}  // namespace voxelscope::cli
