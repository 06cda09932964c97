#include "core/sparse/net_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/json_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/npy.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <deque>
#include <filesystem>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::array<std::pair<const char*, Vec3i KernelWindow::*>, 4> kSizes{
    {{"kernel", &KernelWindow::kernel},
     {"stride", &KernelWindow::stride},
     {"padding", &KernelWindow::padding},
     {"dilation", &KernelWindow::dilation}}};

std::string textOf(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

int wholeNumber(const Json& json, const std::string& key) {
  const double value = json.is_number() ? json.get<double>() : NAN;
  if (!(value == std::floor(value) && std::abs(value) < 1e9))
    throw Error(key + " must be a whole number, and not " + inQuotes(textOf(json)));
  return static_cast<int>(value);
}

Vec3i sizeOf(const Json& json, const std::string& key) {
  if (json.is_array() && json.size() != 3) throw Error(key + " must be one number, or three as [z, y, x]");
  const auto along = [&](std::size_t i) { return wholeNumber(json.is_array() ? json[i] : json, key); };
  return {along(2), along(1), along(0)};
}

std::string pathOf(const Json& json, const std::string& key, const fs::path& folder) {
  if (json == false) return {};
  if (!json.is_string()) throw Error(key + " must be the name of a .npy file");
  const auto name = json.get<std::string>();
  return name.empty() ? "" : (folder / name).string();
}

LayerType typeOf(const Json& json) {
  const std::string type =
      json.contains("type") && json["type"].is_string() ? json["type"].get<std::string>() : "";
  const auto* known = std::ranges::find(kLayerTypeKeys, lowerCase(type));
  if (known == kLayerTypeKeys.end())
    throw Error("its type is " + inQuotes(type) + ", and must be subm, conv, maxpool or relu");
  return static_cast<LayerType>(known - kLayerTypeKeys.begin());
}

/// Returns the keys that have no effect.
std::vector<std::string> readLayer(const Json& json, const fs::path& folder, NetLayer& layer) {
  std::vector<std::string> unused;
  layer.window = {usualLayer(layer.type).window.kernel};
  for (const auto& item : json.items()) {
    const std::string& key = item.key();
    const Json& value = item.value();
    if (key == "type" || value.is_null()) continue;
    const auto* size = std::ranges::find(kSizes, key, [](const auto& entry) { return entry.first; });
    if (size != kSizes.end() && layer.type != LayerType::Relu) {
      layer.window.*size->second = sizeOf(value, key);
    } else if (key == "out_channels" && hasWeights(layer.type)) {
      layer.outChannels = wholeNumber(value, key);
      if (layer.outChannels < 1) throw Error("out_channels must be at least 1");
    } else if ((key == "weights" || key == "bias") && hasWeights(layer.type)) {
      (key == "bias" ? layer.bias : layer.weights) = pathOf(value, key, folder);
    } else {
      unused.push_back(inQuotes(key));
    }
  }
  if (layer.type == LayerType::MaxPool && json.value("stride", Json()).is_null())
    layer.window.stride = layer.window.kernel;
  if (layer.type == LayerType::Submanifold && layer.window.stride != Vec3i{1, 1, 1})
    unused.push_back(inQuotes("stride"));
  return unused;
}

SparseNet parseNet(std::string_view text, const fs::path& folder, std::vector<std::string>& warnings) {
  Json json = parseUsersJson(text, &warnings);
  if (!json.contains("layers") || !json["layers"].is_array()) throw Error("it has no list of layers");
  SparseNet net;
  if (json.contains("seed")) net.seed = wholeNumber(json["seed"], "seed");
  if (json.contains("extra_z")) net.extraZ = wholeNumber(json["extra_z"], "extra_z");
  for (const Json& entry : json["layers"]) {
    std::string name = fmt::format("layer {}", net.layers.size() + 1);
    const std::string failure = refusalOf([&] {
      NetLayer layer{typeOf(entry)};
      name = layerName(net.layers.size(), layer.type);
      if (const auto unused = readLayer(entry, folder, layer); !unused.empty())
        warnings.push_back("The net's " + name + " does not use " + joined(unused, ", ") + ".");
      net.layers.push_back(layer);
    });
    if (!failure.empty()) throw Error(fmt::format("{}: {}", name, failure));
  }
  validate(net);
  return net;
}

Json toJson(const SparseNet& net) {
  Json json{{"layers", Json::array()}, {"seed", static_cast<std::int64_t>(net.seed)}};
  if (net.extraZ > 0) json["extra_z"] = net.extraZ;
  for (const NetLayer& layer : net.layers) {
    Json& entry = json["layers"].emplace_back(Json{{"type", keyOf(layer.type)}});
    if (layer.type == LayerType::Relu) continue;
    for (const auto& [key, member] : kSizes) {
      const Vec3i size = layer.effectiveWindow().*member;
      entry[key] = size.x == size.y && size.y == size.z ? Json(size.x) : Json{size.z, size.y, size.x};
    }
    if (!hasWeights(layer.type)) continue;
    if (layer.outChannels > 0) entry["out_channels"] = layer.outChannels;
    if (!layer.weights.empty()) entry["weights"] = layer.weights;
    if (!layer.bias.empty()) entry["bias"] = layer.bias;
  }
  return json;
}

constexpr std::array<std::pair<const char*, std::string NetLayer::*>, 2> kFiles{
    {{"weights", &NetLayer::weights}, {"bias", &NetLayer::bias}}};

fs::path fileBeside(const std::string& net, std::size_t layer, const char* kind) {
  return fs::path(net).replace_filename(
      fmt::format("{}-{}-{}.npy", fs::path(net).stem().string(), layer + 1, kind));
}

bool samePlace(const fs::path& first, const fs::path& second) {
  std::error_code unreadable;
  return !first.empty() && fs::weakly_canonical(fs::absolute(first), unreadable) ==
                               fs::weakly_canonical(fs::absolute(second), unreadable);
}

SparseNet presetNamed(std::string_view key) {
  std::vector<std::string> keys;
  for (const NetPreset& preset : netPresets()) {
    if (preset.key == key) return preset.net;
    keys.push_back(preset.key);
  }
  throw UsageError("there is no preset " + inQuotes(key) + "; choose from " + joined(keys, ", "));
}

}  // namespace

