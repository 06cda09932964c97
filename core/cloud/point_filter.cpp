#include "core/cloud/point_filter.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/cloud/las_classes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

namespace voxelscope {
namespace {

std::vector<std::string_view> partsOf(std::string_view list) {
  std::vector<std::string_view> parts;
  for (const std::string_view part : split(list, ',')) {
    if (!trimmed(part).empty()) parts.push_back(trimmed(part));
  }
  return parts;
}

using Test = std::function<bool(std::size_t)>;

Test testOf(const FieldRange& range, const Cloud& cloud) {
  // Values in float32 meet limits in float32, or 0.1 would fall outside a range that ends at 0.1.
  const auto within = [range](double value, bool single, double origin) {
    const auto end = [=](double limit) { return single ? static_cast<float>(limit - origin) : limit; };
    return value >= end(range.min) && value <= end(range.max);
  };
  const std::string name = lowerCase(range.field);
  if (name == "x" || name == "y" || name == "z")
    return [&cloud, within, axis = name[0] - 'x'](std::size_t i) {
      return within(cloud.points[i][axis], true, cloud.origin[axis]);
    };
  if (const Field* field = cloud.field(name))
    return [field, within](std::size_t i) { return within((*field)[i], field->values.index() == 0, 0); };
  std::vector<std::string> names{"x", "y", "z"};
  for (const auto& [colour, channel] :
       {std::pair("red", &Colour::r), {"green", &Colour::g}, {"blue", &Colour::b}}) {
    if (cloud.colours.empty() || cloud.field(colour) != nullptr) break;
    if (name == colour)
      return [&cloud, within, member = channel](std::size_t i) {
        return within(cloud.colours[i].*member, false, 0);
      };
    names.emplace_back(colour);
  }
  for (const Field& field : cloud.fields) names.push_back(printable(field.name));
  throw Error(fmt::format("{}: it has no field {} to filter by; its fields are {}", cloud.name(),
                          inQuotes(range.field), joined(names, ", ")));
}

std::vector<Test> testsOf(const PointFilter& filter, const Cloud& cloud) {
  std::vector<Test> tests;
  if (!filter.classes.empty()) {
    const Field* classes = classesOf(cloud);
    if (classes == nullptr) throw Error(cloud.name() + ": it has no classes to filter by");
    tests.emplace_back(
        [classes, &filter](std::size_t i) { return std::ranges::count(filter.classes, (*classes)[i]) > 0; });
  }
  for (const FieldRange& range : filter.ranges) tests.push_back(testOf(range, cloud));
  for (int axis = 0; filter.box && axis < 3; ++axis)
    tests.push_back(
        testOf({std::string(1, "xyz"[axis]), filter.box->min[axis], filter.box->max[axis]}, cloud));
  return tests;
}

}  // namespace

std::vector<int> parseClasses(std::string_view text) {
  std::vector<int> classes;
  for (const std::string_view part : partsOf(text)) {
    std::string name = lowerCase(part);
    std::ranges::replace_if(
        name, [](char c) { return c == '-' || c == '_'; }, ' ');
    const auto* named = std::ranges::find(kLasClasses, name, &LasClass::name);
    const std::uint64_t code =
        named != kLasClasses.end() ? named - kLasClasses.begin() : parseCount(part).value_or(256);
    if (code > 255)
      throw UsageError(
          inQuotes(part) +
          " is no class; give a code from 0 to 255, or a name such as ground, building or high-vegetation");
    classes.push_back(static_cast<int>(code));
  }
  return classes;
}

std::string classesText(const std::vector<int>& classes) {
  return fmt::format("{}", fmt::join(classes, ","));
}

std::vector<FieldRange> parseRanges(std::string_view text) {
  std::vector<FieldRange> ranges;
  for (const std::string_view part : partsOf(text)) {
    const std::size_t sign = part.rfind('=');
    const std::vector<std::string_view> ends = split(part.substr(sign + 1), ':');
    const auto end = [](std::string_view word, double open) {
      return trimmed(word).empty() ? open : parseNumber(trimmed(word)).value_or(NAN);
    };
    const FieldRange range{std::string(trimmed(part.substr(0, sign))),
                           end(ends.front(), -Box<double>::kLargest),
                           end(ends.back(), Box<double>::kLargest)};
    if (sign == std::string_view::npos || ends.size() > 2 || !(range.min <= range.max) ||
        std::isinf(range.min) || std::isinf(range.max))
      throw UsageError(inQuotes(part) +
                       " is no range; write FIELD=MIN:MAX with the lower first, as in intensity=10:200");
    for (const double limit : {range.min, range.max}) {
      if (std::abs(limit) > 0x1p53 && std::abs(limit) != Box<double>::kLargest)
        throw UsageError(inQuotes(part) + " has too many digits; fields are compared to 15");
    }
    ranges.push_back(range);
  }
  return ranges;
}

std::string rangesText(const std::vector<FieldRange>& ranges) {
  const auto end = [](double value) {
    return std::abs(value) == Box<double>::kLargest ? "" : fmt::format("{}", value);
  };
  std::vector<std::string> parts(ranges.size());
  std::ranges::transform(ranges, parts.begin(), [&](const FieldRange& range) {
    return range.field + "=" + end(range.min) + ":" + end(range.max);
  });
  return joined(parts, ",");
}

std::optional<Box<double>> parseBox(std::string_view text) {
  const std::vector<std::string_view> parts = partsOf(text);
  if (parts.empty()) return std::nullopt;
  Box<double> box;
  for (int i = 0; i < 6 && parts.size() == 6; ++i)
    (i < 3 ? box.min : box.max)[i % 3] = parseNumber(parts[i]).value_or(NAN);
  if (!box.contains(box.min) || !isFinite(box.min) || !isFinite(box.max))
    throw UsageError(inQuotes(text) + " is no box; write XMIN,YMIN,ZMIN,XMAX,YMAX,ZMAX");
  return box;
}

std::string boxText(const std::optional<Box<double>>& box) {
  return box ? fmt::format("{},{},{},{},{},{}", box->min.x, box->min.y, box->min.z, box->max.x, box->max.y,
                           box->max.z)
             : "";
}

std::string PointFilter::text() const {
  std::vector<std::string> parts;
  if (!classes.empty()) parts.push_back("class " + classesText(classes));
  if (!ranges.empty()) parts.push_back(printable(rangesText(ranges)));
  if (box) parts.push_back("the box " + boxText(box));
  return joined(parts, "; ");
}

CloudPtr filterCloud(const Cloud& cloud, const PointFilter& filter) {
  const std::vector<Test> tests = testsOf(filter, cloud);
  const auto kept = std::make_shared<Cloud>(cloud);
  kept->bounds = {};
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    if (!isFinite(cloud.points[i])) continue;
    if (std::ranges::all_of(tests, [i](const Test& passes) { return passes(i); })) {
      kept->bounds.add(cloud.position(i));
    } else {
      kept->points[i] = {NAN, NAN, NAN};
      --kept->finitePoints;
      ++kept->leftOut.filtered;
    }
  }
  if (kept->finitePoints == 0) {
    const auto& [low, high] = cloud.bounds;
    throw Error(
        fmt::format("{}: no point passes the filter ({}). As it is computed, it spans x {:.9g}:{:.9g}, y "
                    "{:.9g}:{:.9g} and z {:.9g}:{:.9g} {}",
                    cloud.name(), filter.text(), low.x, high.x, low.y, high.y, low.z, high.z,
                    cloud.coordinates.unitSymbol()));
  }
  return kept;
}

}  // namespace voxelscope
