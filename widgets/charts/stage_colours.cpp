#include "widgets/charts/stage_colours.hpp"

#include "widgets/theme/theme.hpp"

#include <map>
#include <set>

namespace voxelscope {

QColor stageColour(const std::string& name) {
  static const std::map<std::string, QRgb> kColours{
      {"upload", 0x8792a3},       {"download", 0xccd2da},   {"bounds", 0xcc79a7},
      {"keys", 0xcc79a7},         {"mark", 0xa58bf0},       {"sort", 0xa58bf0},
      {"rank", 0x7fe0e6},         {"sum", 0x56b4e9},        {"voxels", 0x56b4e9},
      {"centroids", 0x2fbf8f},    {"index", 0xf0e442},      {"normals", 0xe69f00},
      {"clear", 0xcc79a7},        {"finish", 0x2fbf8f},     {"pillars", 0xe69f00},
      {"channel-last", 0xa58bf0}, {"pool", 0xe69f00},       {"channel-first", 0x56b4e9},
      {"layout", 0xa58bf0},       {"rule books", 0x56b4e9}, {"layers", 0xe69f00},
      {"convert", 0xe69f00},      {"to planes", 0xa58bf0},  {"kernels", 0xe69f00},
      {"whole run", 0xe69f00},    {"plan", 0xf0e442},       {"gather", 0xb0875a},
      {"join", 0x7d9b4e},         {"widen", 0xd55e00},      {"orient", 0xe8808f},
      {"whole fit", 0xe69f00}};
  const auto found = kColours.find(name);
  return found != kColours.end() ? QColor(found->second) : theme().accent;
}

std::vector<StageKey> keyToStages(const std::vector<std::string>& names) {
  std::vector<StageKey> key;
  std::set<std::string> listed;
  for (const std::string& name : names) {
    if (!listed.insert(name).second) continue;
    const auto entry = std::ranges::find(key, stageColour(name), &StageKey::colour);
    if (entry != key.end()) {
      entry->text += " or " + toQt(name);
    } else {
      key.push_back({stageColour(name), toQt(name)});
    }
  }
  return key;
}

}  // namespace voxelscope