SparseNet openNet(const std::string& name, std::vector<std::string>& warnings) {
  if (name.starts_with(kPresetPrefix)) return presetNamed(name.substr(kPresetPrefix.size()));
  const bool isText = trimmed(name).starts_with('{');
  SparseNet net;
  const std::string failure = refusalOf([&] {
    net = isText ? parseNet(name, {}, warnings)
                 : parseNet(MappedFile(name).bytes(), fs::path(name).parent_path(), warnings);
  });
  if (!failure.empty()) throw Error((isText ? "the net" : name) + ": " + failure);
  return net;
}

std::string netArgument(const SparseNet& net) {
  const auto preset = std::ranges::find(netPresets(), net, &NetPreset::net);
  return preset != netPresets().end() ? std::string(kPresetPrefix) + preset->key : textOf(toJson(net));
}

bool isNetFile(const std::string& path) {
  if (!lowerCase(path).ends_with(".json")) return false;
  try {
    return Utf8Text(MappedFile(path).bytes()).view().find("\"layers\"") != std::string_view::npos;
  } catch (const Error&) {
    return false;  // Whichever workspace gets the file will say why it cannot be read.
  }
}

void checkNetPath(const SparseNet& net, const std::string& path, std::vector<std::string> others) {
  if (!lowerCase(path).ends_with(".json")) throw UsageError(path + ": a net is saved as .json");
  const AtomicFile trial(path);
  for (const NetLayer& layer : net.layers) others.insert(others.end(), {layer.weights, layer.bias});
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    for (const auto& [kind, member] : kFiles) {
      const fs::path target = fileBeside(path, i, kind);
      if (hasWeights(net.layers[i].type) && !samePlace(net.layers[i].*member, target) &&
          std::ranges::any_of(others, [&](const std::string& other) { return samePlace(other, target); }))
        throw UsageError(path + ": saving it would overwrite " + target.string() +
                         ", which is in use. Choose another name");
    }
  }
}

void saveNet(SparseNet net, const SparseJob& job, const std::string& path) {
  checkNetPath(net, path);
  AtomicFile file(path);
  // None replaces its old self until all are written, so a full disk cannot mix two nets' weights.
  std::deque<AtomicFile> tensors;
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    for (const auto& [kind, member] : kFiles) {
      const TensorPtr& tensor = member == &NetLayer::weights ? job.steps[i].weights : job.steps[i].bias;
      if (!tensor) continue;
      writeNpy(*tensor, tensors.emplace_back(fileBeside(path, i, kind)));
      net.layers.at(i).*member = fileBeside(path, i, kind).filename();
    }
  }
  file.write(textOf(toJson(net), 2) + "\n");
  for (AtomicFile& tensor : tensors) tensor.commit();
  file.commit();
}

}  // namespace voxelscope
