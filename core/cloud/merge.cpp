#include "core/base/text.hpp"
#include "core/cloud/raw_cloud.hpp"

#include <algorithm>
#include <map>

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
Buffer<T> joinValues(const std::vector<RawCloud>& parts, const std::vector<const Field*>& ofParts,
                     std::size_t total) {
  Buffer<T> all;
  all.reserve(total);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (const Field* field = ofParts[i]) {
      std::visit([&](const auto& values) { all.insert(all.end(), values.begin(), values.end()); },
                 field->values);
    } else {
      all.insert(all.end(), parts[i].size(), std::numeric_limits<T>::quiet_NaN());
    }
  }
  return all;
}

void joinFields(const std::vector<RawCloud>& parts, std::size_t total, RawCloud& merged) {
  std::vector<std::string> names;
  std::map<std::string, std::vector<const Field*>> byName;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const Field& field : parts[i].fields) {
      const auto [entry, isNew] = byName.try_emplace(lowerCase(field.name), parts.size());
      if (isNew) names.push_back(field.name);
      if (entry->second[i] == nullptr) entry->second[i] = &field;
    }
  }
  for (const std::string& name : names) {
    const std::vector<const Field*>& ofParts = byName.at(lowerCase(name));
    const bool wide = std::ranges::any_of(ofParts, [](const Field* field) {
      return field != nullptr && std::holds_alternative<Buffer<double>>(field->values);
    });
    if (wide) {
      merged.fields.push_back({name, joinValues<double>(parts, ofParts, total)});
    } else {
      merged.fields.push_back({name, joinValues<float>(parts, ofParts, total)});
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
