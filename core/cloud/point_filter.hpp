#pragma once

#include "core/cloud/cloud.hpp"

namespace voxelscope {

/// Both ends belong to it.
struct FieldRange {
  std::string field;
  double min = 0;
  double max = 0;

  friend bool operator==(const FieldRange&, const FieldRange&) = default;
};

/// Chooses the points that are computed. A point must pass every part that is set.
struct PointFilter {
  std::vector<int> classes = {};
  std::vector<FieldRange> ranges = {};
  /// In the working coordinates.
  std::optional<Box<double>> box = {};

  bool empty() const { return classes.empty() && ranges.empty() && !box; }
  /// What it keeps, in words.
  std::string text() const;

  friend bool operator==(const PointFilter&, const PointFilter&) = default;
};

// These throw UsageError. Each has a reverse, and empty text is no filter.

/// Codes and names, as in "2,6" or "ground, building".
std::vector<int> parseClasses(std::string_view text);
std::string classesText(const std::vector<int>& classes);
/// As in "intensity=10:200,z=:5". An end that is left out is open.
std::vector<FieldRange> parseRanges(std::string_view text);
std::string rangesText(const std::vector<FieldRange>& ranges);
/// "XMIN,YMIN,ZMIN,XMAX,YMAX,ZMAX".
std::optional<Box<double>> parseBox(std::string_view text);
std::string boxText(const std::optional<Box<double>>& box);

/// A copy in which the points that fail are counted and become NaN. Throws Error, naming the cloud, if it
/// lacks a field or no point passes.
CloudPtr filterCloud(const Cloud& cloud, const PointFilter& filter);

}  // namespace voxelscope
