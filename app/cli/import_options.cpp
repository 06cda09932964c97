#include "app/cli/import_options.hpp"

#include "core/base/text.hpp"
#include "core/cloud/length_unit.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/record_table.hpp"
#include "core/io/text/text_layout.hpp"

namespace voxelscope::cli {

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
  add("--skip", "N", "Lines of text, or bytes of a .bin, to pass over first",
      [&choices](const std::string& text) {
        const auto count = parseCount(text);
        if (!count) throw UsageError("--skip takes a whole number");
        choices.skip = *count;
      });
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
}

}  // namespace voxelscope::cli
