#include "core/base/text.hpp"
#include "core/cloud/raw_cloud.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

template <class T>
Buffer<Vec3<T>> joinPositions(const std::vector<RawCloud>& parts, std::size_t total) {
  Buffer<Vec3<T>> all;
  all.reserve(total);
  for (const RawCloud& part : parts) {
    std::visit(
        [&](const auto& positions) {
          for (const auto& position : positions) all.push_back(position.template as<T>());
        },
        part.positions);
  }
  return all;
}

template <class T>
Buffer<T> joinValues(const std::vector<RawCloud>& parts, const std::string& name, std::size_t total) {
  Buffer<T> all;
  all.reserve(total);
  for (const RawCloud& part : parts) {
    if (const Field* field = part.field(name)) {
      std::visit([&](const auto& values) { all.insert(all.end(), values.begin(), values.end()); },
                 field->values);
    } else {
      all.insert(all.end(), part.size(), std::numeric_limits<T>::quiet_NaN());
    }
  }
  return all;
}

void joinFields(const std::vector<RawCloud>& parts, std::size_t total, RawCloud& merged) {
  for (const RawCloud& part : parts) {
    for (const Field& field : part.fields) {
      if (merged.field(field.name) != nullptr) continue;
      const bool wide = std::any_of(parts.begin(), parts.end(), [&](const RawCloud& other) {
        const Field* same = other.field(field.name);
        return same != nullptr && std::holds_alternative<Buffer<double>>(same->values);
      });
      if (wide) {
        merged.fields.push_back({field.name, joinValues<double>(parts, field.name, total)});
      } else {
        merged.fields.push_back({field.name, joinValues<float>(parts, field.name, total)});
      }
    }
  }
}

void joinColours(const std::vector<RawCloud>& parts, RawCloud& merged) {
  if (std::all_of(parts.begin(), parts.end(), [](const RawCloud& part) { return part.colours.empty(); }))
    return;
  for (const RawCloud& part : parts) {
    merged.colours.insert(merged.colours.end(), part.colours.begin(), part.colours.end());
    if (part.colours.empty()) merged.colours.insert(merged.colours.end(), part.size(), Colour{});
  }
}

}  // namespace

RawCloud mergeClouds(std::vector<RawCloud> parts) {
  if (parts.empty()) return {};
  if (parts.size() == 1) return std::move(parts.front());

  RawCloud merged;
  merged.viewpoint = parts.front().viewpoint;
  merged.up = parts.front().up;
  merged.viewRotation = parts.front().viewRotation;
  merged.coordinates = parts.front().coordinates;
  std::size_t total = 0;
  bool wide = false;
  for (const RawCloud& part : parts) {
    for (Scan scan : part.scansOf(part.size())) {
      scan.first += total;
      merged.scans.push_back(scan);
    }
    merged.leftOut.add(part.leftOut);
    total += part.size();
    merged.declaresDoubles = merged.declaresDoubles || part.declaresDoubles;
    wide = wide || std::holds_alternative<Buffer<Vec3d>>(part.positions);
    merged.sources.insert(merged.sources.end(), part.sources.begin(), part.sources.end());
    merged.warnings.insert(merged.warnings.end(), part.warnings.begin(), part.warnings.end());
  }
  requireRoomForPoints(total, 2 * (wide ? sizeof(Vec3d) : sizeof(Vec3f)));
  if (wide) {
    merged.positions = joinPositions<double>(parts, total);
  } else {
    merged.positions = joinPositions<float>(parts, total);
  }
  joinColours(parts, merged);
  joinFields(parts, total, merged);
  return merged;
}

}  // namespace voxelscope
